"""A change that is spread over turns ends as one that is not."""

from functools import partial
from math import inf

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.app import wait_until_idle
from gui.turns import MOST_PASSED, FreeTurns


@pytest.fixture(autouse=True)
def light_afterwards(qapp):
    yield
    theme.use("light")
    qapp.setPalette(theme.qt_palette())


def on_screen(window):
    wait_until_idle(window)
    return window.screen().grabWindow(window.winId()).toImage()


def test_steps_keep_their_order_and_nothing_is_painted_between_them(window, pace):
    seen = []

    class Paints(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                seen.append("paint")
            return False

    def step(number):
        seen.append(number)
        window.tree.canvas.update()

    window.tree.canvas.installEventFilter(Paints(window))
    pace(0)
    for number in range(4):
        window.pacer.do(partial(step, number))
    assert not seen
    wait_until_idle(window)
    assert seen[:5] == [0, 1, 2, 3, "paint"]


@pytest.mark.parametrize(
    ("there", "back"),
    [
        (lambda window: window.themes.show("dark"), lambda window: window.themes.show("light")),
        (lambda window: window.resize(1600, 900), lambda window: window.resize(1280, 720)),
    ],
    ids=["theme", "size"],
)
def test_the_screen_ends_the_same(window, pace, there, back):
    pictures = []
    for seconds in (inf, 0):
        pace(seconds)
        there(window)
        pictures.append(on_screen(window))
        back(window)
        assert on_screen(window) != pictures[-1]
    assert pictures[0] == pictures[1]


def test_an_export_shows_the_moment_of_the_request(window, pace, tmp_path):
    window.themes.show("dark")
    before = on_screen(window)
    window.exports.save_plot(tmp_path / "whole.png")
    assert on_screen(window) == before
    pace(0)
    window.exports.save_plot(tmp_path / "split.png")
    window.store.edit(rule="mixed")
    wait_until_idle(window)
    whole, split = (QImage(str(tmp_path / f"{name}.png")) for name in ("whole", "split"))
    assert not whole.isNull()
    assert split == whole


def test_closing_finishes_an_export(window, pace, tmp_path):
    pace(0)
    window.exports.save_tree(tmp_path / "tree.png")
    assert not window.pacer.is_idle
    window.close()
    assert not QImage(str(tmp_path / "tree.png")).isNull()


def test_a_step_that_fails_does_not_leave_the_window_unpainted(window, pace, qtbot):
    pace(0)
    later = []
    with qtbot.captureExceptions() as raised:
        window.pacer.do(lambda: 1 / 0)
        window.pacer.do(lambda: later.append("done"))
        wait_until_idle(window)
    assert [kind for kind, _, _ in raised] == [ZeroDivisionError]
    assert later == ["done"]
    assert window.updatesEnabled()


def test_work_passes_full_turns_but_is_not_starved(qapp, monkeypatch):
    monkeypatch.setattr("gui.turns._LATE_SECONDS", -1)
    owner, worked, ticks = QObject(), [], []
    timer = FreeTurns(owner, lambda: worked.append(len(ticks)))
    timer.timeout.connect(lambda: ticks.append(None))
    timer.begin()
    while len(worked) < 2:
        QApplication.processEvents()
    timer.stop()
    assert worked == [MOST_PASSED, 2 * MOST_PASSED + 1]
