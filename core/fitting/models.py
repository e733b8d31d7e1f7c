"""Everything that can be fitted or ranked: the learning rules, the static models and the rivals."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from core.analysis.group_batch import GroupBatch
from core.arrays import Floats
from core.errors import InputError
from core.fitting.dimensions import ANCHOR, Dimension, payoff_unit
from core.fitting.level_fit import FITTED_LEVELS
from core.game.action_sets import ActionSets
from core.game.kinds import AnyGame, as_any_game
from core.game.tree import Game
from core.rules.anchored import Anchored, Averaging
from core.rules.registry import RULES
from core.rules.rule import Rule
from core.rules.steps import StepRule
from core.solve.impulse_balance import impulse_balance
from core.solve.levels import MOST_TAU, cognitive_hierarchy, find_levels
from core.solve.qre import trace_branch

# Some periods, and the play in them: (periods, actions, slots, points). An axis may be just 1 long.
Plays = Iterator[tuple[range, Floats]]
STATIC = {
    "qre": "Quantal response",
    "levels": "Level-k mixture",
    "cognitive-hierarchy": "Cognitive hierarchy",
    "impulse-balance": "Impulse balance",
}
PAYOFF_BLIND = {
    "uniform": "Uniform play",
    "mean": "The treatment's mean",
    "repeat": "The last choice again",
    "habit": "Habit",
    "markov": "Markov chain",
    "nearby": "Near past choices",
}
RIVALS = PAYOFF_BLIND | {"nash": "Nash equilibrium"}
MIXTURE = "mixture"


def model_titles() -> dict[str, str]:
    """Apart from the rivals."""
    return {name: rule.title for name, rule in RULES.items()} | STATIC


def ranked_titles() -> dict[str, str]:
    return model_titles() | RIVALS | {MIXTURE: "Mixture of kinds"}


class Model(ABC):
    """`values` has a row for each dimension, and a column for each point of a search."""

    dimensions: tuple[Dimension, ...] = ()
    is_smooth = True  # in its parameters
    learns = False  # from the record, so that it has nothing to say of a first choice
    draws = False  # so that a replay of it needs several runs

    @abstractmethod
    def predict(self, batch: GroupBatch, values: Floats) -> Plays:
        """Each choice, from what was observed before it."""

    def replay(self, batch: GroupBatch, values: Floats, runs: int, seed: int) -> Plays:
        """With simulated choices fed back. A point's runs are next to each other."""
        return self.predict(batch, values)

    def estimates(self, values: Floats) -> dict[str, Floats]:
        """In the user's terms, in the order of the dimensions."""
        return {dimension.name: row for dimension, row in zip(self.dimensions, values, strict=True)}


class Learning(Model):
    learns = True
    _anchoring = Anchored

    def __init__(
        self, rule: type[Rule], settings: Mapping[str, float], unit: float, anchored: bool
    ) -> None:
        """`settings` holds for the parameters that are never fitted."""
        self.rule, self._settings, self.draws = rule, settings, rule.draws_actions
        self.dimensions = tuple(Dimension.of(p, unit) for p in rule.parameters if p.fitted)
        if anchored:
            self.dimensions += (ANCHOR,)
        self.is_smooth = not issubclass(rule, StepRule)

    def averaging(self) -> Self:
        """With an anchor that is stronger over a subject's first choices."""
        other = copy(self)
        other._anchoring = Averaging
        return other

    def _with(self, values: Floats) -> Rule:
        fitted = self.estimates(values)
        rule = self.rule({**self._settings, **fitted})
        return self._anchoring(rule, fitted[ANCHOR.name]) if ANCHOR in self.dimensions else rule

    def predict(self, batch: GroupBatch, values: Floats) -> Plays:
        return batch.predictions(self._with(values), values.shape[1])

    def replay(self, batch: GroupBatch, values: Floats, runs: int, seed: int) -> Plays:
        rule = self._with(np.repeat(values, runs, axis=1))
        engine = batch.engine(rule, values.shape[1] * runs, seed, runs if self.draws else 0)
        return ((stretch.periods, stretch.play) for stretch in engine.run(batch.periods))


@dataclass
class Static(Model):
    profiles: Callable[[Floats], Floats]  # from values to (actions, points)
    dimensions: tuple[Dimension, ...] = ()
    is_smooth: bool = True
    named: Callable[[Floats], dict[str, Floats]] | None = None

    def predict(self, batch: GroupBatch, values: Floats) -> Plays:
        yield range(batch.periods), self.profiles(values)[None, :, None]

    def estimates(self, values: Floats) -> dict[str, Floats]:
        return self.named(values) if self.named else super().estimates(values)


def fixed(profile: Floats) -> Static:
    return Static(lambda values: np.repeat(profile[:, None], values.shape[1], axis=1))


def make_model(
    name: str, game: ActionSets, settings: Mapping[str, float], anchored: bool = False
) -> Model:
    """Any but a rival. If it does not apply to the game, the error says why."""
    if name in RULES:
        RULES[name].check_runs_on(game)
        return Learning(RULES[name], settings, payoff_unit(game), anchored)
    game = as_any_game(game, STATIC[name])
    if name == "qre":
        return _on_the_branch(game)
    if name == "levels":
        return _mixture(find_levels(game, FITTED_LEVELS - 1, search=0).profiles)
    if name == "cognitive-hierarchy":
        tau, play = Dimension("tau", 0, MOST_TAU, "square"), partial(cognitive_hierarchy, game)
        return Static(lambda values: play(values[0]), (tau,), is_smooth=False)
    if not isinstance(game, Game):
        raise InputError("Impulse balance needs a 2 × 2 table, and this is a game of numbers.")
    return fixed(impulse_balance(game))


def _on_the_branch(game: AnyGame) -> Model:
    branch = trace_branch(game, "strategic")
    points = np.arange(len(branch.lambdas))

    def along(row: Floats, values: Floats) -> Floats:
        found: Floats = np.interp(values[0], points, row)
        return found

    return Static(
        lambda values: np.array([along(row, values) for row in branch.profiles]),
        (Dimension("lambda", 0, len(points) - 1),),
        is_smooth=False,
        named=lambda values: {"lambda": along(branch.lambdas, values)},
    )


def _mixture(levels: Floats) -> Static:
    """Each dimension is a level's share of the weight that the lower ones leave."""

    def weights(values: Floats) -> Floats:
        ones = np.ones_like(values[:1])
        found: Floats = np.cumprod([*ones, *(1 - values)], axis=0) * [*values, *ones]
        return found

    names = [f"level-{level}" for level in range(levels.shape[1])]
    return Static(
        lambda values: levels @ weights(values),
        tuple(Dimension(name, 0, 1) for name in names[:-1]),
        named=lambda values: dict(zip(names, weights(values), strict=True)),
    )
