"""The Equilibria view: the sets, why a profile holds or fails, beliefs, and trembles."""

from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from core.analysis.incentives import MOST_NODES
from core.analysis.marks import Marks, mark_equilibria
from core.analysis.trembles import Shrinking, largest_tremble, proportions, shrink_trembles
from core.analysis.verdict import Verdict, judge
from core.game.profiles import with_probability
from core.scenario.scenario import Scenario
from core.simulate.population import Profile
from core.solve.ladder import TITLES
from core.tables.equilibria import tremble_numbers
from core.tables.equilibrium_sets import equilibrium_table
from core.tables.table import Table
from gui import theme
from gui.game.pane import Moment
from gui.game.tree.markup import Markup
from gui.plots.equilibrium_strip import sets_to_mark
from gui.plots.legend import Legend
from gui.state.results import Answer
from gui.views.base import View
from gui.views.equilibria import INFO
from gui.views.equilibria.belief_panel import BeliefPanel
from gui.views.equilibria.set_cells import SetCells
from gui.views.equilibria.tremble_chart import TrembleChart
from gui.views.equilibria.trembles import TremblePanel
from gui.views.shared.differences import difference_link, is_papers_game
from gui.views.shared.requests import STOPPED, ask_for_marks
from gui.widgets.controls import ShortLabel, label, name_picture
from gui.widgets.layouts import Part, Switch, fill, hidden_when_presenting, row, vertical
from gui.widgets.table import TablePanel

T = TypeVar("T")
_WIDEST_TREE = 0.46  # the ladder needs the rest

_PAGES = {
    "sets": ("Sets and beliefs", "Which refinements each set passes, and the beliefs behind it."),
    "trembles": ("Trembles", "The equilibria that are left when every hand trembles."),
}
_UNDER_TABLE, _BELIEFS = 190, 84  # the heights that a long table leaves to the other parts
_OVER_TREMBLES = 0.4  # the share of the height that the table has above the plot
_MOST_LINES = 48  # in the picture: more are a blot, and slow to paint


