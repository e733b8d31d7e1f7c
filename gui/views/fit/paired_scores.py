"""Two models' scores against each other, with a dot for each group or subject."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from core.arrays import Floats
from gui import theme
from gui.plots.chart import Axes, Chart, Scale
from gui.theme.drawing import CIRCLE, draw_marker

_MOST_DRAWN = 1500


class PairedScores(Chart):
    def __init__(self) -> None:
        super().__init__("Two models' scores", "Below the line, the picked model predicts better.")
        self.points = np.empty((2, 0))

    def show_scores(self, titles: Sequence[str], scores: Sequence[Floats], units: str) -> None:
        """The first model goes up, and the second across. With fewer there is no picture."""
        self.axes, both = None, np.array(scores)
        if len(scores) == 2:
            self.points = up, across = both[:, np.isfinite(both).all(axis=0)]
            room = max(0.06 * float(np.ptp(self.points)), 1e-3)
            ends = float(self.points.min()) - room, float(self.points.max()) + room
            better = f"lower in {(up < across - 1e-9).sum():,} of {len(up):,} {units}"
            better += f" ({_MOST_DRAWN:,} drawn)" * (len(up) > _MOST_DRAWN)
            self.axes = Axes(titles[0], Scale(titles[1], *ends), Scale(better, *ends))
        self.update()

    def draw(self, painter: QPainter) -> None:
        assert self.axes is not None
        ends = np.array([self.axes.x.low, self.axes.x.high])
        self.line(painter, ends, ends, theme.MUTED, 1.0)
        up, across = self.points[:, :_MOST_DRAWN]
        radius = (4.5 if len(up) <= 40 else 3) * self.scale
        painter.setOpacity(0.75)
        for x, y, better in zip(*self.pixels(across, up), up < across - 1e-9, strict=True):
            colour = theme.PLAYERS[0] if better else theme.MUTED
            draw_marker(painter, QPointF(x, y), CIRCLE, colour, radius)
