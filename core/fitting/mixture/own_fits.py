"""A model fitted to each subject alone, for a mixture's table and for "Which rule was I?".

A pass of the engine predicts everyone, so all subjects try the same settings of the model. The
noise and the dispersion take no pass, and each subject has their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil, inf

import numpy as np

from core.arrays import Floats
from core.fitting.dimensions import ANCHOR
from core.fitting.estimates import Estimate
from core.fitting.mixture.counts import AS_LIKELY, CountLoss
from core.fitting.mixture.training import (
    can_average,
    count_loss,
    even_points,
    kind_model,
    usually_anchored,
)
from core.fitting.models import Model
from core.fitting.study import Study
from core.fitting.subjects import Subject, subjects_of
from core.jobs import checkpoint, tracked
from core.rules.registry import RULES, parameters_of
from core.rules.rule import blend

_A_ROUND = 48  # settings, for each side of the model
_CLOUDS = 3  # rounds around the subjects' best settings, after two over the whole cube
_ANCHORS = (0.0, 0.635, 1.0)  # places, which are always tried with a rule's usual parameters
_NUISANCE_PLACES = np.linspace(0, 1, 33)
_CELLS_A_PASS = 4_000_000


@dataclass(frozen=True, eq=False)
class OwnFit:
    log_likelihood: float
    by_period: Floats  # the logs of those with a scored choice, less a constant
    estimates: tuple[Estimate, ...]  # of the model's settings


def own_fits(
    study: Study, models: Sequence[str], most_cells: float = inf
) -> dict[Subject, list[OwnFit]]:
    """One for each model. Fewer settings are tried if a round would predict over `most_cells`."""
    plain = count_loss(study := usually_anchored(study))
    subjects, everyone = subjects_of(plain), np.sign(plain.sizes)
    if not subjects:
        return {}
    rows = [plain.row_of(who.group, who.seats[0]) for who in subjects]
    by_model = []
    for name in tracked(models):
        # Averaging suits a person whose first choice was unlucky, and not one who meant it.
        model = kind_model(study, name, plain, everyone, averages=False)
        variants = [model]
        if can_average(study) and ANCHOR in model.dimensions:
            variants.append(kind_model(study, name, plain, everyone))
        search = _OwnSearch([plain.of(own) for own in variants])
        search.run(_usual_places(model, name), most_cells)
        by_model.append(search.fits(rows))
    return dict(zip(subjects, map(list, zip(*by_model, strict=True)), strict=True))


def _usual_places(model: Model, name: str) -> Floats:
    """Shape (sides of the model, settings)."""
    parameters, along = parameters_of([name] if name in RULES else []), np.linspace(0, 1, 999)
    places: list[Sequence[float]] = []
    for side in model.dimensions:
        if side.name in parameters:
            places.append([np.interp(parameters[side.name].default, side.value(along), along)])
        else:
            places.append(_ANCHORS if side == ANCHOR else [0.5])
    return np.array(list(product(*places))).T


class _OwnSearch:
    """It works on the scored frequencies above 0, in one row. A unit is a row of the loss."""

    def __init__(self, losses: Sequence[CountLoss]) -> None:
        """The losses are of variants of one model. Each subject gets the one that suits them."""
        self._losses, self.loss = losses, (loss := losses[0])
        self._sides = len(loss.model.dimensions)
        self._cells = [np.nonzero(targets) for targets in loss.targets]
        batches = list(zip(loss.batches, loss.targets, self._cells, strict=True))
        self._shares = np.concatenate([targets[cells] for _, targets, cells in batches])
        self._units = np.concatenate([loss.units(own)[cells[1:]] for own, _, cells in batches])
        self._periods, actions, _ = np.hstack(self._cells)
        self._uniform = loss.game.uniform()[actions, None]
        self._size = sum(targets.size for targets in loss.targets)
        self._points = np.full((len(loss.dimensions), len(loss.sizes)), 0.5)  # each unit's best
        self._play = np.zeros(len(self._shares))  # as predicted there, without noise
        self._highest = np.full(len(loss.sizes), -np.inf)
        self._tried: list[tuple[Floats, Floats]] = []  # settings, and log-likelihoods by unit

    def run(self, usual: Floats, most_cells: float) -> None:
        count = int(min(_A_ROUND * self._sides, most_cells / self._size))
        random, screens = np.random.default_rng(0), [usual, usual]
        if count > 1:
            halves = np.hsplit(even_points(self._sides, 2 * count), 2)
            screens = [np.hstack([usual, half]) for half in halves]
        for round in tracked(range(len(screens) + (_CLOUDS if count > 1 else 0))):
            if round < len(screens):
                places = screens[round]
            else:
                best = np.unique(self._points[: self._sides, self.loss.sizes > 0], axis=1)
                around = best[:, np.resize(random.permutation(best.shape[1]), count)]
                places = random.normal(around, 0.1 * 0.5 ** (round - len(screens))).clip(0, 1)
            self._try_settings(places)
            self._try_nuisance()

    def _logs(self, play: Floats, points: Floats) -> Floats:
        """From play (frequencies, tries) and points (sides, units, tries), which broadcast."""
        values = self.loss.values(points)[self._sides :, self._units]
        noisy = blend(play, self._uniform, values[-1])
        return self.loss.logs_by_period(self._shares, noisy, values)

    def _by_unit(self, logs: Floats) -> Floats:
        totals = [np.bincount(self._units, own, len(self._highest)) for own in logs.T]
        return np.array(totals, float).T

    def _try_settings(self, places: Floats) -> None:
        passes = min(ceil(places.shape[1] * self._size / _CELLS_A_PASS), places.shape[1])
        for loss, some in product(self._losses, np.array_split(places, passes, axis=1)):
            values = self.loss.values(self._padded(some))
            values[-1] = 0.0
            batches = zip(self.loss.batches, self._cells, strict=True)
            play = np.vstack([loss.predicted(own, values)[cells] for own, cells in batches])
            # Noise and a setting can make up for each other, and a noise of 1 hides every gain.
            quiet = self._points.copy()
            quiet[-1] = 0.0
            heights = [self._keep_best(some, play, own) for own in (self._points.copy(), quiet)]
            self._tried.append((some, np.maximum(*heights)))
            checkpoint()

    def _keep_best(self, places: Floats, play: Floats, points: Floats) -> Floats:
        """The log-likelihoods (units, settings) of that play, with the nuisance of `points`."""
        heights = self._by_unit(self._logs(play, points[..., None]))
        picks, gains = heights.argmax(axis=1), heights.max(axis=1) > self._highest
        points[: self._sides] = places[:, picks]
        self._points[:, gains], self._highest[gains] = points[:, gains], heights.max(axis=1)[gains]
        picked = play[np.arange(len(play)), picks[self._units]]
        self._play = np.where(gains[self._units], picked, self._play)
        return heights

    def _try_nuisance(self) -> None:
        for side in range(self._sides, len(self._points)):
            points = np.repeat(self._points[..., None], len(_NUISANCE_PLACES), axis=2)
            points[side] = _NUISANCE_PLACES
            heights = self._by_unit(self._logs(self._play[:, None], points))
            self._points[side] = _NUISANCE_PLACES[heights.argmax(axis=1)]
            self._highest = heights.max(axis=1)
            checkpoint()

    def _padded(self, places: Floats) -> Floats:
        """As whole points, for settings whose nuisance does not matter."""
        return np.pad(places, ((0, len(self._points) - self._sides), (0, 0)))

    def fits(self, rows: Sequence[int]) -> list[OwnFit]:
        loss, (places, heights) = self.loss, map(np.hstack, zip(*self._tried, strict=True))
        tried, best = (
            loss.model.estimates(loss.values(points)[: self._sides])
            for points in (self._padded(places), self._points)
        )
        logs, is_scored = np.zeros((2, len(self._highest), self._periods.max() + 1))
        own = self._logs(self._play[:, None], self._points[..., None])[:, 0]
        np.add.at(logs, (self._units, self._periods), own)
        is_scored[self._units, self._periods] = 1
        found = []
        for row in rows:
            as_good, estimates = heights[row] >= self._highest[row] - AS_LIKELY, []
            for name, values in tried.items():
                likely = np.append(values[as_good], best[name][row]).tolist()
                estimates.append(Estimate(name, likely[-1], min(likely), max(likely)))
            height = float(self._highest[row] + loss.orderings[row])
            found.append(OwnFit(height, logs[row, is_scored[row] > 0], tuple(estimates)))
        return found
