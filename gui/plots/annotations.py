"""What is drawn over a plot's curves: titles, markers, labels, the cursor and the read-out."""

from dataclasses import dataclass
from math import isnan

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTransform
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.plots.figure import Figure, Line
from gui.theme.drawing import CENTRE, RIGHT, draw_marker, draw_text, text_width

_MOST_MARKED_POINTS = 240
_WIDEST_LABEL = 150
_LEAST_LINE = 14  # labels closer than this run into each other
_MOST_READ_OUT = 12


def label_room(widget: QWidget, figure: Figure) -> int:
    """The margin that the labels need, right of the plot."""
    scale, metrics = theme.scale_of(widget), QFontMetrics(theme.font(widget, bold=True))
    if not figure.labelled:
        return round((8 + 3 * len(f"{figure.periods:,}")) * scale)
    widest = max((metrics.horizontalAdvance(s.label) for s in figure.axis.drawn), default=0)
    return round(min(widest, _WIDEST_LABEL * scale) + 30 * scale)


def spread_out(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """Places near the wanted ones, in the same order, `gap` apart and between the limits."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    gap = min(gap, (high - low) / max(len(wanted) - 1, 1))
    places = list(wanted)
    for before, at in zip([None, *order], order, strict=False):
        places[at] = max(places[at], low if before is None else places[before] + gap)
    for after, at in zip([None, *order[::-1]], order[::-1], strict=False):
        places[at] = min(places[at], high if after is None else places[after] - gap)
    return places


def read_out(figure: Figure, point: int) -> list[tuple[Line, str]]:
    """Each series with its value, then its simulated value or its band."""

    def number(value: float) -> str:
        return "–" if isnan(value) else f"{value:,.4f}".replace("-", "−")

    dashed = {line.series: line for line in figure.lines if line.dashed}
    rows = []
    for line in [line for line in figure.lines if not line.dashed][:_MOST_READ_OUT]:
        text = number(line.y[point])
        if line.series in dashed:
            text += f"   simulated {number(dashed[line.series].y[point])}"
        if line.band:
            text += f"   {number(line.band[0][point])} to {number(line.band[1][point])}"
        rows.append((line, text))
    return rows


@dataclass
class Canvas:
    painter: QPainter
    widget: QWidget
    figure: Figure
    area: QRectF
    to_pixels: QTransform

    def draw(self, period: int, pointer: QPointF | None) -> None:
        self.scale = theme.scale_of(self.widget)
        self._titles()
        if not self.figure.points:
            return
        if self.figure.labelled:
            self._labels()
        if self.figure.middles is not None:
            self._points()
        self._cursor(period)
        if pointer is not None:
            self._read_out(pointer)

    def _place(self, line: Line, point: int) -> QPointF:
        return self.to_pixels.map(QPointF(self.figure.x(point), float(line.y[point])))

    def _marker(self, line: Line, point: int, radius: float) -> None:
        if not isnan(line.y[point]) and self.area.contains(at := self._place(line, point)):
            series = line.series
            draw_marker(
                self.painter, at, series.shape, series.colour, radius * self.scale, line.dashed
            )

    def _titles(self) -> None:
        painter, area, scale = self.painter, self.area, self.scale
        at, end = QPointF(area.left(), area.top() - 15 * scale), self.widget.width() - 4
        painter.setFont(theme.font(self.widget, 16, bold=True))
        right = draw_text(painter, at, self.figure.title, room=end - at.x()) + 12 * scale
        painter.setFont(theme.font(self.widget, 14))
        if self.figure.labelled:
            draw_text(
                painter,
                QPointF(right, at.y()),
                self.figure.axis.title,
                theme.MUTED,
                room=end - right,
            )
        below = QPointF(area.center().x(), area.bottom() + 32 * scale)
        draw_text(painter, below, "Period", theme.MUTED, CENTRE)

    def _labels(self) -> None:
        painter, area, scale = self.painter, self.area, self.scale
        last = self.figure.point_at(self.to_pixels.inverted()[0].map(area.topRight()).x())
        ends = []
        for line in self.figure.lines:
            recent = np.flatnonzero(~np.isnan(line.y[max(last - 500, 0) : last + 1]))
            if not line.dashed and len(recent):
                ends.append((line, self._place(line, max(last - 500, 0) + int(recent[-1])).y()))
        fitting, bottom = max(int(area.height() / (_LEAST_LINE * scale)), 1), area.bottom()
        if len(ends) > fitting + 1:
            painter.setFont(theme.font(self.widget, 14))
            at, more = QPointF(area.right() + 21 * scale, bottom), len(ends) - fitting
            draw_text(painter, at, f"and {more} more", theme.MUTED)
            ends, bottom = ends[:fitting], bottom - _LEAST_LINE * scale
        places = spread_out([y for _, y in ends], 19 * scale, area.top(), bottom)
        painter.setFont(theme.font(self.widget, bold=True))
        for (line, _), y in zip(ends, places, strict=True):
            series, at = line.series, QPointF(area.right() + 10 * scale, y)
            draw_marker(painter, at, series.shape, series.colour, 4.5 * scale)
            at += QPointF(11 * scale, 0)
            draw_text(painter, at, series.label, series.colour, room=_WIDEST_LABEL * scale)

    def _points(self) -> None:
        back = self.to_pixels.inverted()[0].mapRect(self.area)
        points = range(self.figure.point_at(back.left()), self.figure.point_at(back.right()) + 1)
        crowded = len(points) * 11 * self.scale > self.area.width()
        if len(points) * len(self.figure.lines) <= _MOST_MARKED_POINTS and not crowded:
            for line in self.figure.lines[::-1]:
                for point in points:
                    self._marker(line, point, 3.4 if line.dashed else 4.2)

    def _vertical(self, x: float, colour: str | QColor, width: float) -> None:
        if self.area.left() <= x <= self.area.right():
            self.painter.setPen(theme.ruler(colour, width * self.scale))
            self.painter.drawLine(QPointF(x, self.area.top()), QPointF(x, self.area.bottom()))

    def _cursor(self, period: int) -> None:
        self._vertical(self.to_pixels.map(QPointF(period, 0)).x(), theme.faded(theme.INK, 0.6), 1.5)
        if self.figure.middles is None and period <= self.figure.points:
            for line in self.figure.lines:
                self._marker(line, period - 1, 6)

    def _read_out(self, pointer: QPointF) -> None:
        painter, scale, figure = self.painter, self.scale, self.figure
        point = figure.point_at(self.to_pixels.inverted()[0].map(pointer).x())
        self._vertical(self.to_pixels.map(QPointF(figure.x(point), 0)).x(), theme.RULE, 1)
        for line in figure.lines:
            self._marker(line, point, 4.5)
        rows = read_out(figure, point)
        painter.setFont(theme.font(self.widget, 14))
        names = min(
            max(text_width(painter, line.series.label) for line, _ in rows), _WIDEST_LABEL * scale
        )
        width = names + max(text_width(painter, text) for _, text in rows) + 14 * scale
        width = max(width, 1.1 * text_width(painter, figure.name_of(point))) + 18 * scale
        box = QRectF(0, 0, width, (len(rows) + 1) * 19 * scale + 10 * scale)
        x = pointer.x() + 16 * scale
        x = x if x + width < self.widget.width() else max(pointer.x() - 16 * scale - width, 1)
        box.moveTo(
            x, max(min(pointer.y() + 12 * scale, self.widget.height() - box.height() - 1), 1)
        )
        painter.setPen(theme.pen(theme.RULE, 1))
        painter.setBrush(theme.faded(theme.PAPER, 0.95))
        painter.drawRoundedRect(box, 4 * scale, 4 * scale)
        left, right, top = box.left() + 9 * scale, box.right() - 9 * scale, box.top() + 14 * scale
        for at, (line, text) in enumerate(rows, 1):
            y = top + at * 19 * scale
            draw_text(painter, QPointF(left, y), line.series.label, line.series.colour, room=names)
            draw_text(painter, QPointF(right, y), text, align=RIGHT)
        painter.setFont(theme.font(self.widget, 14, bold=True))
        draw_text(painter, QPointF(left, top), figure.name_of(point))
