"""Strategies kept as whole steps, since summed floats miss exact ties."""

from functools import cache, cached_property
from typing import Any

import numpy as np

from core.arrays import Floats, Ints, read_only
from core.rules.rule import FEW_ACTIONS, Rule, State, blend

_OTHER = np.array([1, 0])  # NumPy sets up a call more slowly for a reversed view than for a copy


class StepRule(Rule):
    """A rule whose state begins with the number of steps on each action."""

    @cached_property
    def step_count(self) -> Any:
        return np.round(1 / self.settings["step"])

    def start(self, probabilities: Floats) -> State:
        return (whole_steps(probabilities, self.step_count),)

    def play(self, state: State) -> Floats:
        play: Floats = state[0] / self.step_count
        return play

    def moved_toward(self, state: State, probabilities: Floats, weight: Floats) -> State:
        """The steps need not stay whole."""
        return blend(state[0], probabilities * self.step_count, weight), *state[1:]


def whole_steps(probabilities: Floats, count: float) -> Floats:
    """Round by largest remainder; of equal remainders, the first by name gets the step.

    Of many actions, that would favour the low numbers, so there the running total is rounded.
    """
    exact = probabilities * count
    if len(exact) > FEW_ACTIONS:
        totals: Floats = np.floor(exact.cumsum(axis=0).round(9) + 0.5)
        return np.diff(totals, axis=0, prepend=0.0)
    steps = np.floor(exact.round(9))
    remainders = (exact - steps).round(9)
    rank = np.argsort(np.argsort(-remainders, axis=0, kind="stable"), axis=0)
    rounded: Floats = steps + (rank < count - steps.sum(axis=0))
    return rounded


def one_step(steps: Floats, score: Floats, tie: Floats | float) -> Floats:
    """-1 for the lowest-scoring action in use and +1 for the highest, or all 0 if they tie.

    An action that has less than a whole step left gives up only that.
    """
    if len(steps) == 2:  # the same as below, in a third of the calls
        gains = np.minimum(score - score.take(_OTHER, 0) > tie, steps.take(_OTHER, 0))
        return gains - gains.take(_OTHER, 0)
    in_use = np.where(steps > 0, score, np.inf)
    highest, lowest = np.maximum.reduce(score), np.minimum.reduce(in_use)
    action = _places(len(steps), steps.ndim)
    best = action == (score >= highest - tie).argmax(0)
    worst = action == (in_use <= lowest + tie).argmax(0)
    length = np.minimum(np.add.reduce(steps * worst), highest - lowest > tie)
    moved: Floats = length * best - length * worst
    return moved


@cache
def _places(count: int, axes: int) -> Ints:
    return read_only(np.arange(count).reshape((-1,) + (1,) * (axes - 1)))
