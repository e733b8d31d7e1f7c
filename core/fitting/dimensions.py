"""A fit searches a cube. Each side, from 0 to 1, stands for the range of one parameter."""

from dataclasses import dataclass
from math import log10
from typing import Literal, Self

import numpy as np

from core.arrays import Floats
from core.game.action_sets import ActionSets
from core.game.batched import values_of
from core.rules.parameters import Parameter, StepLength

_WIDE = 50  # a range whose ends differ by more than this factor is searched in logarithms
_GROWTH = 20
_USUAL_SPAN = 100  # the declared ranges suit payoffs that span from 1 to this
_UNIT_POWERS = (-4, 5)  # of ten; beyond them a range would leave what its parameter allows


def payoff_unit(game: ActionSets) -> float:
    """The power of ten that makes the payoffs of a usual size, so that cents fit as euros do."""
    values = values_of(game)
    span = float((values.highest - values.lowest).max()) or 1.0
    power = 0 if 1 <= span <= _USUAL_SPAN else round(log10(span / _USUAL_SPAN**0.5))
    return 10.0 ** int(np.clip(power, *_UNIT_POWERS))


@dataclass(frozen=True)
class Dimension:
    name: str
    low: float
    high: float
    scale: Literal["linear", "square", "log", "steps", "growing"] = "linear"
    ends_at_zero: bool = False  # the side's very end stands for 0, which no logarithm reaches
    screened: tuple[float, ...] = ()  # its places in a grid, if a few are enough

    @classmethod
    def of(cls, parameter: Parameter, unit: float) -> Self:
        ends = np.array(parameter.searched or (parameter.low, parameter.high))
        ends = np.clip(ends * unit**parameter.payoff_power, parameter.low, parameter.high)
        low, high = ends.tolist()
        if isinstance(parameter, StepLength):
            return cls(parameter.name, low, high, "steps")
        if 0 < low < high / _WIDE:
            return cls(parameter.name, low, high, "log", ends_at_zero=parameter.low == 0)
        return cls(parameter.name, low, high)

    def value(self, place: Floats) -> Floats:
        if self.scale in ("linear", "square"):
            return self.low + (self.high - self.low) * place ** (2 if self.scale == "square" else 1)
        if self.scale == "growing":  # fine near its low end, where a square would have no slope
            return self.low + (self.high - self.low) * (_GROWTH**place - 1) / (_GROWTH - 1)
        value: Floats = np.clip(self.low * (self.high / self.low) ** place, self.low, self.high)
        if self.ends_at_zero:
            return np.where(place > 0, value, 0.0)
        return 1 / np.round(1 / value) if self.scale == "steps" else value


# The share of uniform play in a prediction. Above 0, so that a sure prediction's loss is finite.
NOISE = Dimension("noise", 1e-6, 1.0, "square", screened=(0.125, 0.5))
# How far a rule's state moves toward the subject's own choice before each update.
ANCHOR = Dimension("anchor", 0.0, 1.0, "growing", screened=(0.0, 0.375, 0.75))
