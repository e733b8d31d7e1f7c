from fractions import Fraction
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import write_tree
from core.game.edits import edit_game
from gui.actions import editing
from gui.app import wait_until_idle
from gui.game.tree.overview import OverviewDrawing
from tests.games import HORSE
from tests.gui.gestures import LEFT, PLAIN, click, drop, enter, pick
from tests.works import reopened

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def place(window, node):
    return QPointF(*window.game_pane.canvas.drawing.points()[node]).toPoint()


def select(window, node):
    click(window.game_pane.canvas, place(window, node))
    assert window.editing.node == node


def drag(window, start, by):
    stops = [window.game_pane.canvas.mapTo(window, start + by * at / 3) for at in range(4)]
    QTest.mousePress(window.windowHandle(), LEFT, pos=stops[0])
    for stop in stops[1:]:
        QTest.mouseMove(window.windowHandle(), stop)
    QTest.mouseRelease(window.windowHandle(), LEFT, pos=stops[-1])
    wait_until_idle(window)


@pytest.fixture
def form(window):
    click(window.game_pane.edit)
    return window.editing.inspector


def test_entry_deterrence_is_made_solved_saved_and_undone(window, tmp_path):
    window.commands["New tree"].trigger()
    wait_until_idle(window)
    form = window.editing.inspector
    enter(form.players.names[0], "Entrant")
    enter(form.moves.names[0], "<b>Out")
    select(window, 1)
    enter(form.payoffs, "0, 2")
    select(window, 2)
    pick(form.mover, "Player 2")
    for node, payoffs in ((3, "-1 -1"), (4, "1,0; 1")):
        select(window, node)
        enter(form.payoffs, payoffs)
    assert window.store.scenario.game.leaf_payoffs == ((0, 2), (-1, -1), (1, 1))
    assert window.store.scenario.game.infosets[0].actions == ("<b>Out", "B")
    click(window.editing.done)
    assert window.view.isVisible()
    assert [mark.kind for mark in window.views["paths"].marks.sets] == ["Perfect", "Imperfect"]
    assert reopened(window.store.work, tmp_path) == window.store.work
    while window.store.history.done:
        window.store.undo()
    assert window.store.scenario.game == HORSE


def test_sets_are_split_and_joined(window, form):
    select(window, 5)
    pick(form.infoset, "A set of its own")
    assert len(window.store.scenario.game.infosets) == 4
    pick(form.infoset, "Same set as after L")
    assert window.store.scenario.game.members == HORSE.members


def test_chance_takes_a_percentage_and_refuses_too_much(window, form):
    pick(form.mover, "Chance")
    enter(form.moves.numbers[0], "30%")
    enter(form.moves.numbers[1], "7")
    assert "not from 0 to 1" in window.error.message.text()
    assert [field.text() for field in form.moves.numbers] == ["0.3", "0.7"]
    assert window.store.scenario.game.nodes[0].chance[1].probability == Fraction(7, 10)


def test_a_name_goes_to_the_node_that_it_was_typed_at(window, form):
    form.moves.names[0].setFocus()
    form.moves.names[0].selectAll()
    QTest.keyClicks(form.moves.names[0], "Left")
    select(window, 4)
    assert [own.actions[0] for own in window.store.scenario.game.infosets] == ["Left", "L", "L"]
    assert window.game_pane.canvas.drawing.layout.is_shape


def test_a_dragged_node_stays_and_is_one_step(window, form, tmp_path):
    start = place(window, 4)
    drag(window, start, QPoint(-60, 45))
    assert (place(window, 4) - start - QPoint(-60, 45)).manhattanLength() <= 2
    assert reopened(window.store.work, tmp_path).scenario == window.store.scenario
    window.store.undo()
    assert place(window, 4) == start


