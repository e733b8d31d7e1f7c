"""A timer for work that can wait for a turn of the event loop to itself."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from gui.floor import FLOOR

_LATE_SECONDS = 0.015


class FreeTurns(QTimer):
    """A tick that comes late finds its turn filled by something else. It passes.

    Each pass makes it less choosy, so that a stream of input cannot starve the work.
    """

    def __init__(self, parent: QObject, work: Callable[[], object], milliseconds: int = 0) -> None:
        super().__init__(parent, interval=milliseconds)
        self._work, self._ticked, self._passed = work, 0.0, 0
        self.timeout.connect(self._tick)

    def begin(self) -> None:
        """What the window has done in this turn counts."""
        if not self.isActive():
            self._ticked, self._passed = FLOOR.taken_since or perf_counter(), 0
        self.start()

    def _tick(self) -> None:
        late = perf_counter() - self._ticked - self.interval() / 1000
        self._passed = self._passed + 1 if late > _LATE_SECONDS * (1 + self._passed) else 0
        if not self._passed:
            self._work()
        if self.isActive():
            self.start()  # from now: Qt would fire an overdue timer again in the same turn
        self._ticked = perf_counter()
