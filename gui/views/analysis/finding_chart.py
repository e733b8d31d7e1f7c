"""The picture of an analysis: bars or lines over named places, in panels that share a scale."""

from dataclasses import replace
from math import ceil

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, Qt

from core.arrays import Floats
from core.tables.analysis.findings import Panel, Picture, Trace
from gui import theme
from gui.plots.axes import Axes, Scale, no_ticks, round_ticks
from gui.plots.chart import Chart
from gui.plots.labels import ReadOut, banded_text
from gui.theme.drawing import CENTRE, CIRCLE, width_of
from gui.theme.series import MOST_DRAWN, Series

_MOST_PANELS, _MOST_PLACES, _MOST_DOTS = 6, 201, 100
_NOTHING = 1e-9
_WORDS_ROOM = 12  # pixels
_FULL = 0.95  # of the scale: the value over a higher bar would run into the key
_GAP = 0.5  # between panels, in places
_BARS, _WIDEST_BAR = 0.78, 56  # the share of a place that its bars fill, and pixels


class FindingChart(Chart):
    """Published numbers are drawn hollow."""

    def __init__(self, name: str, hollow: bool) -> None:
        super().__init__(name, f"{name}. The table gives the numbers.")
        self.picture: Picture | None = None
        self._hollow, self._has_value_on_top = hollow, False
        self._panels: list[tuple[float, Panel]] = []  # each with its left edge
        self._series: dict[str, Series] = {}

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
        every = (trace for _, panel in self._panels for trace in panel.traces)
        self._has_value_on_top = not picture.lines and any(
            (trace.values > _FULL * top).any() for trace in every if _shows_values(trace)
        )
        cut = len(picture.panels) > _MOST_PANELS or any(
            len(p.categories) > _MOST_PLACES or len(p.traces) > MOST_DRAWN for p in picture.panels
        )
        source = "Published" if self._hollow else "Synthetic" if synthetic else ""
        title = f"{picture.measure} (the table has more)" if cut else picture.measure
        across = Scale("", 0, max(left - _GAP, 1), no_ticks, least=1)
        self.show_axes(Axes(source, across, Scale(title, _bottom_for(picture), top), 6))

    def _key_place(self) -> QPointF:
        """The key shares the title's line if it can."""
        assert self.axes is not None
        scale, bold = self.ui_scale, self.font_of(14, True)
        start = super().margins().left() * scale
        left = start + width_of(self.axes.title, self.font_of(16, True))
        left += width_of(self.axes.y.title, self.font_of(14)) + 40 * scale
        fits = (
            left + sum(width_of(name, bold) + 26 * scale for name in self._series) <= self.width()
        )
        if fits or not any(self._series):
            return QPointF(left, 15 * scale)
        return QPointF(start + 5 * scale, 35 * scale)

    def _name_lines(self) -> int:
        """Long names take turns on several lines."""
        assert self.axes is not None
        scale, font, margins = self.ui_scale, self.font_of(14), super().margins()
        names = (name for _, panel in self._panels for name in panel.categories[:_MOST_PLACES])
        widest = max((width_of(name, font) for name in names), default=0) + 4 * scale
        room = self.width() - (margins.left() + margins.right()) * scale
        needed = ceil(widest * self.axes.x.high / max(room, 1))
        return min(needed, 3 if self.height() > 300 * scale else 2)

    def margins(self) -> QMarginsF:
        """With room for the key above, and for the names and the panels' titles below."""
        lines = self._name_lines() + any(panel.title for _, panel in self._panels)
        above = self._key_place().y() / self.ui_scale - 19
        above += _WORDS_ROOM if self._has_value_on_top else 0
        return super().margins() + QMarginsF(0, above, 0, 16 * lines - 36)

    def draw(self) -> None:
        assert self.picture is not None
        self._draw_key()
        named, unit = 0, self.at(1, 0).x() - self.at(0, 0).x()
        for left, panel in self._panels:
            places = np.arange(min(len(panel.categories), _MOST_PLACES), dtype=float) + left + 0.5
            self._name_places(places.tolist(), panel, named, unit)
            named += len(places)
            traces = panel.traces[:MOST_DRAWN]
            width = min(_BARS / max(len(traces), 1), _WIDEST_BAR * self.ui_scale / unit)
            for at, trace in enumerate(traces):
                series, values = self._series[trace.label], trace.values[: len(places)]
                if self.picture.lines:
                    self._draw_whiskers(trace, places, 0.5 * unit, unit)
                    stroke = 1.6 if self._hollow else 2.4
                    self.line(places, values, series.colour, stroke, trace.dashed)
                    self.markers(places, values, series, hollow=self._hollow)
                else:
                    x = places + (at + 0.5 - len(traces) / 2) * width
                    self._draw_bars(trace, x, width, unit)
                    self._label_bars(trace, x, width * unit)

    def _draw_bars(self, trace: Trace, x: Floats, width: float, unit: float) -> None:
        series, values, scale = self._series[trace.label], trace.values[: len(x)], self.ui_scale
        known, pixels = np.isfinite(values), 0.9 * width * unit
        places, x, values = x, x[known], values[known]
        strength = 0.25 if self._hollow else 0.85 if trace.groups is None else 0.4
        fill, edge = theme.faded(series.colour, strength), theme.pen(series.colour, 1.3 * scale)
        self.data.bars((x - 0.45 * width, x + 0.45 * width), (0, values), fill, edge)
        if series.label:
            foot = self.value_at(self.at(0, 0) - QPointF(0, 8 * scale))[1]
            self.markers(x[values > 2 * foot], foot, series, min(4, pixels / scale / 4), True)
        self._draw_whiskers(trace, places, pixels, unit)
        if trace.groups is not None:
            dots = trace.groups[:: ceil(len(trace.groups) / _MOST_DOTS), : len(known)][:, known]
            spread = np.linspace(-0.35, 0.35, len(dots) + 2)[1:-1, None]
            self.markers(x + spread * width, dots, replace(series, shape=CIRCLE), 2.3, self._hollow)

    def _draw_whiskers(self, trace: Trace, x: Floats, pixels: float, unit: float) -> None:
        assert self.axes is not None
        if trace.interval:
            up, scale = self.axes.y, self.ui_scale
            low, high = (end[: len(x)].clip(up.low, up.high) for end in trace.interval)
            has = np.isfinite(trace.values[: len(x)]) & ~np.isnan(low)
            cap, pen = min(4 * scale, pixels / 3) / unit, theme.ruler(theme.INK, 1.5 * scale)
            across = x[has, None] + (0, 0, -cap, cap, -cap, cap)  # the whisker, then its two caps
            ends = np.column_stack((low, high, low, low, high, high))[has]
            self.data.line(across, ends, pen, pairs=True)

    def _label_bars(self, trace: Trace, x: Floats, room: float) -> None:
        """A bar that stands alone has its value over it, and a missing one must not pass for 0."""
        assert self.picture is not None
        font, (low, high) = self.font_of(14), self.ranges[1]
        for place, value in zip(x, trace.values, strict=False):
            if np.isnan(value):
                self._say_missing(place, room)
                continue
            if np.isinf(value):
                text, colour, value = "∞", theme.MUTED, low
            elif _shows_values(trace):
                text, colour = (
                    f"{value:.0%}" if self.picture.is_share else f"{value:.3g}",
                    theme.INK,
                )
            else:
                continue
            fits = text == "∞" or width_of(text, font) < room
            if fits and self.is_in_view(place) and (not self.is_zoomed or low <= value <= high):
                top = self.at(place, value)
                self.page.text(top.x(), top.y() - 9 * self.ui_scale, text, font, colour, CENTRE)

    def _say_missing(self, place: float, room: float) -> None:
        """In words, or by a dotted line up the whole scale where they have no room."""
        if not self.is_in_view(place):
            return
        scale, area, x = self.ui_scale, self.area, self.at(place, 0).x()
        font, words = self.font_of(14), "not published" if self._hollow else "no value"
        if room >= _WORDS_ROOM * scale and width_of(words, font) + 8 * scale < area.height():
            self.page.text(x, area.bottom() - 8 * scale, words, font, theme.MUTED, upward=True)
        else:
            pen = theme.ruler(theme.MUTED, scale)
            pen.setStyle(Qt.PenStyle.DotLine)
            self.page.line(x, (area.bottom(), area.top()), pen)

    def _name_places(self, places: list[float], panel: Panel, before: int, unit: float) -> None:
        scale, bottom, font = self.ui_scale, self.area.bottom(), self.font_of(14)
        names = [" ".join(name.split()) for name in panel.categories[: len(places)]]
        lines = self._name_lines()
        widest = max((width_of(name, font) for name in names), default=0) + 4 * scale
        every = max(ceil(min(widest, 44 * scale) / (unit * lines)), 1)
        room = unit * lines * every - 3
        for at, (place, name) in enumerate(list(zip(places, names, strict=True))[::every], before):
            if self.is_in_view(place):
                x = min(self.at(place, 0).x(), self.width() - min(width_of(name, font), room) / 2)
                y = bottom + (13 + 15 * (at % lines)) * scale
                self.page.text(x, y, name, font, theme.MUTED, CENTRE, room)
        if seen := list(filter(self.is_in_view, places)):
            x, y = self.at((seen[0] + seen[-1]) / 2, 0).x(), bottom + (16 + 15 * lines) * scale
            self.page.text(
                x, y, panel.title, font, align=CENTRE, room=unit * (len(seen) + _GAP / 2)
            )

    def _draw_key(self) -> None:
        scale, font, (x, y) = self.ui_scale, self.font_of(14, True), self._key_place().toTuple()
        named = [series for series in self._series.values() if series.label]
        for done, series in enumerate(named):
            wanted = sum(width_of(s.label, font) + 26 * scale for s in named[done:])
            room = width_of(series.label, font) * min((self.width() - x) / wanted, 1) + 1
            self.page.markers(x, y, series.shape, series.colour, 4.5 * scale, self._hollow)
            x = self.page.text(x + 10 * scale, y, series.label, font, series.colour, room=room)
            x += 16 * scale

    def read_out(self, point: QPointF) -> ReadOut | None:
        x = self.value_at(point)[0]
        for left, panel in self._panels:
            if 0 <= x - left < min(len(panel.categories), _MOST_PLACES):
                place, rows = int(x - left), []
                for trace in panel.traces[:MOST_DRAWN]:
                    text = banded_text(trace.values[place], trace.interval, place)
                    rows.append((trace.label, self._series[trace.label].colour, text))
                return ReadOut(panel.categories[place], rows)
        return None


