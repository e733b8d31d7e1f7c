"""Each player's payoff against the probability that the first mover commits to."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from core.analysis.first_mover import FirstMover, Replies, Stretch
from gui import theme
from gui.plots.chart import Axes, Chart, Scale
from gui.theme.drawing import draw_text, text_width
from gui.theme.series import Series
from gui.views.payoffs.payoff_plane import padded

_TICKS = ((0.0, "0"), (0.25, "0.25"), (0.5, "0.5"), (0.75, "0.75"), (1.0, "1"))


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
        self.study, self.now, self._players, self.axes = study, now, players, None
        if study:
            up = padded("Expected payoff", study.game.payoff_table, 0.04)
            up = Scale(up.title, up.low, up.high + 0.12 * (up.high - up.low))  # for the ranges
            self.axes = Axes("After a commitment", Scale(title, -0.01, 1.01, _TICKS), up, 110)
        self.update()

    def draw(self, painter: QPainter) -> None:
        assert self.study is not None
        study, area = self.study, self.area
        for stretch in study.efficient:
            self._draw_range(painter, stretch, "Efficient", 0)
        for stretch in study.acceptable or ():
            self._draw_range(painter, stretch, "and nobody loses", 1)
        # Lines that coincide stay visible, because each is thinner than the one before.
        widths = np.linspace(4.6, 2.0, len(self._players)).tolist()
        for series, width in zip(self._players, widths, strict=True):
            for run in study.runs:
                self._draw_run(painter, run, series, width)
        last = study.runs[-1][-1].payoffs
        self.label_ends(painter, [(series, last[series.row]) for series in self._players])
        if self.now:
            x = self.at(probability := float(self.now.probability), 0).x()
            painter.setPen(theme.ruler(theme.faded(theme.INK, 0.6), 1.5 * self.scale))
            painter.drawLine(QPointF(x, area.top() + 46 * self.scale), QPointF(x, area.bottom()))
            for series in self._players:
                self.marker(painter, probability, self.now.payoffs[series.row], series)

    def _draw_range(self, painter: QPainter, stretch: Stretch, name: str, line: int) -> None:
        area, scale = self.area, self.scale
        left, right = (self.at(float(end), 0).x() for end in (stretch.low, stretch.high))
        top = area.top() + 23 * scale * line
        band = QRectF(left, top, max(right - left, 3 * scale), area.bottom() - top)
        painter.fillRect(band, theme.faded(theme.OUTCOMES[3], 0.11))
        painter.setFont(theme.font(self, 14))
        text = f"{name}: {stretch}"
        if text_width(painter, text) + 12 * scale < band.width():
            draw_text(painter, QPointF(left + 7 * scale, top + 12 * scale), text)

    def _draw_run(
        self, painter: QPainter, run: tuple[Replies, ...], series: Series, width: float
    ) -> None:
        x = np.array([float(replies.probability) for replies in run])
        lows = np.array([replies.low[series.row] for replies in run]).T
        highs = np.array([replies.high[series.row] for replies in run]).T
        for low, high in zip(lows, highs, strict=True):
            around = np.append(x, x[::-1]), np.append(low, high[::-1])
            if len(run) == 1:  # the replies at a single probability may pay a whole range
                if (high > low).any():
                    self.line(painter, *around, theme.faded(series.colour, 0.45), width)
                continue
            self.line(painter, x, low, series.colour, width)
            if (high > low).any():
                band = pg.arrayToQPath(*self.pixels(*around))
                painter.fillPath(band, theme.faded(series.colour, 0.15))
                self.line(painter, x, high, series.colour, width)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.axes and not self.area.isEmpty():
            self.picked.emit(min(max(self.value_at(event.position())[0], 0.0), 1.0))
