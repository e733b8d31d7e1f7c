import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from core.game.library import load_game
from core.geometry.triangles import CORNERS
from core.simulate.mixed_population import Learners
from gui import theme
from gui.app import wait_until_idle
from gui.views.space.layers import colour_of
from tests.gui.gestures import click, drop, has_colour, place
from tests.gui.test_access import faults


def show(window, name, rule="replicator"):
    window.store.set(window.store.scenario.with_game(load_game(name)))
    window.store.edit(view="space", rule=rule)
    wait_until_idle(window)
    return window.view.triangles


def pixel(chart, *mixture):
    return place(chart, *CORNERS @ mixture)


def points(window, series):
    return np.array([row[3:9] for row in window.view.numbers().cells if row[0] == series], float).T


def turns(path):
    """How often it goes round the centre."""
    x, y = CORNERS @ (path - 1 / 3)
    angles = np.unwrap(np.arctan2(y, x)[np.hypot(x, y) > 1e-6])
    return abs(angles[-1] - angles[0]) / (2 * np.pi) if len(angles) else 0


@pytest.mark.parametrize("name", ["rock-paper-scissors", "shapley"])
def test_play_cycles_at_once_or_after_one_click(window, name):
    page = show(window, name, "impulse-response")
    assert turns(points(window, "Impulse response")[:3]) > 1
    assert not page.leave.isVisible()
    show(window, name)
    assert turns(points(window, "Replicator")[:3]) == 0
    assert not faults(window)
    click(page.leave)
    assert turns(points(window, "Replicator")[:3]) > 0.9
    assert not page.leave.isVisible()


def test_clicks_and_keys_set_the_start_of_all_or_of_one(window):
    page = show(window, "rock-paper-scissors")
    first, second, _ = page.charts
    click(first, pixel(first, 0.6, 0.3, 0.1))
    click(first, first.area.topLeft().toPoint() + QPoint(2, 2))
    assert window.store.scenario.edited_start == (0.6, 0.3, 0.1) * 2
    assert "same mixture" in page.assumption.text()
    assert has_colour(second, pixel(second, 1 / 3, 1 / 3, 1 / 3), colour_of("perfect"))
    assert second.read_out(second.at(*CORNERS @ [0.34, 0.33, 0.33])).title == "Perfect equilibrium"
    page.alike.click()
    QTest.keyClick(second, Qt.Key.Key_Right)
    assert window.store.scenario.edited_start == (0.6, 0.3, 0.1, 0.6, 0.29, 0.11)
    assert "at the cursor" in page.assumption.text()


def test_the_dot_and_the_arrows_follow_the_cursor(window):
    page = show(window, "shapley")
    click(page.leave)
    window.playback.go_to(30)
    now, chart = points(window, "Replicator")[:, 29], page.charts[0]
    assert has_colour(chart, pixel(chart, *now[:3]) + QPoint(4, 0), theme.INK)
    at, change = chart.arrows
    assert change == pytest.approx(0.2 * at * (now[3:, None] - now[3:] @ at))
    window.store.edit(rule="stochastic-reinforcement", runs=2)
    wait_until_idle(window)
    assert chart.arrows is None
    assert "draws its actions" in page.assumption.text()


@pytest.mark.parametrize(("name", "closes_in"), [("rock-paper-scissors", True), ("shapley", False)])
def test_the_mean_of_fictitious_play(window, name, closes_in):
    page = show(window, name)
    click(page.leave)
    page.means.click()
    window.store.edit(rule="fictitious-play", periods=1000)
    wait_until_idle(window)
    assert (np.abs(points(window, "Mean of play so far")[:, -1] - 1 / 3).max() < 0.05) == closes_in


def test_data_without_roles_is_in_both_triangles(window, write):
    page = show(window, "rock-paper-scissors")
    rows = [f"g,1,{at},{action}" for at, action in enumerate(["Rock"] * 3 + ["Paper"])]
    drop(window.tabs, write("\n".join(["group,period,subject,choice", *rows]), "data.csv"))
    assert window.store.scenario.experiment.one_role
    assert points(window, "Observed")[:, 0].tolist() == [0.75, 0.25, 0] * 2
    for chart in page.charts[:2]:
        assert has_colour(chart, pixel(chart, 0.75, 0.25, 0) + QPoint(5, 0), colour_of("observed"))


def test_the_arrows_say_that_they_are_not_of_a_mix_for_as_long_as_there_is_one(window):
    page = show(window, "rock-paper-scissors")
    alone = window.store.scenario
    for scenario in (alone.with_others([Learners("impulse-response")], spare=1), alone):
        window.store.set(scenario)
        wait_until_idle(window)
        assert ("not of the mix" in page.assumption.text()) == (scenario is not alone)
