"""The rules from other papers, against plain loops over a payoff table."""

import itertools
from math import exp

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.errors import InputError
from core.game.maximin import pure_maximin
from core.game.tree import Game
from core.rules.registry import RULES
from core.simulate.engine import Engine
from core.simulate.matching import Partners
from core.solve.impulse_balance import impulse_balance
from core.solve.levels import cognitive_hierarchy
from tests import games
from tests.core.rules.test_rules import path
from tests.games import HORSE, HORSE_RULES, horse_profile

PAYOFFS = np.array([[[3, 0, 5], [1, 4, 2], [6, 1, 0]], [[2, 5, 0], [4, 1, 3], [0, 2, 7]]])


def table_game(payoffs) -> Game:
    def pay(pair):
        return payoffs[:, "abc".index(pair[0]), "abc".index(pair[1])]

    return games.game(games.simultaneous_text("abc"[: payoffs.shape[1]], pay))


TABLE = table_game(PAYOFFS)
CHOICES = np.random.default_rng(3).integers(3, size=(25, 2))


def told(rule, **settings):
    """Player 1's probabilities, when both are made to play CHOICES."""
    imposed = np.eye(3)[CHOICES].reshape(-1, 6, 1)
    engine = Engine(TABLE, RULES[rule](settings), TABLE.uniform()[:, None], Partners(2))
    return np.concatenate([s.play[:, :3, 0, 0] for s in engine.run(25, imposed=imposed)])


def logit(attractions, precision):
    weights = np.array([exp(precision * a) for a in attractions])
    return weights / weights.sum()


def test_ewa_is_camerer_and_hos_formula():
    phi, delta, rho, n, a, expected = 0.8, 0.3, 0.6, 2.0, np.zeros(3), []
    for own, other in CHOICES:
        expected.append(logit(a, 0.7))
        gain = [(1 if j == own else delta) * PAYOFFS[0, j, other] for j in range(3)]
        a, n = (phi * n * a + gain) / (rho * n + 1), rho * n + 1
    found = told("ewa", phi=phi, delta=delta, rho=rho, experience=2, **{"lambda": 0.7})
    assert_allclose(found, expected)


@pytest.mark.parametrize("discount", [0, 0.7, 1])
def test_fictitious_play_answers_its_beliefs(discount):
    counts, expected = np.zeros(3), [np.full(3, 1 / 3)]
    for _, other in CHOICES[:-1]:
        counts = discount * counts + np.eye(3)[other]
        expected.append(logit(PAYOFFS[0] @ counts / counts.sum(), 2))
    found = told("fictitious-play", discount=discount, temperature=0.5, experience=0)
    assert_allclose(found, expected)


def test_without_memory_it_is_cournot():
    assert_allclose(
        told("fictitious-play", discount=0)[1:], np.eye(3)[PAYOFFS[0].argmax(0)[CHOICES[:-1, 1]]]
    )


@pytest.mark.parametrize("seed", range(8))
def test_ewa_reduces_to_weighted_fictitious_play(seed):
    tree = games.random_game(seed)
    start = games.random_profile(tree, seed)
    ewa = path("ewa", start, 30, tree, phi=0.8, rho=0.8, delta=1, **{"lambda": 0.5})
    assert_allclose(ewa, path("fictitious-play", start, 30, tree, discount=0.8, temperature=2))


@pytest.mark.parametrize(("rho", "averaged"), [(0, False), (1, True)])
def test_ewa_reduces_to_reinforcement_of_the_chosen_action(rho, averaged):
    earned = np.eye(3)[CHOICES[:, 0]] * PAYOFFS[0, CHOICES[:, 0], CHOICES[:, 1], None]
    totals = np.cumsum(earned, axis=0) / (np.arange(2, 27)[:, None] if averaged else 1)
    found = told("ewa", phi=1, delta=0, rho=rho, **{"lambda": 0.1})
    assert_allclose(found[1:], [logit(total, 0.1) for total in totals[:-1]])


def test_self_tuning_ewa_is_ho_camerer_and_chongs_formula():
    n, a, expected = 1.0, np.zeros(3), []
    for period, (own, other) in enumerate(CHOICES, 1):
        expected.append(logit(a, 0.9))
        history = np.bincount(CHOICES[:period, 1], minlength=3) / period
        phi, values = 1 - ((history - np.eye(3)[other]) ** 2).sum() / 2, PAYOFFS[0, :, other]
        a, n = (phi * n * a + values * (values >= values[own])) / (phi * n + 1), phi * n + 1
    assert_allclose(told("self-tuning-ewa", **{"lambda": 0.9}), expected)


