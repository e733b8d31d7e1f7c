"""A change that is spread over turns ends as one that is not."""

from functools import partial
from math import inf

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QWidget

from gui.app import wait_until_idle
from gui.export.formats import image_for_print
from gui.export.picture_setup import show_unseen, view_picture
from gui.runtime.floor import FLOOR
from gui.runtime.turns import FreeTurns
from gui.theme.styling import Dialog
from gui.views.catalogue import VIEWS
from tests.gui.gestures import LEFT

pytestmark = pytest.mark.usefixtures("light_afterwards")


class Paints(QObject):
    def __init__(self, widget, seen):
        super().__init__(widget)
        self.seen = seen
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.seen.append("paint")
        return False


def on_screen(window):
    wait_until_idle(window)
    return window.screen().grabWindow(window.winId()).toImage()


def test_steps_keep_their_order_and_nothing_is_painted_between_them(window, pace):
    seen = []

    def step(number):
        seen.append(number)
        window.tree.canvas.update()

    Paints(window.tree.canvas, seen)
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


@pytest.mark.parametrize("view", [name for name in VIEWS if name != "paths"])
def test_a_view_that_missed_a_change_of_look_is_restyled_before_its_paint(window, pace, view):
    window.store.edit(view=view)
    window.themes.show("dark")
    window.resize(1600, 900)
    wanted = on_screen(window)
    window.themes.show("light")
    window.resize(1280, 720)
    wait_until_idle(window)
    window.store.edit(view="paths")
    window.themes.show("dark")
    window.resize(1600, 900)
    wait_until_idle(window)
    pace(0)
    window.store.edit(view=view)
    assert window.styler.is_behind(window.view)
    assert not window.updatesEnabled()
    assert on_screen(window) == wanted


def test_an_export_shows_the_moment_of_the_request(window, pace, tmp_path):
    window.themes.show("dark")
    before = on_screen(window)
    window.exports.save_plot(tmp_path / "whole.png")
    wait_until_idle(window)
    window.transport.say("")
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
    clock, worked, owner = [0.0], [], QObject()
    monkeypatch.setattr("gui.runtime.turns.perf_counter", lambda: clock[0])
    timer = FreeTurns(owner, lambda: worked.append(turn))
    timer.begin()
    for turn, seconds in enumerate([0.001, 0.05, 0.001, *[0.05] * 4]):  # noqa: B007
        clock[0] += seconds
        timer.timeout.emit()
    timer.stop()
    assert worked == [0, 2, 6]


def test_other_work_waits_for_a_dialogs_first_paint(window, qtbot, monkeypatch):
    monkeypatch.setattr("gui.runtime.turns._RESERVED_SECONDS", inf)
    dialog, seen = Dialog(window), []
    Paints(dialog, seen)
    dialog.show()
    timer = FreeTurns(dialog, lambda: seen.append("work"))
    timer.begin()
    timer.timeout.emit()
    qtbot.waitUntil(lambda: "work" in seen)
    timer.stop()
    dialog.close()
    assert seen[0] == "paint"


def test_the_lesson_editor_opens_on_the_lesson_of_that_moment(window, pace):
    pace(0)
    window.lessons.edit()
    window.commands["Add this state as a scene"].trigger()
    wait_until_idle(window)
    assert window.lessons.editor.scenes.count() == 1


def test_a_picture_made_in_strips_is_the_one_made_at_once(window, monkeypatch):
    window.store.edit(rule="one-step-reinforcement", periods=500)
    wait_until_idle(window)
    with view_picture(window.view) as picture:
        made, steps = image_for_print(picture)
        monkeypatch.setattr("gui.export.formats._PIXELS_A_STEP", made.width())
        whole, few = image_for_print(picture)
    assert len(few) < len(steps)
    for step in (*steps, *few):
        step()
    strips, at_once = (np.array(each.constBits(), int) for each in (made, whole))
    assert abs(strips - at_once).max() < 64


def test_a_slow_drag_is_still_painted(window, pace):
    painted, where = (
        [],
        (window.windowHandle(), LEFT, Qt.KeyboardModifier.NoModifier, QPoint(9, 60)),
    )
    QTest.mousePress(*where)
    pace(0)
    for periods in range(30, 34):
        window.store.edit(periods=periods)
        painted.append(window.pacer.is_idle)
    QTest.mouseRelease(*where)
    assert painted == [False, True, False, True]


def test_the_press_that_begins_a_drag_does_not_take_on_an_earlier_paint(window, pace, monkeypatch):
    pace(0)
    window.store.edit(periods=30)
    monkeypatch.setattr("gui.runtime.pacing.QApplication.mouseButtons", lambda: LEFT)
    window.store.edit(periods=31)
    assert not window.pacer.is_idle


