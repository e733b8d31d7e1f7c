"""The view Steps: a game solved as on a blackboard, with the playback bar for its steps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.game.tree import Game
from core.scenario.view_settings import GameForm
from core.tables.steps import steps_table
from core.tables.table import Table
from core.teaching.steps.methods import work_steps
from core.teaching.steps.step import Fork, Method, Step, Steps
from gui.game.pane import Moment
from gui.game.tree.markup import Markup
from gui.views.base import View
from gui.views.steps import INFO
from gui.views.steps.board import StepsBoard
from gui.widgets.controls import Choice, ShortLabel, button, label, toggle
from gui.widgets.layouts import (
    Part,
    Switch,
    empty_page,
    hidden_when_presenting,
    one_at_a_time,
    titled,
)

_MARGIN, _LIST_WIDTH = 60, 420
_WIDEST_TREE = 0.5
_METHODS = {
    "dominance": ("Dominance", "Strike out dominated strategies, one at a time."),
    "induction": ("Backward induction", "Solve the subgames, from the last to the first."),
    "indifference": ("Indifference", "Work out the probabilities of a mixed equilibrium."),
}
_FORMS: dict[Method | None, GameForm] = {"dominance": "table", "induction": "tree"}


def _markup(game: Game, steps: Sequence[Step]) -> Markup:
    """The subgames that are solved so far, with the last one outlined."""
    play = {row: share for step in steps for row, share in step.play.items()}
    decided = [(node, play[row]) for node, row in enumerate(game.row_into) if row in play]
    return Markup(
        outlined=() if steps[-1].subgame is None else (steps[-1].subgame,),
        chosen=frozenset(node for node, share in decided if share),
        cut=frozenset(node for node, share in decided if not share),
        carried={step.subgame: step.carried for step in steps if step.subgame is not None},
    )


class StepsView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.solution: Steps | None = None
        self._fork: Fork | None = None
        self._form: GameForm | None = None
        self._position = 1
        self.methods = Switch(_METHODS, lambda method: self._start(method=method))
        self.weak = toggle(
            "Weak dominance",
            "Also strike out weakly dominated strategies. The order then matters.",
            self._switch_weak,
        )
        self.equilibrium = Choice("Equilibrium", "The mixed equilibrium to work out.")
        self.equilibrium.chosen.connect(lambda at: self._start(equilibrium=at))
        self.option = Choice("Suppose", "Which of the equally good ways to follow at this step.")
        self.option.chosen.connect(self._pick)
        for choice in (self.equilibrium, self.option):
            choice.setMinimumContentsLength(16)
            choice.view().setMinimumWidth(_LIST_WIDTH)
        self._suppose = titled("Suppose", self.option)
        self.heading, self.board = ShortLabel("heading"), StepsBoard()
        self.title, self.obstacle = label("", "heading", True), label(wrap=True)
        self.obstacle.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        self.way_on = button(
            "Open Equilibria",
            "The equilibrium sets, and why they hold.",
            partial(self.store.edit, view="equilibria"),
        )
        self._pages = one_at_a_time(self.board, empty_page(self.title, self.obstacle, self.way_on))
        options = self.weak, self.equilibrium, self._suppose
        return [
            hidden_when_presenting(*self.methods.values(), None, *options),
            self.heading,
            (self._pages, 1),
        ]

    def _start(self, **changes: object) -> None:
        """Another solution begins at its first step, so that it gives nothing away."""
        self.cursor_held.emit()
        self.cursor_picked.emit(1)
        self.store.edit_view("steps", **changes)

    @property
    def _allows_weak(self) -> bool:
        return self.store.scenario.steps.weak or bool(self.solution and self.solution.allows_weak)

    def _switch_weak(self) -> None:
        self._start(weak=not self._allows_weak)

    def _pick(self, option: int) -> None:
        if self._fork:
            picks = {**dict(self.store.scenario.steps.picks), self._fork.place: option}
            self.store.edit_view("steps", picks=tuple(sorted(picks.items())))

    def refresh(self) -> None:
        game, settings = self.store.scenario.game, self.store.scenario.steps
        answer = self.results.ask("Solving in steps", work_steps, game, settings, wait=True)
        solution = answer.value or answer.older
        if solution:  # kept while an edited game is solved, or the table would turn into a tree
            self._form = _FORMS.get(solution.method) if solution.steps else None
        if solution and (solution.game != game or settings.method not in (None, solution.method)):
            solution = None
        self.solution = solution
        method = solution.method if solution else settings.method
        self.methods.show_value(method)
        self.weak.setChecked(self._allows_weak)
        self.weak.setVisible(method == "dominance")
        variants = solution.variants if solution else ()
        self.equilibrium.offer([(at, f"{at + 1}. {text}") for at, text in enumerate(variants)])
        self.equilibrium.show_value(min(settings.equilibrium, len(variants) - 1))
        self.equilibrium.setVisible(len(variants) > 1)
        obstacle = solution.obstacle if solution else answer.problem
        self.heading.setText(solution.title if solution and not obstacle else "")
        self.title.setText(solution.title if solution else "")
        self.obstacle.setText(obstacle)
        self._pages.setCurrentIndex(int(bool(obstacle)))

    @property
    def length(self) -> int:
        return len(self.solution.steps) if self.solution else 0

    def _so_far(self, position: int) -> tuple[Step, ...]:
        return self.solution.steps[:position] if self.solution else ()

    def show_cursor(self, position: int) -> None:
        self._position, steps = position, self._so_far(position)
        self.board.show_steps(steps)
        self._fork = fork = steps[-1].fork if steps else None
        self._suppose.setVisible(fork is not None and len(fork.options) > 1)
        if fork:
            self.option.offer(list(enumerate(fork.options)))
            self.option.show_value(fork.taken)

    def numbers(self) -> Table | None:
        if self.solution is None or not self.solution.steps:
            return None
        return steps_table(self.solution.title, self._so_far(self._position))

    def moment(self, position: int) -> Moment:
        return replace(self._moment(position), widest=_WIDEST_TREE)

    def _moment(self, position: int) -> Moment:
        if self.solution is None or not (steps := self._so_far(position)):
            return Moment(form=self._form)
        game, last = self.store.scenario.tree, steps[-1]
        if self.solution.method == "dominance":
            struck = frozenset(step.struck for step in steps if step.struck)
            return Moment(last.caption, form=self._form, struck=struck)
        if self.solution.method == "induction":
            return Moment(last.caption, form=self._form, markup=_markup(game, steps))
        if not last.play:
            return Moment(last.caption)
        return Moment.of(game, last.caption, np.array(list(last.play.values()), dtype=float))
