"""File > Plan a study: its dialog, and opening or saving the data that it generates."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from core.data.generate import Design, generate, usual_plays
from core.fitting.planning import Plan
from core.game.kinds import AnyGame
from core.jobs import stage
from core.rules.registry import RULES
from core.scenario.opening import Opened
from core.tables.csv import csv_bytes
from core.tables.generated import generated_table
from gui.actions.base import Actions, Context
from gui.actions.documents import Documents
from gui.dialogs.plan_dialog import PlanDialog
from gui.widgets.decimal_mark import has_decimal_comma
from gui.widgets.file_dialogs import ask_where_to_save


def _opened(game: AnyGame, counts: str | None, plan: Plan) -> Opened:
    experiment = generate(game, plan.design, plan.seed)
    return Opened(game, counts, experiment, is_new_data=True)


def generated_csv(game: AnyGame, counts: str | None, plan: Plan, decimal_comma: bool) -> bytes:
    with stage(0.0, 0.2):
        experiment = generate(game, plan.design, plan.seed)
    with stage(0.2, 1.0):
        return csv_bytes(generated_table(experiment, plan.design.plays, counts), decimal_comma)


class Planning(Actions):
    def __init__(self, context: Context, documents: Documents) -> None:
        super().__init__(context)
        self._documents = documents
        self.dialog: PlanDialog | None = None

    def show(self) -> PlanDialog:
        """As it was left, unless the game has changed."""
        scenario = self._store.scenario
        if self.dialog is None or self.dialog.game != scenario.game:
            if self.dialog:
                self.dialog.reject()
                self.dialog.deleteLater()
            design = Design(scenario.rule, scenario.settings, plays=usual_plays(scenario.game))
            rival = next(name for name in (*scenario.rules, *RULES) if name != scenario.rule)
            plan = Plan(design, rival, scenario.settings, seed=scenario.seed)
            self.dialog = PlanDialog(self._parent, self._runner, scenario.game, plan)
            self.dialog.accepted.connect(self.open_data)
            self.dialog.file_wanted.connect(self.ask)
        self._workspace.playback.pause()
        self.dialog.open()
        return self.dialog

    def open_data(self) -> None:
        assert self.dialog
        counts = self._store.scenario.counts
        self._results.open(partial(_opened, self.dialog.game, counts, self.dialog.plan))

    def ask(self) -> QFileDialog:
        assert self.dialog
        return ask_where_to_save(
            self.dialog, "Save the data", "*.csv", self.save_to, "synthetic.csv"
        )

    def save_to(self, path: Path) -> None:
        assert self.dialog
        game, counts = self.dialog.game, self._store.scenario.counts
        job = partial(generated_csv, game, counts, self.dialog.plan, has_decimal_comma())
        self._documents.save_by_job("data", path, job)
