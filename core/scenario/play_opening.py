"""Opening a played session as data."""

from dataclasses import dataclass, replace

from core.rules.registry import PAPER_RULES
from core.scenario.opening import Opened
from core.scenario.scenario import Scenario
from core.teaching.play.periods import Played
from core.teaching.play.record import record_experiment


@dataclass(frozen=True)
class _OpenedPlay(Opened):
    bots_rule: str | None = None

    def applied_to(self, scenario: Scenario) -> Scenario:
        opened = super().applied_to(scenario)
        if self.bots_rule and self.bots_rule not in PAPER_RULES:  # or the table would lack it
            opened = replace(opened, rule=self.bots_rule)
        return opened


def open_play(scenario: Scenario, played: Played) -> Opened:
    experiment = record_experiment(played, scenario.counts)
    before = scenario.experiment
    replaced = before and before.name != experiment.name
    notice = f"Your play has taken the place of {before.name}." if before and replaced else ""
    rule = played.session.setup.rule
    return _OpenedPlay(scenario.game, scenario.counts, experiment, True, notice, "data", rule)