def _shows_values(trace: Trace) -> bool:
    return trace.interval is None and trace.groups is None


def _series_of(trace: Trace, at: int, alone: bool) -> Series:
    """A player's several lines share a colour, and differ in their markers."""
    if trace.player is not None:
        colour = theme.player_colour(trace.player)
        return Series(at, trace.label, colour, trace.player if alone else at)
    colour = theme.OUTCOMES[(at + 1) % len(theme.OUTCOMES)] if trace.label else theme.MUTED
    return Series(at, trace.label, colour, at)


def _bottom_for(picture: Picture) -> float:
    """Only the numbers of a game of numbers can be negative."""
    arrays = (trace.values for panel in picture.panels for trace in panel.traces)
    return 1.1 * min((float(a[np.isfinite(a)].min(initial=0)) for a in arrays), default=0.0)


def top_for(pictures: list[Picture]) -> float:
    """One scale for pictures that stand side by side."""
    if all(picture.lines and picture.is_share for picture in pictures):
        return 1.0
    traces = [trace for p in pictures for panel in p.panels for trace in panel.traces]
    arrays = [a for t in traces for a in (t.values, t.groups, *(t.interval or ())) if a is not None]
    most = max((float(a[np.isfinite(a)].max(initial=0)) for a in arrays), default=0)
    most = most if most > _NOTHING else 1.0
    step = round_ticks(0, most, 10)[1]
    top = ceil(most / step) * step
    return min(top, 1.0) if all(picture.is_share for picture in pictures) else top
