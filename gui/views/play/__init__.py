from core.scenario.scenario import Scenario
from gui.views.info import ViewInfo


def _has_bots(scenario: Scenario) -> bool:
    session = scenario.play.session
    return session is not None and session.setup.has_bots(scenario.game)


INFO = ViewInfo(
    title="Be a subject",
    group="Play",
    key="0",
    tip="Play the experiment against bots",
    page="be-a-subject.md",
    synthetic=_has_bots,
    numbers="same",
    clock="Played period",
    unit="Period",
)