def test_the_keys_pick_and_move_nodes(window, form):
    canvas = window.game_pane.canvas
    for key, node in ((Key.Key_Right, 1), (Key.Key_Down, 4), (Key.Key_Left, 0)):
        QTest.keyClick(canvas, key)
        assert window.editing.node == node
    before = place(window, 0)
    QTest.keyClick(canvas, Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert place(window, 0).y() > before.y()


def test_data_stays_through_a_title_and_goes_with_an_action(window):
    window.open_sample()
    wait_until_idle(window)
    click(window.game_pane.edit)
    enter(window.editing.inspector.title, "Pony")
    assert window.store.scenario.experiment.game.title == "Pony"
    click(window.editing.inspector.moves.add)
    assert window.store.scenario.experiment is None
    assert "data was closed" in window.error.message.text()


def test_a_large_tree_zooms_pans_and_folds(window, tmp_path):
    drop(window, write_tree(tmp_path / "tree.efg", 8))
    canvas, view = window.game_pane.canvas, window.game_pane.viewport
    assert isinstance(canvas.drawing, OverviewDrawing)
    assert canvas.size() == view.viewport().size()
    node = 9
    at = canvas.mapTo(window, place(window, node))
    for _ in range(3):
        local = QPointF(canvas.mapFrom(window, at))
        turn = QWheelEvent(
            local, local, QPoint(), QPoint(0, 120), Qt.NoButton, CTRL, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(canvas, turn)
    assert canvas.height() > 1.5 * view.height()
    assert (canvas.mapTo(window, place(window, node)) - at).manhattanLength() < 12
    top = view.verticalScrollBar().value()
    drag(window, QPoint(30, top + 150), QPoint(0, -60))
    assert view.verticalScrollBar().value() == top + 60
    QTest.keyClick(canvas, "0")
    QTest.mouseDClick(canvas, LEFT, PLAIN, place(window, 1))
    layout = canvas.drawing.layout
    assert (layout.folded, layout.lines) == ({1: 128}, 129)
    assert np.count_nonzero(layout.shown) == 511 - 254


def test_edits_that_outrun_a_slow_one_are_all_made(window, form, monkeypatch):
    go_on = Event()

    def slow(*arguments):
        go_on.wait(10)
        return edit_game(*arguments)

    monkeypatch.setattr(editing, "edit_game", slow)
    enter(form.moves.names[0], "Left", wait=False)
    form.insert.click()
    window.editing.pick(4)
    form.moves.add.click()
    window.editing.pick(2)
    enter(form.payoffs, "7, 8, 9", wait=False)
    go_on.set()
    wait_until_idle(window)
    game = window.store.scenario.game
    actions = [("A", "B"), ("Left", "R"), ("L", "R", "A"), ("L", "R")]
    assert [own.actions for own in game.infosets] == actions
    assert (game.leaf_payoffs[0], window.editing.node) == ((7, 8, 9), game.leaves[0])


def test_a_half_typed_name_does_not_reach_a_new_game(window, form):
    QTest.keyClicks(form.title, "Pony")
    window.commands["New tree"].trigger()
    wait_until_idle(window)
    assert window.store.scenario.game.title == "New game"


def test_a_half_typed_name_goes_with_its_undone_player(window, form):
    click(form.players.add)
    form.players.names[3].setFocus()
    QTest.keyClicks(form.players.names[3], "Fourth")
    window.store.undo()
    click(form.moves.add)
    assert window.store.scenario.game.players == HORSE.players


def test_a_name_that_outruns_the_removal_of_its_row_reaches_no_other(window, form, monkeypatch):
    click(form.moves.add)
    go_on = Event()

    def slow(*arguments):
        go_on.wait(10)
        return edit_game(*arguments)

    monkeypatch.setattr(editing, "edit_game", slow)
    form.moves.removers[1].click()
    enter(form.moves.names[1], "Gone", wait=False)
    go_on.set()
    wait_until_idle(window)
    assert window.store.scenario.game.infosets[0].actions == ("L", "A")


def test_long_payoffs_are_not_cut_short(window, form):
    select(window, 2)
    number = "0." + "3" * 70
    enter(form.payoffs, ", ".join([number] * 3))
    assert window.store.scenario.game.leaf_payoffs[0] == (Fraction(number),) * 3
