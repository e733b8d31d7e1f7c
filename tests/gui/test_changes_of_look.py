"""Changes of theme and size, and the dialogs and exports that meet them."""

import pytest
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QWidget

from gui.app import wait_until_idle
from gui.export.picture_setup import show_unseen
from gui.views.catalogue import VIEWS
from tests.gui.gestures import file_dialog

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


class Restyles(Paints):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.StyleChange:
            self.seen.append("restyle")
        return False


def on_screen(window):
    wait_until_idle(window)
    return window.screen().grabWindow(window.winId()).toImage()


@pytest.mark.parametrize(
    ("there", "back"),
    [
        (lambda window: window.themes.show("dark"), lambda window: window.themes.show("light")),
        (lambda window: window.resize(1600, 900), lambda window: window.resize(1280, 720)),
    ],
    ids=["theme", "size"],
)
def test_the_screen_ends_the_same(window, there, back):
    before = on_screen(window)
    there(window)
    assert on_screen(window) != before
    back(window)
    assert on_screen(window) == before


@pytest.mark.parametrize("view", [name for name in VIEWS if name != "paths"])
def test_a_view_that_missed_a_change_of_look_is_restyled_before_its_paint(window, view):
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
    window.store.edit(view=view)
    assert on_screen(window) == wanted


def test_a_change_of_theme_leaves_closed_views_alone(window):
    closed, restyled = window.view, []
    window.show_view("responses")
    Restyles(closed, restyled)
    window.themes.show("dark")
    assert not restyled
    window.show_view("paths")
    assert restyled


def test_an_export_shows_the_moment_of_the_request(window, tmp_path):
    window.themes.show("dark")
    before = on_screen(window)
    window.exports.save_plot(tmp_path / "whole.png")
    wait_until_idle(window)
    window.transport.say("")
    assert on_screen(window) == before
    window.exports.save_plot(tmp_path / "split.png")
    window.store.edit(rule="mixed")
    wait_until_idle(window)
    whole, split = (QImage(str(tmp_path / f"{name}.png")) for name in ("whole", "split"))
    assert not whole.isNull()
    assert split == whole


def test_the_lesson_editor_opens_on_the_lesson_of_that_moment(window):
    window.lessons.edit()
    window.commands["Add this state as a scene"].trigger()
    wait_until_idle(window)
    assert window.lessons.editor.scenes.count() == 1


def test_an_import_that_is_replaced_closes(window, tmp_path):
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


def test_tab_goes_on_to_the_next_payoff_after_an_edit(window):
    canvas = window.game_pane.canvas
    QTest.keyClick(canvas, Qt.Key.Key_Return)
    for digit in "78":
        QTest.keyClicks(canvas.editor, digit)
        QTest.keyClick(canvas.editor, Qt.Key.Key_Tab)
        assert canvas.editor.isVisible()
    assert window.store.scenario.game.leaf_payoffs[0] == (7, 8, 0)


def test_a_picture_that_cannot_be_written_stops_the_closing(window, tmp_path):
    window.exports.save_plot(tmp_path / "missing" / "plot.png")
    assert not window.close()
    assert window.isVisible()


def test_an_export_that_the_closing_overtakes_is_the_same_picture(window, tmp_path):
    window.exports.save_plot(tmp_path / "before.png")
    window.commands["Plot as PNG…"].trigger()
    file_dialog(window).filesSelected.emit([str(tmp_path / "last.png")])
    file_dialog(window).reject()
    assert window.close()
    assert (tmp_path / "last.png").read_bytes() == (tmp_path / "before.png").read_bytes()


def test_exports_in_a_row_wait_for_a_change_of_theme(window, tmp_path):
    window.exports.save_plot(tmp_path / "light.png")
    window.themes.show("dark")
    for name in ("first", "second"):
        window.commands["Plot as PNG…"].trigger()
        file_dialog(window).filesSelected.emit([str(tmp_path / f"{name}.png")])
        file_dialog(window).reject()
    window.themes.show("contrast")
    wait_until_idle(window)
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
    assert len(list(tmp_path.iterdir())) == 3


def test_a_refused_export_leaves_the_view_dark(window, tmp_path):
    window.themes.show("dark")
    before = on_screen(window)
    window.commands["Plot as PNG…"].trigger()
    file_dialog(window).filesSelected.emit([str(tmp_path / "plot.bmp")])
    file_dialog(window).reject()
    wait_until_idle(window)
    assert "must end in" in window.error.message.text()
    window.messages.dismiss()
    assert on_screen(window).pixel(900, 400) == before.pixel(900, 400)


def test_a_window_out_of_sight_is_painted_only_when_pictured(qtbot):
    qtbot.addWidget(unseen := QWidget())
    paints = Paints(unseen, [])
    show_unseen(unseen, QSize(99, 99))
    unseen.update()
    qtbot.wait(30)
    assert not paints.seen
    unseen.grab()
    assert paints.seen
