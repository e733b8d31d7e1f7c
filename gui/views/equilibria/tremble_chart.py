"""The perturbed game's equilibria closing in, from left to right, on the game's own."""

from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from core.analysis.marks import Mark
from core.analysis.trembles import Shrinking, joined_ends
from gui import theme
from gui.plots.chart import Axes, Chart, Scale
from gui.plots.equilibrium_strip import SetColumns, strip_width
from gui.plots.ticks import round_ticks, tick_text
from gui.theme.drawing import CENTRE, draw_text
from gui.theme.series import Axis


class TrembleChart(Chart):
    picked = Signal(float)

    def __init__(self) -> None:
        tip = "Drag to pick a tremble. An upright bar is a whole interval of equilibria."
        super().__init__("Equilibria of the perturbed game", tip)
        self.shrinking: Shrinking | None = None
        self.now: tuple[Mark, ...] = ()
        self.tremble, self.problem = 0.0, ""
        self._axis: Axis | None = None
        self._marks: tuple[Mark, ...] = ()

    def show_scales(
        self, axis: Axis, largest: float, x_title: str, marks: tuple[Mark, ...]
    ) -> None:
        self._axis, self._marks = axis, marks
        ticks = tuple((value, tick_text(value)) for value in round_ticks(0, largest, 6))
        across, up = Scale(x_title, largest, 0, ticks), Scale(axis.title, -0.04, 1.04)
        self.axes = Axes("Equilibria with trembles", across, up, strip_width(len(marks)) + 12)
        self.update()

    def draw(self, painter: QPainter) -> None:
        assert self._axis is not None
        area, scale = self.area, self.scale
        room = QRectF(area.right() + 12 * scale, area.top(), 0, area.height())
        room.setRight(self.width())
        columns = SetColumns(
            self, self._axis.drawn, "probabilities", lambda y: self.at(0, y).y(), self.tremble > 0
        )
        columns.draw(painter, self._marks, room)
        if self.problem:
            painter.setFont(theme.font(self))
            above = area.center() - QPointF(0, area.height() / 8)
            draw_text(painter, above, self.problem, theme.MUTED, CENTRE, area.width())
            return
        if self.shrinking:
            self._draw_shrinking(painter, self.shrinking, self._axis)
        x = self.at(self.tremble, 0).x()
        painter.setPen(theme.ruler(theme.faded(theme.INK, 0.6), 1.5 * scale))
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        for mark in self.now if self.tremble else ():
            for series in self._axis.drawn:
                for end in mark.spans["probabilities"]:
                    self.marker(painter, self.tremble, end[series.row], series)

    def _draw_shrinking(self, painter: QPainter, shrinking: Shrinking, axis: Axis) -> None:
        sizes = shrinking.sizes
        for at, series in enumerate(axis.drawn):
            # Later lines are thinner, so that players who choose alike all show.
            width = 2.2 + 2.6 * (1 - at / max(len(axis.drawn) - 1, 1))
            row, lines = series.row, []
            for size, found in zip(sizes, shrinking.found, strict=True):
                for each in found.components:  # a dot, or a bar for a whole interval
                    top = self.at(size, each.high[row]) + QPointF(0, 0.01)
                    lines.append(QLineF(self.at(size, each.low[row]), top))
            for (size, smaller), joins in zip(pairwise(sizes), shrinking.joins, strict=True):
                for first, second in joins:
                    start, end = joined_ends(first, second, row)
                    lines.append(QLineF(self.at(size, start), self.at(smaller, end)))
            painter.setPen(theme.pen(series.colour, width * self.scale))
            painter.drawLines(lines)
            if at + 2 < len(sizes):
                for each in shrinking.found[at + 2].components:
                    self.marker(painter, sizes[at + 2], each.low[row], series, hollow=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.axes:
            self.picked.emit(min(max(self.value_at(event.position())[0], 0.0), self.axes.x.low))
