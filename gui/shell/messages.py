"""Tells the user what went wrong and what was saved, in whichever place is in sight."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from core.errors import InputError
from core.scenario.opening import GameEncodingWanted, ImportWanted
from gui.widgets.dialog import CoveringDialog

if TYPE_CHECKING:
    from gui.window import MainWindow

_LONGEST_NAME = 30


class Messages(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._passing_error = False  # one that the next good edit makes untrue

    @property
    def _covering(self) -> CoveringDialog | None:
        dialogs = [each for each in self._window.children() if isinstance(each, CoveringDialog)]
        return next((dialog for dialog in dialogs[::-1] if dialog.isVisible()), None)

    def announce(self, saved: Path) -> None:
        name = saved.name
        name = name if len(name) <= _LONGEST_NAME else f"{name[:16]}…{name[-12:]}"
        (self._covering or self._window.transport).say(f"Saved {name}")

    def show_error(self, error: BaseException) -> None:
        window, self._passing_error = self._window, False
        if isinstance(error, ImportWanted) and window.is_attended:
            window.importing.offer(error)
        elif isinstance(error, GameEncodingWanted) and window.is_attended:
            window.importing.ask_encoding(error)
        elif not isinstance(error, InputError):
            window.error.say(window.faults.record(error))
            return  # a refresh might raise it again, and so on for ever
        elif covering := self._covering:
            covering.show_error(error)
        else:
            window.error.say(f"{error}")
        window.parameters.refresh()

    def refuse(self, error: InputError | None) -> None:
        """With the error in a typed value, or None once a good one follows."""
        if error is not None:
            self.show_error(error)
        elif self._passing_error or "paths" in self._window.results.stopped:
            self.dismiss()
        self._passing_error = error is not None

    def dismiss(self) -> None:
        self._window.error.say("")
