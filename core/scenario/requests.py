"""What a scenario asks of the analysis."""

from core.analysis.request import Request
from core.scenario.scenario import Scenario


def request_of(scenario: Scenario) -> Request | None:
    experiment, settings, selection = scenario.experiment, scenario.analysis, scenario.selection
    if experiment is None:
        return None
    # The factor may be one of the data that was open before.
    split = selection.level is None and settings.by in experiment.factors
    return Request(
        experiment,
        settings.table,
        None if settings.every_treatment else selection.treatment,
        selection.level,
        settings.by if split else None,
        settings.periods,
        scenario.counts,
        scenario.seed,
        scenario.settings,
        scenario.scoring,
    )
