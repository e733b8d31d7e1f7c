"""What the random walk looks out for."""

import ctypes
import multiprocessing
import sys
import threading
import traceback
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from time import perf_counter, sleep
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, qInstallMessageHandler
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QTableView, QWidget

from core.errors import InputError
from gui.export.offscreen import OffscreenView
from gui.views.base import View
from gui.window import MainWindow

_FREEZE_SECONDS = 1.0
_MOST_RECORDS, _MOST_ROWS = 3000, 30
_MOST_DIFFERENT = 0.0003
_SCREEN_SECONDS = 0.3  # the X server tells of an uncovered window a moment later
_SCREEN_TURNS = 10  # Qt lays out one level of nested layouts at a turn, and paints at the next
_UNSEEN = Qt.WidgetAttribute.WA_DontShowOnScreen


class Watch:
    def __init__(self) -> None:
        self.faults: Counter[tuple[str, str]] = Counter()  # by kind and text
        self.turns = self.comparisons = self.screens = 0
        self.longest_turn = 0.0
        self.trail: deque[str] = deque(maxlen=6)
        self.action = "start"
        self.actions: Counter[str] = Counter()

    def fault(self, kind: str, text: str, details: str = "") -> None:
        if (kind, text) not in self.faults:
            print(f"\n{kind}: {text}\n{details}after", *self.trail, sep="\n  ", flush=True)
        self.faults[kind, text] += 1

    def exception(self, error: BaseException) -> str:
        place = "".join(f" in {f.name}" for f in traceback.extract_tb(error.__traceback__)[-1:])
        details = "".join(traceback.format_exception(error))
        self.fault("exception", f"{type(error).__name__}{place}", details)
        return "An unexpected error."

    @contextmanager
    def listening(self) -> Iterator[None]:
        before = qInstallMessageHandler(lambda _, __, text: self.fault("warning", text))
        with (
            patch.object(sys, "excepthook", lambda _, error, __: self.exception(error)),
            patch.object(sys, "unraisablehook", lambda lost: self.exception(lost.exc_value)),
            patch.object(threading, "excepthook", lambda end: self.exception(end.exc_value)),
            patch("gui.runtime.faults.Faults.record", lambda _, error: self.exception(error)),
            warnings.catch_warnings(),
        ):
            warnings.showwarning = lambda text, _, file, line, *__: self.fault(
                "warning", f"{text} ({Path(file).name}:{line})"
            )
            try:
                yield
            finally:
                qInstallMessageHandler(before)

    def turn(self, gesture: Callable[[], object] = lambda: None) -> None:
        """One input and the turn of the event loop that paints it, timed together."""
        began = perf_counter()
        try:
            gesture()
        except Exception as error:
            self.exception(error)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.turns += 1
        self._check_freeze(self.action, began)

    def _check_freeze(self, action: str, began: float) -> None:
        if (seconds := perf_counter() - began) > _FREEZE_SECONDS:
            self.fault("freeze", action, f"{seconds:.1f} s\n")
        self.longest_turn = max(self.longest_turn, seconds)

    def close(self, window: MainWindow) -> None:
        """Timed until the window has left the screen. Its last writes come after that."""
        began = perf_counter()
        window.windowHandle().visibleChanged.connect(
            lambda: self._check_freeze("close the window", began),
            Qt.ConnectionType.SingleShotConnection,
        )
        if not window.close() and window.classroom.question.isVisible():
            window.classroom.quit_button.click()
        if window.quitting.banner.isVisible():
            window.quitting.now_button.click()
        if window.isVisible():  # it stops once if a save failed
            window.close()

    def wait(self, until: Callable[[], bool], seconds: float) -> bool:
        end = perf_counter() + seconds
        while not until() and perf_counter() < end:
            sleep(0.003)
            self.turn()
        return until()

    def compare(self, window: MainWindow, seconds: float) -> None:
        """The open view against a new one, which works out the same scenario from nothing."""
        window.playback.step(0)
        if not self.wait(lambda: window.is_idle, seconds):
            return
        self._check_painted(window)
        scenario, period = window.store.scenario, window.playback.period
        if window.results.stopped or not window.view.isVisible():
            return
        if window.view.info.is_live and window.classroom.view.running.host:  # a new one has none
            return
        seen, end = _shown(window.view, period), perf_counter() + seconds
        offscreen = OffscreenView(type(window.view), scenario, window.view.size())
        offscreen.view.set_presenting(not window.presenter.shows_controls)
        try:
            for stretch in (offscreen.prepare(), offscreen.show_cursor(period)):
                for _ in stretch:
                    if perf_counter() > end:
                        return
                    sleep(0.003)
                    QApplication.processEvents()
            fresh = _shown(offscreen.view, period)
        except InputError:
            return
        finally:
            offscreen.clear_away()
        self.comparisons += 1
        for name, wanted in fresh.items():
            missing = [each for each in wanted if each not in seen[name]]
            if missing or (name != "words" and len(wanted) != len(seen[name])):
                extra = [each for each in seen[name] if each not in wanted]
                details = f"wanted {missing[:3]}\nshown {extra[:3]}\n"
                self.fault("stale", f"the {name} of {scenario.view}", details[:1500])

    def _check_painted(self, window: MainWindow) -> None:
        """The screen against a new paint. The slack is for a caret, and for cached drawing."""
        if not _is_in_full_sight(window):
            return

        def differs() -> float:
            shown = _greys(window.screen().grabWindow(window.winId()))
            return float(np.mean(abs(shown - _greys(window.grab())) > 64))

        def is_right() -> bool:
            return not _is_in_full_sight(window) or differs() <= _MOST_DIFFERENT

        self.screens += 1
        for _ in range(_SCREEN_TURNS):  # on a busy machine, the seconds may pass without a turn
            self.turn()
        if not self.wait(is_right, _SCREEN_SECONDS):
            self.fault("stale", "the screen", f"{differs():.2%} of its pixels\n")

    def check_closed(self, threads: set[threading.Thread], widgets: int) -> None:
        for thread in set(threading.enumerate()) - threads:
            thread.join(0.2)
            if thread.is_alive():
                self.fault("thread", f"{thread.name} outlived its window")
        if multiprocessing.active_children():
            self.fault("thread", "a worker process outlived its window")
        if (left := len(QApplication.allWidgets()) - widgets) > 0:
            kinds = Counter(type(each).__name__ for each in QApplication.topLevelWidgets())
            self.fault("memory", "widgets outlived their window", f"{left}: {kinds}\n")

    def check_growth(self, name: str, series: Sequence[float], slack: float) -> None:
        """The first quarter fills the caches. After it, the floor must not rise and rise."""
        if len(series) >= 4:
            _, second, third, last = (part.min() for part in np.array_split(series, 4))
            if second + slack / 2 < third < last - slack / 2:
                self.fault("memory", f"{name} kept growing", f"{second}, {third}, {last}\n")


