"""A figure's lines as one pyqtgraph item.

One item, drawn in pixels, is what lets six panels follow a slider. Kept as one picture, it lets
the cursor move without any line being drawn again.
"""

from collections.abc import Callable
from math import ceil, floor

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from core.arrays import Floats, Ints
from gui import theme
from gui.plots.figure import Figure
from gui.plots.other_runs import faint_pen
from gui.plots.strokes import climbs, draw_polyline, draw_rightwards
from gui.plots.thinning import straightened, thinned, thinned_alike
from gui.theme.drawing import draw_marker, marker_places

_MOST_WIDE_LINES, _MOST_WIDE_FAINT_LINES = 12, 15
_MOST_CLIMB, _MOST_CLIMB_OF_ALL = 12, 36  # of wide lines, in heights of the plot
_MOST_TURNS = 150  # of a wide faint line, whose dashes are then slow, and lost in the jitter
_MOST_CROWD_LINES, _MOST_CROWD_POINTS = 60, 4000
_LEAST_MARKED_WIDTH = 70  # of a plot, in line widths
_MOST_LONE_POINTS = 200
_FAR = 50_000  # pixels; Qt draws far-off points slowly


class Curves(pg.GraphicsWidget):  # type: ignore[misc]
    """Covers its view box, and takes the box's range as its own."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box)
        self._box = box
        self._figure: Figure | None = None
        self._scale = 1.0
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        box.sigResized.connect(self._refit)
        box.sigRangeChanged.connect(self._refit)

    def show_figure(self, figure: Figure, scale: float) -> None:
        self._figure, self._scale = figure, scale
        if figure.labelled:  # it is alone; of several, the cursor would draw all again at once
            self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        else:
            self.keep_picture()
        self.update()

    def keep_picture(self) -> None:
        """From the next paint on. A figure that is shown for one frame is quicker without."""
        if self.cacheMode() == QGraphicsItem.CacheMode.NoCache:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def _refit(self) -> None:
        self.setGeometry(self._box.rect())
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._figure is not None:
            (left, right), (low, high) = self._box.viewRange()
            shown = QRectF(QPointF(left, low), QPointF(right, high))
            draw_lines(painter, self._figure, shown, self.rect(), 2.8 * self._scale)


def draw_lines(
    painter: QPainter, figure: Figure, shown: QRectF, area: QRectF, width: float
) -> None:
    """Draws the periods and values in `shown` onto the pixels of `area`."""
    first, last = floor(shown.left() / figure.block) - 2, ceil(shown.right() / figure.block) + 1
    most_points = round(area.width() * 0.7)

    def placed(kept: Ints, values: Floats) -> tuple[Floats, Floats]:
        periods = kept + 1.0 if figure.middles is None else figure.middles[kept]
        x = area.left() + (periods - shown.left()) * (area.width() / shown.width())
        y = area.bottom() - (values - shown.top()) * (area.height() / shown.height())
        return x, np.minimum(np.maximum(y, -_FAR), _FAR)

    def pixels(values: Floats, most: int) -> tuple[Floats, Floats]:
        kept = thinned(values, first, last, most)
        return placed(kept, values[kept])

    def swings(y: Floats) -> bool:
        """Such a line fills its space anyway, and a thin one is far quicker."""
        most = min(_MOST_CLIMB, _MOST_CLIMB_OF_ALL / (len(figure.lines) + len(figure.faint)))
        return bool(np.add.reduce(climbs(y)) > most * area.height())

    are_many = len(figure.lines) > _MOST_WIDE_LINES
    _draw_bands(painter, figure, pixels)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for line in figure.lines:
        if line.crowd is not None:
            members = line.crowd[: max(1, _MOST_CROWD_LINES // len(figure.lines))]
            most = min(most_points, _MOST_CROWD_POINTS // len(members) // len(figure.lines))
            kept = thinned_alike(members, first, last, most)
            x, y = placed(kept, np.take_along_axis(members, kept, 1))
            x, y = (np.hstack((part, np.full((len(part), 1), np.nan))).ravel() for part in (x, y))
            draw_polyline(painter, x, y, theme.pen(theme.faded(line.series.colour, 0.5), 1.0))
    for other in figure.faint:
        x, y = straightened(*pixels(other.y, most_points))
        pen = faint_pen(other.series.colour, other.style, width)
        is_crowded = are_many or len(figure.faint) > _MOST_WIDE_FAINT_LINES
        if is_crowded or swings(y) or _turns(y) > _MOST_TURNS:
            pen.setWidthF(1.0)
        draw_rightwards(painter, x, y, pen)
    for turn, line in enumerate(figure.lines):
        x, y = straightened(*pixels(line.y, most_points))
        thin = are_many or swings(y)
        stroke = 1.0 if thin else 0.8 * width if line.dashed else width
        draw_rightwards(painter, x, y, theme.pen(line.series.colour, stroke, line.dashed))
        lone = _lone_points(line.y)  # of moves that are made now and then; no line shows them
        for x_y in zip(*placed(lone, line.y[lone]), strict=True):
            if area.contains(at := QPointF(*x_y)):
                shape, colour = line.series.shape, line.series.colour
                draw_marker(painter, at, shape, colour, 1.3 * width, line.dashed)
        # Block means have markers on their points, and others between them would mislead.
        if not thin and figure.middles is None and area.width() > _LEAST_MARKED_WIDTH * width:
            series = line.series
            for at in marker_places(x, y, area, turn, len(figure.lines), width / 3):
                draw_marker(painter, at, series.shape, series.colour, 1.6 * width, line.dashed)


def _lone_points(values: Floats) -> Ints:
    missing = np.pad(np.isnan(values), 1, constant_values=True)
    lone = np.flatnonzero(~missing[1:-1] & missing[:-2] & missing[2:])
    return lone[:: len(lone) // _MOST_LONE_POINTS + 1]


def _turns(y: Floats) -> int:
    """How often it changes between rising, falling and staying level."""
    return int(np.count_nonzero(abs(np.diff(np.sign(np.diff(y)))) > 0))


def _draw_bands(
    painter: QPainter, figure: Figure, pixels: Callable[[Floats, int], tuple[Floats, Floats]]
) -> None:
    for line in figure.lines:
        if line.band is not None:
            edges = zip(*(pixels(edge, 260) for edge in line.band), strict=True)
            x, y = (np.concatenate((low, high[::-1])) for low, high in edges)
            painter.fillPath(
                pg.arrayToQPath(x, y, connect="all"), theme.faded(line.series.colour, 0.16)
            )
