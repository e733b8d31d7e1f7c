"""Mixtures fitted to all subjects, and to those outside each fold.

EM picks among the points that a model's search has tried, which takes no pass of the engine. The
searches then go downhill from the picked points, for all mixtures in the same passes.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.fitting.dimensions import ANCHOR, NOISE
from core.fitting.estimates import newton_steps
from core.fitting.held_out import held_out
from core.fitting.mixture.counts import DISPERSION, CountLoss
from core.fitting.mixture.em import Solution, best_of_each_set
from core.fitting.mixture.limits import MOST_KINDS
from core.fitting.models import RIVALS, Learning, Model, fixed, model_titles
from core.fitting.nash import best_equilibria
from core.fitting.pooled import nash_by_game
from core.fitting.rivals import Habit, Markov, searched_model, training_means
from core.fitting.search import Search
from core.fitting.study import Study
from core.fitting.subjects import subjects_of
from core.jobs import stage, tracked

LEAST_SUBJECTS = 0.5  # of a kind whose parameters are worth a search
_ROUNDS, _FOLD_ROUNDS = 6, 2
_SETTLED = 0.02  # the share of a kind's subjects that may change without a new search
_SEARCHES = 6  # a kind takes about as long as this many rankings of its model
_AROUND = 65  # points
NUISANCE = (ANCHOR, DISPERSION, NOISE)
_TRAINED = ("mean", "markov", "nash")


def kind_titles() -> dict[str, str]:
    return model_titles() | RIVALS


def mixture_seconds(study: Study, models: Sequence[str]) -> float:
    """A rough guess, like `Study.search_seconds`."""
    return _SEARCHES * sum(map(study.search_seconds, models))


class Training:
    """Part 0 is all the subjects, and part n + 1 those outside fold n."""

    def __init__(self, study: Study, models: Sequence[str], averages: bool = True) -> None:
        if not 1 <= len(models) <= MOST_KINDS:
            raise InputError(f"A mixture takes from 1 to {MOST_KINDS} models, not {len(models)}.")
        self.study, self.models, self.held = study, models, held_out(study, "A mixture")
        self.loss = plain = count_loss(study)
        self.subjects = subjects_of(plain)
        self.rows = np.array([plain.row_of(s.group, s.seats[0]) for s in self.subjects])
        self.units: Ints = np.zeros(len(plain.sizes), dtype=np.intp)  # of each row of the loss
        groups = [subject.group for subject in self.subjects]
        self.units[self.rows] = groups if self.held.unit == "group" else self.rows
        self.folds = self.held.folds[self.units]
        left_out = np.arange(-1, self.held.folds.max() + 1)[:, None]
        self.weights: Floats = ((self.folds != left_out) & (plain.sizes > 0)).astype(float)
        self.searches = [self._searches(name, averages) for name in models]  # each has one a part
        self._latest: list[Solution] = []  # for all the subjects
        self._fitted_to: dict[tuple[Search, int], list[Floats]] = {}

    def _searches(self, name: str, averages: bool) -> list[Search]:
        try:
            parts = self.weights if name in _TRAINED else self.weights[:1]
            models = [kind_model(self.study, name, self.loss, own, averages) for own in parts]
            searches = [Search(self.loss.of(model)) for model in models]
            searches[0].evaluate(searches[0].screen()[:, :1])
        except InputError as error:
            raise InputError(f"{kind_titles()[name]} cannot be a kind here. {error}") from None
        return searches * (len(self.weights) // len(searches))

    @property
    def least_anchor(self) -> float:
        """Where first choices are averaged, all anchors up to this one predict alike."""
        periods = max(len(batch.choices) for batch in self.loss.batches)
        return 1 / periods if can_average(self.study) else 0.0

    def tables(self, part: int) -> list[Floats]:
        return [own[part].seen[1] for own in self.searches]

    def parameters(self, solution: Solution) -> int:
        return sum(len(self.searches[kind][0].loss.dimensions) + 1 for kind in solution.kinds) - 1

    def bic(self, solution: Solution, part: int = 0) -> float:
        weights = self.weights[part]
        return self.parameters(solution) * log(weights.sum()) + 2 * float(weights @ solution.losses)

    def fit(self, sizes: slice = slice(None)) -> list[list[Solution]]:
        """For each part, the best mixture of each of those sizes."""
        folds = range(1, len(self.weights))
        with stage(0.0, 0.15):
            for own in tracked(self.searches):
                for search in dict.fromkeys(own):
                    search.minimise(self.weights[[own.index(search)]], 2)
        with stage(0.15, 0.35):
            self._improve([0], slice(-1, None), 2)
        with stage(0.35, 0.5):
            self._screen_again()
        with stage(0.5, 0.7):
            self._improve([0], sizes, _ROUNDS)
        with stage(0.7, 1.0):
            self._improve(folds, sizes, _FOLD_ROUNDS)
        return [self._solve(part, sizes) for part in (0, *folds)]

    def _screen_again(self) -> None:
        """A model that was fitted to everyone may suit nobody, and EM would leave it so.

        So each is screened again, with the anchor, dispersion and noise of each kind so far.
        """
        (whole,), searches = self._solve(0, slice(-1, None)), [own[0] for own in self.searches]
        for kind, found in enumerate(tracked(searches)):
            if whole.shares[kind] * len(self.subjects) < LEAST_SUBJECTS:
                continue
            point = found.seen[0][:, whole.points[kind]]
            shared = {
                d: at for d, at in zip(found.loss.dimensions, point, strict=True) if d in NUISANCE
            }
            for search in searches:
                sides = search.loss.dimensions
                free = [at for at, side in enumerate(sides) if side not in shared]
                points = np.array([[shared.get(side, 0.0)] * _AROUND for side in sides])
                points[free] = even_points(len(free), _AROUND)
                search.evaluate(points)

    def _solve(self, part: int, sizes: slice) -> list[Solution]:
        sets = best_of_each_set(self.tables(part), self.weights[part], self._latest)
        sets.sort(key=lambda one: round(self.bic(one, part), 6))
        counts = range(1, len(self.models) + 1)
        found = [next(one for one in sets if len(one.kinds) == count) for count in counts]
        self._latest = self._latest if part else found
        return found[sizes]

    def _improve(self, parts: Sequence[int], sizes: slice, rounds: int) -> None:
        for _ in tracked(range(rounds)):
            aims = [
                (part, model, solution.probabilities[model])
                for part in parts
                for solution in self._solve(part, sizes)
                for model in solution.kinds
            ]
            if not self.descend(aims):
                break

    def descend(self, aims: Sequence[tuple[int, int, Floats]]) -> bool:
        """Fits models to the subjects of parts, weighted by a probability. False if all were."""
        asked: dict[Search, list[Floats]] = {}
        for part, model, probabilities in aims:
            search, weights = self.searches[model][part], self.weights[part] * probabilities
            before = self._fitted_to.setdefault((search, part), [])
            is_new = all(abs(weights - old).sum() > _SETTLED * weights.sum() for old in before)
            if is_new and weights.sum() >= LEAST_SUBJECTS:
                before.append(weights)
                asked.setdefault(search, []).append(weights)
        for search in tracked(asked):
            _refit(search, np.array(asked[search]))
        return bool(asked)


def _refit(search: Search, weights: Floats) -> None:
    """From the best point so far. Rows that share it share the points of a Newton step."""
    points, losses = search.seen
    if search.loss.is_smooth:
        best = (weights @ losses).argmin(axis=1)
        steps = [newton_steps(search, points[:, at], weights[best == at]) for at in np.unique(best)]
        search.evaluate(np.hstack(steps))
        points, losses = search.seen
    starts = points[:, (weights @ losses).argmin(axis=1)]
    search.descend(weights, starts, [[start] for start in starts.T], short=True)


def even_points(sides: int, count: int) -> Floats:
    """A Latin hypercube that takes in the ends of each side."""
    return np.random.default_rng(0).random((sides, count)).argsort(axis=1) / (count - 1)


def count_loss(study: Study) -> CountLoss:
    experiment = study.experiment
    uniform = fixed(experiment.game.uniform())
    return CountLoss(uniform, experiment, study.groups, study.started, with_first=False)


def usually_anchored(study: Study) -> Study:
    """Without an anchor, a kind would stand for where its subjects happen to start."""
    return study if study.anchor or study.is_anchored else replace(study, anchor="fitted")


def can_average(study: Study) -> bool:
    return study.is_anchored and study.started.initial == "observed"


def kind_model(
    study: Study, name: str, plain: CountLoss, weights: Floats, averages: bool = True
) -> Model:
    """A table or an equilibrium is that of all the subjects with weight, whatever their kind.

    Unless an anchor `averages` the first choices, those with an unlucky one look like a kind.
    """
    if name == "mean":
        return fixed(training_means(plain, weights[None])[:, 0])
    if name == "markov":
        return Markov(plain, weights[None])
    if name == "nash" and study.experiment.games:
        return nash_by_game(study, plain, weights[None])[0]
    if name == "nash":
        return fixed(best_equilibria(study.experiment, plain.counts, weights[None])[0][:, 0])
    model = searched_model(study, name)
    averages &= can_average(study)
    return model.averaging() if averages and isinstance(model, Learning | Habit) else model
