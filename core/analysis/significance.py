"""Two-sided rank tests, on one number for each independent group.

A p is twice the smaller tail of the permutation distribution, as in SciPy. Its exact tests take no
ties, so the distribution of the mid-ranks' sum is counted here.
"""

from dataclasses import dataclass
from math import comb, nan

import numpy as np

from core.arrays import Floats, Ints

METHODS = "Two-sided, on n groups."
_LEVEL = 0.05  # a sample that could never get below this is too small to test
_SAME = 1e-10  # so that rounding error breaks no tie
_MOST_WORK = 200_000_000  # additions in counting a distribution; beyond it, it is sampled
_BATCHES, _DRAWS_A_BATCH = 20, 1000


@dataclass(frozen=True)
class Test:
    name: str
    sizes: tuple[int, int]
    statistic: float = nan
    p: float = nan


def mann_whitney(first: Floats, second: Floats) -> Test:
    first, second = (values[~np.isnan(values)] for values in (first, second))
    sizes = len(first), len(second)
    if 2 / comb(sum(sizes), sizes[0]) > _LEVEL:
        return Test("Mann-Whitney, too few groups", sizes)
    ranks = _doubled_ranks(np.concatenate([first, second]))
    if not np.ptp(ranks):
        return Test("Mann-Whitney, all equal", sizes)
    one, other = np.split(ranks, sizes[:1])
    statistic = float(one.sum() - len(one) * (len(one) + 1)) / 2
    # The same side is counted, whichever comes first.
    fewer = min(one, other, key=lambda own: (len(own), own.sum()))
    count, observed = len(fewer), int(fewer.sum())
    if 2 * (len(ranks) * count) ** 2 > _MOST_WORK:
        p = _sampled_p(_sampled_sums(ranks, count), observed)
        return Test("Mann-Whitney, permutation", sizes, statistic, p)
    p = _exact_p(_sums_of_some(ranks, count), observed)
    return Test("Mann-Whitney, exact", sizes, statistic, p)


def differences(first: Floats, second: Floats) -> Floats:
    """Of the pairs that are known and differ."""
    gaps = first - second
    return gaps[np.abs(gaps) > _SAME]


def wilcoxon(first: Floats, second: Floats) -> Test:
    gaps = differences(first, second)
    sizes = len(gaps), len(gaps)
    if 2 * 0.5 ** len(gaps) > _LEVEL:
        return Test("Wilcoxon, too few groups", sizes)
    ranks = _doubled_ranks(np.abs(gaps))
    observed = int(min(ranks[gaps > 0].sum(), ranks[gaps < 0].sum()))
    if len(ranks) ** 3 > _MOST_WORK:
        p = _sampled_p(_sampled_signs(ranks), observed)
        return Test("Wilcoxon, permutation", sizes, observed / 2, p)
    p = _exact_p(_sums_of_any(ranks), observed)
    return Test("Wilcoxon, exact", sizes, observed / 2, p)


def wilcoxon_normal_p(first: Floats, second: Floats) -> float:
    """By the normal approximation with continuity correction, which papers often print."""
    from scipy.stats import wilcoxon as signed_ranks

    gaps = differences(first, second)
    signed = _doubled_ranks(np.abs(gaps)) * np.sign(gaps)
    return float(signed_ranks(signed, correction=True, method="asymptotic").pvalue)


def _doubled_ranks(values: Floats) -> Ints:
    """Twice the mid-ranks, which are whole."""
    order = np.argsort(values)
    tied = np.cumsum(np.diff(values[order], prepend=values.min()) > _SAME)
    counts = np.bincount(tied)
    ranks: Ints = (2 * counts.cumsum() - counts + 1)[tied][np.argsort(order)]
    return ranks


def _sums_of_some(ranks: Ints, count: int) -> Floats:
    """For each sum, the ways to get it from `count` of the ranks."""
    ways = np.zeros((count + 1, np.sort(ranks)[-count:].sum() + 1))
    ways[0, 0] = 1
    for rank in np.sort(ranks):
        ways[1:, rank:] += ways[:-1, :-rank]
    last: Floats = ways[count]
    return last


def _sums_of_any(ranks: Ints) -> Floats:
    """For each sum, the ways to get it from any of the ranks."""
    ways = np.zeros(ranks.sum() + 1)
    ways[0] = 1
    for rank in np.sort(ranks):
        ways[rank:] += ways[:-rank]
    return ways


def _exact_p(ways: Floats, observed: int) -> float:
    return min(1.0, float(2 * min(ways[: observed + 1].sum(), ways[observed:].sum()) / ways.sum()))


def _sampled_sums(ranks: Ints, count: int) -> Ints:
    """The seed is fixed and the ranks are sorted, so the same data always gets the same p."""
    random, (distinct, uses) = np.random.default_rng(0), np.unique(ranks, return_counts=True)
    return np.concatenate(
        [
            random.multivariate_hypergeometric(uses, count, _DRAWS_A_BATCH, "count") @ distinct
            for _ in range(_BATCHES)
        ]
    )


def _sampled_signs(ranks: Ints) -> Ints:
    random, shape = np.random.default_rng(0), (_DRAWS_A_BATCH, len(ranks))
    return np.concatenate(
        [random.integers(2, size=shape) @ np.sort(ranks) for _ in range(_BATCHES)]
    )


def _sampled_p(sums: Ints, observed: int) -> float:
    """The observed arrangement counts as one of the sample, so that p is never 0."""
    tail = min(np.count_nonzero(sums <= observed), np.count_nonzero(sums >= observed))
    return min(1.0, 2 * (int(tail) + 1) / (len(sums) + 1))
