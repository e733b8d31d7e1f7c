"""Changing a game of numbers, by its sliders and by typing.

A job works out a changed game's payoffs before the scenario takes it. So the open game is never
one that divides by zero, and the largest does not hold up the window.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from core.errors import InputError
from core.game.formula.game import NumberGame
from core.game.formula.typed import TypedGame, read_typed
from core.game.formula.values import number_values
from core.scenario.number_editing import with_number, with_slid_game, with_typed_game
from core.scenario.scenario import Scenario
from gui.actions.base import Actions, Context
from gui.game.editor.number_form import NumberForm

_JOB = "payoffs of the game"


def _checked(game: NumberGame) -> NumberGame:
    number_values(game)
    return game


class NumberEditing(Actions):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.form, self._panel = NumberForm(), context.workspace.game_pane.numbers
        self._before = self._store.scenario  # that the running job changes
        self._wanted: NumberGame | TypedGame | None = None  # by the running job
        self._typing = object()  # the keys of one spell of typing make one step to undo
        self._values: dict[str, float] = {}  # of the parameters, also while a name is retyped
        self._panel.entered.connect(self._slide)
        self.form.typed.connect(self._type)
        self.form.finished.connect(self._end_typing)
        self._store.changed.connect(self._follow_store)
        self._results.changed.connect(self._follow_stop)

    def refresh(self) -> None:
        scenario = self._store.scenario
        if isinstance(game := scenario.game, NumberGame):
            wanted = self._wanted
            self._panel.show_sliders(wanted if isinstance(wanted, NumberGame) else game)
            typed = wanted if isinstance(wanted, TypedGame) else scenario.typed
            self.form.show_typed(typed or TypedGame.of(game))

    def finish(self) -> None:
        """Waits for the change that is still being made."""
        self._runner.finish(_JOB)

    def _slide(self, name: str, text: str) -> None:
        if isinstance(self._wanted, TypedGame):
            self.finish()
        if isinstance(game := self._wanted or self._store.scenario.game, NumberGame):
            try:
                self.slide_to(with_number(game, name, text))
            except InputError as error:
                self._refuse(error)

    def slide_to(self, game: NumberGame) -> None:
        with_slid_game(self._store.scenario, game)  # to refuse at once
        self._submit(game, partial(_checked, game), self._store.gesture)

    def _type(self, typed: TypedGame) -> None:
        if isinstance(self._wanted, NumberGame):
            self.finish()
        if isinstance(game := self._store.scenario.game, NumberGame):
            self._values |= dict(game.parameters)
            self._submit(typed, partial(read_typed, game, typed, dict(self._values)), self._typing)

    def _end_typing(self) -> None:
        self._typing, self._values = object(), {}

    def _submit(
        self, wanted: NumberGame | TypedGame, job: Callable[[], Any], gesture: object
    ) -> None:
        is_first = _JOB not in self._runner.running
        self._wanted, self._before = wanted, self._store.scenario
        take = partial(self._take, gesture)
        self._runner.submit(_JOB, "Working out the payoffs", job, take, wait=is_first)
        self.refresh()

    def _take(self, gesture: object, made: NumberGame | TypedGame) -> None:
        before, was_typed = self._store.scenario, isinstance(self._wanted, TypedGame)
        self._wanted = None
        try:
            if isinstance(made, TypedGame):
                after = replace(before, typed=made)
            else:
                after = (with_typed_game if was_typed else with_slid_game)(before, made)
        except InputError as error:  # data has arrived meanwhile
            self._refuse(error)
            return
        self._messages.refuse(None)
        self._set(after, gesture)
        self._messages.note_closed_data(before, after)
        if after.typed and not was_typed and self._workspace.is_editing:
            self._values = {}
            self._type(after.typed)  # it may be right with these players or parameters

    def _set(self, scenario: Scenario, gesture: object) -> None:
        """As a part of the gesture that asked for it, which may have ended by now."""
        store = self._store
        now, store.gesture = store.gesture, gesture
        store.set(scenario)
        store.gesture = now
        self.refresh()

    def _follow_store(self) -> None:
        """An undo or another game ends a change that is under way."""
        now, before = self._store.scenario, self._before
        if self._wanted and (now.game, now.typed) != (before.game, before.typed):
            self._runner.cancel(_JOB)
            self._wanted = None
        self.refresh()

    def _follow_stop(self) -> None:
        """If the job failed or was cancelled, a slider goes back, but what was typed is kept."""
        if self._wanted and _JOB not in self._runner.running:
            wanted, self._wanted = self._wanted, None
            if isinstance(wanted, TypedGame):
                self._store.edit(typed=replace(wanted, problem="Working it out was cancelled."))
            self.refresh()

    def _refuse(self, error: InputError) -> None:
        self._messages.refuse(error)
        self.refresh()
