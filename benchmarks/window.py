"""The window's latencies, in milliseconds: python -m benchmarks.window [WIDTH HEIGHT]

A drag is timed from the pointer's move to the end of the paint that shows its whole path.
A stall is the longest gap between the ticks of a 1 ms timer while a job runs.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import cast

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import write_experiment, write_tree
from core.game.library import load_game
from core.rules.registry import RULES
from core.scenario.scenario import Scenario
from gui.app import prepare, wait_until_idle
from gui.views.paths.view import PathsView
from gui.window import MainWindow

DRAG_TARGET, STALL_TARGET = 33, 50
_MOVES = 100


class _PaintWatch(QObject):
    """Notes which result the first plot held when it was last painted."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.view = cast(PathsView, window.views["paths"])
        self.painted: object = None
        self.view.grid.plots[0].viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.painted = self.view.simulated
        return False


def _pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def drag(window: MainWindow, watch: _PaintWatch) -> list[float]:
    slider, left = window.parameters.starts[0].slider, Qt.MouseButton.LeftButton
    wait_until_idle(window)
    QTest.mousePress(slider, left, pos=slider.rect().center())
    wait_until_idle(window)
    times = []
    for move in range(_MOVES):
        before = window.store.scenario
        x = round(slider.width() * (0.1 + 0.04 * abs(move % 40 - 20)))
        began = perf_counter()
        QTest.mouseMove(slider, QPoint(x, slider.height() // 2))
        assert window.store.scenario != before, "the move changed nothing"
        QApplication.processEvents()
        while not window.is_idle or watch.painted is not watch.view.simulated:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        times.append(1000 * (perf_counter() - began))
        _pause(5)
    QTest.mouseRelease(slider, left)
    return times


def stall(window: MainWindow, act: Callable[[], object], most_seconds: float = 8) -> float:
    """Work that outlasts `most_seconds` is cancelled, and that is timed too."""
    wait_until_idle(window)
    ticks, timer = [perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)

    def tick() -> None:
        ticks.append(perf_counter())
        if ticks[-1] - ticks[0] > most_seconds and not window.is_idle:
            window.results.cancel()

    timer.timeout.connect(tick)
    timer.start()
    act()
    wait_until_idle(window)
    timer.stop()
    assert window.error.isHidden(), window.error.message.text()
    return 1000 * float(np.diff(ticks).max())


def _jobs(window: MainWindow, folder: Path) -> dict[str, Callable[[], object]]:
    store, first = window.store, window.store.scenario
    drawing = next(name for name, rule in RULES.items() if rule.draws_actions)
    crowd = first.with_start_mode("spread").with_population(subjects=1000)
    small, large = (write_experiment(folder / f"{n}.csv", n) for n in (54, 540))
    tree = write_tree(folder / "tree.efg", 13)

    def simulate(scenario: Scenario = first, **changes: object) -> None:
        store.set(Scenario(**{**vars(scenario), **changes}))

    def select(**changes: object) -> None:
        store.set(store.scenario.with_selection(**changes))

    def play() -> None:
        window.playback.toggle()
        _pause(2000)
        window.playback.step(-window.playback.length)

    return {
        "a million periods": partial(simulate, periods=1_000_000),
        "1,000 strangers per role": partial(simulate, crowd),
        "10,000 stochastic runs": partial(simulate, rule=drawing, runs=10_000),
        "all rules side by side, 10,000 periods": partial(
            simulate, beside=tuple(RULES), periods=10_000
        ),
        "playing those back": play,
        "back to one rule": simulate,
        "opening the sample": window.open_sample,
        "its groups side by side": partial(select, each_group=True),
        "another treatment": lambda: select(treatment="synthetic long-run strangers"),
        "opening 97,200 rows": partial(window.open, [small]),
        "opening 972,000 rows": partial(window.open, [large]),
        "closing that data": simulate,
        "opening a tree of 16,383 nodes": partial(window.open, [tree]),
    }


def main() -> int:
    app = QApplication([])
    prepare(app)
    first = Scenario.of(load_game())
    window = MainWindow(first)
    if len(sys.argv) == 3:
        window.resize(int(sys.argv[1]), int(sys.argv[2]))
    window.show()
    window.activateWindow()
    wait_until_idle(window)
    watch, missed = _PaintWatch(window), 0
    print(f"{app.platformName()}, {window.width()}x{window.height()}")
    print(
        f"\nDrag at {first.periods} periods (target {DRAG_TARGET}): median, 95th percentile, worst"
    )
    for name in RULES:
        window.store.edit(rule=name)
        median, most, worst = np.percentile(drag(window, watch), (50, 95, 100))
        missed += most > DRAG_TARGET
        print(
            f"  {name:42}{median:6.1f}{most:6.1f}{worst:6.1f}{'  missed' * int(most > DRAG_TARGET)}"
        )
    window.store.set(first)
    print(f"\nLongest stall (target {STALL_TARGET})")
    with tempfile.TemporaryDirectory() as folder:
        for name, act in _jobs(window, Path(folder)).items():
            longest = stall(window, act)
            missed += longest > STALL_TARGET
            print(f"  {name:42}{longest:6.1f}{'  missed' * (longest > STALL_TARGET)}", flush=True)
    window.close()
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
