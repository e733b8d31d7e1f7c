"""A timer for work that can wait for a turn of the event loop to itself."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from gui.runtime.floor import FLOOR

_LATE_SECONDS, _RESERVED_SECONDS = 0.015, 0.1


class _Reservation:
    """A dialog is first painted when the system says so. Other work keeps out of that turn."""

    _until = 0.0

    def make(self) -> None:
        self._until = perf_counter() + _RESERVED_SECONDS

    def end(self) -> None:
        self._until = 0.0

    @property
    def holds(self) -> bool:
        return perf_counter() < self._until


FIRST_PAINT = _Reservation()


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
        if not (self._passed or FIRST_PAINT.holds):
            self._work()
        if self.isActive():
            self.start()  # from now: Qt would fire an overdue timer again in the same turn
        self._ticked = perf_counter()
