"""macOS hands over a double-clicked file, or one dropped on the Dock, as an event."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_GATHER_MILLISECONDS = 100


class Application(QApplication):
    """Files come one to an event. They are opened together, so that a game goes with its data."""

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        self.open_files: Callable[[list[Path]], object] | None = None
        self._paths: list[Path] = []
        self._timer = QTimer(self, interval=_GATHER_MILLISECONDS)
        self._timer.timeout.connect(self._hand_over)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._paths.append(Path(event.file()))
            self._timer.start()
            return True
        return super().event(event)

    def _hand_over(self) -> None:
        # An open dialog, such as Save, is about the work that these files would replace.
        if self.open_files is not None and not self.activeModalWidget():
            self._timer.stop()
            paths, self._paths = self._paths, []
            self.open_files(paths)
