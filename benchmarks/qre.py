"""From a payoff edit to the whole branch on screen, in milliseconds: python -m benchmarks.qre"""

import sys
from fractions import Fraction
from time import perf_counter, process_time
from typing import get_args

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject
from PySide6.QtWidgets import QApplication

from core.game.library import load_game
from core.game.tree import Game
from core.scenario.scenario import Scenario
from core.solve.qre import Form, trace_branch
from gui.app import prepare, wait_until_idle
from gui.views.qre.qre_chart import QreChart
from gui.window import MainWindow

TARGET = 100
_CHANGES = (Fraction(1), Fraction(-1), Fraction(5, 2))


class _PaintWatch(QObject):
    """Notes whose branch the chart held when it was last painted."""

    def __init__(self, chart: QreChart) -> None:
        super().__init__(chart)
        self.chart = chart
        self.painted: Game | None = None
        chart.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self.chart.branch:
            self.painted = self.chart.branch.game
        return False


def _edits(first: Scenario) -> list[Scenario]:
    return [
        first.with_payoff(leaf, player, payoff + change)
        for leaf, payoffs in enumerate(first.game.leaf_payoffs)
        for player, payoff in enumerate(payoffs)
        for change in _CHANGES
    ]


def _to_screen(window: MainWindow, watch: _PaintWatch, edited: Scenario) -> float:
    wait_until_idle(window)
    began = perf_counter()
    window.store.set(edited)
    QApplication.processEvents()
    while watch.painted is not edited.game:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    return 1000 * (perf_counter() - began)


def _tracing(edited: Scenario) -> float:
    began = process_time()
    trace_branch(edited.game, edited.qre.form)
    return 1000 * (process_time() - began)


def main() -> int:
    app = QApplication([])
    prepare(app)
    window = MainWindow(Scenario.of(load_game()))
    window.show()
    window.store.edit(view="qre")
    chart = window.findChild(QreChart)
    assert chart is not None
    first, watch, missed = window.store.scenario, _PaintWatch(chart), False
    print(f"{app.platformName()}, {len(_edits(first))} edits (target {TARGET}): median, worst")
    for form in get_args(Form):
        edits = _edits(first.with_view_settings("qre", form=form))
        shown = [_to_screen(window, watch, edited) for edited in edits]
        wait_until_idle(window)
        for name, times in (("on screen", shown), ("tracing alone", list(map(_tracing, edits)))):
            print(f"  {f'{form}, {name}':28}{np.median(times):6.1f}{max(times):6.1f}")
        missed |= max(shown) > TARGET
    window.close()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
