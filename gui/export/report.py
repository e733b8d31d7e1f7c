"""The report's pictures, drawn out of sight by the views' own charts."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.fitting.ranking import Ranking
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.scenario.scenario import Scenario
from core.tables.report import make_report, report_html
from core.tables.report_data import MOST_OUTCOMES
from core.tables.report_fits import Finished
from core.tables.report_parts import Part
from gui import theme
from gui.export.export_task import Steps
from gui.export.formats import font_faces, svg_element
from gui.export.offscreen import OffscreenView
from gui.export.picture import Picture
from gui.export.picture_setup import lay_out_now, show_unseen, whole_tree
from gui.game.pane import Moment
from gui.runtime.jobs import Runner
from gui.views.analysis.finding_chart import FindingChart, top_for
from gui.views.data.view import DataView
from gui.views.fit.ranking_chart import RankingChart

T = TypeVar("T")

_WIDTH, _CHART_HEIGHT, _RANKING_ROW, _RANKING_FRAME = 876, 290, 24, 64
_PATHS_SIZE = QSize(_WIDTH, 720)
_HEADROOM = 1.08  # for the number above the tallest bar
_IMAGE = 'role="img"'
_WORKED_OUT = 0.8  # of the progress bar, before the first picture


def report(scenario: Scenario, finished: Finished) -> Steps:
    """The scenario has data."""
    made = yield from _on_worker(partial(make_report, scenario, finished))
    sections = made.sections
    count, done = sum(len(section.parts) for section in sections), 0
    for section in sections:
        for at, part in enumerate(section.parts):
            progress = _WORKED_OUT + (1 - _WORKED_OUT) * done / count
            yield progress
            try:
                section.parts[at] = yield from _drawn(scenario, part, f"picture{done}-", progress)
            except InputError as error:
                section.parts[at] = replace(part, notes=(*part.notes, f"No picture. {error}"))
            done += 1
    page = yield from _on_worker(partial(report_html, made, font_faces()))
    yield page.encode(errors="replace")


def _game_svg(scenario: Scenario, game: AnyGame, title: str, name: str) -> str:
    """Nothing for a large game, which the commands name or give as a file."""
    if isinstance(game, Game) and len(game.leaves) > MOST_OUTCOMES:
        return ""
    shown = replace(scenario.with_experiment(None), game=game, unedited=None)
    with whole_tree(shown, Moment()) as pane:
        pane.title.hide()  # the page has it, and whole
        return _svg(pane, title, name, False)


def _on_worker(work: Callable[[], T]) -> Generator[float, None, T]:
    """Yields the progress until the result is in."""
    owner, results, failures = QObject(), list[T](), list[BaseException]()
    runner = Runner(owner)
    runner.failed.connect(lambda _, error: failures.append(error))
    try:
        runner.submit("report", "", work, results.append)
        while activity := runner.activity:
            yield _WORKED_OUT * activity.done
    finally:
        runner.abandon()
        owner.deleteLater()
    if failures:
        raise failures.pop()
    return results[-1]


def _drawn(
    scenario: Scenario, part: Part, name: str, progress: float
) -> Generator[float, None, Part]:
    """The ids in its SVG start with `name`."""
    figure = part.figure
    if isinstance(figure, Scenario):
        return (yield from _with_paths(part, figure, name, progress))
    if isinstance(figure, AnyGame):
        return replace(part, svg=_game_svg(scenario, figure, part.title, name))
    if isinstance(figure, Ranking):
        ranks = RankingChart()
        ranks.show_ranking(figure)
        height = _RANKING_FRAME + _RANKING_ROW * len(ranks.models)
        return replace(part, svg=_chart_svg(ranks, height, part.heading, name, part.synthetic))
    if figure is not None:
        chart = FindingChart(part.title, False)
        chart.show_picture(figure, _HEADROOM * top_for([figure]), part.synthetic)
        return replace(part, svg=_chart_svg(chart, _CHART_HEIGHT, part.heading, name, False))
    return part


def _with_paths(
    part: Part, scenario: Scenario, name: str, progress: float
) -> Generator[float, None, Part]:
    offscreen = OffscreenView(DataView, scenario, _PATHS_SIZE)
    try:
        view = offscreen.view
        assert isinstance(view, DataView)
        view.fits.hide()
        yield from (progress for _ in offscreen.prepare())
        view.show_cursor(0)
        yield progress
        key = _svg(view.legend, "Key", f"{name}key", False)
        plots = _svg(view.heats if view.is_shaded else view.grid, part.title, name, part.synthetic)
        note = " ".join([*part.notes, view.notice.message.text()])
        return replace(part, svg=key + plots, notes=(note,))
    finally:
        offscreen.clear_away()


def _chart_svg(chart: QWidget, height: int, title: str, name: str, synthetic: bool) -> str:
    try:
        show_unseen(chart, QSize(_WIDTH, height))
        return _svg(chart, title, name, synthetic)
    finally:
        chart.hide()
        chart.deleteLater()


def _svg(widget: QWidget, title: str, name: str, synthetic: bool) -> str:
    lay_out_now()
    with theme.using("light"):
        return svg_element(Picture([widget], synthetic), title, name, _IMAGE)
