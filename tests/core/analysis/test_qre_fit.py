from math import inf, isnan, log

import numpy as np
import pytest

from core.fitting.qre_fit import fit_lambda
from core.solve.qre import trace_branch
from tests.games import HORSE, game, horse_profile, rock_paper_scissors, simultaneous_text


@pytest.fixture(scope="module")
def branch():
    return trace_branch(HORSE)


def fit(branch, counts, seed=0):
    return fit_lambda(branch, np.atleast_2d(np.array(counts, float)), seed)


def drawn(branch, lam, seed, groups=18):
    right = np.random.default_rng(seed).binomial(150, branch.at(lam)[1::2], (groups, 3))
    return [150 * horse_profile(*shares) for shares in right / 150]


def test_gambits_tutorial():
    pays = {"aa": (1.1141, 0), "ab": (0, 1.1141), "ba": (0, 1.1141), "bb": (0.2785, 0)}
    pennies = game(simultaneous_text("ab", lambda choices: pays["".join(choices)]))
    found = fit(trace_branch(pennies), 128 * np.array([0.527, 0.473, 0.366, 0.634]))
    assert found.estimate == pytest.approx(1.84561, abs=5e-6)
    assert found.log_likelihood == pytest.approx(-174.76453, abs=5e-6)
    assert isnan(found.low)
    assert isnan(found.high)
    assert "needs 5 groups" in found.note


@pytest.mark.parametrize("form", ["strategic", "agent"])
def test_exact_frequencies_give_their_lambda_back(form):
    branch = trace_branch(HORSE, form)
    for lam in (0.001, 0.31, 1.22, float(branch.lambdas[20]), 5.0, 18.0):
        assert fit(branch, 900 * branch.at(lam)).estimate == pytest.approx(lam, 1e-9, 1e-11)


def test_one_decision_has_a_closed_form():
    alone = game(simultaneous_text("ab", lambda choices: [2e6 * (choices == ("b",))], players=1))
    found = fit(trace_branch(alone), [3, 7])
    assert found.estimate == pytest.approx(log(7 / 3) / 2e6, rel=1e-11)
    assert found.log_likelihood == pytest.approx(3 * log(0.3) + 7 * log(0.7), rel=1e-13)


def test_intervals_cover_a_known_lambda_and_have_the_estimates_spread(branch):
    fits = [fit(branch, drawn(branch, 1.22, seed)) for seed in range(30)]
    assert sum(found.low <= 1.22 <= found.high for found in fits) >= 25
    width = np.mean([found.high - found.low for found in fits])
    assert width == pytest.approx(3.92 * np.std([found.estimate for found in fits]), rel=0.3)
    assert {(found.groups, found.note) for found in fits} == {(18, "")}


def test_the_seed_moves_only_the_interval(branch):
    first, again, other = (fit(branch, drawn(branch, 2, 0), seed) for seed in (1, 1, 2))
    assert first == again
    assert first.estimate == pytest.approx(other.estimate, rel=1e-13)
    assert first.low != other.low


def test_estimates_at_the_ends_say_so(branch):
    for right in ((0.5, 0.9, 0.1), (0.5, 0.5, 0.5)):
        worse = fit(branch, [horse_profile(*right)] * 6)
        assert (worse.estimate, worse.low, worse.high) == (0, 0, 0)
        assert "bound, 0" in worse.note
    exact = fit(branch, [horse_profile(1, 1, 0.25)] * 6)
    assert (exact.estimate, exact.low, exact.high) == (inf, inf, inf)
    assert "unbounded" in exact.note


def test_choices_that_say_nothing_give_no_estimate(branch):
    still = fit(trace_branch(game(rock_paper_scissors())), [5, 1, 2, 3, 3, 2])
    assert isnan(still.estimate)
    assert "equally well" in still.note
    empty = fit(branch, np.zeros((7, 6)))
    assert isnan(empty.estimate)
    assert empty.groups == 0
