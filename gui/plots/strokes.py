"""A line through many points, drawn quickly enough to follow a slider."""

from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPainterPath, QPen

from core.arrays import Floats
from gui.theme.drawing import draw_segments

_SHARP_RADIANS, _FEW_POINTS = 0.5, 16
_CLIMB_A_STRIP, _FAR = 500, 100_000  # pixels
_TO_PIXELS = (QPaintEngine.Type.Raster, QPaintEngine.Type.Picture)


def climbs(y: Floats) -> Floats:
    """How far each segment goes up or down."""
    return np.fmax(abs(y[1:] - y[:-1]), 0)


def draw_rightwards(painter: QPainter, x: Floats, y: Floats, pen: QPen) -> None:
    """For a rising `x`. Qt's time grows with the square of a wide line's zigzag, so such a line
    is drawn in upright strips."""
    width, steps = pen.widthF(), climbs(y)
    is_wide = width * painter.deviceTransform().m11() > 1  # for print, every line is
    strips = int(np.add.reduce(steps) // _CLIMB_A_STRIP) if is_wide else 0
    if strips < 2 or painter.paintEngine().type() not in _TO_PIXELS or np.isnan(y).any():
        draw_polyline(painter, x, y, pen)
        return
    climbed = np.append(0, steps.cumsum())
    along = np.append(0, np.hypot(np.diff(x), steps).cumsum())
    cuts = np.interp(np.linspace(0, climbed[-1], strips + 1)[1:-1], climbed, x)
    piece = QPen(pen)
    for left, right in pairwise([-_FAR, *sorted(set(map(int, cuts))), _FAR]):
        first, last = np.searchsorted(x, (left - width, right + width))
        first = max(first - 1, 0)
        if pen.style() != Qt.PenStyle.SolidLine:
            piece.setDashOffset(along[first] / width)
        strip = QRect(left, -_FAR, right - left, 2 * _FAR)
        painter.save()
        painter.setClipRect(strip, Qt.ClipOperation.IntersectClip)
        draw_polyline(painter, x[first : last + 1], y[first : last + 1], piece)
        painter.restore()


def draw_polyline(painter: QPainter, x: Floats, y: Floats, pen: QPen) -> None:
    """A NaN leaves a gap."""
    is_wide = pen.style() == Qt.PenStyle.SolidLine and pen.widthF() > 1
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    if not (is_wide and is_raster and np.isfinite(x + y).all()):
        painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), pen)
    elif 1 < len(x) <= _FEW_POINTS and pen.color().alpha() == 255:
        _draw_jointed(painter, list(map(QPointF, x.tolist(), y.tolist())), pen)
    else:
        painter.fillPath(_outline(x, y, pen.widthF()), pen.brush())


def _draw_jointed(painter: QPainter, points: list[QPointF], pen: QPen) -> None:
    """Segments and round joints. The outline of a long slanted line is slow to fill."""
    painter.save()
    painter.setPen(QPen(pen.brush(), pen.widthF(), c=Qt.PenCapStyle.FlatCap))
    draw_segments(painter, points)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.brush())
    for point in points:
        painter.drawEllipse(point, pen.widthF() / 2, pen.widthF() / 2)
    painter.restore()


def _outline(x: Floats, y: Floats, width: float) -> QPainterPath:
    """Out along one edge and back along the other. Qt's own takes up to three times as long."""
    points = x + 1j * y
    moves = (points[1:] != points[:-1]).nonzero()[0]
    if not len(moves):
        return QPainterPath()
    starts, ends = points[moves], points[moves + 1]
    ahead = (ends - starts) * (width / 2 / abs(ends - starts))
    starts[0] -= ahead[0]
    ends[-1] += ahead[-1]
    starts, ends = np.concatenate((starts, ends[::-1])), np.concatenate((ends, starts[::-1]))
    aside = 1j * np.concatenate((ahead, -ahead[::-1]))
    corners = np.empty((len(aside), 3), complex)
    corners[:, 0], corners[:, 1:] = starts + aside, (ends + aside)[:, None]
    # Inside a sharp turn the edge goes through the point itself, or it would leave a hole.
    inside = (np.angle(aside[1:] / aside[:-1]) > _SHARP_RADIANS).nonzero()[0]
    corners[inside, 2] = ends[inside]
    path: QPainterPath = pg.arrayToQPath(
        corners.real.ravel(), corners.imag.ravel(), connect="all", finiteCheck=False
    )
    path.setFillRule(Qt.FillRule.WindingFill)
    return path
