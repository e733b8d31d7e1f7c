"""Settings that have a slider, in the form in which a rule gives its parameters."""

from core.errors import InputError
from core.game.numbers import plain_whole_number
from core.rules.parameters import Parameter
from core.scenario.scenario import Scenario
from core.settings import Setting, setting_of

_HUNDREDTHS = tuple(count / 100 for count in range(101))


class WholeParameter(Parameter):
    def parse(self, text: str) -> float:
        value = super().parse(plain_whole_number(text))
        if value % 1:
            raise InputError(f"{self.name}: {text.strip()} is not a whole number.")
        return int(value)


class _Share(Parameter):
    def show(self, value: float) -> str:
        return f"{value:.2f}" if value == round(value, 2) else f"{value:.4g}"


def slider_for(setting: Setting, stops: tuple[float, ...] = _HUNDREDTHS) -> Parameter:
    kind = WholeParameter if setting.kind is int else _Share
    return kind(
        name=setting.name,
        title=setting.title,
        meaning=setting.meaning,
        default=setting.default,
        low=setting.low,
        high=setting.high,
        stops=stops,
    )


PERIODS = slider_for(
    setting_of(Scenario, "periods"),
    (10, 20, 30, 50, 75, 100, 150, 200, 250, 300, 400, 500, 1e3, 2e3, 5e3, 1e4, 1e5, 1e6),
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
