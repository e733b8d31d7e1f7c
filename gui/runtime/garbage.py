"""Getting memory back. The cycle collector runs on the window's thread, when it is least felt."""

import ctypes
import gc
import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

_COLLECT_MILLISECONDS = 100
MOST_UNCOLLECTED = 20_000
MANY_MODULES = 30
_M_ARENA_MAX, _HEAPS = -8, 2
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _KEPT_BYTES = -1, -3, 32 << 20
_PR_SET_THP_DISABLE = 41


def share_heaps() -> None:
    """Linux gives each thread a heap that keeps what is freed, and the work moves among threads."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, _HEAPS)


def reuse_pages() -> None:
    """Linux would take back a frame's arrays, and the next frame would wait for 800 new pages."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _KEPT_BYTES // 2)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)


def keep_pages_small() -> None:
    """NumPy asks Linux for huge pages. A worker that first touches some holds up the window."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))


class Collector(QObject):
    def __init__(self, parent: QObject, is_idle: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_idle, self._modules = is_idle, len(sys.modules)

    def take_over(self) -> None:
        """It would otherwise run in a worker too, and might destroy a widget there."""
        gc.disable()
        gc.freeze()
        timer = QTimer(self, interval=_COLLECT_MILLISECONDS)
        timer.timeout.connect(self.collect)
        timer.start()

    def collect(self) -> None:
        """A small collection waits for a rest, and a full one for the user to look away."""
        if len(sys.modules) >= self._modules + MANY_MODULES:
            self._modules = len(sys.modules)
            gc.freeze()  # a library such as pandas stays, and going through it takes 60 ms
        due = [count > most for count, most in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0] and self._is_idle():
            away = QApplication.applicationState() != Qt.ApplicationState.ApplicationActive
            gc.collect(2 if due[2] and away else int(due[1]))
        elif gc.get_count()[0] > MOST_UNCOLLECTED:
            gc.collect(1)  # a large tree is gone through as it is read, and each piece only once
