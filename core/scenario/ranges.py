"""The numbers of a scenario that belong to no rule, declared as a rule declares its own."""

from core.errors import InputError
from core.game.numbers import plain_whole_number
from core.rules.parameters import Parameter
from core.scenario.scenario import DEFAULT_PERIODS
from core.simulate.engine import MAX_PERIODS
from core.simulate.population import Population

_HUNDREDTHS = tuple(count / 100 for count in range(101))


class _Whole(Parameter):
    def parse(self, text: str) -> float:
        value = super().parse(plain_whole_number(text))
        if value % 1:
            raise InputError(f"{self.name}: {text.strip()} is not a whole number.")
        return value


class _Share(Parameter):
    def show(self, value: float) -> str:
        return f"{value:.2f}" if value == round(value, 2) else f"{value:.4g}"


PERIODS = _Whole(
    name="periods",
    title="Periods",
    meaning="How long the game is repeated. Period 1 is the start.",
    default=DEFAULT_PERIODS,
    low=1,
    high=MAX_PERIODS,
    stops=(10, 20, 30, 50, 75, 100, 150, 200, 250, 300, 400, 500, 1e3, 2e3, 5e3, 1e4, 1e5, 1e6),
)
PROBABILITY = _Share(
    name="start",
    title="Start",
    meaning="A probability in period 1.",
    default=0.5,
    low=0,
    high=1,
    stops=_HUNDREDTHS,
)
SPREAD = _Share(
    name="spread",
    title="Spread",
    meaning="How far each subject's start is moved from the sliders toward a random strategy.",
    default=Population.spread,
    low=0,
    high=1,
    stops=_HUNDREDTHS,
)
