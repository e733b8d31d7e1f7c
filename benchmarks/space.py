"""The Space view's frames, in milliseconds: python -m benchmarks.space

A frame is timed from the pointer's move until its work is done and the window is painted.
"""

import sys
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.window import DRAG_TARGET
from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui.app import prepare, wait_until_idle
from gui.views.space.view import SpaceView
from gui.window import MainWindow


def _drag(window: MainWindow, widget: QWidget) -> list[float]:
    middle, frames = widget.rect().center(), []
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=middle)
    for move in range(60):
        began = perf_counter()
        QTest.mouseMove(widget, middle + QPoint(3 * abs(move % 40 - 20) - 30, 0))
        QApplication.processEvents()
        while not window.is_idle:
            QApplication.processEvents()
        frames.append(1000 * (perf_counter() - began))
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=middle)
    return frames


def main() -> int:
    app = QApplication([])
    prepare(app)
    window = MainWindow(Scenario.of(load_game("horse")))
    window.show()
    window.store.edit(view="space")
    view, worst = window.view, 0.0
    assert isinstance(view, SpaceView)
    print(f"{'map':36}{'drag':8}{'median':>8}{'95%':>8}")
    for at in range(view.shading.count()):
        view.shading.setCurrentIndex(at)
        wait_until_idle(window)
        drags = {"cube": view.cube, "start": view.square, "level": view.level.slider}
        for name, widget in drags.items():
            median, slow = np.quantile(_drag(window, widget), (0.5, 0.95))
            print(f"{view.shading.currentText():36}{name:8}{median:8.1f}{slow:8.1f}")
            worst = max(worst, slow)
    window.close()
    return int(worst > DRAG_TARGET)


if __name__ == "__main__":
    sys.exit(main())
