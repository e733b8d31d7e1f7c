"""How badly a model does in each group, at many points of its cube at once."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np

from core.analysis.group_batch import GroupBatch, in_batches
from core.analysis.msd import Observed, Scoring
from core.arrays import Floats, Ints
from core.data.experiment import Experiment, Group
from core.fitting.dimensions import NOISE, Dimension
from core.fitting.models import Model
from core.jobs import checkpoint

_CELLS_A_BATCH = 24_000  # of one period's play, so that it stays in the cache
_SHARING = 8  # settings that share the seating and the payoffs of a crowd, which outweigh the cache
MOST_RUNS = 50  # of a rule that draws, at each point of a search


class Loss(ABC):
    """Lower is better. A point is a column of places in the cube."""

    dimensions: tuple[Dimension, ...]
    is_smooth: bool
    sizes: Floats  # each group's part in the mean: the mean loss is losses.sum() / sizes.sum()

    def __init__(
        self, model: Model, groups: Sequence[Group], batches: Sequence[GroupBatch]
    ) -> None:
        self.model, self.groups, self.batches = model, list(groups), batches
        self.places = {group: at for at, group in enumerate(groups)}

    def values(self, points: Floats) -> Floats:
        rows = [
            dimension.value(row) for dimension, row in zip(self.dimensions, points, strict=True)
        ]
        return np.array(rows).reshape(points.shape)

    def estimates(self, points: Floats) -> dict[str, Floats]:
        values, own = self.values(points), len(self.model.dimensions)
        names = (dimension.name for dimension in self.dimensions[own:])
        return self.model.estimates(values[:own]) | dict(zip(names, values[own:], strict=True))

    @abstractmethod
    def __call__(self, points: Floats) -> Floats:
        """Shape (groups, points)."""

    def _point_batches(
        self, values: Floats, batch: GroupBatch, runs: int
    ) -> Iterator[tuple[Floats, Ints, Ints]]:
        """Distinct settings of the model, the points that use them, and which one each uses."""
        distinct, used = np.unique(
            values[: len(self.model.dimensions)], axis=1, return_inverse=True
        )
        used = used.ravel() if distinct.size else np.zeros(values.shape[1], dtype=np.intp)
        distinct = distinct if distinct.size else np.empty((0, 1))
        count, cells, room = distinct.shape[1], runs * batch.start.size, _CELLS_A_BATCH
        if batch.experiment.game.seats_a_role > 1:
            room = min(max(room, _SHARING * cells), _SHARING * room)
        pieces = min(-(-count * cells // room), count)
        for some in np.array_split(np.arange(count), pieces):
            points = np.flatnonzero((used >= some[0]) & (used <= some[-1]))
            yield distinct[:, some], points, used[points] - some[0]


class LogLoss(Loss):
    """Minus the log of each choice's predicted probability, weighted by its frequencies."""

    def __init__(
        self,
        model: Model,
        experiment: Experiment,
        groups: Sequence[Group],
        scoring: Scoring,
        with_first: bool,
    ) -> None:
        super().__init__(model, groups, list(in_batches(experiment, groups, scoring.initial)))
        self.dimensions, self.is_smooth = (*model.dimensions, NOISE), model.is_smooth
        self._uniform = experiment.game.uniform()[:, None, None]
        self.game, self._with_first = experiment.game, with_first
        self.sizes = self.by_unit([own.sum(axis=0)[..., None] for own in self.targets])[:, 0]

    @cached_property
    def targets(self) -> list[Floats]:
        """For each batch, the frequencies that are scored, and 0 elsewhere."""
        found = []
        for batch in self.batches:
            is_later = np.cumsum(batch.own, axis=0) > 1
            scored = (batch.counted > 0) & (is_later | self._with_first)
            found.append(np.where(scored, batch.choices, 0.0))
        return found

    @cached_property
    def counts(self) -> Floats:
        """The scored frequencies, summed: (units, actions)."""
        counts = np.zeros((len(self.sizes), self.game.action_count))
        rows = np.arange(self.game.action_count)[:, None]
        for batch, targets in zip(self.batches, self.targets, strict=True):
            np.add.at(counts, (self.units(batch), rows), targets.sum(axis=0))
        return counts

    def units(self, batch: GroupBatch) -> Ints:
        """Shape (actions, slots): the row of the loss that each adds to, which is its group's."""
        places = np.repeat([self.places[group] for group in batch.groups], np.diff(batch.edges))
        return np.broadcast_to(places, batch.start.shape)

    def of(self, model: Model) -> Self:
        """For another model, on the same choices."""
        other = copy(self)
        other.model, other.is_smooth = model, model.is_smooth
        other.dimensions = (*model.dimensions, NOISE)
        return other

    def by_group(self, amounts: Sequence[Floats]) -> Floats:
        """From each batch's (actions, slots, points)."""
        totals = np.empty((len(self.groups), amounts[0].shape[2]))
        for batch, own in zip(self.batches, amounts, strict=True):
            places = [self.places[group] for group in batch.groups]
            totals[places] = np.add.reduceat(own.sum(axis=0), batch.edges[:-1])
        return totals

    def by_unit(self, amounts: Sequence[Floats]) -> Floats:
        return self.by_group(amounts)

    def __call__(self, points: Floats) -> Floats:
        values, found = self.values(points), []
        for batch, targets in zip(self.batches, self.targets, strict=True):
            # A point's losses lie together in memory, since a crowd is tried a few at a time.
            losses = np.moveaxis(np.zeros((points.shape[1], *targets.shape[1:])), 0, -1)
            for settings, these, used in self._point_batches(values, batch, 1):
                rule_share, chance = 1 - values[-1, these], values[-1, these] * self._uniform
                logs = np.zeros((*targets.shape[1:], len(these)))
                for periods, play in self.model.predict(batch, settings):
                    span = slice(periods.start, periods.stop)
                    mixed = play.take(used, axis=3)
                    mixed *= rule_share
                    mixed += chance
                    logs += self._logs(targets[span], mixed, values[:, these])
                    checkpoint()
                losses[..., these] = -logs
            found.append(losses)
        return self.by_unit(found)

    def _logs(self, targets: Floats, predicted: Floats, values: Floats) -> Floats:
        """Summed over some periods: (actions, slots, points). It may overwrite `predicted`."""
        chosen = targets if len(predicted) > 1 else targets.sum(0, keepdims=True)
        logs: Floats = np.einsum("tas,tasp->asp", chosen, np.log(predicted, out=predicted))
        return logs


