"""An error that nobody expected."""

import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from core.scenario.file import read_work
from gui.app import wait_until_idle
from gui.game.tree.drawing import TreeDrawing


class Planted(Exception):
    pass


def fail(*_, **__):
    raise Planted("planted")


def in_override(name):
    def plant(window, patch):
        part = type("Part", (QWidget,), {"__module__": "gui.planted", name: fail})()
        part.setMinimumHeight(10)
        window.panes.stage_rows.insertWidget(1, part)
        wait_until_idle(window)
        part.hide()

    return plant


def in_the_trees_paint(window, patch):
    patch.setattr(TreeDrawing, "paint", fail)
    window.game_pane.canvas.update()


def in_the_windows_resize(window, patch):
    patch.setattr(window, "_rescale", fail)
    window.resize(1300, 730)


def in_a_views_refresh(window, patch):
    patch.setattr(window.view, "refresh", fail)
    window.store.edit(seed=4)


def in_a_worker(window, _):
    window.runner.submit("test", "", fail, print)


def in_a_delivery(window, _):
    window.runner.submit("test", "", lambda: 1, fail)


def in_another_thread(*_):
    (thread := threading.Thread(target=fail)).start()
    thread.join()


def in_a_slot(window, _):
    QTimer.singleShot(0, window, fail)


def in_the_panels_refresh(window, patch):
    patch.setattr(window.parameters, "refresh", fail)
    window.store.edit(seed=4)


PLACES = {name: plant for name, plant in globals().items() if name.startswith("in_")}
del PLACES["in_override"]
PLACES |= {name: in_override(name) for name in ("paintEvent", "resizeEvent", "sizeHint")}


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("place", PLACES)
def test_an_unexpected_error_is_logged_and_leaves_the_work(window, place, tmp_path, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    window.faults.catch_all()
    log = window.faults.log_file = tmp_path / "new" / "errors.log"
    window.store.edit(periods=77)
    with monkeypatch.context() as patch:
        PLACES[place](window, patch)
        wait_until_idle(window)
        wait_until_idle(window)
        logged = log.read_text()
        wait_until_idle(window)
        assert log.read_text() == logged  # showing the error does not raise it again and again
    assert "Traceback" in logged
    assert "Planted: planted" in logged
    message = window.error.message.text()
    assert window.error.isVisible()
    assert "can be saved" in message
    assert str(log) in message
    window.store.edit(periods=78)
    wait_until_idle(window)
    assert window.views["paths"].simulated.paths[0].length == 78
    window.documents.save_to(tmp_path / "work.json")
    window.writer.wait()
    assert read_work(tmp_path / "work.json").scenario.periods == 78


def test_a_log_that_cannot_be_written_is_not_promised(window, write):
    window.faults.log_file = write("", "file") / "errors.log"
    window.messages.show_error(Planted())
    assert window.error.message.text().endswith("can be saved. (Planted)")