def test_a_long_step_begins_a_turn_and_a_short_one_may_follow_it(window, monkeypatch):
    monkeypatch.setattr("gui.runtime.pacing.LONG_STEPS_SECONDS", 0)
    turns = []
    for add in (window.pacer.later, window.pacer.do, window.pacer.later):
        add(lambda: turns.append(FLOOR.taken_since))
    wait_until_idle(window)
    assert turns[0] == turns[1] < turns[2]


def test_an_import_that_is_replaced_before_it_shows_never_does(window, pace, tmp_path):
    pace(0)
    for name in ("first.csv", "second.csv"):
        (tmp_path / name).write_text("a,b\n1,2\n")
        window.importing.open([tmp_path / name])
    wait_until_idle(window)
    (shown,) = [each for each in window.findChildren(QDialog) if each.isVisible()]
    assert shown.draft.paths[0].name == "second.csv"


def test_a_large_dialog_leaves_the_window_one_native_window(window, tmp_path):
    (tmp_path / "odd.csv").write_text("a,b\n1,2\n")
    window.importing.open([tmp_path / "odd.csv"])
    wait_until_idle(window)
    assert window.importing.dialog.isVisible()
    assert not [part for part in window.findChildren(QWidget) if part.windowHandle()][1:]


def test_tab_goes_on_to_the_next_payoff_after_a_slow_edit(window, pace):
    pace(0)
    canvas = window.tree.canvas
    QTest.keyClick(canvas, Qt.Key.Key_Return)
    for digit in "78":
        QTest.keyClicks(canvas.editor, digit)
        QTest.keyClick(canvas.editor, Qt.Key.Key_Tab)
        assert canvas.editor.isVisible()
    assert window.store.scenario.game.leaf_payoffs[0] == (7, 8, 0)


def test_a_picture_that_cannot_be_written_stops_the_closing(window, pace, tmp_path):
    pace(0)
    window.exports.save_plot(tmp_path / "missing" / "plot.png")
    assert not window.close()
    assert window.isVisible()


def test_an_export_that_the_closing_overtakes_is_the_same_picture(window, pace, tmp_path):
    window.exports.save_plot(tmp_path / "before.png")
    pace(0)
    window.exports.ask_for_plot("png")
    window.exports.dialog.filesSelected.emit([str(tmp_path / "last.png")])
    window.exports.dialog.reject()
    assert window.close()
    assert (tmp_path / "last.png").read_bytes() == (tmp_path / "before.png").read_bytes()


def test_exports_in_a_row_wait_for_a_change_of_theme(window, pace, tmp_path):
    window.exports.save_plot(tmp_path / "light.png")
    window.themes.show("dark")
    pace(0)
    for name in ("first", "second"):
        window.exports.ask_for_plot("png")
        window.exports.dialog.filesSelected.emit([str(tmp_path / f"{name}.png")])
        window.exports.dialog.reject()
    window.themes.show("contrast")
    wait_until_idle(window)
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
    assert len(list(tmp_path.iterdir())) == 3
    assert not window.styler.is_behind(window.view)


def test_a_refused_export_leaves_the_view_dark(window, pace, tmp_path):
    window.themes.show("dark")
    before = on_screen(window)
    pace(0)
    window.exports.ask_for_plot("png")
    window.exports.dialog.filesSelected.emit([str(tmp_path / "plot.bmp")])
    window.exports.dialog.reject()
    wait_until_idle(window)
    assert "must end in" in window.error.message.text()
    window.messages.dismiss()
    assert window.view.styleSheet() == window.tree.styleSheet()
    assert on_screen(window).pixel(900, 400) == before.pixel(900, 400)


def test_a_file_dialog_shows_in_a_later_turn(window, pace):
    pace(0)
    window.commands["Open…"].trigger()
    assert not window.dialog.isVisible()
    wait_until_idle(window)
    assert window.dialog.isVisible()
    window.dialog.reject()


def test_opening_a_dialog_does_not_paint_the_window_again(window, pace):
    window.commands["Open…"].trigger()
    window.dialog.reject()
    wait_until_idle(window)
    paints = Paints(window.tree.canvas, [])
    pace(0)
    window.commands["Open…"].trigger()
    wait_until_idle(window)
    assert window.dialog.isVisible()
    assert not paints.seen
    window.dialog.reject()


def test_a_window_out_of_sight_is_painted_only_when_pictured(qtbot):
    qtbot.addWidget(unseen := QWidget())
    paints = Paints(unseen, [])
    show_unseen(unseen, QSize(99, 99))
    unseen.update()
    qtbot.wait(30)
    assert not paints.seen
    unseen.grab()
    assert paints.seen


def test_the_manual_has_no_way_back_before_its_first_page(window, pace):
    pace(0)
    window.help.open("keys")
    assert not window.help.manual.back.isEnabled()
    wait_until_idle(window)
    assert window.help.manual.place == "keys"
