"""What the report on the open data says. Its pictures are drawn by the window's own charts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.analysis.request import TableName
from core.data.experiment import is_synthetic
from core.errors import InputError
from core.fitting.estimates import Fitted
from core.fitting.exact import estimate
from core.fitting.models import RIVALS
from core.fitting.ranking import Ranking, rank_models
from core.fitting.study import Study
from core.game.writing import efg_text
from core.jobs import last, stage, tracked
from core.rules.registry import PAPER_RULES
from core.scenario.requests import request_of, study_of
from core.scenario.scenario import Scenario, Selection
from core.scenario.view_settings import AnalysisSettings
from core.tables.analysis.catalogue import TABLES, analyse
from core.tables.analysis.findings import Picture
from core.tables.fits import estimates_table, ranking_table
from core.tables.html import html_page
from core.tables.summary import column_notes, design_table, settings_table
from core.tables.table import Table, marked_title
from core.version import VERSION

_LEADING = 3  # models whose estimates are given
_RANKING = "Ranking out of sample"


@dataclass(frozen=True, eq=False)
class Part:
    title: str
    synthetic: bool = False
    figure: Scenario | Picture | Ranking | None = None  # of a scenario, its Data view is drawn
    table: Table | None = None
    notes: tuple[str, ...] = ()
    svg: str = ""  # the figure, once it is drawn

    @property
    def heading(self) -> str:
        return marked_title(self.title, self.synthetic)


@dataclass(frozen=True, eq=False)
class Section:
    anchor: str
    name: str  # in the list of contents
    heading: str
    parts: list[Part]


def report_sections(scenario: Scenario, rankings: Iterable[Ranking] = ()) -> list[Section]:
    """The scenario has data. Those of `rankings` that it needs are not worked out again."""
    data, known = scenario.experiment, {ranking.study: ranking for ranking in rankings}
    assert data is not None
    sections = []
    for at, name in enumerate(tracked(data.treatments)):
        own = replace(scenario, analysis=AnalysisSettings(), selection=Selection(name))
        heading = marked_title(f"Treatment: {name}", is_synthetic(name))
        sections.append(Section(f"treatment-{at}", name, heading, _treatment_parts(own, known)))
    if len(data.treatments) > 1:
        every = AnalysisSettings(every_treatment=True)
        tests = _finding(replace(scenario, analysis=every, selection=Selection()), "treatments")
        name = "Between treatments"
        sections.append(Section("between", name, marked_title(name, data.synthetic), [tests]))
    return sections


def report_html(scenario: Scenario, sections: list[Section], font_faces: str) -> str:
    data = scenario.experiment
    assert data is not None
    return html_page(
        "report.html",
        title=marked_title(f"Report on {data.name}", data.synthetic),
        font_faces=font_faces,
        data=data,
        game=scenario.game,
        notes=[*data.notes, *column_notes(data)],
        design=design_table(data),
        sections=sections,
        settings=settings_table(scenario, f"Selten Lab {VERSION}"),
        game_file=efg_text(scenario.game),
    )


def left_out(title: str, error: InputError) -> Part:
    return Part(title, notes=(f"Left out. {error}",))


def _treatment_parts(scenario: Scenario, known: dict[Study, Ranking]) -> list[Part]:
    names = [name for name, kind in TABLES.items() if kind.of_sample]
    names.sort(key=lambda name: name not in ("msd", "rules"))
    with stage(0.0, 0.25):
        parts = [_paths(scenario), *(_finding(scenario, name) for name in tracked(names))]
    study = study_of(scenario)
    assert study is not None
    try:
        with stage(0.25, 0.8):
            ranking = known.get(study) or last(rank_models(study))
    except InputError as error:
        return [*parts, left_out(_RANKING, error)]
    table = ranking_table(ranking)
    with stage(0.8, 1.0):
        return [*parts, Part(_RANKING, table.synthetic, ranking, table), _estimates(ranking)]


def _paths(scenario: Scenario) -> Part:
    assert scenario.experiment is not None
    treatment = scenario.selection.treatment
    matched = any(group.seats is not None for group in scenario.experiment.select(treatment))
    beside = PAPER_RULES if matched else ()
    shown = replace(scenario, view="data", rule=PAPER_RULES[0], beside=beside)
    note = "The mean of the groups. Each rule is replayed with the parameters in Settings."
    return Part("Observed and simulated play", is_synthetic(treatment), shown, notes=(note,))


def _finding(scenario: Scenario, name: TableName) -> Part:
    request = request_of(scenario)
    assert request is not None
    try:
        found = analyse(replace(request, table=name))
    except InputError as error:
        return left_out(TABLES[name].title, error)
    return Part(found.table.title, found.table.synthetic, found.picture, found.table)


def _estimates(ranking: Ranking) -> Part:
    fits: list[Fitted] = []
    problems = []
    for scored in (scored for scored in ranking.scored if scored.model not in RIVALS):
        try:
            with stage(len(fits) / _LEADING, (len(fits) + 1) / _LEADING):
                fit = estimate(ranking.study, scored.model, "likelihood")
        except InputError as error:
            problems.append(f"{scored.title} is left out. {error}")
            continue
        if fit.estimates:
            fits.append(fit)
        if len(fits) == _LEADING:
            break
    return Part(
        "Estimates of the leading models",
        is_synthetic(ranking.study.treatment),
        table=estimates_table(fits) if fits else None,
        notes=tuple(problems),
    )
