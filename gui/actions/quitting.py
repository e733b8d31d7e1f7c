"""Putting off the quit until a long export is saved."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from gui.export.export_task import EXPORT_JOB
from gui.runtime.jobs import Runner
from gui.widgets.banner import Banner
from gui.widgets.controls import button


class Quitting(QObject):
    """If the export fails or is cancelled, the window stays."""

    def __init__(self, runner: Runner, close: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._runner, self._close, self._is_saved = runner, close, False
        self.now_button = button("Quit without it", "No file is written.", self._quit_now)
        self.stay_button = button("Stay", "Finish the export, and do not quit.", self._stay)
        self.banner = Banner(self.stay_button, self.now_button)
        runner.progressed.connect(self._follow)

    def put_off(self) -> bool:
        """False if there is nothing to wait for."""
        if EXPORT_JOB not in self._runner.running:
            return False
        if self.banner.isHidden():
            self._is_saved = False
            self.banner.say("An export is still being made. Selten Lab will quit once it is saved.")
        return True

    def note_saved(self) -> None:
        self._is_saved = True

    def _follow(self) -> None:
        if not self.banner.isHidden() and EXPORT_JOB not in self._runner.running:
            self._stay()
            if self._is_saved:
                self._close()

    def _stay(self) -> None:
        self.banner.say("")

    def _quit_now(self) -> None:
        self._stay()
        self._runner.cancel(EXPORT_JOB)
        self._close()
