"""The Paths and Best responses views, and the drawn start, where the actions are many."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.game.library import load_game
from core.game.nfg import parse_nfg
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from tests.gui.gestures import LEFT, click, pick, place

ELEVEN_TWENTY = [0, 0, 0, 0, 0.25, 0.25, 0.2, 0.15, 0.1, 0.05]  # Arad and Rubinstein 2012


def opened(window, game, **settings):
    window.store.switch_to(Scenario.of(load_game(game) if isinstance(game, str) else game))
    window.store.edit(**settings)
    wait_until_idle(window)
    return window.view


def drag(window, chart, *points):
    first, *rest = (place(chart, *point) for point in points)
    QTest.mousePress(chart.viewport(), LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(chart.viewport(), point)
    QTest.mouseRelease(chart.viewport(), LEFT, pos=(rest or [first])[-1])
    wait_until_idle(window)


def shown_mean(view, period):
    heat = view.distributions.maps[0].heat
    return heat.actions.mean(heat.shaded.shares)[period - 1]


def test_a_start_is_picked_drawn_and_typed(window):
    view, rows = opened(window, "weakest-link"), window.parameters.mixture
    assert not window.parameters.starts[0].isVisible()
    pick(rows.shape, "One number")
    pick(rows.place, "at 6")
    assert shown_mean(view, 1) == shown_mean(view, 250) == 6
    pick(rows.shape, "Uniform")
    drag(window, rows.pad, (0, 0), (6, 0.18))  # a straight line, though no point lies between
    assert window.store.scenario.population.start == pytest.approx(np.arange(7) / 21, abs=0.01)
    assert rows.shape.currentText() == "Drawn"
    pick(rows.shape, "Uniform")
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Up):
        QTest.keyClick(rows.pad, key)
    start = window.store.scenario.population.start
    assert (start[5], sum(start)) == pytest.approx((1 / 7 + 0.02, 1))


def test_drawing_in_the_histogram_intervenes_at_the_cursor(window):
    view = opened(window, "weakest-link")
    click(view.distributions.maps[0], place(view.distributions.maps[0], 150, 3))
    drag(window, view.distributions.histograms[0], (0, 0), (5, 0), (6, 1))
    assert [shown_mean(view, period) for period in (149, 150, 250)] == [1, 7, 7]
    ((_, before),) = view.distributions.maps[0].heat.comparisons
    assert before[0, -1] == 1


def test_a_key_in_the_histogram_works_though_the_new_paths_are_still_to_come(window):
    histogram = opened(window, "weakest-link").distributions.histograms[0]
    before = window.store.scenario
    histogram.drawn.connect(lambda _: setattr(histogram, "distributions", ()))
    QTest.keyClick(histogram, Qt.Key.Key_Up)
    assert histogram.accessibleDescription().endswith("%.")
    assert window.store.scenario != before


def test_a_table_of_many_actions_has_a_heat_map_for_each_player(window):
    asks = range(11, 21)
    names = " ".join(f'"{ask}"' for ask in asks)
    paid = (f"{a + 20 * (a == b - 1)} {b + 20 * (b == a - 1)}" for b in asks for a in asks)
    text = f'NFG 1 R "" {{ "A" "B" }} {{ {{ {names} }} {{ {names} }} }} {" ".join(paid)}'
    window.store.switch_to(Scenario.of(parse_nfg(text, "table.nfg")))
    window.results.cancel()  # its many equilibria take seconds
    rows = window.parameters.mixture
    pick(rows.shape, "High")
    pick(rows.whose, "B")
    pick(rows.shape, "Low")
    first, second = (chart.heat for chart in window.view.distributions.maps)
    means = [heat.actions.mean(heat.shaded.shares)[0] for heat in (first, second)]
    assert means == pytest.approx([17, 14], abs=0.1)
    assert len({row[3:6] for row in window.view.numbers().rows}) == 20


def test_rules_side_by_side_share_a_histogram_with_the_equilibrium(window):
    view = opened(window, "eleven-twenty", beside=("stochastic-reinforcement",), periods=20)
    shown = view.distributions.histograms[0].distributions
    assert len(shown) == 3
    assert shown[-1].shares == pytest.approx(ELEVEN_TWENTY)
    low, high = view.distributions.maps[1].heat.shaded.band
    assert low[-1] < shown[1].shares @ np.arange(11, 21) < high[-1]


def test_the_mean_payoff_of_public_goods_falls_from_26_to_20(window):
    view = opened(window, "public-goods", rule="fictitious-play")
    click(view.measures["payoffs"])
    (line,) = view.grid.plots[0].figure.lines
    assert (line.y[0], line.y[-1]) == pytest.approx((26, 20))


def test_a_click_on_the_best_reply_curve_lets_the_others_pick_that_number(window):
    view = opened(window, "eleven-twenty", view="responses")
    assert "every symmetric equilibrium is mixed" in view.sentences[0].text()
    click(view.chart, place(view.chart, 17, 15))
    assert "the best reply is 16, which pays 36." in view.sentences[1].text()
    assert window.parameters.mixture.place.currentText() == "at 17"
    replies = {row[1]: row[2] for row in view.numbers().rows if row[0] == "best reply"}
    assert replies == {11: 20} | {other: other - 1 for other in range(12, 21)}


def test_effort_collapses_as_one_slider_goes_from_two_players_to_six(window):
    view, slider = opened(window, "weakest-link"), window.game_pane.numbers.players.slider
    QTest.keyClick(slider, Qt.Key.Key_Home)
    ends = {}
    for _ in range(5):
        wait_until_idle(window)
        ends[window.store.scenario.game.player_count] = shown_mean(view, view.length)
        QTest.keyClick(slider, Qt.Key.Key_Right)
    assert list(ends) == [2, 3, 4, 5, 6]
    assert list(ends.values()) == sorted(ends.values(), reverse=True)
    assert (ends[2], ends[6]) == (4, 1)  # the best replies to uniform play