class EquilibriaView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.link = difference_link(self, "equilibria")
        self.pages = Switch(_PAGES, lambda name: self.store.edit_view("equilibria", shown=name))
        self._verdict: Verdict | None = None
        self._answered: dict[str, object] = {}  # by job, the game of its last answer
        self._cells = SetCells()
        self.table, self.chart = TablePanel(self._cells), TrembleChart()
        self.trembles, self.beliefs = TremblePanel(self.store), BeliefPanel(self.store)
        self.headline, self.reasons = label(role="heading", wrap=True), label(wrap=True)
        self.caption, self.legend = ShortLabel("small"), Legend()
        self.table.row_clicked.connect(self._pick_set)
        self.chart.picked.connect(self._pick_tremble)
        self.trembles.refused.connect(self.refused)
        self.beliefs.refused.connect(self.refused)
        verdict = QFrame()
        verdict.setObjectName("verdict")
        words = QVBoxLayout(verdict)
        words.addWidget(self.headline)
        words.addWidget(self.reasons)
        words.addStretch(1)
        scroll = QScrollArea(widgetResizable=True)  # for long names, and many reasons
        scroll.setWidget(verdict)
        name_picture(scroll, "Verdict", "Why the profile on the game holds or fails.")
        scroll.viewport().setAutoFillBackground(False)
        self._words = top = QWidget()
        # The page shares out the room, so that no slider moves while the words change.
        for part in (top, scroll):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._top = QBoxLayout(QBoxLayout.Direction.TopToBottom, top)
        fill(self._top, self.table, (scroll, 4), spacing=10)
        self._tremble_page = vertical((self.chart, 1), self.legend, self.trembles)
        return [
            hidden_when_presenting(*self.pages.values(), None),
            (top, 2),
            (self._tremble_page, 3),
            self.beliefs,
            hidden_when_presenting(row(self.caption, self.link, stretch=0)),
        ]

    @property
    def _shows_trembles(self) -> bool:
        return self.store.scenario.equilibria.page == "trembles"

    @property
    def _trembles(self) -> tuple[Fraction, ...]:
        """They count only on their own page."""
        return self.trembles.sizes if self._shows_trembles else ()

    @property
    def _own_sets(self) -> Marks | None:
        return ask_for_marks(self.results, self.store.scenario.tree)

    def _sets(self) -> Answer[Marks]:
        """Of the perturbed game, if anyone trembles."""
        if not any(self._trembles):
            return Answer(self._own_sets)
        game, title = self.store.scenario.tree, "Solving the perturbed game"
        return self.results.ask(title, mark_equilibria, game, self._trembles, wait=True)

    def _studied(self) -> tuple[Profile, int | None]:
        """The profile on the tree, and the set that it was picked from."""
        scenario = self.store.scenario
        marks, picked = self._sets().value, scenario.equilibria.picked_set
        if picked is None or not marks or not marks.sets:
            return scenario.equilibria.profile or tuple(scenario.tree.uniform().tolist()), None
        picked = min(picked, len(marks.sets) - 1)
        return marks.sets[picked].example, picked

    @property
    def profile(self) -> Profile:
        return self._studied()[0]

    def with_probability(self, row: int, probability: float) -> Scenario:
        scenario = self.store.scenario
        moved = with_probability(scenario.tree, np.array(self.profile), row, probability)
        return self.with_profile(moved)

    def _pick_set(self, index: int) -> None:
        self.store.edit_view("equilibria", picked_set=index, beliefs=())

    def _pick_tremble(self, size: float) -> None:
        self.trembles.set_largest(Fraction(round(size * 1000), 1000))

    def refresh(self) -> None:
        scenario, sets = self.store.scenario, self._sets()
        self.link.setVisible(is_papers_game(scenario))
        self.pages.show_value(scenario.equilibria.page)
        self._show_table(sets.value)
        self._show_verdict(sets.value)
        self._arrange()
        note = self._show_trembles(sets.value) if self._shows_trembles else ""
        if (sets.value is None or sets.value.is_pending) and not sets.problem:
            stopped = self.results.stopped & {"equilibria", mark_equilibria.__name__}
            note = STOPPED if stopped else "Finding the equilibria…"
        hint = "Click a set to see it on the game, or a payoff to change it."
        self.caption.setText(sets.problem or note or hint)

    def _arrange(self) -> None:
        """The verdict stands under the table, or beside it if the plot needs the height."""
        beside, ways, policy = self._shows_trembles, QBoxLayout.Direction, QSizePolicy.Policy
        self._tremble_page.setVisible(beside)
        self._top.setDirection(ways.LeftToRight if beside else ways.TopToBottom)
        self.table.setSizePolicy(policy.Ignored, policy.Ignored if beside else policy.Preferred)
        self._top.setStretch(0, 7 if beside else 0)
        below = _UNDER_TABLE + (0 if self.beliefs.isHidden() else _BELIEFS)
        room = max(self.height() - round(below * theme.scale_of(self)), self.height() // 3)
        self.table.setMaximumHeight(self.height() if beside else room)
        # Its wrapped note would claim the height of all the table's rows.
        self._words.setMaximumHeight(round(self.height() * (_OVER_TREMBLES if beside else 1)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _steady(self, answer: Answer[T], name: str) -> T | None:
        """The last answer for the same game stands in until the new one comes."""
        game = self.store.scenario.tree
        if answer.value is not None:
            self._answered[name] = game
            return answer.value
        return answer.older if self._answered.get(name) == game else None

    def _show_table(self, marks: Marks | None) -> None:
        scenario = self.store.scenario
        asked = (scenario.counts, not self._shows_trembles, any(self._trembles))
        table = equilibrium_table(Marks(scenario.tree, ()), *asked)
        if marks:
            answer = self.results.ask("Listing", equilibrium_table, marks, *asked, wait=True)
            table = self._steady(answer, "table") or table
        self._cells.players = scenario.tree.player_names
        self.table.show_table(table)
        self._cells.highlight(self._studied()[1])

    def _show_verdict(self, marks: Marks | None) -> None:
        scenario, (profile, picked) = self.store.scenario, self._studied()
        limit = None
        if marks and picked is not None:
            limit = marks.sets[picked].ladder.most_refined.beliefs
        asked = (scenario.tree, profile, self._trembles, scenario.equilibria.beliefs, limit)
        answer = self.results.ask("Judging", judge, *asked, wait=True)
        self._verdict = verdict = self._steady(answer, "verdict")
        self.headline.setText(verdict.headline if verdict else "")
        self.reasons.setText("\n".join(verdict.reasons) if verdict else answer.problem)
        self.beliefs.show_sets(verdict.off_path if verdict and not self._shows_trembles else ())

    def _show_trembles(self, sets: Marks | None) -> str:
        """Returns a note on the picture, if it needs one."""
        scenario, trembles, own = self.store.scenario, self._trembles, self._own_sets
        game, (profile, picked) = scenario.tree, self._studied()
        self.trembles.refresh()
        shrinking = self.results.ask(
            "Shrinking the trembles", shrink_trembles, game, proportions(trembles)
        )
        chart, marks = self.chart, sets_to_mark(own)
        chart.now, chart.tremble = sets.sets if sets else (), float(max(trembles))
        x_title = "Largest tremble" if scenario.equilibria.per_player else "Tremble"
        axis = self.axis_for()
        self.legend.show_key(axis)
        chart.shrinking, chart.problem = shrinking.value, self._why_no_picture(shrinking)
        note = ""
        if shrinking.value and shrinking.value.most_sets * len(axis.drawn) > _MOST_LINES:
            chart.shrinking = shrinking.value.near(profile, chart.tremble)
            chart.now = () if picked is None else chart.now[picked : picked + 1]
            note = "There are too many sets to draw. The picture follows the one on the game."
        elif shrinking.value and shrinking.value.most_sets and own and own.note:
            note = (
                "The picture may be incomplete: a gap need not mean that there is no equilibrium."
            )
        chart.show_scales(axis, float(largest_tremble(game)), x_title, marks)
        if not note and any(trembles) and any(mark.is_imperfect for mark in marks):
            note = "Small trembles leave no equilibrium near an imperfect set, so it is faded."
        return note

    def _why_no_picture(self, answer: Answer[Shrinking]) -> str:
        if answer.value:
            if answer.value.most_sets:
                return ""
            if all(found.complete for found in answer.value.found):
                return "There is no equilibrium at any of these trembles."
            return "With trembles this game cannot be solved in full, and no equilibrium was found."
        if shrink_trembles.__name__ in self.results.stopped:
            return STOPPED
        return answer.problem or "Solving the game for each tremble…"

    def numbers(self) -> Table | None:
        game, chart = self.store.scenario.tree, self.chart
        rows, sets = self.axis_for().rows, sets_to_mark(self._own_sets)
        if not self._shows_trembles:
            return tremble_numbers(game, rows, None, 0.0, (), sets)
        return tremble_numbers(game, rows, chart.shrinking, chart.tremble, chart.now, sets)

    def moment(self, position: int) -> Moment:
        (profile, picked), perturbed = self._studied(), any(self._trembles)
        caption = "The chosen profile"
        if picked is not None:
            caption = f"A profile of set {picked + 1}"
            if not perturbed and (marks := self._own_sets):
                rungs = marks.sets[picked].ladder.rungs.items()
                passed = [name for name, rung in rungs if rung.verdict == "partly" and rung.profile]
                if passed:
                    caption = f"A {TITLES[passed[-1]].lower()} profile of set {picked + 1}"
            if perturbed:
                caption += " of the perturbed game"
        game, verdict = self.store.scenario.tree, self._verdict
        moment = Moment.of(game, caption, np.array(profile), explained=True)
        moment = replace(moment, widest=_WIDEST_TREE)
        is_current = verdict and verdict.profile == profile and self._answered["verdict"] == game
        if verdict and is_current and len(game.nodes) <= MOST_NODES:
            return replace(moment, markup=Markup(incentives=verdict.incentives))
        return moment
