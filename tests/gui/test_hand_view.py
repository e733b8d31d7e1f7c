import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from tests.games import HORSE_RULES
from tests.gui.gestures import LEFT, click, enter, pick

R1, R2, R3 = 1, 3, 5  # the rows of R


def at_period(window, period, **changes):
    window.store.edit(**changes)
    wait_until_idle(window)
    window.playback.go_to(period)
    wait_until_idle(window)
    return window.view


def section(view, title):
    return next(each for each in view.pane.sections if each.title == title)


def paths(window):
    return window.views["paths"].simulated.paths[0].curves["probabilities"].mean


def drag_handle(window, row, by):
    canvas, native = window.game_pane.canvas, window.windowHandle()
    canvas.repaint()
    place, track = next(knob[1:] for knob in canvas.handles.knobs.values() if knob[0] == row)
    stops = [canvas.mapTo(window, (place + track * by * at / 4).toPoint()) for at in range(5)]
    QTest.mousePress(native, LEFT, pos=stops[0])
    for stop in stops[1:]:
        QTest.mouseMove(native, stop)
        wait_until_idle(window)
    QTest.mouseRelease(native, LEFT, pos=stops[-1])
    wait_until_idle(window)


def test_the_board_follows_the_player_and_the_cursor_both_ways(window):
    view = at_period(window, 1, view="hand")
    pick(view.mover, "Player 3")
    assert [line.result for line in section(view, "Conditional values").lines] == [
        "0.3333",
        "1.3333",
    ]
    for period, next_r in ((50, "0.48"), (10, "0.6"), (1, "0.51")):
        at_period(window, period)
        assert view.heading.text().endswith(f"from period {period} to {period + 1}")
        assert section(view, "Next period").lines[1].result == next_r


@pytest.mark.parametrize("rule", HORSE_RULES)
def test_every_rule_has_a_board(window, rule):
    view = at_period(window, 7, view="hand", rule=rule)
    assert view.pane.sections[-1].title == "Next period"
    assert window.error.isHidden()


def test_a_prediction_is_hidden_and_then_marked_at_the_missed_step(window):
    view = at_period(window, 10, view="hand")
    click(view.predict)
    assert "Next period" not in [each.title for each in view.pane.sections]
    assert view.plot.figure.points == 10
    for field, text in zip(view.prediction.fields, ("0,59", "0.42", "3/5"), strict=False):
        enter(field, text)
    assert [mark.right for mark in view.working.marks] == [True, False, True]
    assert (view.mover.currentText(), view.working.marks[1].section) == ("Player 2", "Impulse")
    assert view.plot.figure.points == 11
    click(view.prediction.go)
    assert window.playback.period == 11
    assert [field.text() for field in view.prediction.fields[:3]] == ["", "", ""]


def test_a_prediction_that_is_no_number_is_refused(window):
    view = at_period(window, 10, view="hand")
    click(view.predict)
    enter(view.prediction.fields[0], "59")
    assert window.error.isVisible()
    assert window.store.scenario.hand.guesses == ()


def test_a_drag_on_the_tree_goes_on_from_there_and_keeps_the_old_path(window):
    view, old = at_period(window, 60), paths(window)
    window.playback.toggle()
    window.playback.go_to(60)
    drag_handle(window, R1, -0.5)
    assert not window.playback.playing
    new, period = paths(window), window.playback.period
    assert np.array_equal(new[:, : period - 1], old[:, : period - 1])
    assert new[R1, period - 1] == pytest.approx(0.5, abs=0.02)
    assert new[R1, period] == pytest.approx(new[R1, period - 1] + 0.01)
    assert np.array_equal(
        [line.y for line in view.grid.plots[0].figure.comparisons], old[[R1, R2, R3]]
    )
    window.store.undo()
    wait_until_idle(window)
    assert np.array_equal(paths(window), old)


def test_the_keys_intervene_too(window):
    at_period(window, 10)
    canvas = window.game_pane.canvas
    canvas.repaint()
    QTest.keyClick(canvas, Qt.Key.Key_Down)
    QTest.keyClick(canvas, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    wait_until_idle(window)
    assert paths(window)[[R1, R2, R3], 9] == pytest.approx([0.58, 0.51, 0.59])


def test_keys_that_come_before_a_paint_go_by_the_present_game_and_play(window):
    at_period(window, 10)
    canvas = window.game_pane.canvas
    canvas.repaint()
    canvas.setUpdatesEnabled(False)
    before = paths(window)[R1, 9]
    for _ in range(2):
        QTest.keyClick(canvas, Qt.Key.Key_Right)
        wait_until_idle(window)
    assert paths(window)[R1, 9] == pytest.approx(before + 0.02)
    QTest.keyClick(canvas, Qt.Key.Key_Up)  # to player 3, whom the next game lacks
    window.store.set(Scenario.of(load_game("matching-pennies")))
    scenario = at_period(window, 10).store.scenario
    QTest.keyClick(canvas, Qt.Key.Key_Right)
    assert window.store.scenario == scenario


def test_a_pinned_run_stays_through_other_rules_and_payoffs(window):
    view, old = window.view, paths(window)
    click(view.runs.pin)
    window.store.set(window.store.scenario.with_payoff(4, 0, 7))
    at_period(window, 1, rule="reinforcement")
    assert np.array_equal(
        [line.y for line in view.grid.plots[0].figure.comparisons], old[[R1, R2, R3]]
    )
    assert view.runs.key.accessibleDescription() == "Pinned: Impulse response, payoffs as opened"


def test_the_view_comes_back_to_a_larger_game(window):
    at_period(window, 1, view="hand")
    at_period(window, 1, view="paths")
    window.store.set(window.store.scenario.with_game(load_game("centipede")))
    window.resize(1400, 900)
    view = at_period(window, 2, view="hand")
    assert len(view.plot.figure.lines) == len(window.store.scenario.game.infosets)


def test_the_answers_come_into_sight_on_a_long_board(window):
    window.store.edit(view="hand", rule="self-tuning-ewa")
    window.store.edit_view("hand", predicting=True)
    wait_until_idle(window)
    window.store.edit_view("hand", guessed_in=1, guesses=((1, "0.6"),), revealed=True)
    wait_until_idle(window)
    bar = window.view.pane.verticalScrollBar()
    assert window.view.pane.sections[-1].title == "Answers"
    assert bar.value() == bar.maximum() > 0


def test_a_game_of_numbers_is_worked_out_predicted_and_exported(window):
    window.store.switch_to(Scenario.of(load_game("guessing")))
    view = at_period(window, 1, view="hand", rule="direction-learning", periods=5)
    assert window.parameters.rule.currentText() == "Direction learning"
    click(view.predict)
    wait_until_idle(window)
    assert "Best reply" not in [shown.title for shown in view.pane.sections]
    enter(view.prediction.fields[0], "0")  # all of the lowest number's share moves up
    click(view.prediction.go)
    wait_until_idle(window)
    assert view.pane.sections[-1].lines[0].remark == "Right."
    assert pytest.approx(50) in next(iter(view.numbers().rows))
    window.store.switch_to(Scenario.of(load_game()))
    wait_until_idle(window)
    assert window.parameters.rule.findText("Direction learning") == -1
