"""A screen of 960 x 540, which is 1920 x 1080 at a scale of 200%."""

import importlib
import re

import pytest
from PySide6.QtCore import QMargins, QPoint, QRect, QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from core.files import RESOURCES
from core.game.library import load_game
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.opening import with_opened_game
from gui import theme
from gui.app import wait_until_idle
from gui.dialogs.encodings import EncodingDialog
from gui.views.catalogue import VIEWS
from gui.widgets.dialog import Dialog
from tests.lab_files import session, ztree_text

FREE = QRect(0, 0, 960, 492)  # above a task bar
INSIDE = FREE - QMargins(0, 32, 0, 0)  # and below a title bar


@pytest.fixture
def small_screen(monkeypatch):
    monkeypatch.setattr(QScreen, "availableGeometry", lambda _: FREE)


@pytest.fixture
def small(small_screen, window):
    window.keep_on_screen()
    wait_until_idle(window)
    assert INSIDE.contains(window.geometry())
    return window


def squeezed(top):
    """The parts that have less room than their controls need, which then overlap or are cut."""
    parts = [part for part in (top, *top.findChildren(QWidget)) if part.window() is top]
    return [
        (type(part).__name__, part.layout().minimumSize())
        for part in parts
        if part.isVisible() and part.layout()
        if part.layout().minimumSize().expandedTo(part.size()) != part.size()
    ]


def dialog_classes():
    """Of all the program, so that a new one cannot be forgotten."""
    for path in (root := RESOURCES.parent).glob("gui/**/*.py"):
        if re.search(r"^class .*\(.*(Dialog|QMessageBox|QWizard)", path.read_text("utf-8"), re.M):
            importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    found, waiting = set(), [QDialog]
    while waiting:
        waiting += (heirs := (kind := waiting.pop()).__subclasses__())
        if kind.__module__.startswith("gui.") and not heirs:
            found.add(kind)
    return found


@pytest.mark.parametrize("name", ["horse", "stag-hunt", "guessing"])
def test_every_view_fits_under_a_caption_and_so_does_the_editor(small, name):
    scenario = with_opened_game(small.store.scenario, load_game(name))
    scene = Scene(scenario, title="A title", caption="Some words. " * 20)
    small.store.set_work(Work(scenario, Lesson("A lesson", (scene,))))
    for presenting in (False, True) if name == "horse" else (False,):
        for view in VIEWS:
            small.show_view(view)
            wait_until_idle(small)
            assert (view, presenting, squeezed(small)) == (view, presenting, [])
            assert presenting or small.transport.play.visibleRegion().boundingRect().height() > 20
        small.presenter.begin(None)
    small.presenter.leave()
    small.commands["Edit the game"].trigger()
    wait_until_idle(small)
    assert not squeezed(small)
    assert INSIDE.contains(small.geometry())


def test_every_dialog_fits_with_its_buttons_in_sight(small, write):
    small.lessons.add_scene()
    openers = [entry.trigger for text, entry in small.commands.items() if text.endswith("…")]
    openers += [
        small.commands["Speaker notes"].trigger,
        lambda: small.importing.open([write(ztree_text(session()), "monday.xls")]),
        lambda: EncodingDialog(small, "A cause.", print).open(),
    ]
    seen = set()
    for open_one in openers:
        open_one()
        wait_until_idle(small)
        for dialog in filter(QDialog.isVisible, small.findChildren(QDialog)):
            seen.add(kind := type(dialog))
            assert isinstance(dialog, Dialog | QFileDialog)
            assert INSIDE.contains(dialog.geometry()), kind
            assert not squeezed(dialog)
            assert not getattr(dialog, "scrolls", False), kind
            dialog.reject()
    assert dialog_classes() == seen


def test_a_dialog_that_outgrows_the_screen_scrolls(small):
    dialog, tall, last = Dialog(small), QWidget(), QPushButton("Last")
    layout = QVBoxLayout(dialog)
    layout.addWidget(tall)
    layout.addWidget(last)
    dialog.bring_up()
    tall.setMinimumSize(1200, 900)
    wait_until_idle(small)
    assert INSIDE.contains(dialog.geometry())
    dialog.findChild(QScrollArea).ensureWidgetVisible(last)
    assert not last.visibleRegion().isEmpty()
    dialog.close()


def test_a_window_that_was_left_on_a_larger_screen_comes_back_within_this_one(launch, request):
    with launch() as first:
        first.setGeometry(QRect(QPoint(300, 200), QSize(1400, 800)))
    request.getfixturevalue("small_screen")
    with launch() as second:
        assert second.width() == 1400
        second.keep_on_screen()
        assert INSIDE.contains(second.geometry())


def test_the_window_follows_a_screen_that_shrinks_below_its_least_size(small, monkeypatch, qtbot):
    tiny = QRect(0, 0, 800, 440)
    monkeypatch.setattr(QScreen, "availableGeometry", lambda _: tiny)
    small.screen().availableGeometryChanged.emit(tiny)
    qtbot.waitUntil(lambda: tiny.contains(small.geometry()))


def test_type_shrinks_only_where_it_must():
    sizes = [(940, 450), (960, 540), (1000, 600), (1280, 720)]
    assert [round(15 * theme.scale_for(QSize(*size))) for size in sizes] == [12, 13, 15, 15]
