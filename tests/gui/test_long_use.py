"""Odd orders of actions, and what a long session piles up."""

import gc
import weakref
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget

from benchmarks.inputs import write_experiment
from benchmarks.walk_watch import objects_of
from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from gui.runtime.garbage import collect_if_due
from gui.state.store import MOST_UNDONE, Store
from gui.views.catalogue import VIEWS
from gui.window import MainWindow
from tests.gui.gestures import LEFT, PLAIN


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize("view", ["payoffs", "qre", "levels"])
def test_a_view_that_was_seen_before_the_edits_opens_from_the_editor(window, view):
    window.store.edit(view=view)
    wait_until_idle(window)
    window.store.edit(view="paths")
    window.commands["New payoff table"].trigger()
    window.store.edit(view=view)
    wait_until_idle(window)
    assert not window.editing.is_on
    assert not window.error.isVisible()


def test_every_view_takes_a_game_with_no_moves(window, write):
    game = load_game(write('EFG 2 R "" { "A" }\nt "" 1 "" { 1 }', "leaf.efg"))
    window.store.set(window.store.scenario.with_game(game))
    for view in VIEWS:
        window.store.edit(view=view)
        wait_until_idle(window)
        assert "could not do that" not in window.error.message.text()


def test_going_between_views_piles_up_no_objects(window):
    def after_a_round():
        for view in ("play", "paths"):
            window.show_view(view)
            wait_until_idle(window)
        return objects_of(window)

    after_a_round()
    assert after_a_round() == after_a_round()


def test_undo_lets_go_of_the_oldest_steps(window):
    store = Store(window.store.scenario, window)
    for step in range(1, MOST_UNDONE + 3):
        store.edit(seed=step, periods=step)
        store.open(store.work, store.document)
    assert store.history.count() == MOST_UNDONE


def test_a_drag_keeps_none_of_the_scenarios_on_its_way(window):
    store, passed = Store(window.store.scenario, window), []
    store.gesture = object()
    for periods in range(10, 20):
        store.edit(periods=periods)
        passed.append(weakref.ref(store.scenario))
    assert [each() for each in passed] == [None] * 9 + [store.scenario]
    store.undo()
    assert store.scenario == window.store.scenario


def test_a_view_and_a_row_that_come_straight_back_stay_in_the_window(window):
    first = window.store.scenario
    shown = {part for part in window.findChildren(QWidget) if part.isVisible()}
    window.store.edit(rule="ewa")
    window.store.edit(view="qre")
    window.store.set(first)
    wait_until_idle(window)
    assert {part for part in window.findChildren(QWidget) if part.isVisible()} == shown


def test_garbage_waits_for_the_windows_own_collection(window):
    cycles = [Cycle() for _ in range(2 * gc.get_threshold()[0])]
    garbage = weakref.ref(cycles[0])
    del cycles
    window.store.edit(seed=5)
    wait_until_idle(window)
    assert garbage() is not None
    collect_if_due()
    assert garbage() is None


def test_data_that_comes_back_by_undo_is_replayed_again(window, tmp_path):
    window.open([write_experiment(tmp_path / "groups.csv", 2, 5)])
    wait_until_idle(window)
    before = list(window.view.numbers().rows)
    window.commands["Close data"].trigger()
    window.store.undo()
    wait_until_idle(window)
    assert window.views["data"].compared is not None
    assert list(window.view.numbers().rows) == before


@pytest.mark.parametrize("gesture", ["typing", "dragging"])
def test_a_start_that_a_new_game_takes_away_in_mid_gesture_changes_nothing(window, gesture):
    start, smaller = window.parameters.starts[2], Scenario.of(load_game("trust"))
    if gesture == "typing":
        start.field.setFocus()
        start.field.selectAll()
        QTest.keyClicks(start.field, "0.9")
    else:
        QTest.mousePress(start.slider, LEFT, pos=start.slider.rect().center())
    window.store.set(smaller)
    if gesture == "dragging":
        QTest.mouseMove(start.slider, QPoint(start.slider.width() // 5, 5))
        QTest.mouseRelease(start.slider, LEFT)
    wait_until_idle(window)
    assert not start.isVisible()
    assert window.store.scenario == smaller


@pytest.mark.parametrize("view", ["paths", "equilibria", "space", "qre", "levels", "payoffs"])
@pytest.mark.parametrize("pixels", [0, 40])
def test_a_drag_whose_view_has_left_the_screen_changes_nothing(window, view, pixels):
    """A clicker or a file that opens can change the scene while the button is down."""
    before = replace(Scenario.of(load_game("stag-hunt" if pixels else "horse")), view=view)
    after = replace(Scenario.of(load_game("centipede")), view="data")
    window.store.set(before)
    wait_until_idle(window)
    native, parts = window.windowHandle(), window.view.findChildren(QWidget)
    places = [
        part.mapTo(window, part.rect().center() + QPoint(part.width() // 10, 0))
        for part in parts
        if part.isVisible() and not part.findChildren(QWidget)
        if not isinstance(part, QLabel | QComboBox | QAbstractButton)
    ]
    assert places
    for place in places:
        window.store.set(before)
        wait_until_idle(window)
        QTest.mousePress(native, LEFT, PLAIN, place)
        window.store.set(after)
        QTest.mouseMove(native, place + QPoint(pixels, 0))
        QTest.mouseRelease(native, LEFT, PLAIN, place + QPoint(pixels, 0))
        wait_until_idle(window)
        assert window.store.scenario == after


def test_a_closed_window_with_steps_to_undo_is_freed(qapp, themed):
    window = MainWindow(Scenario.of(load_game()))
    window.store.edit(periods=7)
    wait_until_idle(window)
    window.close()
    window.deleteLater()
    store = weakref.ref(window.store)
    del window
    for _ in range(3):  # the window, then the widgets that waited outside it
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert store() is None
