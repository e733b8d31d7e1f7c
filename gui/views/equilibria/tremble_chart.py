"""The perturbed game's equilibria closing in, from left to right, on the game's own."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, Signal

from core.analysis.marks import Mark
from core.analysis.trembles import Shrinking, joined_ends
from gui import theme
from gui.plots.axes import Axes, Scale
from gui.plots.chart import Chart
from gui.plots.equilibrium_strip import draw_sets, strip_width
from gui.theme.series import Axis

_DOT = 2e-5  # a line of no length would not be drawn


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
        across, up = Scale(x_title, 0, largest, inverted=True), Scale(axis.title, -0.04, 1.04)
        self.show_axes(Axes("Equilibria with trembles", across, up, strip_width(len(marks)) + 12))

    def draw(self) -> None:
        assert self._axis is not None
        draw_sets(self, self._marks, self._axis.drawn, fade_imperfect=self.tremble > 0)
        if self.problem:
            self.draw_message(self.problem)
        elif self.shrinking:
            self._draw_shrinking(self.shrinking, self._axis)

    def _draw_shrinking(self, shrinking: Shrinking, axis: Axis) -> None:
        sizes = shrinking.sizes
        for at, series in enumerate(axis.drawn):
            # Later lines are thinner, so that players who choose alike all show.
            width = (2.2 + 2.6 * (1 - at / max(len(axis.drawn) - 1, 1))) * self.ui_scale
            row, ends = series.row, []
            for size, found in zip(sizes, shrinking.found, strict=True):
                for each in found.components:  # a dot, or a bar for a whole interval
                    ends += [(size, each.low[row]), (size, each.high[row] + _DOT)]
            for (size, smaller), joins in zip(pairwise(sizes), shrinking.joins, strict=True):
                for first, second in joins:
                    ends += zip((size, smaller), joined_ends(first, second, row), strict=True)
            x, y = np.reshape(ends, (-1, 2)).T
            self.data.line(x, y, theme.pen(series.colour, width), pairs=True)
            if at + 2 < len(sizes):
                lows = [each.low[row] for each in shrinking.found[at + 2].components]
                self.markers(sizes[at + 2], lows, series, hollow=True)

    def draw_overlay(self) -> None:
        if self.problem or self._axis is None:
            return
        self.draw_cursor(self.at(self.tremble, 0).x())
        for series in self._axis.drawn if self.tremble else ():
            ends = [end[series.row] for mark in self.now for end in mark.spans["probabilities"]]
            self.markers(self.tremble, ends, series, layer=self.overlay)

    def pick(self, point: QPointF) -> None:
        assert self.axes is not None
        self.picked.emit(min(max(self.value_at(point)[0], 0.0), self.axes.x.high))
