"""A distribution over many actions along periods, lambda or levels, with its mean as a line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, Signal

from core.arrays import Floats
from gui import theme
from gui.plots.axes import Axes, Scale, tick_text, whole_numbers
from gui.plots.chart import Chart
from gui.plots.distribution import ActionAxis, Distribution, top_share
from gui.plots.figure import comparison_pen
from gui.plots.labels import ReadOut, banded_text, number_text
from gui.plots.thinning import thinned
from gui.theme.drawing import RIGHT, width_of

_DARKEST = 0.8  # so that the mean's line shows on it
_KEY_WIDTH, _LEAST_KEYED_WIDTH, _COLUMN, _LEAST_NAME = 64, 330, 12, 60  # pixels
MOST_MIXED = 3  # equilibria that are marked
_MOST_CLIMB, _MOST_BAND_POINTS = 12, 260
_DIAMOND = 1


@dataclass(frozen=True, eq=False)
class Heat:
    title: str
    actions: ActionAxis
    across: Scale
    x: Floats  # of each point, rising. A distribution may end before the last.
    shaded: Distribution | None  # with its mean
    means: Sequence[Distribution] = ()  # of these, only the mean is drawn
    comparisons: Sequence[tuple[int, Floats]] = ()  # the style and the shares of other runs
    equilibria: Sequence[Floats] = ()  # profiles, marked at the right
    top: float | None = None  # the darkest share, for maps that are compared

    def until(self, points: int) -> Self:
        """On the same axes, and in the same shades."""

        def cut(each: Distribution) -> Distribution:
            band = each.band and (each.band[0][:points], each.band[1][:points])
            return replace(each, shares=each.shares[:, :points], band=band)

        return replace(
            self,
            shaded=self.shaded and cut(self.shaded),
            means=[cut(each) for each in self.means],
            comparisons=[(style, shares[:, :points]) for style, shares in self.comparisons],
            top=self.darkest if self.shaded else None,
        )

    @property
    def darkest(self) -> float:
        assert self.shaded is not None
        return self.top or top_share(self.shaded.shares[self.actions.rows])


def over_periods(periods: int) -> tuple[Scale, Floats]:
    """`across` and `x`, for a column in each period."""
    scale = Scale("Period", 0.5, periods + 0.5, whole_numbers, least=min(4, periods))
    return scale, np.arange(1.0, periods + 1)


class HeatMap(Chart):
    picked = Signal(float)  # the `x` of a point

    has_baseline = True
    grid_side = ""

    def __init__(self, name: str = "Heat map") -> None:
        super().__init__(name)
        self.heat: Heat
        self.cursor_at: float | None = None
        self.setToolTip("")  # it would cover the read-out

    def show_heat(self, heat: Heat | None) -> None:
        if heat:
            self.heat = heat
            words = f"{heat.title}: the share of each action, by {heat.across.title.lower()}."
            self.setAccessibleDescription(words)
        self.show_axes(Axes(heat.title, heat.across, heat.actions.scale()) if heat else None)

    def show_cursor(self, x: float | None) -> None:
        self.cursor_at = x
        self.redraw_overlay()

    def _point_at(self, pixel: QPointF) -> int:
        return int(abs(self.heat.x - self.value_at(pixel)[0]).argmin())

    def pick(self, point: QPointF) -> None:
        if self.pressed_at is not None and self.area.contains(self.pressed_at) and len(self.heat.x):
            self.picked.emit(float(self.heat.x[self._point_at(point)]))

    def _equilibrium_columns(self) -> list[list[Floats]]:
        """The pure ones share a column, and mixed ones have one each if they are few."""
        own = [profile[self.heat.actions.rows] for profile in self.heat.equilibria]
        pure = [shares for shares in own if np.count_nonzero(shares) == 1]
        mixed = [[shares] for shares in own if np.count_nonzero(shares) > 1]
        return ([pure] if pure else []) + (mixed if len(mixed) <= MOST_MIXED else [])

    def margins(self) -> QMarginsF:
        right = 12 + _COLUMN * len(self._equilibrium_columns())
        return QMarginsF(super().margins().left(), 30, right, 42)

    def draw_titles(self) -> None:
        """They leave room for the key to the shades."""
        area, scale, small = self.area, self.ui_scale, self.font_of(14)
        x, y, end = area.left(), 15 * scale, area.right()
        if self.heat.shaded and area.width() > _LEAST_KEYED_WIDTH * scale:
            text = f"{self.heat.darkest:.0%}"
            end -= self.page.text(end, y, text, small, theme.MUTED, RIGHT) - end + 36 * scale
            ramp, left = np.linspace(0, 1, _KEY_WIDTH)[None], end - _KEY_WIDTH * scale
            self.page.cells((left, end), (y - 5 * scale, y + 5 * scale), *self._shade(ramp))
            self.page.text(left - 4 * scale, y, "Share 0", small, theme.MUTED, RIGHT)
            end = left - 58 * scale
        x = self.page.text(x, y, self.heat.title, self.font_of(16, True), room=end - x) + 12 * scale
        if end - x >= min(width_of(name := self.heat.actions.title, small), _LEAST_NAME * scale):
            self.page.text(x, y, name, small, theme.MUTED, room=end - x)
        below = self.height() - 10.5 * scale
        self.page.text(area.center().x(), below, self.heat.across.title, small, theme.MUTED, 0.5)

    def _shade(self, of_top: Floats) -> tuple[Floats, str]:
        """By the square root, or play that is spread widely would not be seen."""
        return _DARKEST * np.sqrt(of_top.clip(0, 1)), self.heat.actions.colour(self.heat.shaded)

    def draw(self) -> None:
        heat, width = self.heat, 2.4 * theme.line_scale(self)
        if heat.shaded and heat.shaded.shares.size:
            self._draw_cells(heat.shaded.shares[heat.actions.rows])
        for style, shares in heat.comparisons:
            line = self._in_view(heat.actions.mean(shares))
            self.data.line(*line, comparison_pen(theme.INK, style, width))
        for each in self._distributions():
            if each.band:
                (x, low), (back, high) = (self._in_view(e, _MOST_BAND_POINTS) for e in each.band)
                outline = np.append(x, back[::-1]), np.append(low, high[::-1])
                self.data.polygon(*outline, theme.faded(theme.INK, 0.14))
            x, y = self._in_view(heat.actions.mean(each.shares))
            is_wide = np.nansum(abs(np.diff(y))) <= _MOST_CLIMB * np.ptp(self.ranges[1])
            self.data.line(x, y, theme.pen(self._ink(each), width if is_wide else 1, each.dashed))
        self._draw_equilibria()

    def _distributions(self) -> list[Distribution]:
        return [each for each in (self.heat.shaded, *self.heat.means) if each and each.shares.size]

    def _ink(self, of: Distribution) -> str:
        return self.heat.actions.colour(of) if of.hue and of is not self.heat.shaded else theme.INK

    def _draw_cells(self, shares: Floats) -> None:
        """Each column of pixels has the mean of its points, so they may lie unevenly."""
        x, (left, right), count = self.heat.x, self.ranges[0], shares.shape[1]
        borders = (x[1:] + x[:-1]) / 2
        end = right if count == len(x) else min(right, borders[count - 1])
        if (columns := round(self.area.width() * (end - left) / (right - left))) < 1:
            return
        edges = np.searchsorted(borders, np.linspace(left, end, columns + 1)).clip(max=count - 1)
        seen, firsts = shares[:, : edges[-1] + 1], edges[:-1]
        sizes = np.maximum(np.diff(firsts, append=seen.shape[1]), 1)
        means = np.add.reduceat(np.nan_to_num(seen), firsts, axis=1) / sizes
        self.data.cells(
            (left, end), (-0.5, len(shares) - 0.5), *self._shade(means / self.heat.darkest)
        )

    def _in_view(self, means: Floats, most: int | None = None) -> tuple[Floats, Floats]:
        first, last = np.searchsorted(self.heat.x, self.ranges[0])
        kept = thinned(means, first - 1, last, most or round(0.7 * self.area.width()))
        return self.heat.x[kept], self.heat.actions.place_of(means[kept])

    def _draw_equilibria(self) -> None:
        """A diamond for each action that is played; a line joins those of a mixture."""
        area, scale = self.area, self.ui_scale
        largest = min(4.0 * scale, max(0.4 * area.height() / np.ptp(self.ranges[1]), 2 * scale))
        for column, mixtures in enumerate(self._equilibrium_columns()):
            x = area.right() + (column + 0.8) * _COLUMN * scale
            for shares in mixtures:
                _, y = self.pixels(np.zeros(1), np.flatnonzero(shares).astype(float))
                seen = y.clip(area.top(), area.bottom())
                if is_mixed := len(y) > 1:
                    self.page.line(x, seen[[0, -1]], theme.ruler(theme.MUTED, scale))
                self.page.markers(x, y[y == seen], _DIAMOND, theme.INK, largest, is_mixed)

    def draw_overlay(self) -> None:
        if self.cursor_at is not None and self.cursor_at >= self.heat.across.low:
            self.draw_cursor(self.at(self.cursor_at, 0).x())

    def read_out(self, point: QPointF) -> ReadOut | None:
        if not (shown := self._distributions()):
            return None
        heat, at, rows = self.heat, self._point_at(point), []
        actions, place = heat.actions, heat.actions.nearest(self.value_at(point)[1])
        for each in (each for each in shown if at < each.shares.shape[1]):
            shares, whose = each.shares[:, at], f"{each.label}: " if len(shown) > 1 else ""
            share = number_text(shares[actions.rows[place]])
            rows.append((f"{whose}Share of {actions.names[place]}", actions.colour(each), share))
            if actions.numbers is not None:
                text = banded_text(float(actions.mean(shares)), each.band, at)
                rows.append((f"{whose}Mean", self._ink(each), text))
        return ReadOut(f"{heat.across.title} {tick_text(round(heat.x[at], 4))}", rows)
