"""A figure's lines against the periods."""

from math import ceil, floor

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, Signal

from core.arrays import Floats, Ints
from gui import theme
from gui.plots.area import Zoom
from gui.plots.axes import Axes, Scale, whole_numbers
from gui.plots.chart import Chart
from gui.plots.figure import Figure, Line, block_name, comparison_pen
from gui.plots.labels import ReadOut, banded_text, label_ends, label_room, number_text
from gui.plots.thinning import thinned
from gui.widgets.keys import key_text

_PADDING = 0.035
_MOST_WIDE_LINES, _MOST_WIDE_COMPARISONS, _MOST_WIDE_CROWD = 12, 15, 8
_MOST_CLIMB, _MOST_CLIMB_OF_ALL = 12, 36  # in heights of the plot
_MOST_TURNS = 150  # of a comparison, whose dashes would be lost in the jitter
_MOST_CROWD_LINES, _MOST_CROWD_POINTS, _MOST_BAND_POINTS = 60, 4000, 260
_MOST_MARKED_POINTS, _MOST_LONE_POINTS = 240, 200
_MARKER_GAP, _LEAST_MARKED_WIDTH = 110, 196  # pixels
_LEAST_APART = 0.05  # of the plot's height
_SHIFTS = np.array(sorted(np.linspace(-0.5, 0.5, 11), key=abs))


