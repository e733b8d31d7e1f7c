"""What a mixture's kinds predict: for one person, and over all those of a kind."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.fitting.mixture.counts import CountLoss
from core.fitting.mixture.kinds import Kind, Mixture
from core.fitting.mixture.predicting import updated
from core.fitting.mixture.training import count_loss, kind_model
from core.jobs import tracked

_ANYONE = 1e-9  # a weight for all, for a role that has nobody of a kind


@dataclass(frozen=True, eq=False)
class SubjectPlay:
    """NaN at the information sets that are not theirs."""

    observed: Floats  # (periods, actions); NaN where there is no record
    predicted: Floats  # (kinds, periods, actions), one period ahead; NaN where none is scored
    probabilities: Floats  # (periods, kinds): of each kind, from their choices up to that period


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


def _loss_of(mixture: Mixture, kind: Kind, plain: CountLoss) -> CountLoss:
    return plain.of(kind_model(mixture.study, kind.model, plain, np.sign(plain.sizes)))
