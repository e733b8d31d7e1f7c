"""The pictures of level-k: what each level plays, and mixtures of levels."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QSize, Signal
from PySide6.QtWidgets import QSizePolicy

from core.analysis.observed import periods_title
from core.fitting.level_fit import FITTED_LEVELS
from core.solve.levels import Levels
from core.tables.levels import Mixture
from gui import theme
from gui.plots.axes import Axes, Scale, Ticks, no_ticks, whole_numbers
from gui.plots.chart import Chart
from gui.plots.labels import ReadOut, series_rows
from gui.theme.drawing import CENTRE, width_of
from gui.theme.series import Axis, Series

_THINNEST_STRIP, _THINNEST_BAR, _THICKEST_BAR = 24, 17, 40
_BARS_HEIGHT, _KEY_HEIGHT = 200, 26
_NUMBERED_STRIP = 30  # thinner ones would have one's 0 on the next one's 1
_LEAST_HEIGHT, _TOP, _BOTTOM = 125, 24, 22
_SURE_STRIPS = 9  # that get their room, at the cost of the table below
_LEVEL_INK = (0.14, 0.42, 0.72, 1.0)  # higher levels are darker


class LevelStrips(Chart):
    """A strip for each probability, since levels mostly play 0, 1/2 or 1 and lines would merge."""

    picked = Signal(int)

    tick_pixels = 12

    def __init__(self) -> None:
        super().__init__("What each level plays", "Click a level to see it on the game.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._shown: tuple[Levels, Axis] | None = None
        self._level, self._count = 0, 1

    def show_levels(self, levels: Levels | None, axis: Axis) -> None:
        if levels is None:
            self.show_axes(None)
            return
        self._shown, self._count = (levels, axis), levels.profiles.shape[1]
        across = Scale("", -0.5, self._count - 0.5, least=min(self._count, 2))
        self.show_axes(Axes("", across, Scale("", 0, 1, no_ticks, zooms=False)))
        self.updateGeometry()

    def show_level(self, level: int) -> None:
        self._level = level
        self.redraw()

    def minimumSizeHint(self) -> QSize:
        strips = min(self._shown[1].count, _SURE_STRIPS) if self._shown else 0
        height = max(_TOP + strips * _THINNEST_STRIP + _BOTTOM + 2, _LEAST_HEIGHT)
        return QSize(1, round(height * self.ui_scale))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def margins(self) -> QMarginsF:
        lines, bold = self._shown[1].drawn if self._shown else (), self.font_of(bold=True)
        widest = max((width_of(series.label, bold) for series in lines), default=0)
        return QMarginsF(min(max(widest / self.ui_scale + 20, 150), 260), _TOP, 4, _BOTTOM)

    def _strips(self) -> list[tuple[Series, float, float]]:
        """Each with the heights of its 0 and its 1, as shares of the area."""
        assert self._shown is not None
        most = max(1, int(self.area.height() / (_THINNEST_STRIP * self.ui_scale)))
        drawn = self._shown[1].at_most(most)
        return [
            (series, 1 - (at + 0.83) / len(drawn), 1 - (at + 0.17) / len(drawn))
            for at, series in enumerate(drawn)
        ]

    def ticks(self) -> Sequence[Ticks]:
        strips = self._strips()
        ends = [tick for _, low, high in strips for tick in ((low, "0"), (high, "1"))]
        if self.area.height() < len(strips) * _NUMBERED_STRIP * self.ui_scale:
            ends[2:] = [(height, "") for height, _ in ends[2:]]
        return ends, whole_numbers(*self.ranges[0], self.area.width() / (24 * self.ui_scale))

    def draw(self) -> None:
        assert self._shown is not None
        (levels, axis), area, scale, strips = self._shown, self.area, self.ui_scale, self._strips()
        left, right = self._edges(self._level, 1)
        self.behind.bars((left, right), (area.top(), area.bottom()), theme.TINT)
        font, room = self.font_of(14), area.left() - 8 * scale
        title = "Level"
        if len(strips) < axis.count:
            title += f" ({len(strips)} of {axis.count:,} lines)"
        self.page.text(0, 11 * scale, axis.title, font, theme.MUTED, room=room)
        self.page.text(0, area.bottom() + 12 * scale, title, font, theme.MUTED, room=room)
        self._draw_cycle(levels)
        x, bold = np.arange(self._count), self.font_of(bold=True)
        for series, low, high in strips:
            y = low + (high - low) * levels.profiles[series.row]
            self.data.line(x, y, theme.pen(series.colour, 1.8 * scale))
            self.markers(x, y, series, 3.8)
            middle = self.at(0, (low + high) / 2).y()
            self.page.text(0, middle, series.label, bold, series.colour, room=room - 10 * scale)

    def _edges(self, first: int, levels: int) -> tuple[float, float]:
        """In pixels, and no farther than the area."""
        area, ends = self.area, np.array([first, first + levels]) - 0.5
        left, right = self.pixels(ends, ends)[0].clip(area.left(), area.right())
        return left, right

    def _draw_cycle(self, levels: Levels) -> None:
        if levels.cycle is None:
            return
        start, length, scale = levels.cycle.start, levels.cycle.length, self.ui_scale
        text = f"cycle of {length}" if length > 1 else "settled"
        length = length if length > 1 else self._count
        top, font = self.area.top() - 3 * scale, self.font_of(14)
        for first in range(start, self._count, length):
            left, right = self._edges(first, length)
            left, right, tip = left + 3 * scale, right - 3 * scale, top + 5 * scale
            if left < right:
                end = tip if first + length <= self._count else top
                pen = theme.pen(theme.MUTED, 1.2 * scale)
                self.page.line((left, left, right, right), (tip, top, top, end), pen)
            words = text if first == start else "again"
            if width_of(words, font) <= right - left:
                self.page.text((left + right) / 2, 11 * scale, words, font, align=CENTRE)

    def _level_at(self, point: QPointF) -> int:
        return min(max(round(self.value_at(point)[0]), 0), self._count - 1)

    def read_out(self, point: QPointF) -> ReadOut | None:
        assert self._shown is not None
        level, drawn = self._level_at(point), [series for series, _, _ in self._strips()]
        return ReadOut(f"Level {level}", series_rows(drawn, [self._shown[0].profiles[:, level]]))

    def pick(self, point: QPointF) -> None:
        self.picked.emit(self._level_at(point))


class MixtureBars(Chart):
    def __init__(self) -> None:
        super().__init__("The share of each level")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.mixtures: tuple[Mixture, ...] = ()
        self._shown: tuple[Mixture, ...] = ()

    def show_mixtures(self, mixtures: tuple[Mixture, ...]) -> None:
        self.mixtures = mixtures
        self._shown = mixtures[: (_BARS_HEIGHT - _KEY_HEIGHT) // _THINNEST_BAR]
        down = Scale("", 0, len(self._shown), no_ticks, inverted=True, zooms=False)
        self.show_axes(Axes("", Scale("", 0, 1, no_ticks), down) if mixtures else None)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        height = min(_KEY_HEIGHT + len(self.mixtures) * _THICKEST_BAR, _BARS_HEIGHT)
        return QSize(1, round(height * self.ui_scale))

    def margins(self) -> QMarginsF:
        widest = max(width_of(_name(mixture), self.font_of(14)) for mixture in self._shown)
        left = min(widest + 12 * self.ui_scale, self.width() / 2)
        return QMarginsF(left / self.ui_scale, _KEY_HEIGHT, 0, 0)

    def draw(self) -> None:
        area, font = self.area, self.font_of(14)
        self._draw_key()
        rows = np.arange(len(self._shown), dtype=float)
        weights = np.array([mixture.weights for mixture in self._shown], float)
        edges = np.pad(weights.cumsum(axis=1), ((0, 0), (1, 0)))
        for level, ink in enumerate(_LEVEL_INK):
            across = edges[:, level], edges[:, level + 1]
            self.data.bars(across, (rows, rows + 0.86), theme.faded(theme.ACCENT, ink))
        for row, mixture in enumerate(self._shown):
            y, colour = self.at(0, row + 0.43).y(), theme.INK if mixture.fit else theme.MUTED
            self.page.text(0, y, _name(mixture), font, colour, room=area.left() - 8)
            x = self.pixels(edges[row], edges[row])[0].clip(area.left(), area.right())
            for level, ink in enumerate(_LEVEL_INK):
                text, colour = f"{weights[row, level]:.0%}", theme.PAPER if ink > 0.5 else theme.INK
                if width_of(text, font) + 2 < x[level + 1] - x[level]:
                    self.page.text(x[level : level + 2].mean(), y, text, font, colour, CENTRE)

    def _draw_key(self) -> None:
        x, scale, font = self.area.left(), self.ui_scale, self.font_of(14)
        title = "Share of players"
        if len(self._shown) < len(self.mixtures):
            title += f", {len(self._shown)} of {len(self.mixtures):,} fits"
        self.page.text(0, 12 * scale, title, font, theme.MUTED, room=x)
        for level in range(FITTED_LEVELS):
            colour = theme.faded(theme.ACCENT, _LEVEL_INK[level])
            self.page.bars((x, x + 12 * scale), (6 * scale, 18 * scale), colour)
            x = self.page.text(x + 17 * scale, 12 * scale, f"Level {level}", font) + 14 * scale

    def read_out(self, point: QPointF) -> ReadOut | None:
        mixture = self._shown[min(int(self.value_at(point)[1]), len(self._shown) - 1)]
        shares = (f"level {at} {float(weight):.1%}" for at, weight in enumerate(mixture.weights))
        return ReadOut(", ".join(shares).capitalize(), ())


def _name(mixture: Mixture) -> str:
    source = "" if mixture.fit else "Paper: "
    return f"{source}{mixture.treatment or 'All data'}, {periods_title(mixture.periods)}"
