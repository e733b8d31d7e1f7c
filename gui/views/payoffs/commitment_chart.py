"""Each player's payoff against the probability that the first mover commits to."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Signal

from core.analysis.first_mover import FirstMover, Replies, Stretch
from gui import theme
from gui.plots.axes import Axes, Scale, numbers, padded
from gui.plots.chart import Chart
from gui.plots.labels import label_ends, label_room
from gui.theme.drawing import width_of
from gui.theme.series import Series

_RANGE_LINE = 23  # pixels for the name of a range


class CommitmentChart(Chart):
    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__(
            "Payoffs against the first mover's commitment", "Drag to pick a commitment."
        )
        self.study: FirstMover | None = None
        self.now: Replies | None = None
        self._players: tuple[Series, ...] = ()

    def show_study(
        self, study: FirstMover | None, now: Replies | None, players: tuple[Series, ...], title: str
    ) -> None:
        self.study, self.now, self._players = study, now, players
        if study is None:
            self.show_axes(None)
            return
        paid = [end for run in study.runs for each in run for end in (each.low, each.high)]
        up = padded("Expected payoff", np.hstack(paid), 0.04)
        up = replace(up, high=up.high + 0.12 * (up.high - up.low))  # for the ranges' names
        across = Scale(title, -0.01, 1.01, lambda low, high, most: numbers(low, high, min(most, 5)))
        self.show_axes(Axes("After a commitment", across, up, label_room(self, players) + 12))

    def draw(self) -> None:
        assert self.study is not None
        study = self.study
        for stretch in study.efficient:
            self._draw_range(stretch, "Efficient", 0)
        for stretch in study.acceptable or ():
            self._draw_range(stretch, "and nobody loses", 1)
        # Lines that coincide stay visible, because each is thinner than the one before.
        widths = np.linspace(4.6, 2.0, len(self._players)).tolist()
        for series, width in zip(self._players, widths, strict=True):
            for run in study.runs:
                self._draw_run(run, series, width)
        right = max(self.ranges[0][1], 0)
        last = [each for run in study.runs for each in run if each.probability <= right][-1]
        ends = [(s, self.at(0, last.payoffs[s.row]).y()) for s in self._players]
        label_ends(self.page, self, ends, self.area)

    def draw_overlay(self) -> None:
        if self.now:
            probability = float(self.now.probability)
            self.draw_cursor(self.at(probability, 0).x(), 2 * _RANGE_LINE * self.ui_scale)
            for series in self._players:
                self.markers(probability, self.now.payoffs[series.row], series, layer=self.overlay)

    def _draw_range(self, stretch: Stretch, name: str, line: int) -> None:
        area, scale, font = self.area, self.ui_scale, self.font_of(14)
        left, right = (self.at(float(end), 0).x() for end in (stretch.low, stretch.high))
        left, right = max(left, area.left()), min(max(right, left + 3 * scale), area.right())
        top, text = area.top() + _RANGE_LINE * scale * line, f"{name}: {stretch}"
        if left < right:
            self.behind.bars(
                (left, right), (top, area.bottom()), theme.faded(theme.OUTCOMES[3], 0.11)
            )
        if width_of(text, font) + 12 * scale < right - left:
            self.page.text(left + 7 * scale, top + 12 * scale, text, font)

    def _draw_run(self, run: tuple[Replies, ...], series: Series, width: float) -> None:
        x = np.array([float(replies.probability) for replies in run])
        lows = np.array([replies.low[series.row] for replies in run]).T
        highs = np.array([replies.high[series.row] for replies in run]).T
        for low, high in zip(lows, highs, strict=True):
            around = np.append(x, x[::-1]), np.append(low, high[::-1])
            if len(run) == 1:  # the replies at a single probability may pay a whole range
                if (high > low).any():
                    self.line(*around, theme.faded(series.colour, 0.45), width)
                continue
            self.line(x, low, series.colour, width)
            if (high > low).any():
                self.data.polygon(*around, theme.faded(series.colour, 0.15))
                self.line(x, high, series.colour, width)

    def pick(self, point: QPointF) -> None:
        self.picked.emit(min(max(self.value_at(point)[0], 0.0), 1.0))
