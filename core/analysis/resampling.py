"""Intervals from resampling whole groups, which are the independent unit."""

from collections.abc import Iterator
from math import sqrt
from statistics import NormalDist

import numpy as np

from core.arrays import Floats
from core.game.action_sets import ActionSets

FEWEST_GROUPS = 5
RESAMPLES = 2000
_RESAMPLES_A_BATCH = 100  # bounds the memory of a fit to them


def why_no_interval(count: int, unit: str = "group") -> str:
    """Empty if there are enough."""
    if count >= FEWEST_GROUPS:
        return ""
    return f"An interval needs {FEWEST_GROUPS} {unit}s, and the data has {count}."


def resampled_totals(game: ActionSets, counts: Floats, seed: int) -> Iterator[Floats]:
    """From counts of shape (groups, actions): batches of shape (resamples, actions)."""
    # Sorted, so that a seed draws the same groups in any order of the groups and of the actions.
    counts = counts[np.lexsort(counts.T[game.name_order].round(9))]
    random, even = np.random.default_rng(seed), np.full(len(counts), 1 / len(counts))
    for _ in range(RESAMPLES // _RESAMPLES_A_BATCH):
        yield random.multinomial(len(counts), even, _RESAMPLES_A_BATCH) @ counts


def tail_share(groups: int) -> float:
    """Of the resamples, on each side of a 95% interval: Hesterberg's (2015) expanded percentile.

    Their middle 95% is too narrow with few groups. This widens it as Student's t would.
    """
    from scipy.special import stdtrit

    return NormalDist().cdf(sqrt(groups / (groups - 1)) * stdtrit(groups - 1, 0.025))


def interval(estimates: Floats, groups: int) -> Floats:
    """95%, along the last axis. No interpolation, since an estimate may be infinite."""
    tail = tail_share(groups)
    return np.quantile(estimates, (tail, 1 - tail), axis=-1, method="inverted_cdf")
