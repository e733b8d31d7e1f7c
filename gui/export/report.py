"""The open data as one HTML file, with the views' own pictures and tables."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TypeVar

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QWidget

from core.analysis.request import TableName
from core.data.experiment import Experiment, is_synthetic
from core.errors import InputError
from core.files import RESOURCES
from core.fitting.estimates import Fitted
from core.fitting.exact import estimate
from core.fitting.models import RIVALS
from core.fitting.ranking import Ranking, rank_models
from core.game.efg_writer import efg_text
from core.jobs import Work
from core.rules.registry import PAPER_RULES
from core.scenario.analysis import AnalysisSettings
from core.scenario.fitting import study_of
from core.scenario.requests import request_of
from core.scenario.scenario import Scenario, Selection
from core.tables.analysis.catalogue import TABLES, analyse
from core.tables.fits import estimates_table, ranking_table
from core.tables.html import paragraphs, table_html, tag
from core.tables.summary import column_notes, design_table, settings_table
from core.tables.table import Table
from core.version import VERSION
from gui import theme
from gui.export.export_task import Steps
from gui.export.formats import font_faces, svg_element
from gui.export.offscreen import OffscreenView
from gui.export.picture import Picture
from gui.export.picture_setup import lay_out_now, show_unseen
from gui.runtime.jobs import Runner
from gui.views.analysis.finding_chart import FindingChart, top_for
from gui.views.data.view import DataView
from gui.views.fit.ranking_chart import RankingChart

T = TypeVar("T")
# The next piece of the page, or the share of the present part that is done.
Pieces = Iterator[str | Table | float]

_WIDTH, _CHART_HEIGHT, _RANKING_ROW, _RANKING_FRAME = 876, 290, 24, 64
_PATHS_SIZE, _LEADING = QSize(_WIDTH, 720), 3
_HEADROOM = 1.08  # for the number above the tallest bar
_PATHS = "Observed and simulated play"
_IMAGE = 'role="img"'
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:"


def report(scenario: Scenario, rankings: Iterable[Ranking] = ()) -> Steps:
    """The scenario has data. Those of `rankings` that it needs are not worked out again."""
    with closing(_Report(scenario, rankings)) as made:
        parts = list(made.parts())
        done, whole = 0.0, sum(effort for effort, _ in parts)
        for effort, pieces in parts:
            for piece in pieces:
                if isinstance(piece, str | Table):
                    yield _encoded(piece)
                else:
                    yield (done + piece * effort) / whole
            done += effort


def _encoded(piece: str | Table) -> bytes:
    return (piece if isinstance(piece, str) else table_html(piece)).encode(errors="replace")


def _or_why_not(title: str, pieces: Pieces) -> Pieces:
    try:
        yield from pieces
    except InputError as error:
        yield tag("h3", title) + paragraphs([f"Left out. {error}"], "note")


class _Report:
    def __init__(self, scenario: Scenario, rankings: Iterable[Ranking]) -> None:
        assert scenario.experiment is not None
        self._data: Experiment = scenario.experiment
        self._scenario = replace(scenario, analysis=AnalysisSettings())
        self._rankings = {ranking.study: ranking for ranking in rankings}
        self._owner, self._pictures = QObject(), count()
        self._runner, self._offscreens = Runner(self._owner), list[OffscreenView]()
        self._failures: list[BaseException] = []
        self._runner.failed.connect(lambda _, error: self._failures.append(error))

    def close(self) -> None:
        self._runner.abandon()
        self._owner.deleteLater()
        while self._offscreens:
            self._offscreens.pop().clear_away()

    def parts(self) -> Iterator[tuple[float, Pieces]]:
        """Each with a guess at its effort."""
        treatments = self._data.treatments
        per_treatment = (name for name, kind in TABLES.items() if kind.of_sample)
        tables = sorted(per_treatment, key=lambda name: name not in ("msd", "rules"))
        yield 1, self._opening()
        for at, treatment in enumerate(treatments):
            own = replace(self._scenario, selection=Selection(treatment))
            yield 0, _section(f"treatment-{at}", f"Treatment: {treatment}", is_synthetic(treatment))
            yield 2, _or_why_not(_PATHS, self._paths(own))
            for name in tables:
                yield 1, _or_why_not(TABLES[name].title, self._finding(own, name))
            yield 40, _or_why_not("Ranking out of sample", self._ranking(own))
        if len(treatments) > 1:
            every = replace(self._scenario, analysis=AnalysisSettings(every_treatment=True))
            every, title = replace(every, selection=Selection()), TABLES["treatments"].title
            yield 0, _section("between", "Between treatments", self._data.synthetic)
            yield 1, _or_why_not(title, self._finding(every, "treatments"))
        yield 1, self._closing()

    def _opening(self) -> Pieces:
        data, game = self._data, self._scenario.game
        title = _marked(f"Report on {data.name}", data.synthetic)
        style = font_faces() + (RESOURCES / "report.css").read_text(encoding="utf-8")
        yield (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            f"{tag('title', title)}\n<style>\n{style}</style>\n</head>\n<body>\n"
            '<section id="data">\n'
            f"{tag('h1', title)}\n"
        )
        warning = "Synthetic data: where so marked, the choices were made by a program."
        yield paragraphs([warning if data.synthetic else ""], "warning")
        played = f"Game: {game.title or 'untitled'}. Players: {', '.join(game.player_names)}."
        yield paragraphs([played]) + tag("h2", "The data") + paragraphs(data.notes)
        yield paragraphs(column_notes(data))
        yield design_table(data)
        links = [(f"treatment-{at}", name) for at, name in enumerate(data.treatments)]
        if len(links) > 1:
            links.append(("between", "Between treatments"))
        links.append(("settings", "Settings"))
        items = (f'<li><a href="#{to}">{tag("span", text)}</a></li>' for to, text in links)
        yield f"<nav><ul>{''.join(items)}</ul></nav>\n"

    def _closing(self) -> Pieces:
        yield from _section("settings", "Settings", False)
        yield settings_table(self._scenario, f"Selten Lab {VERSION}")
        yield tag("h3", "The game, as a Gambit file") + tag("pre", efg_text(self._scenario.game))
        yield "\n</section>\n</body>\n</html>\n"

    def _paths(self, scenario: Scenario) -> Pieces:
        scenario = replace(scenario, view="data", rule=PAPER_RULES[0], beside=PAPER_RULES)
        if not any(g.seats is not None for g in self._data.select(scenario.selection.treatment)):
            scenario = replace(scenario, beside=())
        self._offscreens.append(offscreen := OffscreenView(DataView, scenario, "view", _PATHS_SIZE))
        view = offscreen.view
        assert isinstance(view, DataView)
        view.table.hide()
        view.table_title.hide()
        yield from (0.0 for _ in offscreen.prepare())
        view.show_cursor(0)
        yield 1.0
        synthetic = is_synthetic(scenario.selection.treatment)
        key = self._svg(view.legend, "Key", False)
        plots = self._svg(view.grid, _PATHS, synthetic)
        yield _figure(_marked(_PATHS, synthetic), key + plots)
        note = "The mean of the groups. Each rule is replayed with the parameters in Settings."
        yield paragraphs([f"{note} {view.notice.message.text()}"], "note")
        self._offscreens.pop().clear_away()

    def _finding(self, scenario: Scenario, name: TableName) -> Pieces:
        request = request_of(scenario)
        assert request is not None
        found = yield from self._worked(partial(analyse, replace(request, table=name)), 0.0, 1.0)
        table, chart = found.table, FindingChart(found.table.title, False)
        chart.show_picture(found.picture, _HEADROOM * top_for([found.picture]), table.synthetic)
        yield _figure(table.heading, self._chart(chart, _CHART_HEIGHT, table.heading, False))
        yield table

    def _ranking(self, scenario: Scenario) -> Pieces:
        study = study_of(scenario)
        assert study is not None
        rank: Work[Ranking] = partial(rank_models, study)
        ranking = self._rankings.get(study) or (yield from self._worked(rank, 0, 0.7))
        table, chart = (
            replace(ranking_table(ranking), title="Ranking out of sample"),
            RankingChart(),
        )
        chart.show_ranking(ranking)
        height = _RANKING_FRAME + _RANKING_ROW * len(chart.models)
        yield _figure(table.heading, self._chart(chart, height, table.heading, table.synthetic))
        yield table
        fits: list[Fitted] = []
        problems = []
        for scored in (scored for scored in ranking.scored if scored.model not in RIVALS):
            low, share = 0.7 + 0.3 * len(fits) / _LEADING, 0.3 / _LEADING
            try:
                job = partial(estimate, study, scored.model, "likelihood")
                fit = yield from self._worked(job, low, low + share)
            except InputError as error:
                problems.append(f"{scored.title} is left out. {error}")
            else:
                if fit.estimates:
                    fits.append(fit)
            if len(fits) == _LEADING:
                break
        yield tag("h3", _marked("Estimates of the leading models", table.synthetic))
        if fits:
            yield estimates_table(fits)
        yield paragraphs(problems, "note")

    def _worked(self, job: Work[T], low: float, high: float) -> Generator[float, None, T]:
        results: list[T] = []
        self._runner.submit("report", "", job, results.append, parts_after=float("inf"))
        while activity := self._runner.activity:
            yield low + (high - low) * activity.done
        if self._failures:
            raise self._failures.pop()
        return results[-1]

    def _chart(self, chart: QWidget, height: int, title: str, synthetic: bool) -> str:
        try:
            show_unseen(chart, QSize(_WIDTH, height))
            return self._svg(chart, title, synthetic)
        finally:
            chart.hide()
            chart.deleteLater()

    def _svg(self, widget: QWidget, title: str, synthetic: bool) -> str:
        lay_out_now()
        with theme.using("light"):
            name = f"picture{next(self._pictures)}-"
            return svg_element(Picture([widget], synthetic), title, name, _IMAGE)


def _marked(title: str, synthetic: bool) -> str:
    return f"{title} (synthetic data)" if synthetic else title


def _section(name: str, title: str, synthetic: bool) -> Pieces:
    yield f'</section>\n<section id="{name}">\n{tag("h2", _marked(title, synthetic))}\n'


def _figure(title: str, pictures: str) -> str:
    """The heading is inside, so that no page ends between the two."""
    return f"<figure>\n{tag('h3', title)}\n{pictures}</figure>\n"
