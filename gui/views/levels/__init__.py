from core.analysis.observed import PERIOD_RANGES, periods_title
from core.game.formula.game import NumberGame
from core.scenario.scenario import Scenario
from gui.views.info import ViewInfo, has_synthetic_data

PERIODS = [(name, periods_title(name).capitalize()) for name in PERIOD_RANGES]


def _shows_data(scenario: Scenario) -> bool:
    return scenario.levels.shown == "mixture" or isinstance(scenario.game, NumberGame)


INFO = ViewInfo(
    title="Levels",
    group="Theory",
    key="6",
    tip="Level-k responses and their mixture",
    page="level-k.md",
    data="optional",
    synthetic=lambda scenario: _shows_data(scenario) and has_synthetic_data(scenario),
    clock="Level",
    counts_from=0,
    numbers="own",
)
