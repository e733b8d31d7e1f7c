import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.app import wait_until_idle
from tests.games import HORSE
from tests.gui.gestures import click

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def canvas(window):
    QApplication.clipboard().clear()
    click(window.game_pane.edit)
    wait_until_idle(window)
    return window.game_pane.canvas


def menu_at(window, node):
    canvas = window.game_pane.canvas
    at = QPointF(*canvas.drawing.points()[node]).toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, canvas.mapToGlobal(at))
    QApplication.sendEvent(canvas, event)
    return {action.text().split("\t")[0]: action for action in window.subtrees.menu.actions()}


def choose(window, action):
    assert action.isEnabled()
    action.trigger()
    window.subtrees.menu.close()
    wait_until_idle(window)


def press(window, node, key):
    window.editing.pick(node)
    window.game_pane.canvas.setFocus()
    QTest.keyClick(window.game_pane.canvas, key, CTRL)
    wait_until_idle(window)
    return window.store.scenario.game


def test_the_keys_cut_and_paste_a_subtree_and_undo_takes_it_back(window, canvas):
    assert len(press(window, 1, Key.Key_X).nodes) == 7
    moved = press(window, 6, Key.Key_V)
    assert moved.leaf_payoffs[-2:] == ((0, 0, 0), (3, 2, 2))
    window.store.undo()
    window.store.undo()
    assert window.store.scenario.game == HORSE
    assert press(window, 0, Key.Key_C) == HORSE
    assert len(press(window, 8, Key.Key_V).nodes) == 17


def test_a_field_keeps_the_keys_for_its_text(window, canvas):
    field = window.editing.inspector.title
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Key.Key_C, CTRL)
    assert QApplication.clipboard().text() == HORSE.title


def test_the_menu_edits_the_node_under_the_pointer(window, canvas):
    menu = menu_at(window, 8)
    assert window.editing.node == 8
    assert not any(menu[name].isEnabled() for name in ("Paste", "End the game here", "Fold"))
    choose(window, menu["Add a move by"].menu().actions()[-1])
    assert window.store.scenario.game.nodes[8].chance
    choose(window, menu_at(window, 5)["Leave the information set"])
    assert len(window.store.scenario.game.player_infosets[2]) == 2
    choose(window, menu_at(window, 8)["Copy the &subtree"])
    choose(window, menu_at(window, 2)["Paste"])
    assert window.store.scenario.game.nodes[2].chance


def test_outside_the_editor_the_menu_leads_into_it(window):
    assert not window.commands["Cut the subtree"].isEnabled()
    choose(window, menu_at(window, 4)["Edit here"])
    assert (window.editing.is_on, window.editing.node) == (True, 4)
