"""The likelihood of a period's counts, which tells far more of a person than the log loss does."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from core.analysis.group_batch import GroupBatch
from core.arrays import Floats
from core.fitting.dimensions import NOISE, Dimension
from core.fitting.losses import SubjectLoss
from core.fitting.models import Model

MOST_PLAYS = 1000
AS_LIKELY = 1.92  # in log-likelihood: the 95% test
# The correlation of two plays of a period: near 0 they are independent, and near 1 all alike.
DISPERSION = Dimension("dispersion", 1e-5, 0.99, "log", screened=(0.5, 0.75))
_WHOLE = 1e-6  # in a frequency


class CountLoss(SubjectLoss):
    """Minus each subject's Dirichlet-multinomial log-likelihood. Of one play, the log loss."""

    @cached_property
    def plays(self) -> int:
        """In a period: the fewest that make every count whole, since data has only frequencies."""
        shares = np.unique(np.concatenate([targets.ravel() for targets in self.targets]))
        for plays in range(1, MOST_PLAYS):
            if abs(shares - np.round(shares * plays) / plays).max() < _WHOLE:
                return plays
        return MOST_PLAYS

    def of(self, model: Model) -> Self:
        spread = (DISPERSION,) if self.plays > 1 else ()
        other = super().of(model)
        other.dimensions = (*model.dimensions, *spread, NOISE)
        return other

    def predicted(self, batch: GroupBatch, values: Floats) -> Floats:
        """With their noise: (periods, actions, slots, points)."""
        found = np.empty((*batch.choices.shape, values.shape[1]))
        for periods, play in self.model.predict(batch, values[: len(self.model.dimensions)]):
            found[periods] = (1 - values[-1]) * play + values[-1] * self._uniform
        return found

    def follow(self, point: Floats, at: int) -> tuple[Floats, Floats]:
        """At one point, a batch's predictions and their `logs_by_period`."""
        values = self.values(point[:, None])
        play = self.predicted(self.batches[at], values)
        return play[..., 0], self.logs_by_period(self.targets[at], play, values)[..., 0]

    def logs_by_period(self, targets: Floats, predicted: Floats, values: Floats) -> Floats:
        """Shaped like `predicted`. A set's rows sum to its log-likelihood, but for `orderings`."""
        if self.plays == 1:
            return targets[..., None] * np.log(predicted)
        from scipy.special import gammaln

        weight = 1 / values[-2] - 1
        prior = predicted * weight
        logs: Floats = gammaln(prior + self.plays * targets[..., None])
        logs -= gammaln(prior)
        logs -= targets[..., None] * (gammaln(weight + self.plays) - gammaln(weight))
        return logs

    @cached_property
    def orderings(self) -> Floats:
        """For each subject, the log of the multinomial coefficients. No model changes it."""
        from scipy.special import gammaln

        logs: Sequence[Floats] = [
            (own * gammaln(self.plays + 1) - gammaln(self.plays * own + 1)).sum(axis=0)[..., None]
            for own in self.targets
        ]
        return self.by_unit(logs)[:, 0]

    def _logs(self, targets: Floats, predicted: Floats, values: Floats) -> Floats:
        if self.plays == 1:
            return super()._logs(targets, predicted, values)
        logs: Floats = self.logs_by_period(targets, predicted, values).sum(axis=0)
        return logs

    def __call__(self, points: Floats) -> Floats:
        return super().__call__(points) - self.orderings[:, None]
