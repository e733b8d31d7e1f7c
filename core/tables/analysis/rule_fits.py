"""The MSD of the paper's rules in each group, and the rules tested against one another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from core.analysis.comparison import lowest
from core.analysis.replay import replay
from core.analysis.request import Request
from core.analysis.significance import METHODS, differences, wilcoxon
from core.analysis.starts import start_note
from core.arrays import Bools, Floats
from core.jobs import tracked
from core.rules.registry import PAPER_RULES, RULES
from core.tables.analysis.findings import Finding, Panel, Picture, Sample, Trace, finding
from core.tables.replays import group_msd_table
from core.tables.table import Row

_NAMES = tuple(RULES[name].short_title for name in PAPER_RULES)
_KEY = (
    "; ".join(
        f"{rule.short_title}: {rule.title.lower()}"
        for rule in map(RULES.__getitem__, PAPER_RULES)
        if rule.short_title != rule.title
    )
    + "."
)


def msd(request: Request, sample: Sample) -> Finding:
    values = _replayed(request, sample)
    labels = [group.label for group in sample.groups]
    notes = *_notes(request, sample), "A tie counts for each rule in it."
    return msd_finding(labels, values, lowest(values), *notes)


def rules(request: Request, sample: Sample) -> Finding:
    return rules_finding(_replayed(request, sample), *_notes(request, sample))


def _replayed(request: Request, sample: Sample) -> Floats:
    columns = []
    for name in tracked(PAPER_RULES):
        rule = RULES[name](dict(request.settings))
        fits = replay(request.experiment, sample.groups, rule, request.scoring, request.seed)
        columns.append([fits[group].msd for group in sample.groups])
    return np.array(columns).T


def _notes(request: Request, sample: Sample) -> tuple[str, str]:
    start = start_note(request.experiment, sample.treatment, request.scoring.initial)
    return f"{request.scoring.label(sample.groups, request.experiment.one_role)}.", start


def msd_finding(labels: Sequence[str], values: Floats, least: Bools, *notes: str) -> Finding:
    mean = values.mean(axis=0)
    unmarked = np.zeros(len(PAPER_RULES), dtype=bool)
    table = group_msd_table(
        [*labels, "mean"], PAPER_RULES, [*values, mean], np.vstack([least, unmarked])
    )
    wins = zip(PAPER_RULES, least.sum(axis=0), strict=True)
    names = tuple(f"{RULES[rule].title} ({count})" for rule, count in wins)
    panel = Panel("", names, (Trace("", mean, groups=values),))
    measure = "Misfit (MSD); in brackets, the groups fitted best"
    picture = Picture(measure, (panel,), is_share=False, needless_notes=(_KEY,))
    return Finding(replace(table, notes=tuple(filter(None, (_KEY, *notes)))), picture)


def rules_finding(values: Floats, *notes: str) -> Finding:
    rows: list[Row] = []
    for one, other in combinations(range(len(_NAMES)), 2):
        gaps = differences(values[:, one], values[:, other])
        test, wins = wilcoxon(values[:, one], values[:, other]), int((gaps < 0).sum())
        pair = f"{_NAMES[one]} – {_NAMES[other]}"
        rows.append((pair, len(gaps), wins, len(gaps) - wins, test.statistic, test.p, test.name))
    traces = tuple(
        Trace(label, np.array([row[at] for row in rows], dtype=float))
        for label, at in (("first rule", 2), ("second rule", 3))
    )
    found = finding(
        ("rules", "n", "first lower", "second lower", "W", "p", "test"),
        rows,
        "Groups with the lower MSD",
        Panel("", tuple(str(row[0]).replace(" – ", "/") for row in rows), traces),
        METHODS,
        "Equal MSDs are left out.",
        *notes,
        is_share=False,
    )
    return found.with_table(digits=4, short=frozenset({"W"}))
