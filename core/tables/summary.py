"""What a report says of the data and the settings, so that its numbers can be made again."""

from core.analysis.starts import STARTS
from core.data.experiment import Experiment
from core.rules.registry import RULES, parameters_of
from core.scenario.scenario import Scenario
from core.tables.table import Table

_USUAL_START = f"{STARTS['observed']}, or {STARTS['mean']} if all are pure"


def column_notes(experiment: Experiment) -> list[str]:
    """Which columns an import took. A file in the data format needs no note."""
    taken = (
        ", ".join(f"{field} from {title}" for field, title in table.titles.items() if title)
        for table in experiment.tables
        if any(field != title.lower() for field, title in table.titles.items())
    )
    return [f"Columns: {each}." for each in dict.fromkeys(taken)]


def design_table(experiment: Experiment) -> Table:
    rows = []
    for treatment in experiment.treatments:
        groups = experiment.select(treatment)
        periods, matched = [g.periods for g in groups], sum(g.seats is not None for g in groups)
        rows.append((treatment, len(groups), matched, min(periods), max(periods)))
    columns = ("Treatment", "Groups", "With matches", "Fewest periods", "Most periods")
    return Table("Design", columns, tuple(rows), synthetic=experiment.synthetic)


def settings_table(scenario: Scenario, version: str) -> Table:
    scoring = scenario.scoring
    general = (
        ("Version", version),
        ("Seed", str(scenario.seed)),
        ("Counted action", scenario.counts or "the second"),
        ("Replay start", STARTS[scoring.initial] if scoring.initial else _USUAL_START),
        ("Replay score", scoring.label),
        ("Runs of a rule that draws", str(scoring.runs)),
    )
    own = ((p.title, p.show(scenario.setting(p))) for p in parameters_of(list(RULES)).values())
    note = (
        "The replays use these parameters. The ranking and the estimates fit their own, apart from "
        "those that are never fitted. All periods count, and all rows but those of bots."
    )
    rows, breaks = (*general, *own), frozenset({len(general)})
    return Table("Settings", ("Setting", "Value"), rows, (note,), breaks=breaks)