class SubjectLoss(LogLoss):
    """With a row for each subject, in all their roles, and a last one for the unused slots."""

    @cached_property
    def _firsts(self) -> list[int]:
        return list(accumulate((int(group.people.max()) + 1 for group in self.groups), initial=0))

    def row_of(self, group: int, seat: tuple[int, int]) -> int:
        """Of the subject who has that player's slot."""
        return self._firsts[group] + int(self.groups[group].people[seat])

    def units(self, batch: GroupBatch) -> Ints:
        people = [
            np.where(group.people < 0, -1, group.people + self._firsts[self.places[group]])
            for group in batch.groups
        ]
        return np.hstack(people)[list(self.game.row_player)]

    def by_unit(self, amounts: Sequence[Floats]) -> Floats:
        totals = np.zeros((self._firsts[-1] + 1, amounts[0].shape[2]))
        for batch, own in zip(self.batches, amounts, strict=True):
            np.add.at(totals, self.units(batch), own)
        return totals


class MsdLoss(Loss):
    """The paper's: replay each group, and compare block means."""

    def __init__(
        self,
        model: Model,
        experiment: Experiment,
        groups: Sequence[Group],
        scoring: Scoring,
        seed: int,
    ) -> None:
        super().__init__(model, groups, list(in_batches(experiment, groups, scoring.initial)))
        self.dimensions, self.is_smooth = model.dimensions, model.is_smooth and not model.draws
        self.sizes = np.ones(len(groups))
        self.runs = min(scoring.runs, MOST_RUNS) if model.draws else 1
        self._scoring, self._seed = scoring, seed
        self._observed = {g: Observed(experiment.game, g, scoring.block) for g in groups}

    def __call__(self, points: Floats) -> Floats:
        values, block, runs = self.values(points), self._scoring.block, self.runs
        losses = np.empty((len(self.groups), points.shape[1]))
        for batch in self.batches:
            for settings, these, used in self._point_batches(values, batch, runs):
                plays = self.model.replay(batch, settings, runs, self._seed)
                totals = batch.totals(plays, block, settings.shape[1] * runs)
                for group, slots in batch.slots.items():
                    by_run = self._observed[group].msd_by_run(totals[:, :, slots], self._scoring)
                    losses[self.places[group], these] = by_run.reshape(-1, runs).mean(axis=1)[used]
                    checkpoint()
        return losses
