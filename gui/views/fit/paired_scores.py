"""Two models' scores against each other, with a dot for each group or subject."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from core.arrays import Floats
from gui import theme
from gui.plots.axes import Axes, Scale
from gui.plots.chart import Chart
from gui.plots.labels import ReadOut, number_text
from gui.theme.series import dot

_MOST_DRAWN = 1500


class PairedScores(Chart):
    def __init__(self) -> None:
        super().__init__("Two models' scores", "Below the line, the picked model predicts better.")
        self.points = np.empty((2, 0))

    def show_scores(self, titles: Sequence[str], scores: Sequence[Floats], units: str) -> None:
        """The first model goes up, and the second across. With fewer there is no picture."""
        if len(scores) != 2:
            self.show_axes(None)
            return
        both = np.array(scores)
        self.points = up, across = both[:, np.isfinite(both).all(axis=0)]
        room = max(0.06 * float(np.ptp(self.points)), 1e-3)
        ends = float(self.points.min()) - room, float(self.points.max()) + room
        better = f"lower in {(up < across - 1e-9).sum():,} of {len(up):,} {units}"
        if len(up) > _MOST_DRAWN:
            better += f" ({_MOST_DRAWN:,} drawn)"
        self.show_axes(Axes(titles[0], Scale(titles[1], *ends), Scale(better, *ends)))

    def draw(self) -> None:
        assert self.axes is not None
        ends = self.axes.x.low, self.axes.x.high
        self.line(ends, ends, theme.MUTED, 1.0)
        up, across = self.points[:, :_MOST_DRAWN]
        better, radius = up < across - 1e-9, 4.5 if len(up) <= 40 else 3
        for some, colour in ((~better, theme.MUTED), (better, theme.PLAYERS[0])):
            self.markers(across[some], up[some], dot(colour), radius, opacity=0.75)

    def read_out(self, point: QPointF) -> ReadOut | None:
        """Of the nearest dot."""
        assert self.axes is not None
        up, across = self.points[:, :_MOST_DRAWN]
        x, y = self.pixels(across, up)
        at = np.hypot(x - point.x(), y - point.y()).argmin()
        scores = (self.axes.title, up[at]), (self.axes.x.title, across[at])
        return ReadOut("", [(name, theme.MUTED, number_text(score)) for name, score in scores])
