from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import binomtest, hypergeom, mannwhitneyu, rankdata

from core.analysis.significance import mann_whitney, wilcoxon


def two_sided(sums, observed):
    return min(1, 2 * np.mean(sums <= observed), 2 * np.mean(sums >= observed))


def test_six_against_six_with_ties():
    test = mann_whitney(np.zeros(6), np.array([0.0, 0, 1, 1, 1, 1]))
    assert (test.name, test.p) == ("Mann-Whitney, exact", pytest.approx(2 / 33))


@pytest.mark.parametrize("seed", range(30))
def test_mann_whitney_agrees_with_counting_every_case(seed):
    random = np.random.default_rng(seed)
    first, second = (
        random.integers((3, 6, 10**6)[seed % 3], size=n) / 7 for n in random.integers(4, 8, 2)
    )
    ranks = rankdata([*first, *second])
    sums = np.array([sum(some) for some in combinations(ranks, len(first))])
    test = mann_whitney(first, second + random.normal(0, 1e-14, len(second)))
    assert test.p == pytest.approx(two_sided(sums, ranks[: len(first)].sum()))
    assert test.statistic == mannwhitneyu(first, second).statistic
    assert mann_whitney(second[::-1], random.permutation(first)).p == test.p


@pytest.mark.parametrize("seed", range(30))
def test_wilcoxon_agrees_with_counting_every_case(seed):
    random = np.random.default_rng(seed)
    gaps = random.integers(1, (3, 6, 10**6)[seed % 3], 11) * random.choice([-1.0, 1, 1], 11)
    ranks = rankdata(np.abs(gaps))
    sums = np.array(list(product((0, 1), repeat=11))) @ ranks
    test = wilcoxon(np.append(gaps, [0, np.nan]), np.zeros(13))
    assert (test.name, test.sizes) == ("Wilcoxon, exact", (11, 11))
    assert test.p == pytest.approx(two_sided(sums, ranks[gaps > 0].sum()))
    assert wilcoxon(np.zeros(11), random.permutation(gaps)).p == test.p


@pytest.mark.parametrize(
    ("size", "ones", "method"),
    [(18, (5, 11), "exact"), (60, (20, 31), "exact"), (400, (180, 205), "permutation")],
)
def test_two_values_make_it_fishers_test(size, ones, method):
    first, second = (1.0 * (np.arange(size) < count) for count in ones)
    test = mann_whitney(first, second)
    expected = 2 * hypergeom.cdf(ones[0], 2 * size, sum(ones), size)
    assert test.name == f"Mann-Whitney, {method}"
    assert test.p == pytest.approx(expected, abs=1e-12 if method == "exact" else 0.01)
    assert mann_whitney(second[::-1], first[::-1]).p == test.p


@pytest.mark.parametrize(
    ("size", "wins", "method"), [(18, 4, "exact"), (300, 133, "exact"), (900, 424, "permutation")]
)
def test_equal_gaps_make_it_the_sign_test(size, wins, method):
    gaps = np.where(np.arange(size) < wins, 1.0, -1.0)
    test = wilcoxon(gaps, np.zeros(size))
    assert test.name == f"Wilcoxon, {method}"
    assert test.p == pytest.approx(
        binomtest(wins, size).pvalue, abs=1e-12 if method == "exact" else 0.01
    )
    assert wilcoxon(np.zeros(size), gaps[::-1]).p == test.p


@pytest.mark.parametrize("sign", [1, -1])
def test_a_tiny_p_keeps_its_digits(sign):
    assert wilcoxon(sign * np.arange(1.0, 101), np.zeros(100)).p * 2**99 == pytest.approx(1)
