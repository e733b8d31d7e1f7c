"""A number that was typed without Enter counts before a command does."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSpinBox

from core.scenario.file import read_work
from gui.app import wait_until_idle
from gui.widgets.fields import Count
from tests.gui.gestures import click, click_tabs, enter

CTRL = Qt.KeyboardModifier.ControlModifier


def type_a_start(window, text):
    fields = window.parameters.findChildren(QLineEdit)
    field = next(f for f in fields if f.isVisible() and f.accessibleName() == "Start of Player 3")
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    return field


@pytest.mark.parametrize("by_key", [True, False])
def test_a_start_stays_a_start_when_the_view_changes(window, by_key):
    field = type_a_start(window, "0.9")
    if by_key:
        QTest.keyClick(field, Qt.Key.Key_3, CTRL)
    else:
        click_tabs(window, "equilibria")
    wait_until_idle(window)
    assert (window.store.scenario.view, window.tabs.groups.currentIndex()) == ("equilibria", 0)
    assert field.text() == "0.00"
    window.store.edit(view="paths")
    assert window.store.scenario.edited_start[5] == 0.9


def test_saving_takes_the_number_and_leaves_the_focus(window, tmp_path):
    window.store.document.path = path = tmp_path / "work.json"
    field = type_a_start(window, "0.37")
    QTest.keyClick(field, Qt.Key.Key_S, CTRL)
    wait_until_idle(window)
    assert read_work(path).scenario.edited_start[5] == 0.37
    assert field.hasFocus()


def test_a_payoff_on_the_tree_is_set(window):
    canvas = window.game_pane.canvas
    QTest.keyClick(canvas, Qt.Key.Key_Return)
    QTest.keyClicks(canvas.editor, "6")
    QTest.keyClick(canvas.editor, Qt.Key.Key_3, CTRL)
    assert window.store.scenario.game.leaf_payoffs[0] == (6, 0, 0)


def test_escape_drops_the_typing_before_it_does_anything_else(window):
    window.store.edit(rule="mixed")
    window.parameters.fold.click()
    before = window.store.scenario
    spin = next(each for each in window.parameters.findChildren(QSpinBox) if each.isVisible())
    start, shown = type_a_start(window, "0.9"), spin.text()
    window.error.say("A message")
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_Escape)
    spin.setFocus()
    QTest.keyClicks(spin, "7")
    assert spin.text() != shown
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_Escape)
    start.setFocus()
    assert (window.store.scenario, spin.text()) == (before, shown)
    assert float(start.text()) == before.edited_start[5]
    assert window.error.isVisible()
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_Escape)
    assert window.error.isHidden()


def test_the_keys_go_into_the_editor_from_a_field_and_back_to_the_same_view(window):
    type_a_start(window, "0.9")
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_E, CTRL)
    assert (window.editing.is_on, window.store.scenario.edited_start[5]) == (True, 0.9)
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_1, CTRL)
    assert window.view.isVisible()


def test_escape_brings_back_a_number_with_a_suffix(window):
    spin = Count("Block", "", 1, 50)
    spin.setSuffix(" periods")
    window.view.body.addWidget(spin)
    wait_until_idle(window)
    shown = spin.text()
    spin.setFocus()
    spin.findChild(QLineEdit).selectAll()
    QTest.keyClicks(spin, "7")
    assert spin.text() != shown
    window.escape()
    assert spin.text() == shown


def test_escape_brings_back_a_subject_s_last_number(window):
    window.store.edit(view="play")
    wait_until_idle(window)
    click(window.view.setup.start)
    enter(field := window.view.entry.fields[0], "40")
    QTest.keyClicks(field, "77")
    assert field.text() == "77"
    window.escape()
    assert field.text() == "40"
