"""What the report on the open data says. Its pictures are drawn by the window's own charts."""

import re
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.marks import mark_equilibria
from core.analysis.request import Request, TableName
from core.data.experiment import is_synthetic
from core.errors import InputError, listed
from core.files import RESOURCES
from core.fitting.ranking import Ranking
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.jobs import last, stage, tracked
from core.rules.registry import PAPER_RULES
from core.scenario.requests import request_of
from core.scenario.scenario import Scenario, Selection
from core.scenario.view_settings import AnalysisSettings
from core.solve.numbers.equilibria import symmetric_equilibria
from core.tables import report_data
from core.tables.analysis.catalogue import analyse, tables_for
from core.tables.analysis.findings import Picture, treatment_title
from core.tables.command_text import command_lines
from core.tables.equilibrium_sets import equilibrium_table
from core.tables.report_commands import Commands
from core.tables.report_fits import Finished, fitted_parts, pooled_parts
from core.tables.report_parts import Part, Section, left_out
from core.tables.symmetric import report_equilibria
from core.tables.table import Table, marked_title

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f]")
_ONE_BLOCK = 10  # periods, of the table of early and late play


@dataclass(frozen=True, eq=False)
class Report:
    scenario: Scenario
    commands: Commands
    sections: list[Section]


def make_report(scenario: Scenario, finished: Finished) -> Report:
    """The scenario has data."""
    data = scenario.experiment
    assert data is not None
    commands = Commands(scenario)
    sections = [_games(scenario, commands)]
    for at, name in enumerate(tracked(data.treatments)):
        own = replace(scenario, analysis=AnalysisSettings(), selection=Selection(name))
        heading = marked_title(f"Treatment: {name}", is_synthetic(name))
        parts = _treatment_parts(own, commands, finished)
        sections.append(Section(f"treatment-{at}", name, heading, parts))
    if len(data.treatments) > 1:
        every = replace(scenario, analysis=AnalysisSettings(every_treatment=True))
        tests = _finding(every.with_selection(level=None), commands, "treatments")
        name = "Between treatments"
        parts = [tests, *pooled_parts(scenario, finished, commands)]
        sections.append(Section("between", name, marked_title(name, data.synthetic), parts))
    return Report(scenario, commands, sections)


def report_html(report: Report, font_faces: str = "") -> str:
    """Whatever goes into the template stays text, unless it is marked safe there."""
    import jinja2  # only now, so that the window starts without it

    scenario, data = report.scenario, report.scenario.experiment
    assert data is not None
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    is_ranked = any(isinstance(p.figure, Ranking) for s in report.sections for p in s.parts)
    page = environment.get_template("report.html").render(
        title=marked_title(f"Report on {data.name}", data.synthetic),
        font_faces=font_faces,
        data=data,
        design=report_data.design_table(data),
        origin=filter(None, (report_data.mapping_table(data), report_data.rows_table(data))),
        method=report_data.method(scenario, is_ranked),
        sections=report.sections,
        settings=report_data.settings_table(scenario),
        commands=report.commands,
        command_lines=command_lines,
    )
    return _CONTROLS.sub(" ", page)


def _games(scenario: Scenario, commands: Commands) -> Section:
    played: dict[AnyGame, list[str]] = {}
    for treatment, game in scenario.treatment_games or (("", scenario.game),):
        played.setdefault(game, []).append(treatment)
    parts = []
    for game, names in played.items():
        whose = f" of {listed(names, most=len(names))}" if len(played) > 1 else ""
        notes, formula = report_data.game_sentences(game), report_data.formula(game)
        parts.append(Part(f"The game{whose}", figure=game, notes=notes, formula=formula))
        try:
            with stage(0.0, 0.0):
                table = _equilibria(game, scenario.counts)
            parts.append(Part(table.title + whose, table=table, command=commands.equilibria(game)))
        except InputError as error:
            parts.append(left_out(f"Equilibrium sets{whose}", error))
    return Section("theory", "Theory", "Theory", parts)


def _equilibria(game: AnyGame, counts: str | None) -> Table:
    if isinstance(game, NumberGame):
        return report_equilibria(symmetric_equilibria(game)).table
    return equilibrium_table(last(mark_equilibria(game)), counts)


def _treatment_parts(scenario: Scenario, commands: Commands, finished: Finished) -> list[Part]:
    names = [name for name, kind in tables_for(scenario.game).items() if kind.of_sample]
    names.sort(key=lambda name: name not in ("msd", "rules"))
    with stage(0.0, 0.25):
        parts = [_paths(scenario), *(_finding(scenario, commands, n) for n in tracked(names))]
    with stage(0.25, 1.0):
        return parts + fitted_parts(scenario, finished, commands)


def _paths(scenario: Scenario) -> Part:
    assert scenario.experiment is not None
    treatment = scenario.selection.treatment
    groups = scenario.experiment.select(treatment)
    matched = any(group.seats is not None for group in groups)
    shown = replace(scenario, view="data", rule=PAPER_RULES[0], beside=PAPER_RULES * matched)
    title = "Observed and simulated play" if matched else "Observed play"
    notes = ("The mean of the groups.",) if groups[1:] else ()
    return Part(title, is_synthetic(treatment), shown, notes=notes)


def _finding(scenario: Scenario, commands: Commands, name: TableName) -> Part:
    request, title = request_of(scenario), tables_for(scenario.game)[name].title
    assert request is not None
    request = replace(request, table=name)
    if why := _why_pointless(request):
        return Part(title, why_not=why)
    try:
        found = analyse(request)
    except InputError as error:
        return left_out(title, error)
    table = _without_subjects(found.table)
    picture = None if name == "rules" else _of_one_treatment(found.picture, request.treatment)
    return Part(title, table.synthetic, picture, table, command=commands.analyse(request))


def _why_pointless(request: Request) -> str:
    groups = request.experiment.select(request.treatment)
    if request.table in ("rules", "theories-each") and len(groups) == 1:
        return "There is only one group."
    if isinstance(request.experiment.game, NumberGame):
        return ""
    if request.table == "early-late" and max(group.periods for group in groups) <= _ONE_BLOCK:
        return f"It needs more than {_ONE_BLOCK} periods."
    if request.table == "strategies" and not report_data.has_mixtures(groups):
        return "Every choice is a single action."
    return ""


def _of_one_treatment(picture: Picture, treatment: str | None) -> Picture | None:
    """Without its name, which would be taken for that of the axis. None if all is zero."""
    if not any(np.nan_to_num(t.values).any() for p in picture.panels for t in p.traces):
        return None
    name = treatment_title(treatment or "")
    panels = (replace(p, title=p.title.removesuffix(name).rstrip(", ")) for p in picture.panels)
    return replace(picture, panels=tuple(panels))


def _without_subjects(table: Table) -> Table:
    """A subject's label may be a name, and a report is for others to read."""
    if table.columns[:2] != ("group", "subject"):
        return table
    rows = tuple((group, *rest) for group, subject, *rest in table.cells if subject == "all")
    return replace(table, columns=("group", *table.columns[2:]), rows=rows)
