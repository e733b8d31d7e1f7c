"""The unrolled loop, with the same rule on arrays as its peer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.game.library import load_game
from core.rules.registry import RULES
from core.rules.replicator import Replicator
from core.simulate.engine import Engine, Intervention
from core.simulate.matching import Partners
from core.simulate.one_profile import play_unrolled
from core.simulate.unrolling import unrolled
from tests import games

NAMED = {
    "horse": games.HORSE,
    "poker": games.game(games.POKER),
    "volunteers": games.game(games.VOLUNTEERS),
    "rock-paper-scissors": games.game(games.rock_paper_scissors()),
}
RANDOM = [tree for seed in range(12) if (tree := games.random_game(seed)).infosets]
STEADY = [name for name, rule in RULES.items() if not rule.draws_actions]


def engine_of(tree, rule, seed, runs=1):
    start = games.random_profile(tree, seed)[:, None]
    return Engine(tree, rule, start, Partners(len(tree.players)), runs=runs)


def played(engine, periods, resume=None, interventions=()):
    stretches = engine.run_with(interventions, periods, resume)
    return np.concatenate([stretch.play[..., 0] for stretch in stretches])


def assert_as_on_arrays(tree, rule, seed, periods, **options):
    alone, batch = (played(engine_of(tree, rule, seed, n), periods, **options) for n in (1, 2))
    assert_allclose(alone, batch, rtol=0, atol=1e-11)


@pytest.mark.parametrize("rule", STEADY)
@pytest.mark.parametrize("name", NAMED)
def test_every_rule_is_unrolled_and_plays_as_on_arrays(rule, name):
    tree, learner = NAMED[name], RULES[rule]()
    assert play_unrolled(tree, learner, engine_of(tree, learner, 0).first.states, 1)
    for seed in range(3):
        assert_as_on_arrays(tree, learner, seed, 60)


@pytest.mark.parametrize("rule", STEADY)
def test_any_tree_and_any_settings_play_as_on_arrays(rule):
    pick = np.random.default_rng(5)
    for seed, tree in enumerate(RANDOM):
        settings = {p.name: float(pick.choice(p.stops[:8])) for p in RULES[rule].parameters}
        assert_as_on_arrays(tree, RULES[rule](settings), seed, 12)


@pytest.mark.parametrize("rule", STEADY)
def test_players_who_are_alike_and_start_alike_stay_alike(rule):
    tree = load_game("volunteers-dilemma")
    start = np.full((tree.action_count, 1), 0.5)
    play = played(Engine(tree, RULES[rule](), start, Partners(len(tree.players))), 1000)
    first, *others = (play[:, list(rows)] for rows in tree.rows)
    for other in others:
        assert_allclose(other, first, rtol=0, atol=1e-12)


@pytest.mark.parametrize("rule", STEADY)
def test_resuming_and_intervening(rule):
    engine = engine_of(games.HORSE, RULES[rule](), 4)
    whole = played(engine, 600)
    for period in (1, 2, 250, 599):
        *_, last = engine.run(period)
        assert_array_equal(played(engine, 600, last.after), whole[period:])
        assert_array_equal(last.last.one(0)[0], whole[period - 1, :, 0])
    made = [Intervention(1, 0, (1.0, 0.0)), Intervention(20, 2, (0.25, 0.75))]
    assert_as_on_arrays(games.HORSE, RULES[rule](), 4, 40, interventions=made)


@pytest.mark.parametrize(
    "odd",
    [
        np.sqrt,
        lambda x: x**2,
        lambda x: x + np.sort(x, axis=0),
        lambda x: x + x.sum(),
        lambda x: x + np.cumsum(x, axis=0),
        lambda x: x + np.round(x, 1),
        lambda x: x + (1 if x.ravel()[0] else 2),
        lambda x: x + (1 if x[:1, :1, :, :1] > 0.5 else 2),
    ],
)
def test_a_rule_that_does_anything_else_still_plays_right(odd):
    class Odd(Replicator):
        def update(self, state, seen):
            grown = odd(state[0][..., :1] + seen.ex_ante()[..., :1]) + 0 * state[0]
            return (grown / grown.sum(axis=0),)

    assert_as_on_arrays(games.HORSE, Odd(), 1, 5)


def test_the_loop_against_a_closed_form():
    def period(parts):
        return parts[0], [np.maximum(parts[0] / np.array([2.0, -1.0]), -3.0)]

    plays, (last,) = unrolled(period, ((2,),)).play([np.array([8.0, 5.0])], 4)
    assert plays.tolist() == [[8, 5], [4, -3], [2, 3], [1, -3]]
    assert last.tolist() == [0.5, 3]


def test_a_long_period_is_left_to_arrays():
    def period(parts):
        return parts[0], [parts[0] + 1.0]

    assert unrolled(period, ((100,),))
    assert unrolled(period, ((2000,),)) is None
