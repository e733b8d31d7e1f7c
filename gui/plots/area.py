"""Where a plot's values lie on the screen: its axes, its margins and its zoom."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QFont

from core.arrays import Floats
from gui import theme
from gui.plots.axes import Axes, QuietAxis, Scale, Ticks
from gui.theme.drawing import width_of

Values = TypeVar("Values", float, Floats)
Ranges = tuple[tuple[float, float], tuple[float, float]]


class _Signals(QObject):
    zoomed = Signal()  # any chart


signals = _Signals()


@dataclass
class Zoom:
    """Charts that share one zoom together."""

    ranges: Ranges | None = None


class PlotArea(pg.GraphicsView):  # type: ignore[misc]
    """A view box and two axes. A PlotItem would add menus and a layout that are not used."""

    tick_pixels = 14  # the size of the numbers on the axes
    grid_side = "left"
    has_baseline = False

    def __init__(self, zoom: Zoom | None) -> None:
        super().__init__(background=None)
        self.axes: Axes | None = None
        self.zoom = zoom or Zoom()
        # What the items were last set for.
        self._laid_out: object = None
        self._drawn: object = None
        self._styled: object = None
        self._area = QRectF()
        self._whole: Ranges | None = None
        self.box = self._new_box()
        self.box.sigRangeChangedManually.connect(self._note_zoom)
        self._sides = QuietAxis("left", self.box), QuietAxis("bottom", self.box)
        for side in self._sides:
            self.addItem(side)

    def _new_box(self) -> pg.ViewBox:
        box = pg.ViewBox(enableMenu=False)
        box.disableAutoRange()
        self.addItem(box)
        return box

    def margins(self) -> QMarginsF:
        """Around the area, at a scale of 1. The left one holds numbers of any length."""
        assert self.axes is not None
        font, ticks = self.font_of(14), self.axes.y.ticks(*self.ranges[1], 5)
        widest = max((width_of(text, font) for _, text in ticks), default=0)
        return QMarginsF(max(widest / self.ui_scale + 12, 46), 38, self.axes.label_room, 46)

    def show_axes(self, axes: Axes | None) -> None:
        """Without axes the chart is blank. Other ends than before end the zoom."""
        self.axes = axes
        if axes:
            before, self._whole = (
                self._whole,
                ((axes.x.low, axes.x.high), (axes.y.low, axes.y.high)),
            )
            if self.is_zoomed and before not in (None, self._whole):
                self.reset_zoom()
        self.redraw()

    def redraw(self) -> None:
        self._laid_out = self._drawn = None
        self.viewport().update()

    def redraw_overlay(self) -> None:
        self.viewport().update()

    @property
    def is_zoomed(self) -> bool:
        return self.zoom.ranges is not None

    def reset_zoom(self) -> None:
        self.zoom.ranges = None
        signals.zoomed.emit()

    def _note_zoom(self) -> None:
        if self._whole:
            across, up = self.box.viewRange()
            is_whole = np.allclose(np.diff([across, up]), np.diff(self._whole), atol=0)
            self.zoom.ranges = None if is_whole else (tuple(across), tuple(up))
            signals.zoomed.emit()

    # Geometry.

    @property
    def ui_scale(self) -> float:
        return theme.scale_of(self)

    def font_of(self, pixels: float = theme.BASE_PIXELS, bold: bool = False) -> QFont:
        return theme.font(self, pixels, bold)

    @property
    def ranges(self) -> Ranges:
        """The values in view, across and up."""
        self._lay_out()
        across, up = self.box.viewRange()
        return tuple(across), tuple(up)

    @property
    def area(self) -> QRectF:
        self._lay_out()
        return QRectF(self._area)

    def pixels(self, x: Values, y: Values) -> tuple[Values, Values]:
        self._lay_out()
        to = self.box.childGroup.sceneTransform()
        return to.m11() * x + to.dx(), to.m22() * y + to.dy()

    def at(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(float(x), float(y)))

    def value_at(self, point: QPointF) -> tuple[float, float]:
        self._lay_out()
        value = self.box.mapSceneToView(point)
        return value.x(), value.y()

    def is_in_view(self, x: float) -> bool:
        left, right = self.ranges[0]
        return left <= x <= right

    def _lay_out(self) -> None:
        wanted = (self.size(), self.ui_scale, self.zoom.ranges)
        if self.axes is None or wanted == self._laid_out:
            return
        self._laid_out = wanted
        self._set_range(self.axes.x, self.axes.y)
        area = QRectF(self.rect().marginsRemoved((self.margins() * self.ui_scale).toMargins()))
        self._area = area
        self.box.setGeometry(area)
        if self._sides[0].fixedWidth != area.left():  # or pyqtgraph would draw it anew
            self._sides[0].setWidth(area.left())
        self._sides[0].setGeometry(QRectF(0, area.top(), area.left(), area.height()))
        self._sides[1].setGeometry(QRectF(area.left(), area.bottom(), area.width(), 1))
        self.box.updateMatrix()

    def _set_range(self, x: Scale, y: Scale) -> None:
        box = self.box
        box.invertX(x.inverted)
        box.invertY(y.inverted)
        box.setMouseEnabled(x.zooms, y.zooms)
        least = [scale.least or (scale.high - scale.low) / 1000 for scale in (x, y)]
        box.setLimits(
            xMin=x.low, xMax=x.high, yMin=y.low, yMax=y.high, minXRange=least[0], minYRange=least[1]
        )
        across, up = self.zoom.ranges or ((x.low, x.high), (y.low, y.high))
        box.setRange(xRange=across, yRange=up, padding=0)

    def ticks(self) -> Sequence[Ticks]:
        """Up, and then across."""
        assert self.axes is not None
        (across, up), room = self.ranges, self.area.size() / self.ui_scale
        return (
            self.axes.y.ticks(*up, min(5, room.height() / 22)),
            self.axes.x.ticks(*across, min(7, room.width() / 55)),
        )

    def _style_axes(self) -> None:
        font, gap = self.font_of(self.tick_pixels), round((self.tick_pixels - 10) * self.ui_scale)
        if (wanted := (self.ticks(), font, theme.NAME)) == self._styled:
            return  # or pyqtgraph would draw them anew
        self._styled = wanted
        for side, own in zip(self._sides, self.ticks(), strict=True):
            has_line = self.has_baseline and side.orientation == "bottom"
            has_grid = side.orientation == self.grid_side
            colour = theme.RULE if has_line else theme.GRID
            side.setPen(theme.ruler(colour, 1) if has_line else None)
            side.setTickPen(theme.ruler(colour, 1) if has_line or has_grid else pg.mkPen(None))
            side.setGrid(255 if has_grid else False)
            side.setTextPen(theme.MUTED)
            length = 0 if has_grid and side.orientation == "bottom" else gap
            side.setStyle(tickFont=font, tickLength=length, tickTextOffset=gap)
            side.setTicks([own])
            side.setZValue(-1000)
