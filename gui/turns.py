"""A timer for work that can wait for a turn of the event loop to itself."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

_LATE_SECONDS = 0.015
MOST_PASSED = 4


class FreeTurns(QTimer):
    """A tick that comes late finds its turn filled by something else. It passes, but not always."""

    def __init__(self, parent: QObject, work: Callable[[], object], milliseconds: int = 0) -> None:
        super().__init__(parent, interval=milliseconds)
        self._work, self._ticked, self._passed = work, 0.0, 0
        self.timeout.connect(self._tick)

    def begin(self) -> None:
        """The turn that calls it counts as filled."""
        self._ticked = 0.0
        self.start()

    def _tick(self) -> None:
        is_late = perf_counter() - self._ticked > self.interval() / 1000 + _LATE_SECONDS
        self._passed = self._passed + 1 if is_late and self._passed < MOST_PASSED else 0
        if not self._passed:
            self._work()
            if self.isActive():
                self.start()  # the interval counts from the end of the work
        self._ticked = perf_counter()
