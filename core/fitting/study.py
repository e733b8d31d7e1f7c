"""Which data a fit or a ranking is of, and how it is treated."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.analysis.msd import Initial, Scoring
from core.analysis.observed import Level, select_groups
from core.analysis.starts import all_start_pure
from core.arrays import Floats
from core.data.experiment import Experiment, Group

Method = Literal["likelihood", "msd"]
_STARTS = {
    "observed": "Each subject starts at their first choice.",
    "mean": "Each subject starts at their role's mean first choice.",
    "uniform": "Each subject starts with equal probabilities.",
}


@dataclass(frozen=True)
class Study:
    experiment: Experiment
    treatment: str
    level: Level = None
    periods: str = "all"
    initial: Initial | None = None  # None: the first choice, or their mean if all are pure
    scoring: Scoring = field(default_factory=Scoring)  # for the MSD; its `initial` is not used
    settings: tuple[tuple[str, float], ...] = ()  # of the parameters that are never fitted
    seed: int = 0

    @cached_property
    def groups(self) -> list[Group]:
        """By label, so that the order of a file's rows never matters."""
        groups = select_groups(self.experiment, self.treatment, self.level, self.periods)
        return sorted(groups, key=lambda group: (len(group.label), group.label.casefold()))

    @cached_property
    def started(self) -> Scoring:
        initial = self.initial or ("mean" if all_start_pure(self.groups) else "observed")
        return replace(self.scoring, initial=initial)

    @property
    def start_note(self) -> str:
        return _STARTS[self.started.initial or "observed"]


def resamples(sizes: Floats, count: int, seed: int) -> Floats:
    """Shape (count, groups): how often each is drawn. One with nothing to score never is."""
    drawn, n = np.zeros((count, len(sizes))), int((sizes > 0).sum())
    drawn[:, sizes > 0] = np.random.default_rng(seed).multinomial(n, [1 / n] * n, count)
    return drawn