class PathPlot(Chart):
    period_picked = Signal(int)

    has_baseline = True

    def __init__(self, zoom: Zoom | None = None) -> None:
        super().__init__("Paths", zoom=zoom)
        self.figure: Figure | None = None
        self.period = 1
        self.setToolTip("")  # it would cover the read-out
        keys = f"{key_text('Alt+Left')} and {key_text('Alt+Right')}"
        self.setAccessibleDescription(f"{keys} move through the periods.")

    def show_figure(self, figure: Figure) -> None:
        self.figure, axis, end = figure, figure.axis, figure.periods * 1.01
        room = _PADDING * (axis.high - axis.low)
        across = Scale("Period", 0, end, whole_numbers, least=min(4, end))
        up = Scale(axis.title if figure.labelled else "", axis.low - room, axis.high + room)
        self.show_axes(Axes(figure.title, across, up))

    def show_cursor(self, period: int) -> None:
        self.period = period
        self.redraw_overlay()

    def pick(self, point: QPointF) -> None:
        if self.pressed_at is not None and self.area.contains(self.pressed_at):
            self.period_picked.emit(round(self.value_at(point)[0]))

    def margins(self) -> QMarginsF:
        assert self.figure is not None
        right = 8.0 + 3 * len(f"{self.figure.periods:,}")
        if self.figure.labelled:
            right = label_room(self, self.figure.axis.drawn, self.width())
        return QMarginsF(super().margins().left(), 30, right, 42)

    def draw(self) -> None:
        assert self.figure is not None
        figure, width = self.figure, 2.8 * theme.line_scale(self)
        span = float(np.ptp(self.ranges[1]))
        for line in figure.lines:
            if line.band is not None:
                (x, low), (back, high) = (self._in_view(e, _MOST_BAND_POINTS) for e in line.band)
                colour = theme.faded(line.series.colour, 0.16)
                self.data.polygon(np.append(x, back[::-1]), np.append(low, high[::-1]), colour)
            if line.crowd is not None:
                members = line.crowd[: max(1, _MOST_CROWD_LINES // len(figure.lines))]
                most = _MOST_CROWD_POINTS // len(members) // len(figure.lines)
                gap = [[np.nan], [np.nan]]  # one curve for all is far quicker
                x, y = np.hstack([np.hstack((self._in_view(y, most), gap)) for y in members])
                is_few = len(members) * len(figure.lines) <= _MOST_WIDE_CROWD
                is_calm = is_few and all(is_wide(figure, own, span) for own in members)
                stroke = 0.5 * width if is_calm else 1.0  # a projector loses a single pixel
                self.data.line(x, y, theme.pen(theme.faded(line.series.colour, 0.5), stroke))
        for other in figure.comparisons:
            x, y = self._in_view(other.y)
            pen = comparison_pen(other.series.colour, other.style, width)
            is_crowded = len(figure.comparisons) > _MOST_WIDE_COMPARISONS
            if is_crowded or not is_wide(figure, y, span) or _turns(y) > _MOST_TURNS:
                pen.setWidthF(1.0)
            self.data.line(x, y, pen)
        for turn, line in enumerate(figure.lines):
            x, y = self._in_view(line.y)
            is_thin = not is_wide(figure, y, span)
            stroke = 1.0 if is_thin else 0.8 * width if line.dashed else width
            self.data.line(x, y, theme.pen(line.series.colour, stroke, line.dashed))
            if np.isnan(y).any():  # a move that is made now and then has points but no line
                self._mark(line, lone_points(line.y), 3.6)
            # Block means have markers on their points, and others between them would mislead.
            if not is_thin and figure.middles is None and len(x):
                self._mark_along(line, x, y, turn, len(figure.lines))
        if figure.points:
            self._annotate(figure)

    def _in_view(self, values: Floats, most: int | None = None) -> tuple[Floats, Floats]:
        """The points in view and a few beyond, thinned."""
        assert self.figure is not None
        left, right = (end / self.figure.block for end in self.ranges[0])
        most = most or round(0.7 * self.area.width())
        kept = thinned(values, floor(left) - 2, ceil(right) + 1, most)
        return self.figure.x(kept), values[kept]

    def _mark(self, line: Line, points: Ints, radius: float, moving: bool = False) -> None:
        assert self.figure is not None
        layer = self.overlay if moving else self.page
        self.markers(self.figure.x(points), line.y[points], line.series, radius, line.dashed, layer)

    def _mark_along(self, line: Line, x: Floats, y: Floats, turn: int, turns: int) -> None:
        """To tell lines apart without colour. They take turns, so that all show if they meet."""
        scale, (left, right) = theme.line_scale(self), self.ranges[0]
        if (room := self.area.width() / scale) > _LEAST_MARKED_WIDTH:
            count = max(round(room / (0.93 * max(_MARKER_GAP, 26 * turns))), 1)
            stops = (
                left + (np.arange(count) + (turn + 0.7) / (turns + 0.4)) * (right - left) / count
            )
            stops = self._apart(line, stops, (right - left) / count).round()
            heights = np.interp(stops, x, y, np.nan, np.nan)
            self.markers(stops, heights, line.series, 4.5 * scale / self.ui_scale, line.dashed)

    def _apart(self, line: Line, stops: Floats, gap: float) -> Floats:
        """Lines of one colour differ only in their markers, which say nothing where lines meet."""
        assert self.figure is not None
        others = [other for other in self.figure.lines if other is not line]
        if all(other.series.colour != line.series.colour for other in others):
            return stops
        near = _LEAST_APART * float(np.ptp(self.ranges[1]))
        return places_apart(line.y, [other.y for other in others], stops, gap, near)

    def _annotate(self, figure: Figure) -> None:
        """Labels at the lines' ends, and markers on block means where there is room."""
        first, last = map(figure.point_at, self.ranges[0])
        if figure.labelled:
            ends = []
            for line in figure.lines:
                recent = line.y[max(last - 500, 0) : last + 1]
                if not line.dashed and len(known := recent[~np.isnan(recent)]):
                    ends.append((line.series, self.at(0, known[-1]).y()))
            label_ends(self.page, self, ends, self.area)
        count = last + 1 - first
        most = min(_MOST_MARKED_POINTS / len(figure.lines), self.area.width() / 11 / self.ui_scale)
        if figure.middles is not None and count <= most:
            for line in figure.lines[::-1]:
                self._mark(line, np.arange(first, last + 1), 3.4 if line.dashed else 4.2)

    def draw_overlay(self) -> None:
        if (figure := self.figure) is None or not figure.points:
            return
        self.draw_cursor(self.at(self.period, 0).x())
        if figure.middles is None and self.period <= figure.points:
            for line in figure.lines:
                self._mark(line, np.array([self.period - 1]), 6, moving=True)

    def read_out(self, point: QPointF) -> ReadOut | None:
        if (figure := self.figure) is None or not figure.points:
            return None
        at, area = figure.point_at(self.value_at(point)[0]), self.area
        if area.left() <= (x := self.at(figure.x(np.array(at)).item(), 0).x()) <= area.right():
            self.overlay.line(
                x, (area.top(), area.bottom()), theme.ruler(theme.RULE, self.ui_scale)
            )
        for line in figure.lines:
            self._mark(line, np.array([at]), 4.5, moving=True)
        return values_at(figure, at)


def values_at(figure: Figure, point: int) -> ReadOut:
    """Each series with its value, then its band or its simulated value."""
    dashed = {line.series: line for line in figure.lines if line.dashed}
    rows = []
    for line in figure.lines:
        if not line.dashed:
            text = banded_text(line.y[point], line.band, point)
            if line.series in dashed:
                text += f"   simulated {number_text(dashed[line.series].y[point])}"
            rows.append((line.series.label, line.series.colour, text))
    return ReadOut(block_name(point, figure.block, figure.periods), rows)


def is_wide(figure: Figure, y: Floats, span: float) -> bool:
    """Wide lines are slow. Many, or those that fill their space anyway, are one pixel wide."""
    most = min(_MOST_CLIMB, _MOST_CLIMB_OF_ALL / (len(figure.lines) + len(figure.comparisons)))
    return len(figure.lines) <= _MOST_WIDE_LINES and bool(np.nansum(abs(np.diff(y))) <= most * span)


def places_apart(y: Floats, others: list[Floats], stops: Floats, gap: float, near: float) -> Floats:
    """Each stop moves, by up to half the gap, to the closest period with no other line near."""
    tried = (stops[:, None] + gap * _SHIFTS).round()
    points = np.clip(tried.astype(int) - 1, 0, len(y) - 1)
    is_clear = tried == points + 1
    for other in others:
        is_clear &= ~(abs(other[points] - y[points]) < near)
    return np.take_along_axis(tried, is_clear.argmax(axis=1)[:, None], axis=1)[:, 0]


def lone_points(values: Floats) -> Ints:
    missing = np.pad(np.isnan(values), 1, constant_values=True)
    lone = np.flatnonzero(~missing[1:-1] & missing[:-2] & missing[2:])
    return lone[:: len(lone) // _MOST_LONE_POINTS + 1]


def _turns(y: Floats) -> int:
    """How often it changes between rising, falling and staying level."""
    return int(np.count_nonzero(abs(np.diff(np.sign(np.diff(y)))) > 0))
