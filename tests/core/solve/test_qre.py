"""Each point is checked against logit responses from a plain walk of the tree."""

import itertools
import random
from fractions import Fraction
from math import exp, inf, log, sqrt

import numpy as np
import pytest

from core.errors import InputError
from core.solve import qre
from core.solve.qre import trace_branch
from core.solve.strategies import has_perfect_recall, reduced_strategies
from tests.games import (
    HORSE,
    HORSE_R_FIRST,
    POKER,
    VOLUNTEERS,
    conditional,
    ex_ante,
    game,
    random_game,
    simultaneous_text,
    worth,
)
from tests.qre_games import FOLDING, bimatrix, to_behaviour, two_stages

FORMS = ("strategic", "agent")


def trace(tree, form="strategic"):
    return trace_branch(tree, form)


def logit(values, lam):
    weights = np.exp(lam * (values - np.max(values)))
    return weights / weights.sum()


def response(tree, form, profile, lam):
    if form == "agent":
        values = conditional(tree, profile)
        return np.concatenate([logit(values[rows], lam) for rows in tree.rows])
    strategies, mixed = reduced_strategies(tree), []
    for player, own in enumerate(strategies):
        values = []
        for strategy in own:
            pure = np.where(np.array(tree.row_player) == player, 0.0, profile)
            pure[list(strategy)] = 1
            values.append(worth(tree, pure)[player])
        mixed.append(logit(np.array(values), lam))
    return to_behaviour(tree, strategies, mixed)


def scaled(tree, factors, shift=0):
    for leaf, pays in enumerate(tree.leaf_payoffs):
        for player, pay in enumerate(pays):
            tree = tree.with_payoff(leaf, player, pay * factors[player] + shift)
    return tree


@pytest.mark.parametrize(
    ("form", "lam", "right"),
    [
        ("strategic", 0.31, (0.500146, 0.452694, 0.556027)),
        ("strategic", 1.22, (0.572097, 0.257897, 0.628579)),
        ("strategic", 18, (0.997945, 0.923873, 0.215260)),
        ("agent", 0.31, (0.504347, 0.403053, 0.566741)),
        ("agent", 1.22, (0.611204, 0.160803, 0.588579)),
        ("agent", 18, (1.0, 0.999999, 0.052534)),
    ],
)
def test_the_horses_check_values(form, lam, right):
    assert trace(HORSE, form).at(lam)[1::2] == pytest.approx(right, abs=5e-7)
    assert trace(game(HORSE_R_FIRST), form).at(lam)[::2] == pytest.approx(right, abs=5e-7)


def test_the_horses_limits_and_how_they_are_approached():
    strategic, agent = (trace(HORSE, form) for form in FORMS)
    assert strategic.limit[1::2].tolist() == strategic.at(1e300)[1::2].tolist() == [1, 1, 0.25]
    assert agent.limit[1::2].tolist() == agent.at(inf)[1::2].tolist() == [1, 1, 0]
    # Player 3's mixing needs lambda (1 - p2) = log 3, or a belief of 1/3 = 1/(1 + exp(lambda p3)).
    assert strategic.at(1e9)[2] * 1e9 == pytest.approx(log(3), rel=1e-6)
    assert agent.at(1e9)[5] * 1e9 == pytest.approx(log(2), rel=1e-6)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("factor", [Fraction(10**7), Fraction(1, 10**12)])
def test_the_payoffs_unit_and_origin_only_rescale_lambda(form, factor):
    plain, other = trace(HORSE, form), trace(scaled(HORSE, [factor] * 3, 10**9), form)
    assert other.at(1.22 / float(factor)) == pytest.approx(plain.at(1.22), abs=1e-13)
    assert other.limit.tolist() == plain.limit.tolist()


@pytest.mark.parametrize("form", FORMS)
def test_one_player_in_millions_and_one_in_thousandths(form):
    pennies = bimatrix([[3, 0], [0, 1]], [[0, 2], [1, 0]])
    branch = trace(scaled(pennies, [10**6, Fraction(1, 1000)]), form)
    assert branch.limit == pytest.approx([1 / 3, 2 / 3, 1 / 4, 3 / 4], abs=1e-15)


def test_a_fold_is_followed_back_and_forth():
    branch = trace(FOLDING)
    high, low = branch.lambdas[branch.folds]
    assert low < high
    for lam in ((low + high) / 2, high * (1 - 1e-7), low * (1 + 1e-7)):
        points = branch.crossings(lam)
        assert len({tuple(point.round(6)) for point in points}) == 3
        for point in points:
            assert response(FOLDING, "strategic", point, lam) == pytest.approx(point, abs=1e-11)
    assert len(branch.crossings(high * 1.01)) == len(branch.crossings(low * 0.99)) == 1


def test_a_bifurcation_is_passed_straight_through():
    branch = trace(bimatrix([[1, 0], [0, 1]], [[1, 0], [0, 1]]))
    assert branch.at(2.0).tolist() == branch.limit.tolist() == [0.5] * 4
    sexes = trace(bimatrix([[3, 0], [0, 1]], [[1, 0], [0, 3]]))
    assert sexes.limit.tolist() == [0.75, 0.25, 0.25, 0.75]


