"""Every table of the analysis, and the function that makes one for a request."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.measures import mean_play, outcome_shares, why_no_matches
from core.analysis.msd import mean_where_known
from core.analysis.observed import PERIOD_RANGES, Level, periods_title, select_groups
from core.analysis.request import Request, TableName
from core.arrays import Floats
from core.data.experiment import Experiment, is_synthetic, require_individuals
from core.data.periods import RENUMBERED
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.game.formula.game import NumberGame
from core.jobs import checkpoint, tracked
from core.tables.analysis import direction, distributions, models, numbers, rule_fits, theories
from core.tables.analysis.contrasts import contrasts
from core.tables.analysis.findings import (
    Finding,
    Keys,
    Panel,
    Picture,
    Sample,
    joined,
    treatment_title,
)

_NO_RECORD = "No choice was recorded there. Pick another factor or other periods."


@dataclass(frozen=True)
class Kind:
    title: str
    in_paper: str
    of_sample: Callable[[Request, Sample], Finding] | None
    needs_matches: bool = False
    needs_individuals: bool = False


TABLES: dict[TableName, Kind] = {
    "outcomes": Kind("Outcomes", "Figure 2", distributions.outcomes, True),
    "strategies": Kind("Strategies", "Table 1", distributions.strategies, needs_individuals=True),
    "shares": Kind("Kinds of play", "", distributions.shares, needs_individuals=True),
    "direction": Kind("Learning direction", "Table 2", direction.direction, True, True),
    "early-late": Kind("Early and late", "Figure 4", distributions.early_late),
    "lambda": Kind("Lambda", "", models.lambdas),
    "levels": Kind("Level-k mixture", "Table 4", models.levels),
    "msd": Kind("Fit of rules", "Table A2.1", rule_fits.msd, True),
    "treatments": Kind("Tests of treatments", "", None),
    "rules": Kind("Tests of rules", "", rule_fits.rules, True),
    "theories": Kind("Theories and mean play", "", theories.of_groups),
    "theories-each": Kind("Theories, one by one", "", theories.of_groups),
    "distances": Kind("Theories' distances", "", theories.of_groups),
}
_OF_NUMBERS: dict[TableName, Kind] = {
    "outcomes": Kind(numbers.MEAN_NUMBER, "", numbers.mean_number),
    "strategies": Kind("Numbers chosen", "", numbers.numbers_chosen),
    "shares": Kind("Kinds of play", "", numbers.replies, True, True),
    "early-late": Kind("Early and late", "", numbers.early_late),
}


def tables_for(game: ActionSets) -> dict[TableName, Kind]:
    if not isinstance(game, NumberGame):
        return TABLES
    return {name: replace(kind, in_paper="") for name, kind in TABLES.items()} | _OF_NUMBERS


def analyse(request: Request) -> Finding:
    kind = tables_for(request.experiment.game)[request.table]
    # One treatment is tested against all the others.
    treatment = None if kind.of_sample is None and not request.by else request.treatment
    samples = _samples(request, treatment)
    if kind.needs_individuals:
        require_individuals(request.experiment.groups, "This table")
    notes = []
    if kind.needs_matches and (why := why_no_matches([g for s in samples for g in s.groups])):
        matched = (replace(s, groups=[g for g in s.groups if g.seats is not None]) for s in samples)
        if not (samples := [sample for sample in matched if sample.groups]):
            raise InputError(f"This table needs to know who met whom. {why}")
        notes.append(f"Groups without matches are left out. {why}")
    if _names_periods(request):
        notes += [note for note in request.experiment.notes if note.startswith(RENUMBERED)]
    scope = [": ".join(request.level)] if request.level else []
    scope.append(periods_title(request.periods))
    if kind.of_sample is None:
        found = contrasts(request, samples)
        scope = [treatment_title(request.treatment), *scope] if request.treatment else scope
    else:
        parts = [
            (s.name, _keys(s), kind.of_sample(request.played_in(s.treatment), s))
            for s in tracked(samples)
        ]
        found = joined(kind.title, parts)
        if request.by:
            found = replace(found, picture=_by_level(found.picture, samples))
        if len(samples) == 1:
            count = len(samples[0].groups)
            scope = [samples[0].name, *scope[-1:], f"{count:,} group{'s' if count != 1 else ''}"]
    return found.with_table(
        title=kind.title,
        notes=(f"Data: {', '.join(scope)}.", *notes, *found.table.notes),
        synthetic=any(is_synthetic(sample.treatment) for sample in samples),
    )


def _names_periods(request: Request) -> bool:
    """Whether the table gives periods by their numbers."""
    return request.table == "early-late" or request.periods not in PERIOD_RANGES


def _by_level(picture: Picture, samples: list[Sample]) -> Picture:
    """Lone bars of one treatment stand together, as in Figure 2. Other panels name their level."""
    if len(picture.panels) != len(samples):
        return picture
    shapes = {(panel.categories, len(panel.traces)) for panel in picture.panels}
    together = not picture.lines and shapes == {(picture.panels[0].categories, 1)}
    panels: dict[str, Panel] = {}
    for sample, panel in zip(samples, picture.panels, strict=True):
        level, treatment = ": ".join(sample.level or ()), treatment_title(sample.treatment)
        title = treatment if together else f"{level}, {treatment}"
        traces = (replace(panel.traces[0], label=level),) if together else panel.traces
        before = panels[title].traces if title in panels else ()
        panels[title] = Panel(title, panel.categories, (*before, *traces))
    return replace(picture, panels=tuple(panels.values()))


def _keys(sample: Sample) -> Keys:
    level = (sample.level,) if sample.level else ()
    return ("treatment", sample.treatment), *level, ("groups", len(sample.groups))


def _samples(request: Request, treatment: str | None) -> list[Sample]:
    experiment, samples = request.experiment, []
    levels: list[Level] = [request.level]
    if request.by:
        levels = [(request.by, label) for label in experiment.factors[request.by].labels]
    for name in experiment.treatments if treatment is None else (treatment,):
        for level in levels:
            if groups := select_groups(experiment, name, level, request.periods):
                samples.append(Sample(name, level, groups))
            checkpoint()
    if not samples:
        raise InputError(_NO_RECORD)
    return samples


def observed_play(
    experiment: Experiment, treatment: str | None, level: Level, periods: str
) -> tuple[Floats, Floats]:
    """The mean of the groups' profiles and of their outcomes."""
    if not (groups := select_groups(experiment, treatment, level, periods)):
        raise InputError(_NO_RECORD)
    outcomes = outcome_shares(experiment, groups)
    play = np.array([mean_play(experiment, group) for group in groups])
    return mean_where_known(play, 0), mean_where_known(outcomes, 0)