def test_impulse_matching_sums_impulses_in_the_game_with_gains_halved():
    halved = PAYOFFS[0] - np.maximum(PAYOFFS[0] - 1, 0) / 2  # the second row secures 1
    sums, expected = np.full(3, 0.5), []
    for own, other in CHOICES:
        expected.append(sums / sums.sum())
        sums = sums + np.maximum(halved[:, other] - halved[own, other], 0)
    assert_allclose(told("impulse-matching", impulses=3), expected)


def test_a_slow_replicator_keeps_the_constant_of_its_differential_equation():
    cycle = games.game(games.rock_paper_scissors())
    play = path("replicator", [0.5, 0.3, 0.2] * 2, 4000, cycle, rate=0.004)[:, :3, 0]
    assert np.ptp(play[:, 0]) > 0.2
    assert_allclose(play.prod(axis=1), 0.03, rtol=0.01)
    first = path("replicator", horse_profile(0.5, 0.5, 0.5), 2, rate=1)[1, 3, 0]
    assert first == pytest.approx(0.5 * (1 - 0.25 / 4))


@pytest.mark.parametrize("rule", HORSE_RULES)
def test_period_1_is_the_start_and_settings_can_be_a_batch(rule):
    start, fitted = horse_profile(0, 0.25, 1), [p for p in RULES[rule].parameters if p.fitted]
    assert_allclose(path(rule, start, 1)[0, :, 0], start)
    pairs = {p.name: np.array(p.stops[-4:-2], dtype=float) for p in fitted}

    def run(settings, runs):
        engine = Engine(
            HORSE, RULES[rule](settings), start[:, None], Partners(3), runs=runs, distinct_draws=1
        )
        return np.concatenate([stretch.play for stretch in engine.run(30)])

    alone = [run({name: pair[at] for name, pair in pairs.items()}, 1) for at in range(2)]
    assert_allclose(run(pairs, 2), np.concatenate(alone, axis=3))


@pytest.mark.parametrize("seed", range(40))
def test_the_maximin_is_that_of_all_pure_strategies(seed):
    tree = games.random_game(seed)
    for player, own in enumerate(tree.player_infosets):
        secured = []
        for plan in itertools.product(*(range(len(tree.rows[at])) for at in own)):
            taken = dict(zip(own, plan, strict=True))
            secured.append(
                min(
                    payoffs[player]
                    for leaf, payoffs in zip(tree.leaves, tree.leaf_payoffs, strict=True)
                    if all(taken.get(tree.nodes[n].infoset, m) == m for n, m in tree.path_to(leaf))
                )
            )
        assert pure_maximin(tree)[player] == max(secured)


@pytest.mark.parametrize("flip", [(), (1,), (2,), (1, 2)])
def test_impulses_cancel_at_the_balance_in_any_order_of_actions(flip):
    payoffs = np.flip(np.array([[[10, 0], [9, 10]], [[8, 18], [9, 8]]]), flip)
    p, q = impulse_balance(table_game(payoffs)).reshape(2, 2)
    for table, own, other in ((payoffs[0], p, q), (payoffs[1].T, q, p)):
        felt = table - np.maximum(table - table.min(axis=1).max(), 0) / 2
        toward = [own[1 - a] * np.maximum(felt[a] - felt[1 - a], 0) @ other for a in (0, 1)]
        assert toward[0] == pytest.approx(toward[1])
    assert (min(p), max(q)) == pytest.approx((0.068, 0.580), abs=5e-4)


def test_impulse_balance_says_where_it_does_not_apply():
    with pytest.raises(InputError, match="only for 2 × 2"):
        impulse_balance(HORSE)
    with pytest.raises(InputError, match="cycle"):
        impulse_balance(table_game(np.array([[[3, 0], [5, 1]], [[3, 5], [0, 1]]])))


def test_the_hierarchy_in_a_prisoners_dilemma_cooperates_only_at_level_0():
    tau = np.array([0, 0.3, 1.5, 10])
    play = cognitive_hierarchy(table_game(np.array([[[3, 0], [5, 1]], [[3, 5], [0, 1]]])), tau)
    assert_allclose(play[0], np.exp(-tau) / 2)


def test_a_level_answers_all_of_those_below():
    # Player 2's level 1 goes down, so every higher player 1 passes; level 1 is indifferent.
    play = cognitive_hierarchy(HORSE, np.array([0.1]))[1, 0]
    assert play == pytest.approx(1 - np.exp(-0.1) * 1.1 / 2)
