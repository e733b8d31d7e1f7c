"""The equilibrium sets, one column each, on the scale of the plot to their left."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF
from PySide6.QtWidgets import QSizePolicy

from core.analysis.marks import MEANINGS, Mark, Marks
from core.simulate.paths import Measure
from gui import theme
from gui.plots.axes import no_ticks
from gui.plots.chart import Chart
from gui.plots.labels import ReadOut
from gui.plots.path_plot import PathPlot
from gui.theme.drawing import CENTRE, width_of
from gui.theme.series import Axis, Series
from gui.widgets.controls import name_control

MOST_SETS = 9
_WIDEST_STRIP, _WIDEST_COLUMN = 176, 68
_COLUMNS = "Each column is a Nash equilibrium, and a bar a range of them."


class EquilibriumStrip(Chart):
    """Its tooltip gives the numbers."""

    def __init__(self, plot: PathPlot) -> None:
        super().__init__("Equilibrium sets", zoom=plot.zoom)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._plot = plot
        self.marks: tuple[Mark, ...] = ()
        self._axis: Axis | None = None
        self._measure: Measure = "probabilities"

    def show_marks(self, marks: tuple[Mark, ...], axis: Axis, measure: Measure) -> None:
        if (axes := self._plot.axes) is None:
            self.show_axes(None)
            return
        x, y = (replace(scale, title="", ticks=no_ticks) for scale in (axes.x, axes.y))
        axes = replace(axes, title="", x=replace(x, zooms=False), y=y)
        if (marks, axis, measure, axes) != (self.marks, self._axis, self._measure, self.axes):
            self.marks, self._axis, self._measure = marks, axis, measure
            tip = "\n".join(_describe(mark, axis.drawn, measure) for mark in marks)
            name_control(self, "Equilibrium sets", tip)
            self._fit()
            self.show_axes(axes)

    def _fit(self) -> None:
        self.setFixedWidth(round(strip_width(len(self.marks)) * self.ui_scale))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and hasattr(self, "marks"):
            self._fit()
        super().changeEvent(event)

    def margins(self) -> QMarginsF:
        beside = self._plot.margins()
        return QMarginsF(0, beside.top(), 0, beside.bottom())

    def draw(self) -> None:
        assert self._axis is not None
        draw_sets(self, self.marks, self._axis.drawn, self._measure)

    def read_out(self, point: QPointF) -> ReadOut | None:
        return None


def _describe(mark: Mark, series: Sequence[Series], measure: Measure) -> str:
    spans = (dict.fromkeys(f"{end[s.row]:.4g}" for end in mark.spans[measure]) for s in series)
    return f"{mark.kind}: ({', '.join(' to '.join(span) for span in spans)})"


def sets_to_mark(marks: Marks | None) -> tuple[Mark, ...]:
    return marks.sets if marks and len(marks.sets) <= MOST_SETS else ()


def too_many_note(marks: Marks | None) -> str:
    count = len(marks.sets) if marks else 0
    return f"The {count} equilibrium sets are too many to mark." if count > MOST_SETS else ""


def columns_note(sets: Sequence[Mark]) -> str:
    """What the columns are, and the words above them."""
    kinds = {mark.kind for mark in sets}
    meanings = [f"{kind}: {meaning}." for kind, meaning in MEANINGS.items() if kind in kinds]
    return " ".join([_COLUMNS, *meanings]) if sets else ""


def strip_width(sets: int) -> int:
    return min(_WIDEST_COLUMN * sets, _WIDEST_STRIP)


def draw_sets(
    chart: Chart,
    marks: Sequence[Mark],
    series: Sequence[Series],
    measure: Measure = "probabilities",
    fade_imperfect: bool = False,
) -> None:
    """At the right edge of the chart, on its upright scale."""
    if not marks:
        return
    area, scale, page = chart.area, chart.ui_scale, chart.page
    width = strip_width(len(marks)) * scale / len(marks)
    bold = chart.font_of(14 if len(marks) * _WIDEST_COLUMN <= _WIDEST_STRIP else 12, True)
    left = chart.width() - width * len(marks)
    middle, below = (left + chart.width()) / 2, area.bottom() + 14 * scale
    page.text(middle, below, "Equilibria", chart.font_of(14), theme.MUTED, CENTRE)
    for kind, alike in groupby(marks, key=lambda mark: mark.kind):
        first, opacity = left, 1.0
        for mark in alike:
            column = QRectF(left + 2 * scale, area.top(), width - 4 * scale, area.height())
            opacity = 0.25 if fade_imperfect and mark.is_imperfect else 1.0
            page.panel(column, theme.faded(theme.GROUND, opacity), 4 * scale)
            pitch = column.width() / (len(series) + 0.6)
            for at, each in enumerate(series):
                x, ends = column.left() + (at + 0.8) * pitch, mark.spans[measure]
                _, y = chart.pixels(np.zeros(2), np.array([end[each.row] for end in ends]))
                seen, radius = y.clip(area.top(), area.bottom()), min(5.5 * scale, pitch * 0.56)
                colour = theme.faded(each.colour, opacity)
                if seen[0] != seen[1]:
                    page.line(x, seen, theme.pen(colour, radius * 0.9))
                page.markers(x, sorted(set(y[y == seen])), each.shape, colour, radius)
            left += width
        lines = kind.split() if width_of(kind, bold) > left - first else [kind]
        for at, line in enumerate(lines):
            above = area.top() - (15 + 13 * ((len(lines) - 1) / 2 - at)) * scale
            ink = theme.faded(theme.INK, opacity)
            page.text((first + left) / 2, above, line, bold, ink, CENTRE, left - first)
