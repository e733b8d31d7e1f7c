"""One person at a time: their play beside each kind's predictions, and their own estimates."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.fitting.dimensions import ANCHOR
from core.fitting.estimates import Estimate
from core.fitting.mixture.counts import CountLoss
from core.fitting.mixture.kinds import AS_LIKELY, Kind, Mixture
from core.fitting.mixture.predicting import updated
from core.fitting.mixture.training import count_loss, kind_model
from core.fitting.search import Search
from core.jobs import tracked

_ALONG_A_SIDE, _SCREEN, _CLOUD, _ROUNDS = 257, 256, 128, 5
_ANYONE = 1e-9  # a weight for all, for a role that has nobody of a kind


@dataclass(frozen=True, eq=False)
class SubjectPlay:
    """NaN at the information sets that are not theirs."""

    observed: Floats  # (periods, actions); NaN where there is no record
    predicted: Floats  # (kinds, periods, actions), one period ahead; NaN where none is scored
    probabilities: Floats  # (periods, kinds): of each kind, from their choices up to that period


@dataclass(frozen=True)
class OwnFit:
    """One model fitted to one subject."""

    log_likelihood: float
    estimates: tuple[Estimate, ...]  # an interval holds the values within 1.92 of the best


def subject_play(mixture: Mixture, subject: int) -> SubjectPlay:
    """`subject` is a place in the mixture's subjects."""
    plain, who = count_loss(mixture.study), mixture.subjects[subject]
    group = plain.groups[who.group]
    at = next(at for at, batch in enumerate(plain.batches) if group in batch.slots)
    batch, targets = plain.batches[at], plain.targets[at]
    rows, slots = np.nonzero(plain.units(batch) == plain.row_of(who.group, who.seats[0]))
    theirs = slice(group.periods), rows, slots
    observed = np.full((group.periods, plain.game.action_count), np.nan)
    predicted = np.repeat(observed[None], len(mixture.kinds), axis=0)
    observed[:, rows] = batch.choices[theirs]
    is_scored = plain.game.set_totals(targets, axis=1)[theirs] > 0
    logs = np.zeros((len(mixture.sets), group.periods, len(mixture.kinds)))
    for model, kind in enumerate(tracked(mixture.kinds)):
        loss = _loss_of(mixture, kind, plain)
        play, _ = loss.follow(kind.point, at)
        predicted[model][:, rows] = np.where(is_scored, play[theirs], np.nan)
        for own, one in zip(logs, mixture.sets, strict=True):
            if model in one.points:
                own[:, model] = loss.follow(one.points[model], at)[1][theirs].sum(axis=1)
    by_set = zip(mixture.sets, logs.cumsum(axis=1), strict=True)
    so_far = np.sum([one.weight * updated(one.shares, own) for one, own in by_set], axis=0)
    return SubjectPlay(observed, predicted, so_far)


def mean_prediction(mixture: Mixture, kind: Kind) -> Floats:
    """A profile, without noise, over the choices of its subjects. NaN where nobody chose."""
    loss = _loss_of(mixture, kind, count_loss(mixture.study))
    values, weights = loss.values(kind.point[:, None]), np.zeros(len(loss.sizes))
    values[-1] = 0.0
    theirs = mixture.probabilities[:, mixture.kinds.index(kind)] + _ANYONE
    weights[[loss.row_of(who.group, who.seats[0]) for who in mixture.subjects]] = theirs
    totals = np.zeros(loss.game.action_count)
    for batch, targets in zip(loss.batches, loss.targets, strict=True):
        scored = loss.game.set_totals(targets, axis=1) * weights[loss.units(batch)]
        totals += (loss.predicted(batch, values)[..., 0] * scored).sum(axis=(0, 2))
    return loss.game.shares(totals)


def own_fits(mixture: Mixture) -> list[list[OwnFit]]:
    """By subject, then by kind.

    One person says too little for every parameter. So a model's own are fitted, and the noise,
    the dispersion and a rule's anchor stay those of its kind.
    """
    plain = count_loss(mixture.study)
    rows = [plain.row_of(who.group, who.seats[0]) for who in mixture.subjects]
    by_kind = [
        _own_fits(_loss_of(mixture, kind, plain), kind, rows) for kind in tracked(mixture.kinds)
    ]
    return [list(own) for own in zip(*by_kind, strict=True)]


def _loss_of(mixture: Mixture, kind: Kind, plain: CountLoss) -> CountLoss:
    return plain.of(kind_model(mixture.study, kind.model, plain, np.sign(plain.sizes)))


def _own_fits(loss: CountLoss, kind: Kind, rows: list[int]) -> list[OwnFit]:
    """Every point is tried on everyone, and their number does not grow with the subjects."""
    sides = loss.model.dimensions
    free = [at for at, side in enumerate(sides) if side != ANCHOR or kind.model == "habit"]
    search, random = Search(loss), np.random.default_rng(0)

    def evaluate(places: Floats) -> None:
        points = np.repeat(kind.point[:, None], places.shape[1], axis=1)
        points[free] = places.clip(0, 1)
        search.evaluate(points)

    evaluate(kind.point[free, None])
    if len(free) == 1:
        evaluate(np.linspace(0, 1, _ALONG_A_SIDE)[None])
    elif free:
        evaluate(random.uniform(-0.1, 1.1, (len(free), _SCREEN)))
        for round in tracked(range(_ROUNDS)):
            points, losses = search.seen
            winners = points[free][:, np.unique(losses[rows].argmin(axis=1))]
            around = winners[:, np.resize(random.permutation(winners.shape[1]), _CLOUD * len(free))]
            evaluate(around + random.normal(0, 0.1 * 0.6**round, around.shape))
    points, losses = search.seen
    held = [side.name for at, side in enumerate(loss.dimensions) if at not in free]
    named = {name: own for name, own in loss.estimates(points).items() if name not in held}
    fits = []
    for own in losses[rows]:
        best, as_good = own.argmin(), own <= own.min() + AS_LIKELY
        estimates = tuple(
            Estimate(name, float(row[best]), float(row[as_good].min()), float(row[as_good].max()))
            for name, row in named.items()
        )
        fits.append(OwnFit(-float(own[best]), estimates))
    return fits
