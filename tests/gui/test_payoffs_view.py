from fractions import Fraction

import pytest

from gui import theme
from gui.app import wait_until_idle
from tests.games import POKER
from tests.gui.gestures import click, drop, enter, has_colour, pick


@pytest.fixture
def view(window):
    window.store.edit(view="payoffs")
    wait_until_idle(window)
    return window.view


def test_the_frontier_is_drawn_and_follows_an_edit(window, view):
    assert sum(plane.isVisible() for plane in view.planes) == 3
    pick(view.pair, "Player 1, Player 3")
    (plane,) = (plane for plane in view.planes if plane.isVisible())
    middle = plane.at(3.5, 1).toPoint()
    assert has_colour(plane, middle, theme.OUTCOMES[3])
    window.store.set(window.store.scenario.with_payoff(3, 2, Fraction(2)))
    wait_until_idle(window)
    assert not has_colour(plane, middle, theme.OUTCOMES[3])
    assert [face.T.tolist() for face in plane.plane.frontier] == [[[4, 2]]]


def test_the_sample_is_plotted_and_marked_as_synthetic(window, view):
    window.open_sample()
    wait_until_idle(window)
    window.store.edit(view="payoffs")
    wait_until_idle(window)
    assert view.badge.isVisible()
    assert sum(each.text.startswith("Mean of synthetic") for each in view.key.entries) == 3


def test_a_commitment_drives_the_tree(window, view):
    click(view.pages["first-mover"])
    assert "0 ≤ p < 2/3" in view.ranges.text()
    assert "(3.5, 3, 1), which is efficient" in view.reply.text()
    click(view.chart, view.chart.at(0.8, 1).toPoint())
    assert view.moment(1).play[1::2] == pytest.approx([0.8, 0.5, 0.25])
    assert "p = 0.8" in window.game_pane.caption.text()
    enter(view.commitment.field, "2/3")
    assert "several replies" in view.reply.text()
    enter(view.commitment.field, "1.5")
    assert window.error.isVisible()
    assert window.store.scenario.payoffs.commitment == Fraction(2, 3)


def test_a_game_without_a_first_mover_says_so(window, view, write):
    pick(view.pair, "Player 2, Player 3")
    drop(view, write(POKER, "poker.efg"))
    window.store.edit(view="payoffs")
    wait_until_idle(window)
    assert view.planes[0].plane.pair == (0, 1)
    click(view.pages["first-mover"])
    assert view.problem.isVisible()
    assert "no first mover" in view.problem.text()
