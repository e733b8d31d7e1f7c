"""A model's parameters for one treatment, with intervals from resampled groups."""

from dataclasses import dataclass
from itertools import combinations
from math import isclose, isnan, nan

import numpy as np

from core.analysis.resampling import interval, tail_share, why_no_interval
from core.arrays import Bools, Floats
from core.data.experiment import require_individuals
from core.errors import InputError
from core.fitting.differences import difference_test
from core.fitting.dimensions import ANCHOR, NOISE
from core.fitting.losses import LogLoss, Loss, MsdLoss
from core.fitting.models import Learning
from core.fitting.pooled import model_of
from core.fitting.search import Search
from core.fitting.study import Method, Study
from core.jobs import stage, tracked

RESAMPLES = 400
AT_BOUND, NOT_PINNED = "at a bound", "not pinned down"
_STARTS, _ALONG_A_SIDE = 4, 33
_EDGE, _LOOSE = 1e-3, 0.5  # as shares of a side of the cube
_AS_LIKELY, _AS_CLOSE = 1.92, 0.01  # in log-likelihood (the 95% test), and as a share of the MSD
_ALIKE = 1e-10  # in the mean loss
_STENCIL, _SWEEPS, _NEARBY_POINTS = 2e-3, 60, 100


@dataclass(frozen=True)
class Estimate:
    name: str
    value: float  # NaN if every value fits alike
    low: float  # a 95% interval from resampled groups; NaN with too few groups
    high: float
    flag: str = ""

    @property
    def caveat(self) -> str:
        """Empty, unless the interval leaves out the estimate by more than rounding."""
        nearest = min(max(self.value, self.low), self.high)
        if not self.low <= self.high or isclose(nearest, self.value, rel_tol=1e-6, abs_tol=1e-12):
            return ""
        return (
            f"The interval of {self.name} leaves out its estimate: nearly all resamples fit best "
            "to one side of it, as when the loss is flat or has several minima. Trust neither."
        )


@dataclass(frozen=True, eq=False)
class Fitted:
    study: Study
    model: str
    method: Method
    estimates: tuple[Estimate, ...]
    loss: float  # in sample: the mean log loss of a choice, or the mean MSD of a group
    settings: tuple[tuple[str, float], ...]  # that make a learning rule play as fitted
    note: str
    choices: int = 0  # that the likelihood is of; 0 for another method
    p_same: float = nan  # of a pooled fit: the test of whether its treatments differ

    @property
    def totals(self) -> tuple[tuple[str, float], ...]:
        """What it takes to compare this fit with another, by name."""
        totals = ("log-likelihood", -self.loss * self.choices), ("choices", self.choices)
        test = () if isnan(self.p_same) else (("p-same", self.p_same),)
        return (*totals, *test) if self.choices else test


def fit_model(study: Study, name: str, method: Method) -> Fitted:
    experiment, groups = study.experiment, study.groups
    if not groups:
        raise InputError("There are no choices to fit.")
    anchored = method == "likelihood" and study.is_anchored
    model = model_of(study, name, anchored)
    loss: Loss
    if method == "msd":
        loss = MsdLoss(model, experiment, groups, study.started, study.seed)
    else:
        require_individuals(groups, "A fit by likelihood")
        loss = LogLoss(model, experiment, groups, study.started, with_first=not model.learns)
    if not loss.sizes.any():
        raise InputError("Nobody chose twice, so there is no next choice to predict.")
    search, everyone = Search(loss), np.ones((1, len(groups)))
    with stage(0.0, 0.3):
        best = search.minimise(everyone, _STARTS)
    too_few, drawn = why_no_interval(int((loss.sizes > 0).sum())), best[:, :0]
    _flat_sides(search, best)  # a wider look for the resamples
    weights = study.resamples(loss.sizes, RESAMPLES if len(best) and not too_few else 0)
    if len(weights):
        with stage(0.3, 0.8):
            drawn = resampled_points(search, best, weights, study.seed)
    points, heights = search.seen
    # The search for the resamples may have come upon a better point for the data itself.
    lowest = int(heights.sum(axis=0).argmin())
    best, losses = points[:, [lowest]], heights[:, lowest]
    flat = _flat_sides(search, best)
    points, heights = search.seen
    slack = _AS_CLOSE * losses.sum() if method == "msd" else _AS_LIKELY
    is_as_good = heights.sum(axis=0) <= losses.sum() + slack
    level, samples = best[:, :0], [drawn] if drawn.size else []
    if samples:
        is_level = _within_noise(heights - losses[:, None], weights, loss)
        is_as_good &= is_level  # a period of many plays says more than its likelihood shows
        if not loss.is_smooth:
            # Resamples keep to the same few dips, so their best points span too little.
            level = points[:, is_level]
    if samples and ANCHOR in loss.dimensions and study.started.initial == "observed":
        with stage(0.8, 1.0):
            shift = _start_bias(loss, best)
        samples.append((drawn + shift).clip(0, 1))
    estimates = _estimates(loss, best, samples, level, points[:, is_as_good], flat)
    mean = float(losses.sum() / loss.sizes.sum())
    notes = _notes(study, loss, mean, estimates)
    if too_few and estimates:
        notes.append(too_few)
    own = [e for e in estimates[: len(model.dimensions)] if e.name != ANCHOR.name]
    known = sorted((e.name, e.value) for e in own if not isnan(e.value))
    settings = tuple(known) if isinstance(model, Learning) else ()
    choices = round(loss.sizes.sum()) if method == "likelihood" else 0
    p_same = nan
    if study.pooled and estimates:
        with stage(1.0, 1.0):
            p_same, verdict = difference_test(study, search)
        notes.insert(0, verdict)
    return Fitted(study, name, method, estimates, mean, settings, " ".join(notes), choices, p_same)


