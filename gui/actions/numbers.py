"""Saving the numbers behind the open view's plot."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.tables.csv import csv_bytes
from core.tables.table import Table
from gui.actions.documents import SAVING_JOB, Documents
from gui.runtime.jobs import Runner
from gui.runtime.saving import save_bytes
from gui.shell.messages import Messages
from gui.shell.workspace import Workspace
from gui.state.results import Results
from gui.state.store import Store
from gui.widgets.file_dialogs import ask_where_to_save

_NOTHING = "This view plots nothing now, so there are no numbers to save."
_UNFINISHED = "{} holds only what was plotted so far, since the work had not ended."


def _written(path: Path, numbers: Table) -> Path:
    if not (data := csv_bytes(numbers)):
        raise InputError(_NOTHING)
    save_bytes(path, data)
    return path


class NumbersExport(QObject):
    def __init__(
        self,
        parent: QWidget,
        store: Store,
        runner: Runner,
        results: Results,
        workspace: Workspace,
        messages: Messages,
        documents: Documents,
    ) -> None:
        super().__init__(parent)
        self._parent, self._store, self._runner, self._results = parent, store, runner, results
        self._workspace, self._messages, self._documents = workspace, messages, documents

    def ask(self) -> None:
        if self._workspace.view.numbers() is None:
            self._messages.show_error(InputError(_NOTHING))
        else:
            name = f"{self._store.scenario.view}.csv"
            ask_where_to_save(self._parent, "Save the numbers", "*.csv", self.save_to, name)

    def save_to(self, path: Path) -> None:
        if (numbers := self._workspace.view.numbers()) is None:
            self._messages.show_error(InputError(_NOTHING))
            return
        at_work = any(not job.startswith(SAVING_JOB) for job in self._runner.running)
        done = partial(self._on_written, at_work or bool(self._results.stopped), path)
        self._documents.save_by_job("numbers", path, partial(_written, path, numbers), done)

    def _on_written(self, unfinished: bool, path: Path) -> None:
        if unfinished:
            self._messages.say(_UNFINISHED.format(path.name))
