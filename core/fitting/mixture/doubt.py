"""Which models the data cannot tell apart, and the doubt that this leaves about each subject."""

from dataclasses import dataclass
from math import log

import numpy as np

from core.arrays import Bools, Floats
from core.fitting.mixture.em import Solution, best_of_each_set
from core.fitting.mixture.predicting import updated
from core.fitting.mixture.training import LEAST_SUBJECTS, Training

Pairs = tuple[tuple[int, int], ...]
_LEAST_ODDS = 3.0  # that a typical subject's choices give their kind over another
_LEAST_WEIGHT = 0.01  # of a set against the best, and the least share of a model left out
_DRAWS = 4000


@dataclass(frozen=True, eq=False)
class ModelSet:
    """Models that may be the kinds."""

    weight: float  # among the sets
    shares: Floats  # by model
    points: dict[int, Floats]  # of each model that has a share
    probabilities: Floats  # (subjects, models), if these are the kinds


def alike_pairs(training: Training, solution: Solution) -> Pairs:
    """A model that is left out gets its best try at the subjects of each kind."""
    left_out = np.flatnonzero(solution.shares == 0).tolist()
    training.descend([(0, model, own) for own in solution.probabilities for model in left_out])
    pairs, tables = set(), training.tables(0)
    for kind, weights in enumerate(training.weights[0] * solution.probabilities):
        by_model = [weights @ table for table in tables]
        for other, losses in enumerate(by_model):
            rival = losses.min() if other in left_out else losses[solution.points[other]]
            lead = rival - by_model[kind][solution.points[kind]]
            is_close = lead < log(_LEAST_ODDS) * weights.sum()
            if is_close and other != kind and weights.sum() >= LEAST_SUBJECTS:
                pairs.add((min(kind, other), max(kind, other)))
    return tuple(sorted(pairs))


def sets_by_bic(training: Training, taken: Solution) -> tuple[ModelSet, ...]:
    """The set that was taken, and the others of its size that the data does not rule out."""
    others = best_of_each_set(training.tables(0), training.weights[0], [taken])
    solutions = [taken]
    solutions += [o for o in others if len(o.kinds) == len(taken.kinds) and o.kinds != taken.kinds]
    bics = np.array([training.bic(one) for one in solutions])
    odds = np.exp((bics.min() - bics) / 2)
    odds[1:] *= odds[1:] >= _LEAST_WEIGHT
    seen = [own[0].seen[0] for own in training.searches]
    return tuple(
        ModelSet(
            weight,
            one.shares,
            {model: seen[model][:, one.points[model]] for model in one.kinds},
            one.probabilities[:, training.rows].T,
        )
        for one, weight in zip(solutions, (odds / odds.sum()).tolist(), strict=True)
        if weight or one is taken
    )


def set_with_alike(training: Training, taken: Solution, alike: Pairs) -> ModelSet:
    """The kinds and the models alike to them, among which their shares are divided anew."""
    linked = np.eye(len(taken.shares), dtype=bool)
    for a, b in alike:
        linked[a, b] = linked[b, a] = True
    linked = np.linalg.matrix_power(linked, len(linked))
    theirs, tables = training.weights[0] * (linked @ taken.probabilities), training.tables(0)
    picks = [
        taken.points[model] if taken.shares[model] else (theirs[model] @ table).argmin()
        for model, table in enumerate(tables)
    ]
    logs = -np.array([table[training.rows, at] for table, at in zip(tables, picks, strict=True)]).T
    # A model that has more parameters fits better by luck, and pays for them as in BIC.
    # A subset pays once, or a mix of two alike rules would lose to either of them.
    sides = np.array([len(own[0].loss.dimensions) for own in training.searches])
    extra = sides - np.where(linked, sides, sides.max()).min(axis=1)
    shares = mean_shares(logs, taken.shares, linked, extra * log(len(training.rows)) / 2)
    shares *= (taken.shares > 0) | (shares >= _LEAST_WEIGHT)
    shares /= shares.sum()
    seen = [own[0].seen[0] for own in training.searches]
    points = {model: seen[model][:, picks[model]] for model in np.flatnonzero(shares).tolist()}
    return ModelSet(1.0, shares, points, updated(shares, logs))


def mean_shares(logs: Floats, shares: Floats, linked: Bools, costs: Floats) -> Floats:
    """The posterior mean, from log-likelihoods (subjects, models). Linked models keep their total.

    Beforehand each subset of them is as likely as any other, but for the highest of its models'
    `costs` in log-likelihood, and so is each division among it.
    """
    random = np.random.default_rng(0)
    parts = random.exponential(size=(_DRAWS, len(shares)))
    parts *= random.random(parts.shape) < 0.5
    totals, sums = linked @ shares, parts @ linked
    # Draws that give linked models nothing are replaced by others.
    for model in range(len(shares)):
        some = np.flatnonzero(sums[:, model])
        parts[:, model] = np.resize(parts[some, model] / sums[some, model], _DRAWS)
    drawn = parts * totals
    logs = np.where(totals > 0, logs, -np.inf)
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
    heights = sum(np.log(drawn @ own + np.finfo(float).tiny) for own in likelihoods)
    heights -= np.where(drawn > 0, costs, 0.0).max(axis=1)
    odds = np.exp(heights - np.max(heights))
    mean: Floats = odds @ drawn / odds.sum()
    return mean
