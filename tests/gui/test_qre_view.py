from fractions import Fraction
from math import inf

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from core.analysis.observed import action_counts
from core.fitting.qre_fit import fit_lambda
from gui import theme
from gui.app import wait_until_idle
from tests.games import game
from tests.gui.gestures import click, enter, has_colour
from tests.qre_games import FOLDING


@pytest.fixture
def view(window):
    window.store.edit(view="qre")
    wait_until_idle(window)
    return window.view


def show(window, scenario):
    window.store.set(scenario)
    wait_until_idle(window)


def place(chart, lam, probability):
    return QPoint(round(chart.x_of(lam)), round(chart.at(0, probability).y()))


def test_a_typed_lambda_and_the_form_drive_the_tree(window, view):
    enter(view.lam.field, "18")
    assert view.moment(1).play[1::2] == pytest.approx([0.997945, 0.923873, 0.215260], abs=5e-7)
    assert "lambda 18, strategic" in window.game_pane.caption.text()
    assert window.game_pane.key.isVisible()
    click(view.forms["agent"])
    click(view.forms["agent"])
    assert view.forms["agent"].isChecked()
    assert view.moment(1).play[5] == pytest.approx(0.052534, abs=5e-7)
    enter(view.lam.field, "-2")
    assert "negative" in window.error.message.text()
    assert view.lam.field.text() == "18"


@pytest.mark.parametrize("logarithmic", [False, True])
def test_the_lines_and_clicks_agree_with_the_scale(window, view, logarithmic):
    if logarithmic:
        click(view.logarithmic)
    assert has_colour(view.chart, place(view.chart, 18, 0.923873), theme.PLAYERS[1])
    click(view.chart, place(view.chart, 18, 0.5))
    assert window.store.scenario.qre.lam == pytest.approx(18, rel=0.02)
    click(view.chart, place(view.chart, inf, 0.5))
    assert view.moment(1).play[1::2].tolist() == [1, 1, 0.25]


def test_the_keyboard_walks_the_slider_from_zero_to_the_limit(window, view):
    QTest.keyClick(view.lam.slider, Qt.Key.Key_Home)
    seen = []
    for _ in range(view.lam.slider.maximum() + 1):
        seen.append(window.store.scenario.qre.lam)
        QTest.keyClick(view.lam.slider, Qt.Key.Key_Right)
    assert seen == sorted(set(seen))
    assert (seen[0], seen[-1]) == (0, inf)


def test_a_payoff_edit_retraces_and_drops_the_papers_estimates(window, view):
    assert [estimate.lam for estimate in view.chart.estimates] == [0.31, 1.0, 1.22]
    assert [mark.kind for mark in view.chart.marks] == ["Perfect", "Imperfect"]
    show(window, window.store.scenario.with_payoff(4, 1, Fraction(2)))
    assert view.chart.branch.game == window.store.scenario.game
    # All are indifferent: 4 p3 = 2, 3 p3 = p2 + 4 p3 (1 - p2), and 2 (1 - p1) = p1 (1 - p2).
    assert view.chart.branch.limit[1::2] == pytest.approx([0.8, 0.5, 0.5])
    assert not view.chart.estimates


def test_each_point_of_a_fold_can_be_shown(window, view):
    show(window, window.store.scenario.with_game(FOLDING))
    assert not view.turn.isVisible()
    enter(view.lam.field, "2.9")
    points = view.chart.branch.crossings(2.9)
    for at in (0, 1, 2, 0):
        assert f"point {at + 1} of 3" in view.caption.text()
        assert view.moment(1).play.tolist() == points[at].tolist()
        click(view.turn)
    click(view.chart, place(view.chart, 2.9, points[2].max()))
    assert window.store.scenario.qre.crossing == 2


def test_the_samples_estimate_is_marked_as_synthetic(window, view):
    window.open_sample()
    wait_until_idle(window)
    window.store.edit(view="qre")
    wait_until_idle(window)
    (own,) = (estimate for estimate in view.chart.estimates if estimate.own)
    scenario = window.store.scenario
    counts = action_counts(scenario.experiment, scenario.selection.treatment)
    fit = fit_lambda(view.chart.branch, counts)
    assert (own.lam, own.low, own.high) == (fit.estimate, fit.low, fit.high)
    assert "synthetic" in own.label
    assert "95% interval" in view.fitted.text()


def test_a_refusal_is_said_in_place_of_the_plot(window, view):
    driver = game("""EFG 2 R "" { "A" }
    p "" 1 1 "" { "exit" "on" } 0 t "" 1 "" { 0 }
    p "" 1 1 0 t "" 2 "" { 4 } t "" 3 "" { 1 }""")
    show(window, window.store.scenario.with_game(driver))
    assert view.chart.branch is None
    assert "agent form" in view.chart.problem
    click(view.chart)
    click(view.forms["agent"])
    assert view.moment(1).play.sum() == pytest.approx(1)


@pytest.mark.parametrize(("form", "words"), [("strategic", "whole game"), ("agent", "comes up")])
def test_the_boxes_hold_the_values_that_the_form_responds_to(window, view, form, words):
    window.store.edit_view("qre", lam=4.0, form=form)
    wait_until_idle(window)
    drawing = window.game_pane.canvas.drawing
    play, values = drawing.play.reshape(3, 2), drawing.incentives.values.reshape(3, 2)
    assert np.diff(np.log(play)) == pytest.approx(4 * np.diff(values))
    assert words in window.game_pane.key.text()
