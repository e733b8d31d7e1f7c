"""A line through many points, drawn quickly enough to follow a slider."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPen
from shiboken6 import wrapInstance

from core.arrays import Floats


def draw_polyline(painter: QPainter, x: Floats, y: Floats, pen: QPen) -> None:
    """A NaN leaves a gap."""
    is_solid = pen.style() == Qt.PenStyle.SolidLine and pen.color().alpha() == 255
    if is_solid and pen.widthF() > 1 and painter.paintEngine().type() == QPaintEngine.Type.Raster:
        _draw_segments(painter, x, y, QPen(pen))
    else:
        painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), pen)


def _draw_segments(painter: QPainter, x: Floats, y: Floats, pen: QPen) -> None:
    """Qt fills square-ended segments five times as fast as a wide path. The ends make the joins."""
    ends = np.array((x[:-1], y[:-1], x[1:], y[1:]), dtype=np.float64).T
    ends = np.ascontiguousarray(ends[np.isfinite(ends).all(axis=1)])
    if len(ends):
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(pen)
        # A row has a QLineF's layout, so Qt reads the array where it is.
        painter.drawLines(wrapInstance(ends.ctypes.data, QLineF), len(ends))  # type: ignore[call-overload]