def _is_in_full_sight(window: MainWindow) -> bool:
    tops = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    is_alone = all(each is window or each.testAttribute(_UNSEEN) for each in tops)
    return is_alone and window.is_idle and window.screen().geometry().contains(window.geometry())


def _shown(view: View, period: int) -> dict[str, dict[str, None]]:
    numbers = view.numbers()
    tables = [table.model() for table in view.findChildren(QTableView) if table.isVisible()]
    labels = [label for label in view.findChildren(QLabel) if label.isVisible()]
    parts = {
        "numbers": map(repr, islice(numbers.rows, _MOST_RECORDS)) if numbers else (),
        "tree": [repr(view.moment(period))],
        "tables": (
            f"{row}, {column}: {model.data(model.index(row, column))}"
            for model in tables
            for row in range(min(model.rowCount(), _MOST_ROWS))
            for column in range(min(model.columnCount(), _MOST_ROWS))
        ),
        "words": (label.text() for label in labels if label.text() and _is_plain(label)),
    }
    return {name: dict.fromkeys(part) for name, part in parts.items()}


def _greys(picture: QPixmap) -> np.ndarray:
    image = picture.toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits(), np.int16).reshape(image.height(), -1)[:, : image.width()]


def _is_plain(label: QWidget) -> bool:
    """Not one that is cut to its room."""
    return type(label) is QLabel


def megabytes() -> float:
    """Resident, as Linux counts it."""
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1000


class _MallocInfo(ctypes.Structure):
    """The C library's `mallinfo2`."""

    _fields_ = [("counts", ctypes.c_size_t * 10)]


def allocated_megabytes() -> float:
    """What the C library has handed out and not got back, so without its free pages."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = _MallocInfo
    counts = mallinfo().counts
    mapped, in_heaps = counts[4], counts[7]
    return float(mapped + in_heaps) / 1e6


def objects_of(window: MainWindow) -> int:
    return sum(len(part.findChildren(QObject)) for part in (window, window.panes.closed_views))
