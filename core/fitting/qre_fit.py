"""Lambda along a branch: by maximum likelihood with an interval, or by least squares."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan

import numpy as np
from numpy.polynomial import chebyshev

from core.analysis.observed import Level, action_counts
from core.analysis.resampling import interval, resampled_totals, why_no_interval
from core.arrays import Bools, Floats
from core.data.experiment import Experiment
from core.jobs import checkpoint
from core.solve.qre import Branch

_NODES = chebyshev.chebpts2(13)  # between two traced points, a polynomial through these is exact
_GRID = np.linspace(-1, 1, 9)
_HALVINGS = 52
_TIE = 1e-11  # in log-likelihood for each observation, or in squared distance for each unit
_STILL = 1e-7  # a probability that varies by no more along a branch does so by rounding
_ZOOMS, _POINTS, _POINTS_A_DECADE = 10, 9, 4


@dataclass(frozen=True)
class LambdaFit:
    estimate: float  # infinite if the limit fits best; NaN if the data says nothing of lambda
    low: float  # the 95% interval; NaN with too few groups
    high: float
    log_likelihood: float
    groups: int  # those with any choices
    note: str = ""


def fit_lambda(branch: Branch, counts: Floats, seed: int = 0) -> LambdaFit:
    """`counts` has shape (groups, actions): each group's summed frequencies."""
    counts = counts[counts.any(axis=1)]
    groups, total = len(counts), counts.sum(axis=0)
    traced = total @ branch.log_profiles
    if np.ptp(traced) <= _TIE * total.sum() or _stands_still(branch, total > 0):
        why = "Every lambda fits these choices equally well." if groups else "There are no choices."
        return LambdaFit(nan, nan, nan, float(traced[0]), groups, why)
    samples, too_few = [total], why_no_interval(groups)
    if not too_few:
        for totals in resampled_totals(branch.game, counts, seed):
            samples += list(totals)
    lambdas, heights = _maximise(branch, np.array(samples))
    estimate = float(lambdas[0])
    low, high = (nan, nan) if too_few else interval(lambdas[1:], groups).tolist()
    note = f"{_note_on(estimate, branch)} {too_few}".strip()
    return LambdaFit(estimate, low, high, float(heights[0]), groups, note)


def fit_treatment(
    branch: Branch, experiment: Experiment, treatment: str, level: Level, seed: int
) -> LambdaFit:
    return fit_lambda(branch, action_counts(experiment, treatment, level), seed)


def closest_lambda(branches: Sequence[Branch], observed: Floats) -> float:
    """By least squares over all actions; infinite for the limit, and NaN if all fit alike.

    `observed` has a profile for each of `branches`, with NaN at a set without a record.
    """
    distinct, tie = dict.fromkeys(branches), _TIE * len(branches)

    def error(lam: float) -> float:
        play = {branch: branch.at(lam) for branch in distinct}
        return float(np.nansum((observed - [play[branch] for branch in branches]) ** 2))

    if all(map(_stands_still, branches, ~np.isnan(observed))):
        return nan
    most = min(inf if b.limit is not None else float(b.lambdas.max()) for b in distinct)
    low = np.log10(1e-3 / max(branch.payoff_range for branch in distinct))
    high = np.log10(max(branch.lambdas.max() for branch in distinct))
    count = _POINTS + int(_POINTS_A_DECADE * abs(high - low))
    for zoom in range(_ZOOMS):
        decades, errors = np.linspace(low, high, _POINTS if zoom else count), []
        lambdas = np.minimum(10**decades, most).tolist()
        for lam in lambdas:
            errors.append(error(lam))
            checkpoint()
        if not zoom and np.ptp([*errors, error(0.0)]) <= tie:
            return nan
        best = int(np.argmin(errors))
        low, high = decades[max(best - 1, 0)], decades[min(best + 1, len(decades) - 1)]
    ends = (end for end in (0.0, most) if error(end) <= errors[best] + tie)
    return next(ends, lambdas[best])


def _stands_still(branch: Branch, rows: Bools) -> bool:
    return bool(np.ptp(branch.profiles[rows], axis=1).max(initial=0.0) <= _STILL)


def _note_on(estimate: float, branch: Branch) -> str:
    if estimate == 0:
        return "The estimate is at its bound, 0."
    if estimate == inf:
        return "The estimate is unbounded: the branch's limit fits best."
    if estimate == branch.lambdas[-1]:
        return f"The estimate is only the last point that was traced. {branch.ended}"
    return ""


def _maximise(branch: Branch, samples: Floats) -> tuple[Floats, Floats]:
    """For each row of counts, the best lambda and its log-likelihood."""
    traced, tie = samples @ branch.log_profiles, _TIE * samples.sum(axis=1)
    heights, lambdas = traced.max(axis=1), branch.lambdas[traced.argmax(axis=1)]
    at_end = (traced[:, -1] >= heights - tie) & (traced[:, 0] < heights - tie)
    # Any peak may be the highest once it is refined, unless it lies far below the best.
    padded = np.pad(traced, ((0, 0), (1, 1)), mode="edge")
    drops = np.array([traced - padded[:, :-2], traced - padded[:, 2:]])
    peaks = (drops.min(axis=0) >= 0) & (traced + drops.max(axis=0) >= heights[:, None])
    beside_peak = (peaks[:, :-1] | peaks[:, 1:]) & ~at_end[:, None]
    for stretch in np.flatnonzero(beside_peak.any(axis=0)):
        exact = []
        for node in _NODES:
            lam, logs = branch.along(stretch + (node + 1) / 2)
            exact.append([*logs, lam])
            checkpoint()
        series = chebyshev.chebfit(_NODES, exact, len(_NODES) - 1)
        which = np.flatnonzero(beside_peak[:, stretch])
        place, height = _highest(series[:, :-1] @ samples[which].T)
        # A peak that is closer to a traced point than rounding can tell is still a better guess.
        better = (np.abs(place) < 1 - 1e-12) & (height >= heights[which] - tie[which])
        heights[which[better]] = height[better]
        lambdas[which[better]] = chebyshev.chebval(place[better], series[:, -1])
    lambdas[traced[:, 0] >= heights - tie] = 0.0
    lambdas[at_end] = branch.lambdas[-1] if branch.limit is None else inf
    return lambdas, heights


def _highest(series: Floats) -> tuple[Floats, Floats]:
    """Where in [-1, 1] each column's polynomial peaks. Its slope tells that to more digits."""
    best, slope = chebyshev.chebval(_GRID, series).argmax(axis=1), chebyshev.chebder(series)
    low, high = _GRID[np.maximum(best - 1, 0)], _GRID[np.minimum(best + 1, len(_GRID) - 1)]
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        rising = chebyshev.chebval(middle, slope, tensor=False) > 0
        low, high = np.where(rising, middle, low), np.where(rising, high, middle)
    return low, chebyshev.chebval(low, series, tensor=False)
