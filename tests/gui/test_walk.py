"""A short random walk, and that it sees each kind of fault. No time is judged."""

import gc
import threading
from math import inf
from time import sleep

import pytest
from PySide6.QtCore import QObject, QPoint, Qt, QTimer, qWarning
from PySide6.QtGui import QDrag
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextBrowser, QWidget

from benchmarks.walk import Walk
from benchmarks.walk_actions import drag_to
from benchmarks.walk_watch import Watch
from gui.app import wait_until_idle

pytestmark = [pytest.mark.qt_no_exception_capture, pytest.mark.no_qt_log]


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    monkeypatch.setattr("benchmarks.walk_watch._FREEZE_SECONDS", inf)


@pytest.fixture
def walk(themed, tmp_path):
    gc.disable()  # as in the program
    yield Walk(1, tmp_path, compare_every=30, patience=1.0)
    gc.enable()


def kinds(watch):
    return {kind for kind, _ in watch.faults}


def test_a_short_walk_meets_no_fault(walk):
    walk.live(200)
    assert walk.done == 200
    assert not walk.watch.faults
    assert walk.visits.actions.total() == 200
    assert len(walk.visits.entries) > 3


def test_dragging_selected_text_does_not_hold_up_the_walk(qtbot):
    qtbot.addWidget(page := QTextBrowser(plainText="word " * 500))
    with qtbot.waitExposed(page):
        page.show()
    page.selectAll()
    rescues, rescuer = [], QTimer(interval=20_000)
    rescuer.timeout.connect(lambda: rescues.append(QDrag.cancel()))
    rescuer.start()
    native, left = page.windowHandle(), Qt.MouseButton.LeftButton
    QTest.mousePress(native, left, pos=QPoint(30, 30))
    drag_to(native, QPoint(90, 90))
    QTest.mouseRelease(native, left, pos=QPoint(90, 90))
    rescuer.stop()
    assert page.textCursor().selectedText() == page.toPlainText()  # dragged, not selected anew
    assert not rescues


def test_it_sees_errors_warnings_and_what_outlives_the_window(walk):
    left, release = [], threading.Event()

    def plant(window):
        QTimer.singleShot(0, lambda: 1 / 0)
        window.runner.submit("test", "", lambda: {}["1"], print)
        qWarning("planted")
        threading.Thread(target=release.wait, name="planted").start()
        left.append(QWidget())
        wait_until_idle(window)

    try:
        walk.live(1, opened=plant)
    finally:
        release.set()
    assert set(walk.watch.faults) == {
        ("exception", "ZeroDivisionError in <lambda>"),
        ("exception", "KeyError in <lambda>"),
        ("warning", "planted"),
        ("thread", "planted outlived its window"),
        ("memory", "widgets outlived their window"),
    }


def test_it_sees_objects_pile_up(walk, monkeypatch):
    def leak(user, _):
        for _ in range(400):
            QObject(user.window)

    monkeypatch.setattr("benchmarks.walk.User.act", leak)
    walk.live(8)
    assert set(walk.watch.faults) == {("memory", "Qt objects kept growing")}


def test_memory_that_levels_off_is_no_fault():
    watch = Watch()
    watch.check_growth("megabytes", [100, 200, 400, 900, 410, 420, 800, 415], 100)
    assert not watch.faults
    watch.check_growth("megabytes", range(100, 900, 100), 100)
    assert kinds(watch) == {"memory"}


def test_it_sees_a_stale_result(window, monkeypatch):
    watch = Watch()
    watch.compare(window, 20)
    assert (watch.comparisons, kinds(watch)) == (1, set())
    with monkeypatch.context() as patch:
        patch.setattr(window.runner, "submit", lambda *_, **__: None)
        window.store.edit(rule="reinforcement")
    watch.compare(window, 20)
    assert ("stale", "the numbers of paths") in watch.faults


def test_it_sees_a_freeze(themed, monkeypatch):
    monkeypatch.setattr("benchmarks.walk_watch._FREEZE_SECONDS", 0.01)
    watch = Watch()
    watch.turn(lambda: sleep(0.02))
    assert kinds(watch) == {"freeze"}


def test_it_sees_a_screen_that_was_not_painted(window, monkeypatch):
    watch = Watch()
    watch.compare(window, 20)
    assert (watch.screens, kinds(watch)) == (1, set())
    monkeypatch.setattr(window.game_pane.canvas, "paintEvent", lambda _: None)
    monkeypatch.setattr(
        window.game_pane.canvas, "update", lambda: None
    )  # the screen keeps the tree
    watch.compare(window, 20)
    assert ("stale", "the screen") in watch.faults


def test_a_paint_that_is_still_due_is_no_fault_on_a_busy_machine(window, monkeypatch):
    monkeypatch.setattr("benchmarks.walk_watch._SCREEN_SECONDS", 0)
    window.transport.say("Saved a file with a long name")
    watch = Watch()
    watch.compare(window, 20)
    assert (watch.screens, kinds(watch)) == (1, set())
