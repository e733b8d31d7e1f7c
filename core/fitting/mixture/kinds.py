"""The kinds of learner in one treatment, and how many there are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np

from core.analysis.resampling import RESAMPLES, interval
from core.arrays import Floats
from core.errors import InputError, listed
from core.fitting.dimensions import ANCHOR
from core.fitting.estimates import AT_BOUND, NOT_PINNED, Estimate, resampled_points
from core.fitting.estimates import RESAMPLES as REFITS
from core.fitting.held_out import Unit
from core.fitting.mixture.counts import AS_LIKELY
from core.fitting.mixture.doubt import ModelSet, Pairs, alike_pairs, set_with_alike, sets_by_bic
from core.fitting.mixture.em import Solution, em
from core.fitting.mixture.limits import USUAL_KINDS
from core.fitting.mixture.training import Training, kind_titles, mixture_seconds, usually_anchored
from core.fitting.models import Learning
from core.fitting.search import Search
from core.fitting.study import Study
from core.fitting.subjects import Subject
from core.jobs import stage, tracked
from core.workers import as_finished

SURE = 0.9  # a subject's probability of their kind
_EDGE, _LOOSE = 1e-3, 0.5  # as shares of a side of the cube
_SAME = 1e-6


@dataclass(frozen=True, eq=False)
class Kind:
    model: str
    title: str
    share: float  # 0 if the mixture does without it
    low: float  # a 95% interval; NaN with too few units, or unless it is one of several kinds
    high: float
    estimates: tuple[Estimate, ...]  # none if its share is 0
    settings: tuple[tuple[str, float], ...]  # that make a learning rule play as fitted
    point: Floats  # in its search's cube. With a share of 0, the best for all subjects.


@dataclass(frozen=True)
class Size:
    """The best mixture with a number of kinds."""

    models: tuple[str, ...]
    score: float  # minus the log-likelihood of held-out subjects, for each choice
    log_likelihood: float  # in sample
    parameters: int
    bic: float
    is_behind: bool  # the best score clearly beats it


@dataclass(frozen=True, eq=False)
class Mixture:
    study: Study
    kinds: tuple[Kind, ...]  # one for each model, as they were asked for
    subjects: tuple[Subject, ...]
    sets: tuple[ModelSet, ...]  # from which the subjects' probabilities come
    sizes: tuple[Size, ...]  # from one kind up
    alike: Pairs  # the pairs of kinds that cannot be told apart
    unit: Unit  # what is held out and resampled
    notes: tuple[str, ...]
    count: int = 0  # of kinds, if it was set

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(kind.model for kind in self.kinds)

    @cached_property
    def probabilities(self) -> Floats:
        """Shape (subjects, kinds). They carry the doubt about which models are the kinds."""
        mean: Floats = np.sum([one.weight * one.probabilities for one in self.sets], axis=0)
        return mean

    @property
    def possible(self) -> list[Kind]:
        """Those found, and then the other models that a subject may follow."""
        both = zip(self.kinds, self.probabilities.T, strict=True)
        return self.found + [kind for kind, own in both if own.any() and not kind.share]

    @property
    def found(self) -> list[Kind]:
        """Those with a share, the largest first."""
        return sorted((kind for kind in self.kinds if kind.share), key=lambda kind: -kind.share)

    @property
    def summary(self) -> str:
        first, *rest = found = self.found
        if not rest:
            lead = "One kind is enough" if self.alike else "There is one kind"
            return f"{lead}: {self._either(first)}. {self.alike_note}".strip()
        shares = listed([f"{k.share:.0%} {self._either(k)}" for k in found], most=len(found))
        sure = int((self.probabilities.max(axis=1) >= SURE).sum())
        return (
            f"There are {len(found)} kinds: {shares}. Of {len(self.subjects):,} subjects, {sure:,} "
            f"are placed with a probability of {SURE:.0%} or more. {self.alike_note}"
        ).strip()

    def _either(self, kind: Kind) -> str:
        """Its title, with the models that were left out and would have served as well."""
        pairs = ((self.kinds[a], self.kinds[b]) for a, b in self.alike)
        others = [own.title for pair in pairs if kind in pair for own in pair if not own.share]
        return f"{kind.title} (or {listed(others, 'or')})" if others else kind.title

    @property
    def alike_note(self) -> str:
        pairs = [f"{self.kinds[a].title} and {self.kinds[b].title}" for a, b in self.alike]
        if not pairs:
            return ""
        rest = f" Nor can {', or '.join(pairs[1:])}." if pairs[1:] else ""
        return f"{pairs[0]} cannot be told apart by a typical subject's choices.{rest}"


def find_kinds(study: Study, models: Sequence[str] = USUAL_KINDS, count: int = 0) -> Mixture:
    """`count` is the number of kinds. With 0 it is the fewest that no other clearly beats."""
    (outcome,) = find_kinds_in_each([study], models, count)
    if isinstance(outcome, str):
        raise InputError(outcome)
    return outcome


def find_kinds_in_each(
    studies: Sequence[Study], models: Sequence[str], count: int
) -> list[Mixture | str]:
    """For a study that has no mixture, the reason."""
    models = tuple(dict.fromkeys(models))
    if count > len(models):
        raise InputError(f"kinds: {count} kinds need as many models, and there are {len(models)}.")
    studies = list(map(usually_anchored, studies))
    seconds = {at: mixture_seconds(study, models) or 1.0 for at, study in enumerate(studies)}
    shared = [study.without_files() for study in studies], models, count
    found = dict(as_finished(_mixture_or_why_not, shared, seconds))
    return [
        one if isinstance(one := found[at], str) else replace(one, study=study)
        for at, study in enumerate(studies)
    ]


def _mixture_or_why_not(shared: tuple[list[Study], Sequence[str], int], at: int) -> Mixture | str:
    studies, models, count = shared
    try:
        return _mixture(Training(studies[at], models), count)
    except InputError as error:
        return str(error)


def _mixture(training: Training, count: int) -> Mixture:
    with stage(0.0, 0.8):
        solutions, *by_fold = training.fit()
    sizes = _sizes(training, solutions, by_fold)
    needed = next(at for at, size in enumerate(sizes) if not size.is_behind)
    solution = solutions[count - 1 if count else needed]
    with stage(0.8, 0.85):
        alike = alike_pairs(training, solution)  # first, since it fits the models left out
        if alike and not count:
            sets: tuple[ModelSet, ...] = (set_with_alike(training, solution, alike),)
        else:
            sets = sets_by_bic(training, solution)
    with stage(0.85, 1.0):
        kinds = _kinds(training, solution)
    study, held, plays = training.study, training.held, training.loss.plays
    notes = (
        "Each subject follows one model throughout.",
        f"The likelihood is of each period's counts in {plays:,} plays, with a fitted dispersion."
        if plays > 1
        else "The likelihood is of each single choice.",
        f"The number of kinds was set to {count}."
        if count
        else f"More kinds are taken only if they clearly gain on held-out {held.unit}s.",
        *_unclear_gain(sizes, len(solution.kinds)),
        *_other_sets(kinds, sets),
        study.start_note,
        study.anchor_note,
        held.interval_note,
    )
    return Mixture(study, kinds, training.subjects, sets, sizes, alike, held.unit, notes, count)


def _other_sets(kinds: Sequence[Kind], sets: Sequence[ModelSet]) -> list[str]:
    if len(sets) == 1:
        extra = [kinds[at].title for at in sets[0].points if not kinds[at].share]
        doubt = f"A subject's probabilities allow for a share of {listed(extra, most=len(kinds))}."
        return [doubt] if extra else []
    weights = "; ".join(
        f"{listed([kinds[at].title for at in one.points], most=len(kinds))} {one.weight:.0%}"
        for one in sets
    )
    return [f"A subject's probabilities weigh these sets of models by BIC: {weights}."]


def _sizes(
    training: Training, solutions: list[Solution], by_fold: list[list[Solution]]
) -> tuple[Size, ...]:
    everyone, held, choices = training.weights[0], training.held, training.loss.sizes.sum()
    by_part = np.array([[one.losses for one in own] for own in by_fold])
    losses = np.take_along_axis(by_part, training.folds[None, None], axis=0)[0] * everyone
    excess = losses - losses[losses.sum(axis=1).round(6).argmin()]
    # With too few groups to resample, the subjects say whether a gain is clear.
    if held.has_intervals:
        drawn, units = _resamples(training, RESAMPLES), len(held.order)
        lows = interval(excess @ drawn.T, units)[0]
    else:
        from scipy.special import stdtrit

        own, units = excess[:, training.rows], len(training.rows)
        lows = own.mean(axis=1) - stdtrit(units - 1, 0.975) * own.std(axis=1, ddof=1) / units**0.5
    sizes = []
    for solution, own, low in zip(solutions, losses, lows, strict=True):
        parameters, bic = training.parameters(solution), training.bic(solution)
        height = -float(everyone @ solution.losses)
        models = tuple(training.models[model] for model in solution.kinds)
        score = float(own.sum() / choices)
        sizes.append(Size(models, score, height, parameters, bic, bool(low > _SAME)))
    return tuple(sizes)


def _unclear_gain(sizes: Sequence[Size], count: int) -> list[str]:
    best, taken = min(sizes, key=lambda size: size.score), sizes[count - 1]
    if len(best.models) <= count or taken.is_behind or best.bic > taken.bic:
        return []
    return [f"There may be {len(best.models)} kinds: BIC and the score favour that, within noise."]


def _resamples(training: Training, count: int) -> Floats:
    """Shape (count, subjects): how often each is drawn, with their group or alone."""
    held = training.held
    drawn = training.study.resamples(held.loss.sizes, count, held.order)
    weights: Floats = drawn[:, training.units] * training.weights[0]
    return weights


def _kinds(training: Training, solution: Solution) -> tuple[Kind, ...]:
    held, everyone = training.held, training.weights[0]
    searches, refits, units = [own[0] for own in training.searches], [], len(held.order)
    if held.has_intervals:
        drawn = _resamples(training, REFITS)
        for model in tracked(solution.kinds):
            best = searches[model].seen[0][:, [solution.points[model]]]
            weights = drawn * (solution.probabilities[model] + _SAME)
            resampled_points(searches[model], best, weights, training.study.seed, short=True)
        starts = np.broadcast_to(solution.probabilities, (REFITS, *solution.probabilities.shape))
        refits = em(training.tables(0), drawn, starts)
    kinds = []
    for model, (name, search) in enumerate(zip(training.models, searches, strict=True)):
        points, losses = search.seen
        share, low, high = float(solution.shares[model]), nan, nan
        estimates: tuple[Estimate, ...] = ()
        point = points[:, solution.points[model] if share else (everyone @ losses).argmin()]
        if refits and 0 < share < 1:
            low, high = interval(np.array([one.shares[model] for one in refits]), units).tolist()
        if share:
            picks = points[:, [one.points[model] for one in refits]]
            weights = everyone * solution.probabilities[model]
            estimates = _estimates(search, point, weights, picks, units, training.least_anchor)
        rule = search.loss.model
        own = [d.name for d in rule.dimensions if d != ANCHOR] if isinstance(rule, Learning) else []
        settings = tuple(sorted((e.name, e.value) for e in estimates if e.name in own))
        kinds.append(Kind(name, kind_titles()[name], share, low, high, estimates, settings, point))
    return tuple(kinds)


def _estimates(
    search: Search,
    point: Floats,
    weights: Floats,
    resampled: Floats,
    units: int,
    least_anchor: float,
) -> tuple[Estimate, ...]:
    loss, (points, losses) = search.loss, search.seen
    heights = weights @ losses
    as_good = points[:, heights <= heights.min() + AS_LIKELY]
    flags = {}
    for side, dimension in enumerate(loss.dimensions):
        spans = [np.ptp(as_good[side])]
        spans += [np.ptp(interval(resampled[side], units))] if resampled.size else []
        said = [AT_BOUND] * int(abs(point[side] - 0.5) > 0.5 - _EDGE)
        flags[dimension.name] = " and ".join(said + [NOT_PINNED] * int(max(spans) > _LOOSE))
    found = []
    for name, (value,) in loss.estimates(point[:, None]).items():
        ends = interval(loss.estimates(resampled)[name], units) if resampled.size else (nan, nan)
        low, high = map(float, ends)
        if name == ANCHOR.name and low <= least_anchor:
            low, high = 0.0, max(high, least_anchor)
        found.append(Estimate(name, float(value), low, high, flags.get(name, "")))
    return tuple(found)
