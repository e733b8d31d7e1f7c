"""A tree from so far away that only its branches show."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPainterPath

from core.arrays import Floats
from gui import theme
from gui.game.tree.sideways import LINE, SidewaysDrawing

_MARGIN = 14
_MOST_SMOOTH = 1500  # branches


def _distinct(rows: Floats) -> Floats:
    """As `np.unique` along axis 0, which takes several frames over a large tree."""
    rows = rows[np.lexsort(rows.T)]
    return rows[np.diff(rows, axis=0, prepend=np.nan).any(axis=1)]


class OverviewDrawing(SidewaysDrawing):
    _paths: dict[int, QPainterPath]  # by mover
    _traced: tuple[QRectF, QRectF] | None = None  # the frame and the part in sight that they fit

    def least_size(self) -> QSize:
        return QSize(1, round(self.layout.lines * LINE * self.scale))

    def frame(self) -> QRectF:
        return QRectF(self.widget.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)

    def paint(self, painter: QPainter, seen: QRectF, most_links: int | None = None) -> None:
        if (self.frame(), seen) != self._traced:
            self._traced, self._paths = (self.frame(), seen), self._trace(seen)
        branches = sum(path.elementCount() for path in self._paths.values()) // 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, branches < _MOST_SMOOTH)
        for mover, path in self._paths.items():
            colour = theme.MUTED if mover < 0 else theme.player_colour(mover)
            painter.strokePath(path, theme.pen(colour, 1))

    def _trace(self, seen: QRectF) -> dict[int, QPainterPath]:
        ends = self.points().round()
        starts = ends[self.layout.parents]
        low, high = np.minimum(starts[:, 1], ends[:, 1]), np.maximum(starts[:, 1], ends[:, 1])
        near = (high >= seen.top()) & (low <= seen.bottom()) & self.layout.shown
        # Branches that fall on the same pixels are drawn once.
        movers = self.layout.movers[self.layout.parents]
        lines = _distinct(np.column_stack([movers, starts, ends])[near])
        return {
            mover: pg.arrayToQPath(*lines[lines[:, 0] == mover, 1:].reshape(-1, 2).T, "pairs")
            for mover in np.unique(lines[:, 0]).astype(int).tolist()
        }