@pytest.mark.parametrize("edge", [1e-2, 1e-4, 1e-6])
def test_a_near_bifurcation_is_not_jumped(edge):
    pays = [[1 + edge, 0], [0, 1]]
    assert trace(bimatrix(pays, pays)).limit.tolist() == [1, 0, 1, 0]


def test_several_bifurcations_at_one_lambda_are_passed():
    tree = two_stages([[0, 1], [3, 0]], [[0, 3], [1, 0]])
    assert trace(tree, "agent").limit == pytest.approx([0.25, 0.75] * 10, abs=1e-7)


def test_an_irrational_limit_is_not_rounded():
    """Three volunteers each stay with probability q, where helping's 3 = 8 (1 - q²)."""
    for form in FORMS:
        assert trace(game(VOLUNTEERS), form).limit[::2] == pytest.approx([sqrt(5 / 8)] * 3, 1e-8)


def test_rounding_does_not_break_a_tie():
    """A sure 0.3 and a lottery worth 0.3 differ in the last bit, which a huge lambda magnifies."""
    tree = game("""EFG 2 R "" { "A" }
    p "" 1 1 "" { "sure" "lottery" } 0
    t "" 1 "" { 0.3 }
    c "" 1 "" { "x" 1/7 "y" 3/7 "z" 3/7 } 0
    t "" 2 "" { 0 } t "" 3 "" { 0.31 } t "" 4 "" { 0.39 }""")
    for form in FORMS:
        branch = trace(tree, form)
        assert np.abs(branch.profiles - 0.5).max() < 1e-8
        assert branch.limit.tolist() == [0.5, 0.5]


def test_the_strategic_form_counts_reduced_strategies():
    tree = game("""EFG 2 R "" { "A" }
    p "" 1 1 "" { "out" "in" } 0
    t "" 1 "" { 1 }
    p "" 1 2 "" { "x" "y" } 0
    t "" 2 "" { 0 } t "" 3 "" { 2 }""")
    branch = trace(tree)
    assert branch.at(0) == pytest.approx([1 / 3, 2 / 3, 1 / 2, 1 / 2])
    assert branch.at(1)[0] == pytest.approx(exp(1) / (exp(1) + 1 + exp(2)), rel=1e-14)


def test_poker_ends_at_its_equilibrium():
    assert trace(game(POKER)).limit == pytest.approx([0, 1, 8 / 9, 1 / 9, 1 / 3, 2 / 3], abs=1e-15)


def tied_game(seed):
    pick = random.Random(seed)
    players, actions = pick.choice(((2, "abc"), (2, "abcd"), (3, "ab"), (4, "ab")))
    table = {
        choices: [pick.randint(0, 2) for _ in range(players)]
        for choices in itertools.product(actions, repeat=players)
    }
    return game(simultaneous_text(actions, table.get, players))


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("make", [random_game, tied_game])
def test_random_games(make, seed):
    tree = make(seed)
    recall = has_perfect_recall(tree)
    for form in FORMS if recall else FORMS[1:]:
        branch = trace(tree, form)
        # Further out, the plain walk's probabilities underflow.
        plain = np.flatnonzero(branch.lambdas * branch.payoff_range < 100)
        points = [(branch.lambdas[at], branch.profiles[:, at]) for at in plain[::4]]
        for lam, profile in [*points, (1.7, branch.at(1.7))]:
            assert response(tree, form, profile, lam) == pytest.approx(profile, abs=1e-10)
        assert np.abs(np.diff(branch.profiles)).max() < 0.06
        if recall:
            values = ex_ante(tree, branch.limit)
            assert all(values[r].max() - values[r] @ branch.limit[r] < 1e-6 for r in tree.rows)


@pytest.mark.parametrize("seed", [104, 116, 175, 184, 200, 204, 216, 260, 308])
@pytest.mark.parametrize("loss", [0, 10**7])
def test_one_huge_loss_among_ties_still_gives_a_limit(seed, loss):
    tree = tied_game(seed)
    leaf = random.Random(seed).randrange(len(tree.leaves))
    tree = tree.with_payoff(leaf, 0, tree.leaf_payoffs[leaf][0] - loss)
    limit = trace(tree).limit
    values = ex_ante(tree, limit)
    assert all(values[r].max() - values[r] @ limit[r] < 1e-4 for r in tree.rows)


def test_a_branch_that_is_cut_short_says_why(monkeypatch):
    monkeypatch.setattr(qre, "_MOST_TRIES", 10)
    branch = trace(HORSE)
    assert branch.limit is None
    with pytest.raises(InputError, match=r"does not reach lambda 50.*more than 10 steps"):
        branch.at(50)


def test_what_cannot_be_traced_is_refused():
    forgetful = game("""EFG 2 R "" { "A" }
    p "" 1 1 "" { "exit" "on" } 0 t "" 1 "" { 0 }
    p "" 1 1 0 t "" 2 "" { 4 } t "" 3 "" { 1 }""")
    with pytest.raises(InputError, match=r"forgets.*agent form"):
        trace(forgetful)
    with pytest.raises(InputError, match="No player has a move"):
        trace(game('EFG 2 R "" { "A" } t "" 1 "" { 1 }'))
    with pytest.raises(InputError, match="401 actions"):
        trace(game(simultaneous_text(range(401), list, players=1)))