def _notes(study: Study, loss: Loss, mean: float, estimates: tuple[Estimate, ...]) -> list[str]:
    notes = [] if estimates else ["It has no free parameter."]
    if isinstance(loss, MsdLoss):
        notes.append(f"MSD {mean:.6g}.")
    else:
        scored = "without" if loss.model.learns else "with"
        notes.append(f"Mean log loss {mean:.6g}, {scored} first choices.")
    if loss.model.learns:
        notes.append(study.start_note)
        if study.started.initial != "observed":
            notes.append("If they really start apart, learning can seem faster than it is.")
    for e in estimates:
        if isnan(e.value):
            notes.append(f"Every value of {e.name} fits alike, so it has no estimate.")
        elif e.flag:
            notes.append(f"{e.name.capitalize()} is {e.flag}.")
    return notes + [e.caveat for e in estimates if e.caveat]


def _start_bias(loss: Loss, best: Floats) -> Floats:
    """How far the rule's own parameters move when the noise of the first choices is averaged out.

    A constant anchor corrects a noisy start too slowly, and faster learning makes up for that.
    Every resample has the same bias, so resampling does not show it.
    """
    assert isinstance(loss, LogLoss)
    assert isinstance(loss.model, Learning)
    search, everyone = Search(loss.of(loss.model.averaging())), np.ones((1, len(loss.groups)))
    averaged = search.minimise(everyone, _STARTS // 2)
    is_own = [[dimension not in (ANCHOR, NOISE)] for dimension in loss.dimensions]
    return np.where(is_own, averaged - best, 0.0)


def _within_noise(excess: Floats, weights: Floats, loss: Loss) -> Bools:
    """The points that the best does not clearly beat, from their losses above it by group."""
    lows = np.quantile(weights @ excess, tail_share(int((loss.sizes > 0).sum())), axis=0)
    within: Bools = lows <= _ALIKE * loss.sizes.sum()
    return within


def _flat_sides(search: Search, best: Floats) -> list[bool]:
    """For each dimension, whether the loss is the same all along it, through the best point."""
    if not len(best):
        return []
    on_axis = np.repeat(np.eye(len(best), dtype=bool), _ALONG_A_SIDE, axis=1)
    along = np.where(on_axis, np.tile(np.linspace(0, 1, _ALONG_A_SIDE), len(best)), best)
    means = search.evaluate(np.column_stack([best, along])).sum(axis=0) / search.loss.sizes.sum()
    return list(abs(means[1:] - means[0]).reshape(len(best), -1).max(axis=1) <= _ALIKE)


def _estimates(
    loss: Loss,
    best: Floats,
    samples: list[Floats],
    level: Floats,
    as_good: Floats,
    flat: list[bool],
) -> tuple[Estimate, ...]:
    """An interval spans that of each set of resampled estimates, and the `level` points."""
    sides, groups = [d.name for d in loss.dimensions], int((loss.sizes > 0).sum())

    def places(points: Floats) -> dict[str, Floats]:
        """Weights that are worked out from the dimensions are their own places."""
        values = loss.estimates(points)
        return dict(zip(sides, points, strict=True)) if list(values) == sides else values

    # A parameter is unknown if the sides that are flat can move it and leave the loss as it is.
    moved = loss.estimates(np.where(np.array(flat, dtype=bool)[:, None], [0.1, 0.9], best))
    found = []
    for name, (value,) in loss.estimates(best).items():
        if np.ptp(moved[name]) > 0:
            found.append(Estimate(name, nan, nan, nan, NOT_PINNED))
            continue
        low, high, spans = nan, nan, [np.ptp(places(as_good)[name])]
        if samples:
            ends, spanned = (
                np.r_[*(interval(of(own)[name], groups) for own in samples), of(level)[name]]
                for of in (loss.estimates, places)
            )
            low, high = float(ends.min()), float(ends.max())
            spans.append(np.ptp(spanned))
        on_edge = abs(places(best)[name][0] - 0.5) > 0.5 - _EDGE
        flags = ([AT_BOUND] if on_edge else []) + ([NOT_PINNED] if max(spans) > _LOOSE else [])
        found.append(Estimate(name, float(value), low, high, " and ".join(flags)))
    return tuple(found)


def resampled_points(
    search: Search, best: Floats, weights: Floats, seed: int, short: bool = False
) -> Floats:
    """A resample's estimate is the best of all points seen, some of which are made to suit it."""

    def winners() -> Floats:
        points, losses = search.seen
        return points[:, (weights @ losses).argmin(axis=1)]

    if search.loss.is_smooth:
        guesses = newton_steps(search, best[:, 0], weights)
        search.evaluate(guesses)
    if len(best) > 1:
        # The outermost are refitted, which leaves a trail of points along any ridge.
        outermost = np.argsort(winners(), axis=1, kind="stable")[:, [0, 1, -2, -1]]
        with stage(0.2, 0.8):
            search.minimise(weights[np.unique(outermost)], 1, short)
    random = np.random.default_rng(seed)
    for _ in tracked(range(4 if len(best) > 1 else 2)):
        found = winners()
        picks = found[:, random.integers(len(weights), size=(3, _NEARBY_POINTS))].swapaxes(0, 1)
        jitter = random.normal(size=picks[0].shape) * 2.0 ** random.uniform(-11, -4, _NEARBY_POINTS)
        nearby = picks[0] + (picks[1] - picks[2]) * 1.5 * random.random(_NEARBY_POINTS) + jitter
        search.evaluate(nearby.clip(0, 1))
    return winners()


def newton_steps(search: Search, best: Floats, weights: Floats) -> Floats:
    """For each resample, the lowest point in the cube of its loss's quadratic approximation."""
    size, centre = len(best), best.clip(_STENCIL, 1 - _STENCIL)
    unit, pairs = np.eye(size), list(combinations(range(size), 2))
    both = np.array([unit[a] + unit[b] for a, b in pairs]).reshape(-1, size)
    moves = np.concatenate([0 * unit[:1], unit, -unit, both, -both])
    losses = search.evaluate(centre[:, None] + _STENCIL * moves.T)
    middle, up, down, both_up, both_down = np.split(
        weights @ losses, np.cumsum([1, size, size, len(pairs)]), axis=1
    )
    slope, bend = (up - down) / 2 / _STENCIL, up + down - 2 * middle
    curve = bend[:, :, None] * unit
    for at, (a, b) in enumerate(pairs):
        across = both_up[:, at] + both_down[:, at] - 2 * middle[:, 0] - bend[:, a] - bend[:, b]
        curve[:, a, b] = curve[:, b, a] = across / 2
    sizes, axes = np.linalg.eigh(curve / _STENCIL**2)
    sizes = np.maximum(abs(sizes), 1e-6 * abs(sizes).max(axis=1, keepdims=True) + 1e-12)
    curve = (axes * sizes[:, None]) @ axes.swapaxes(1, 2)
    step = (-np.linalg.solve(curve, slope[..., None])[..., 0]).clip(-centre, 1 - centre)
    for at in list(range(size)) * _SWEEPS:  # the bounds may have cut it short
        pull = slope[:, at] + (curve[:, at] * step).sum(axis=1)
        step[:, at] = (step[:, at] - pull / curve[:, at, at]).clip(-centre[at], 1 - centre[at])
    lowest: Floats = (centre + step).clip(0, 1).T
    return lowest
