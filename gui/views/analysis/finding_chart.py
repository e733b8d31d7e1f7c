"""The picture of an analysis: bars or lines over named places, in panels that share a scale."""

from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent

from core.tables.analysis.findings import Panel, Picture, Trace
from gui import theme
from gui.plots.chart import Axes, Chart, Scale
from gui.plots.ticks import round_ticks
from gui.theme.drawing import CENTRE, CIRCLE, draw_marker, draw_markers, draw_text, text_width
from gui.theme.series import MOST_DRAWN, Series

_MOST_PANELS, _MOST_PLACES, _MOST_DOTS = 6, 60, 100
_NOTHING = 1e-9
_GAP = 0.5  # between panels, in places
_BARS, _WIDEST_BAR = 0.78, 56  # the share of a place that its bars fill, and pixels


class FindingChart(Chart):
    """Published numbers are drawn hollow."""

    def __init__(self, name: str, hollow: bool) -> None:
        super().__init__(name, f"{name}. The table gives the numbers.")
        self.picture: Picture | None = None
        self._hollow = hollow
        self._panels: list[tuple[float, Panel]] = []  # each with its left edge
        self._series: dict[str, Series] = {}
        self._key_at, self._name_lines = QPointF(), 1

    def show_picture(self, picture: Picture, top: float, synthetic: bool) -> None:
        self.picture, self._panels, left = picture, [], 0.0
        for panel in picture.panels[:_MOST_PANELS]:
            self._panels.append((left, panel))
            left += min(len(panel.categories), _MOST_PLACES) + _GAP
        traces = {t.label: t for _, panel in self._panels for t in panel.traces[:MOST_DRAWN]}
        players = [trace.player for trace in traces.values()]
        self._series = {
            label: _series_of(trace, at, players.count(trace.player) == 1)
            for at, (label, trace) in enumerate(traces.items())
        }
        cut = len(picture.panels) > _MOST_PANELS or any(
            len(p.categories) > _MOST_PLACES or len(p.traces) > MOST_DRAWN for p in picture.panels
        )
        source = "Published" if self._hollow else "Synthetic" * synthetic
        title = picture.measure + " (the table has more)" * cut
        self.axes = Axes(source, Scale("", 0, max(left - _GAP, 1), ()), Scale(title, 0, top), 6)
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The key shares the title's line if it can, and long names take turns on several."""
        if self.axes is None:
            return
        scale, area = self.scale, super().area
        plain, bold, large = (
            QFontMetrics(theme.font(self, size, strong)).horizontalAdvance
            for size, strong in ((14, False), (14, True), (16, True))
        )
        left = area.left() + large(self.axes.title) + plain(self.axes.y.title) + 40 * scale
        fits = left + sum(bold(label) + 26 * scale for label in self._series) <= self.width()
        self._key_at = (
            QPointF(left, 15 * scale)
            if fits or not any(self._series)
            else QPointF(area.left() + 5 * scale, 35 * scale)
        )
        names = (name for _, panel in self._panels for name in panel.categories[:_MOST_PLACES])
        widest = max(map(plain, names), default=0) + 4 * scale
        needed = ceil(widest * self.axes.x.high / max(area.width(), 1))
        self._name_lines = min(needed, 3 if self.height() > 300 * scale else 2)

    @property
    def area(self) -> QRectF:
        """With room for the key above, and for the names and the panels' titles below."""
        lines = self._name_lines + any(panel.title for _, panel in self._panels)
        above, below = self._key_at.y() - 19 * self.scale, (36 - 16 * lines) * self.scale
        return super().area.adjusted(0, above, 0, below)

    def draw(self, painter: QPainter) -> None:
        assert self.picture is not None
        self._draw_key(painter)
        named = 0
        for left, panel in self._panels:
            places = np.arange(min(len(panel.categories), _MOST_PLACES), dtype=float) + left + 0.5
            self._name_places(painter, places.tolist(), panel, named)
            named += len(places)
            traces = panel.traces[:MOST_DRAWN]
            unit = self.at(1, 0).x() - self.at(0, 0).x()
            width = min(_BARS / max(len(traces), 1), _WIDEST_BAR * self.scale / unit)
            for at, trace in enumerate(traces):
                series, values = self._series[trace.label], trace.values[: len(places)]
                if self.picture.lines:
                    stroke = 1.6 if self._hollow else 2.4
                    self.line(painter, places, values, series.colour, stroke, trace.dashed)
                    for x, y in np.array([places, values]).T[np.isfinite(values)]:
                        self.marker(painter, x, y, series, self._hollow)
                    continue
                for place, x in enumerate(places + (at + 0.5 - len(traces) / 2) * width):
                    self._draw_bar(painter, trace, place, float(x), width)

    def _draw_bar(
        self, painter: QPainter, trace: Trace, place: int, x: float, width: float
    ) -> None:
        assert self.axes is not None
        value, top, scale = float(trace.values[place]), self.axes.y.high, self.scale
        colour = self._series[trace.label].colour
        if not np.isfinite(value):
            mark = "–" if np.isnan(value) else "∞"
            draw_text(painter, self.at(x, 0) - QPointF(0, 9 * scale), mark, theme.MUTED, CENTRE)
            return
        bar = QRectF(self.at(x - 0.45 * width, value), self.at(x + 0.45 * width, 0))
        strength = 0.25 if self._hollow else 0.85 if trace.groups is None else 0.4
        painter.fillRect(bar, theme.faded(colour, strength))
        painter.setPen(theme.pen(colour, 1.3 * scale))
        painter.drawRect(bar)
        if trace.interval is None and trace.groups is None:
            painter.setFont(theme.font(self, 14))
            text = f"{value:.0%}" if self.picture and self.picture.is_share else f"{value:.3g}"
            if text_width(painter, text) < bar.width() / 0.9:
                above = QPointF(bar.center().x(), bar.top() - 9 * scale)
                draw_text(painter, above, text, theme.INK, CENTRE)
        if (series := self._series[trace.label]).label and bar.height() > 16 * scale:
            foot = QPointF(bar.center().x(), bar.bottom() - 8 * scale)
            radius = min(4 * scale, bar.width() / 4)
            draw_marker(painter, foot, series.shape, colour, radius, hollow=True)
        if trace.interval and not np.isnan(trace.interval[0][place]):
            low, high = (self.at(x, np.clip(end[place], 0, top)) for end in trace.interval)
            cap = QPointF(min(4 * scale, bar.width() / 3), 0)
            painter.setPen(theme.ruler(theme.INK, 1.5 * scale))
            for start, end in ((low, high), (low - cap, low + cap), (high - cap, high + cap)):
                painter.drawLine(start, end)
        if trace.groups is not None:
            dots = trace.groups[:: ceil(len(trace.groups) / _MOST_DOTS), place]
            spread = np.linspace(-0.35, 0.35, len(dots) + 2)[1:-1]
            across, up = self.pixels(x + spread * width, dots)
            places = map(QPointF, across.tolist(), up.tolist())
            draw_markers(painter, places, CIRCLE, colour, 2.3 * scale, self._hollow)

    def _name_places(
        self, painter: QPainter, places: list[float], panel: Panel, before: int
    ) -> None:
        scale, bottom = self.scale, self.area.bottom()
        unit = self.at(1, 0).x() - self.at(0, 0).x()
        painter.setFont(theme.font(self, 14))
        names = [" ".join(name.split()) for name in panel.categories[: len(places)]]
        widest = max((text_width(painter, name) for name in names), default=0) + 4 * scale
        lines = self._name_lines
        every = max(ceil(min(widest, 44 * scale) / (unit * lines)), 1)
        for at, (x, name) in enumerate(list(zip(places, names, strict=True))[::every], before):
            below = QPointF(self.at(x, 0).x(), bottom + (13 + 15 * (at % lines)) * scale)
            room = unit * lines * every - 3
            below.setX(min(below.x(), self.width() - min(text_width(painter, name), room) / 2))
            draw_text(painter, below, name, theme.MUTED, CENTRE, room)
        middle = self.at((places[0] + places[-1]) / 2, 0).x()
        below = QPointF(middle, bottom + (16 + 15 * lines) * scale)
        draw_text(painter, below, panel.title, theme.INK, CENTRE, unit * (len(places) + _GAP / 2))

    def _draw_key(self, painter: QPainter) -> None:
        scale = self.scale
        at = QPointF(self._key_at)
        painter.setFont(theme.font(self, 14, bold=True))
        named = [series for series in self._series.values() if series.label]
        for done, series in enumerate(named):
            wanted = sum(text_width(painter, s.label) + 26 * scale for s in named[done:])
            room = text_width(painter, series.label) * min((self.width() - at.x()) / wanted, 1) + 1
            draw_marker(painter, at, series.shape, series.colour, 4.5 * scale, self._hollow)
            start = at + QPointF(10 * scale, 0)
            at.setX(draw_text(painter, start, series.label, series.colour, room=room) + 16 * scale)


def _series_of(trace: Trace, at: int, alone: bool) -> Series:
    """A player's several lines share a colour, and differ in their markers."""
    if trace.player is not None:
        colour = theme.player_colour(trace.player)
        return Series(at, trace.label, colour, trace.player if alone else at)
    colour = theme.OUTCOMES[(at + 1) % len(theme.OUTCOMES)] if trace.label else theme.MUTED
    return Series(at, trace.label, colour, at)


def top_for(pictures: list[Picture]) -> float:
    """One scale for pictures that stand side by side."""
    if all(picture.lines for picture in pictures):  # of probabilities
        return 1.0
    traces = [trace for p in pictures for panel in p.panels for trace in panel.traces]
    arrays = [a for t in traces for a in (t.values, t.groups, *(t.interval or ())) if a is not None]
    most = max((float(a[np.isfinite(a)].max(initial=0)) for a in arrays), default=0)
    most = most if most > _NOTHING else 1.0
    step = round_ticks(0, most, 10)[1]
    top = ceil(most / step) * step
    return min(top, 1.0) if all(picture.is_share for picture in pictures) else top
