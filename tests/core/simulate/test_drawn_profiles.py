"""Drawn plays that are looked up, with the same draws evaluated each period as their peer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.rules.registry import RULES
from core.rules.stochastic_reinforcement import StochasticReinforcement
from core.simulate.drawn_profiles import pure_profiles
from core.simulate.engine import Engine, Intervention
from core.simulate.matching import Partners
from core.simulate.randomness import draw_actions, places_drawn
from tests import games

NAMED = [games.HORSE, games.game(games.VOLUNTEERS), games.game(games.rock_paper_scissors())]
RANDOM = [tree for seed in range(150) if (tree := games.random_game(seed)).infosets]
TABLED = [tree for tree in NAMED + RANDOM if pure_profiles(tree)]


@pytest.fixture
def both_ways(monkeypatch):
    def played(tree, rule, periods, interventions=(), **options):
        start = games.random_profile(tree, 1)[:, None]
        engine = Engine(tree, rule, start, Partners(len(tree.players)), seed=(3,), **options)
        stretches = list(engine.run_with(interventions, periods))
        return np.concatenate([each.play for each in stretches]), stretches[-1].last.one(0)[0]

    def compare(*given, **options):
        looked_up, last = played(*given, **options)
        with monkeypatch.context() as patch:
            patch.setattr("core.simulate.engine.pure_profiles", lambda game: None)
            evaluated, its_last = played(*given, **options)
        assert_allclose(looked_up, evaluated, rtol=0, atol=1e-12)
        assert_array_equal(last, its_last)

    return compare


def test_any_small_tree_plays_as_when_it_is_evaluated(both_ways):
    assert any(len({len(rows) for rows in tree.rows}) > 1 for tree in TABLED)
    for tree in TABLED:
        both_ways(tree, StochasticReinforcement({"propensity": 2}), 15, runs=5)


@pytest.mark.parametrize("name", ["reinforcement", "impulse-response", "fictitious-play"])
def test_a_rule_that_draws_may_see_anything(both_ways, name):
    drawing = type("Drawing", (RULES[name],), {"draws_actions": True})
    for tree in NAMED:
        both_ways(tree, drawing(), 20, runs=3)


def test_long_runs_with_interventions_and_repeated_draws(both_ways):
    made = [Intervention(1, 0, (1.0, 0.0)), Intervention(90, 2, (0.25, 0.75))]
    both_ways(games.HORSE, StochasticReinforcement(), 250, made, runs=100, distinct_draws=50)


def test_chance_is_left_to_the_arrays():
    assert pure_profiles(games.game(games.POKER)) is None


@pytest.mark.parametrize("actions", [1, 2, 3, 5])
def test_a_place_is_that_of_the_drawn_action(actions):
    dice = np.random.default_rng(actions)
    mixtures = dice.multinomial(4, np.ones(actions) / actions, 500).T / 4
    draws = dice.integers(8, size=500) / 8  # many fall on an edge
    assert_array_equal(places_drawn(mixtures, draws), draw_actions(mixtures, draws).argmax(axis=0))
