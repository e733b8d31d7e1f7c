"""A set of pyqtgraph items that each drawing fills again, since new ones are slow to make."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsSimpleTextItem

from core.arrays import Floats
from gui import theme
from gui.theme.drawing import LEFT, marker_outline, shaped_text

_NO_PEN = QPen(Qt.PenStyle.NoPen)
_MARKER_BOX = 3.5  # the side of a square that holds any marker, in radii
_FEW_MARKERS = 100
_MANY_POINTS = 100
_EXPORTED_ROWS = 800
_Style = tuple[QPainterPath, float, QPen, QBrush]
_Mapping = Callable[[Floats, Floats], tuple[Floats, Floats]]

# The kinds of item. A layer keeps a list of each.
_curve = partial(pg.PlotCurveItem, antialias=True)
_polygon = partial(pg.PlotCurveItem, pen=None, fillLevel="enclosed")
_bars = partial(pg.BarGraphItem, x0=[0], x1=[0], y0=[0], y1=[0])
_image = partial(pg.ImageItem, axisOrder="row-major")
_scatter = partial(pg.ScatterPlotItem, antialias=True)
_marker = partial(QGraphicsPathItem)  # apart from the panels, since markers are scaled


class Layer:
    """Items lie in the order of their drawing. Markers and texts take pixels only."""

    def __init__(self, add: Callable[[QGraphicsItem], None], z: float) -> None:
        self._add, self._z = add, z
        self._items: dict[Callable[[], Any], list[Any]] = defaultdict(list)
        self._used: dict[Callable[[], Any], int] = defaultdict(int)
        self._vectors = False  # whether the drawing is for export
        self._markers: list[tuple[float, float, _Style]] = []
        self.cosmetic_scale: float | None = None  # device pixels to a pixel, in a stretched box
        self.to_pixels: _Mapping | None = None  # for values that go into a box of pixels

    @contextmanager
    def drawing(self, vectors: bool = False) -> Iterator[None]:
        """What is not drawn again is hidden."""
        self._used.clear()
        self._markers, self._vectors = [], vectors
        yield
        self._place_markers()
        for kind, items in self._items.items():
            for at, item in enumerate(items):
                item.setVisible(at < self._used[kind])

    def _place_markers(self) -> None:
        """A scatter item has a fixed cost that a drag would feel, so a few stand alone."""
        if len(self._markers) <= _FEW_MARKERS:
            for x, y, (symbol, size, pen, brush) in self._markers:
                item = self._take(_marker)
                if getattr(item, "style", None) != (symbol, size, pen, brush):
                    item.style = symbol, size, pen, brush
                    item.setPath(symbol)
                    item.setScale(size)
                    item.setPen(pen)
                    item.setBrush(brush)
                item.setPos(x, y)
            return
        across, up, styles = zip(*self._markers, strict=True)
        symbols, sizes, pens, brushes = map(list, zip(*styles, strict=True))
        self._take(_scatter).setData(
            across,
            up,
            symbol=symbols,
            size=sizes,
            pen=pens,
            brush=brushes,
            useCache=not self._vectors,
        )

    def _take(self, kind: Callable[[], Any]) -> Any:
        items, at = self._items[kind], self._used[kind]
        if at == len(items):
            items.append(kind())
            self._add(items[-1])
        self._used[kind] += 1
        items[at].setZValue(self._z + sum(self._used.values()) / 1e6)
        return items[at]

    def _placed(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        across, up = np.asarray(x, float), np.asarray(y, float)
        if across.shape != up.shape:
            across, up = np.broadcast_arrays(across, up)
        across, up = across.ravel(), up.ravel()
        return self.to_pixels(across, up) if self.to_pixels else (across, up)

    def _pen(self, pen: QPen | None) -> QPen:
        if pen is None or self.cosmetic_scale is None:
            return pen or _NO_PEN
        cosmetic = QPen(pen)
        cosmetic.setCosmetic(True)
        if pen.widthF() > 1:  # Qt is far quicker with a line of one device pixel
            cosmetic.setWidthF(pen.widthF() * self.cosmetic_scale)
        return cosmetic

    def line(
        self, x: ArrayLike, y: ArrayLike, pen: QPen, pairs: bool = False, smooth: bool = False
    ) -> None:
        """A NaN leaves a gap. With `pairs`, each two points are a line of their own.

        A line of many points is drawn as segments, which is quick, unless it must be `smooth`:
        their joints show where the points lie far apart.
        """
        (x, y), is_opaque = self._placed(x, y), pen.color().alpha() == 255
        if not len(x) or (self._vectors and not is_opaque and np.ptp(x) + np.ptp(y) < 0.01):
            return  # a translucent line of no length makes a faulty PDF
        # Segments are quick, but would restart dashes and darken a translucent line's joints.
        is_plain = is_opaque and pen.style() == Qt.PenStyle.SolidLine and not self._vectors
        in_segments = is_plain and (pairs or (len(x) > _MANY_POINTS and not smooth))
        if in_segments and not pairs:
            pen = QPen(pen.brush(), pen.widthF())  # square ends are quicker than round ones
        curve = self._take(_curve)
        curve.setSegmentedLineMode("on" if in_segments else "off")
        curve.setData(x, y, pen=self._pen(pen), connect="pairs" if pairs else "finite")

    def polygon(self, x: ArrayLike, y: ArrayLike, colour: QColor) -> None:
        self._take(_polygon).setData(*self._placed(x, y), brush=colour)

    def bars(
        self,
        x: tuple[ArrayLike, ArrayLike],
        y: tuple[ArrayLike, ArrayLike],
        colour: str | QColor,
        pen: QPen | None = None,
    ) -> None:
        """`x` and `y` each give the bars' two edges."""
        left, right, low, high = np.broadcast_arrays(*x, *y)
        if left.size:
            (x0, y0), (x1, y1) = self._placed(left, low), self._placed(right, high)
            self._take(_bars).setOpts(x0=x0, x1=x1, y0=y0, y1=y1, brush=colour, pen=self._pen(pen))

    def cells(self, x: ArrayLike, y: ArrayLike, opacity: Floats, colour: str) -> None:
        """`opacity` is (rows, columns), and `x` and `y` give the outer edges in that order."""
        (x0, x1), (y0, y1) = self._placed(x, y)
        if self._vectors:  # a viewer blurs an image that it has to stretch
            opacity = opacity.repeat(-(-_EXPORTED_ROWS // len(opacity)), axis=0)
        paper, full = np.array([QColor(each).getRgb() for each in (theme.PAPER, colour)])[:, :3]
        item, table = self._take(_image), np.linspace(paper, full, 256).round().astype(np.uint8)
        item.setImage((255 * opacity).astype(np.uint8, order="C"), autoLevels=False, lut=table)
        item.setRect(x0, y0, x1 - x0, y1 - y0)

    def panel(
        self, rect: QRectF, colour: str | QColor, radius: float = 0, pen: QPen | None = None
    ) -> None:
        item, outline = self._take(QGraphicsPathItem), QPainterPath()
        outline.addRoundedRect(rect, radius, radius)
        item.setPath(outline)
        item.setBrush(QColor(colour))
        item.setPen(self._pen(pen))

    def markers(
        self,
        x: ArrayLike,
        y: ArrayLike,
        shape: int,
        colour: str | QColor,
        radius: float,
        hollow: bool = False,
    ) -> None:
        """They lie over the rest of the layer."""
        style = _style(shape, QColor(colour).rgba(), radius, theme.PAPER if hollow else None)
        across, up = self._placed(x, y)
        self._markers += [(*at, style) for at in zip(across.tolist(), up.tolist(), strict=True)]

    def text(
        self,
        x: float,
        y: float,
        text: str,
        font: QFont,
        colour: str | QColor | None = None,
        align: float = LEFT,
        room: float | None = None,
        upward: bool = False,
    ) -> float:
        """One plain line, centred on `y` and cut short if it lacks `room`. Returns its right.

        One that is read `upward` starts at `y`, and is centred on `x`.
        """
        one_line = " ".join(text.splitlines())
        shaped, width, rise = shaped_text(one_line, font, None if room is None else int(room))
        left = x - align * width
        if shaped.text():
            # pyqtgraph's TextItem is slower, and cuts off text where a viewer's typeface is wider.
            item = self._take(QGraphicsSimpleTextItem)
            if item.font() != font:
                item.setFont(font)
            item.setText(shaped.text())
            item.setBrush(QColor(colour or theme.INK))
            item.setRotation(-90 if upward else 0)
            item.setPos(*map(round, (x - rise, y) if upward else (left, y - rise)))
        return left + width


@lru_cache(maxsize=1024)
def _style(shape: int, rgba: int, radius: float, inside: str | None) -> _Style:
    """Kept, since pyqtgraph knows a style by its objects. Its symbols fill a unit square."""
    colour, unit = QColor.fromRgba(rgba), 1 / _MARKER_BOX
    pen = theme.pen(colour, unit / 2.6) if inside else _NO_PEN
    return marker_outline(shape, unit), radius / unit, pen, QBrush(QColor(inside or colour))
