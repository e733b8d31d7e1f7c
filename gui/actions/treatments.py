"""Giving each treatment of the open data a game of its own."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from core.data.experiment import Experiment
from core.errors import quoted
from core.scenario.opening import open_treatment_game
from gui.actions.base import Actions, Context
from gui.widgets.file_dialogs import GAME_KINDS, ask_what_to_open
from gui.widgets.keys import key_text


class Treatments(Actions):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._entry = self._menus.add("Edit", "A game for each treatme&nt", "", self._toggle)
        self._entry.setCheckable(True)
        bar = self._workspace.game_pane.treatments
        bar.treatment.chosen.connect(self._pick)
        bar.file_wanted.connect(self._ask)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        scenario = self._store.scenario
        several = scenario.experiment is not None and len(scenario.experiment.treatments) > 1
        self._entry.setEnabled(several or bool(scenario.treatment_games))
        self._entry.setChecked(bool(scenario.treatment_games))

    def _toggle(self) -> None:
        scenario = self._store.scenario
        shown = quoted(scenario.selection.treatment)
        try:
            self._store.set(scenario.with_own_games(not scenario.treatment_games))
        finally:
            self._refresh()  # Qt has moved the tick, even if the change is refused
        if scenario.treatment_games:
            self._messages.say(
                f"Every treatment now has the game of {shown}. {key_text('Ctrl+Z')} undoes."
            )

    def _pick(self, treatment: str) -> None:
        self._store.set(self._store.scenario.with_selection(treatment=treatment, group=None))

    def _ask(self) -> None:
        ask_what_to_open(self._parent, "Open this treatment's game", GAME_KINDS, self.open)

    def open(self, paths: Sequence[Path]) -> None:
        before = self._store.scenario

        def take(experiment: Experiment) -> None:
            if self._store.scenario.experiment is before.experiment:  # or it would undo an edit
                self._store.edit(experiment=experiment)

        job = partial(open_treatment_game, before, paths[0])
        self._runner.submit("open", "Opening", job, take)
