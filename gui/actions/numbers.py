"""Saving the numbers behind the open view's plot."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from core.errors import InputError
from core.tables.csv import csv_bytes
from core.tables.table import Table
from gui.actions.documents import SAVING_JOB
from gui.runtime.saving import save_bytes
from gui.widgets.file_dialogs import ask_where_to_save

if TYPE_CHECKING:
    from gui.window import MainWindow

_NOTHING = "This view plots nothing now, so there are no numbers to save."
_UNFINISHED = "{} holds only what was plotted so far, since the work had not ended."


def _written(path: Path, numbers: Table) -> Path:
    if not (data := csv_bytes(numbers)):
        raise InputError(_NOTHING)
    save_bytes(path, data)
    return path


class NumbersExport(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window

    def ask(self) -> None:
        window = self._window
        if window.view.numbers() is None:
            window.messages.show_error(InputError(_NOTHING))
        else:
            name = f"{window.store.scenario.view}.csv"
            ask_where_to_save(window, "Save the numbers", "*.csv", self.save_to, name)

    def save_to(self, path: Path) -> None:
        window = self._window
        if (numbers := window.view.numbers()) is None:
            window.messages.show_error(InputError(_NOTHING))
            return
        at_work = any(not job.startswith(SAVING_JOB) for job in window.runner.running)
        done = partial(self._on_written, at_work or bool(window.results.stopped), path)
        window.documents.save_by_job("numbers", path, partial(_written, path, numbers), done)

    def _on_written(self, unfinished: bool, path: Path) -> None:
        if unfinished:
            self._window.error.say(_UNFINISHED.format(path.name))
