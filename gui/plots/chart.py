"""The base of every plot: axes, zoom, a cursor, a read-out, the theme and export."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from textwrap import wrap
from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QMarginsF, QObject, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QRegion, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QSizePolicy, QWidget

from core.arrays import Floats
from gui import theme
from gui.plots.axes import Axes, QuietAxis, Scale, Ticks
from gui.plots.labels import ReadOut, draw_read_out, number_text
from gui.plots.layer import Layer
from gui.theme.drawing import CENTRE, width_of
from gui.theme.series import Series
from gui.widgets.controls import name_picture

Values = TypeVar("Values", float, Floats)
Ranges = tuple[tuple[float, float], tuple[float, float]]


class _Signals(QObject):
    zoomed = Signal()  # any chart


signals = _Signals()


@dataclass
class Zoom:
    """Charts that share one zoom together."""

    ranges: Ranges | None = None


class Chart(pg.GraphicsView):  # type: ignore[misc]
    """A subclass calls `show_axes` with each change, and fills the layers in `draw`.

    `data` takes values and is clipped to the plot's `area`. The other layers take pixels.
    It is a view box and two axes, since a PlotItem's unused menus would take most of the time
    to make one.
    """

    tick_pixels = 14  # the size of the numbers on the axes
    grid_side = "left"
    has_baseline = False
    picks_by_dragging = True

    def __init__(self, name: str, tip: str = "", zoom: Zoom | None = None) -> None:
        super().__init__(background=None)
        self.axes: Axes | None = None
        self.zoom = zoom or Zoom()
        self.pointer: QPointF | None = None
        self.pressed_at: QPointF | None = None
        self._is_picking = self._is_exporting = False
        self._cursor_x: float | None = None
        # What the items were last set for.
        self._laid_out: object = None
        self._ranged: object = None
        self._drawn: object = None
        self._styled: object = None
        self._area = QRectF()
        self._whole: Ranges | None = None
        self.box = self._new_box()
        self.box.sigRangeChangedManually.connect(self._note_zoom)
        self._sides = QuietAxis("left", self.box), QuietAxis("bottom", self.box)
        for side in self._sides:
            self.addItem(side)
        self.data = Layer(self.box.addItem, 0)
        self.behind, self.page, self.overlay, self._read_out = (
            Layer(self.addItem, z) for z in (-2000, 1, 2, 3)
        )
        # Items change just before a paint. Left to the scene, that would ask for another.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # so that a drop reaches the window
        self.viewport().setAcceptDrops(False)
        name_picture(self, name, tip or f"{name}.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        theme.signals.changed.connect(self.redraw_overlay)
        signals.zoomed.connect(self.redraw_overlay)

    def _new_box(self) -> pg.ViewBox:
        box = pg.ViewBox(enableMenu=False)
        box.disableAutoRange()
        self.addItem(box)
        return box

    # For a subclass to define.

    def draw(self) -> None:
        """Called before a paint if the content, the size, the zoom or the theme has changed."""

    def draw_overlay(self) -> None:
        """Called before every paint, for the cursor and what else moves alone."""

    def pick(self, point: QPointF) -> None:
        """The left button is pressed or dragged there."""

    def read_out(self, point: QPointF) -> ReadOut | None:
        assert self.axes is not None
        titles, values = (self.axes.x.title, self.axes.y.title), self.value_at(point)
        return ReadOut(
            "", [(t, theme.MUTED, number_text(v)) for t, v in zip(titles, values, strict=True)]
        )

    def margins(self) -> QMarginsF:
        """Around the area, at a scale of 1. The left one holds numbers of any length."""
        assert self.axes is not None
        font, ticks = self.font_of(14), self.axes.y.ticks(*self.ranges[1], 5)
        widest = max((width_of(text, font) for _, text in ticks), default=0)
        return QMarginsF(max(widest / self.ui_scale + 12, 46), 38, self.axes.label_room, 46)

    def draw_titles(self) -> None:
        assert self.axes is not None
        axes, area, scale, end = self.axes, self.area, self.ui_scale, self.width() - 4
        x, small = area.left(), self.font_of(14)
        if axes.title:
            x = self.page.text(x, 15 * scale, axes.title, self.font_of(16, True), room=end - x)
            x += 12 * scale
        self.page.text(x, 15 * scale, axes.y.title, small, theme.MUTED, room=end - x)
        y = self.height() - 10.5 * scale
        self.page.text(area.center().x(), y, axes.x.title, small, theme.MUTED, CENTRE, end)

    # Changes.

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

    def nearest(self, point: QPointF, x: Floats, y: Floats) -> int:
        across, up = self.pixels(x, y)
        return int(np.hypot(across - point.x(), up - point.y()).argmin())

    def is_in_view(self, x: float) -> bool:
        left, right = self.ranges[0]
        return left <= x <= right

    def _lay_out(self) -> None:
        wanted = (self.size(), self.ui_scale, self.zoom.ranges)
        if self.axes is None or wanted == self._laid_out:
            return
        self._laid_out = wanted
        self._set_range(self.axes.x, self.axes.y)
        # In whole pixels, to which Qt clips more quickly.
        area = QRectF(self.rect().marginsRemoved((self.margins() * self.ui_scale).toMargins()))
        if area != self._area:
            self._area = area
            self.box.setGeometry(area)
            self._sides[0].setWidth(area.left())
            self._sides[0].setGeometry(QRectF(0, area.top(), area.left(), area.height()))
            self._sides[1].setGeometry(QRectF(area.left(), area.bottom(), area.width(), 1))
        self.box.updateMatrix()

    def _set_range(self, x: Scale, y: Scale) -> None:
        if (wanted := (x, y, self.zoom.ranges)) == self._ranged:
            return
        self._ranged, box = wanted, self.box
        box.invertX(x.inverted)
        box.invertY(y.inverted)
        box.setMouseEnabled(x.zooms, y.zooms)
        least = [scale.least or (scale.high - scale.low) / 1000 for scale in (x, y)]
        box.setLimits(
            xMin=x.low, xMax=x.high, yMin=y.low, yMax=y.high, minXRange=least[0], minYRange=least[1]
        )
        across, up = self.zoom.ranges or ((x.low, x.high), (y.low, y.high))
        box.setRange(xRange=across, yRange=up, padding=0)

    # Drawing, with values.

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str | QColor, width: float, dashed: bool = False
    ) -> None:
        pen = theme.pen(colour, width * theme.line_scale(self), dashed)
        self.data.line(x, y, pen, smooth=True)

    def markers(
        self,
        x: ArrayLike,
        y: ArrayLike,
        series: Series,
        radius: float = 5,
        hollow: bool = False,
        layer: Layer | None = None,
        opacity: float = 1.0,
    ) -> None:
        """Those in view are drawn whole, even on the edge of the area."""
        across, up = self.pixels(*np.broadcast_arrays(np.array(x, float), np.array(y, float)))
        area = self._area.adjusted(-1, -1, 1, 1)
        seen = (across >= area.left()) & (across <= area.right())
        seen &= (up >= area.top()) & (up <= area.bottom())
        colour, size = theme.faded(series.colour, opacity), radius * self.ui_scale
        (layer or self.page).markers(across[seen], up[seen], series.shape, colour, size, hollow)

    def draw_cursor(self, x: float, top: float = 0) -> None:
        """`x` is in pixels, and `top` is left free."""
        area, self._cursor_x = self.area, x
        if not self.is_zoomed or area.left() <= x <= area.right():
            width = 1.5 * self.ui_scale
            line = QRectF(x - width / 2, area.top() + top, width, area.height() - top)
            self.overlay.panel(line, theme.faded(theme.INK, 0.6))

    def draw_message(self, text: str) -> None:
        """In place of the content."""
        area, font = self.area, self.font_of()
        letters = int(0.9 * area.width() * len(text) / max(width_of(text, font), 1))
        for at, line in enumerate(wrap(text, max(letters, 10))):
            y = area.top() + 0.36 * area.height() + at * 19 * self.ui_scale
            self.page.text(area.center().x(), y, line, font, theme.MUTED, CENTRE)

    # Painting.

    def _prepare(self) -> None:
        """Brings the items up to date, so a chart that is out of sight costs nothing."""
        is_blank = self.axes is None or self.area.isEmpty()
        vectors, ratio = self._is_exporting, self.devicePixelRatioF()
        wanted = (self._laid_out, is_blank, theme.NAME, theme.line_scale(self), ratio, vectors)
        if wanted != self._drawn:
            self._drawn = wanted
            self.data.cosmetic_scale = None if vectors else ratio
            for side in self._sides:
                side.setVisible(not is_blank)
            with (
                self.behind.drawing(vectors),
                self.data.drawing(vectors),
                self.page.drawing(vectors),
            ):
                if not is_blank:
                    self._style_axes()
                    self.draw_titles()
                    self.draw()
        with self.overlay.drawing(vectors), self._read_out.drawing():
            if not is_blank:
                self.draw_overlay()
                is_reading = self.pressed_at is None and not vectors
                if is_reading and self.pointer and (read := self.read_out(self.pointer)):
                    draw_read_out(self._read_out, self, read, self.pointer)

    def ticks(self) -> Sequence[Ticks]:
        """Up, and then across."""
        assert self.axes is not None
        (across, up), room = self.ranges, self.area.size() / self.ui_scale
        return (
            self.axes.y.ticks(*up, min(5, room.height() / 22)),
            self.axes.x.ticks(*across, min(7, room.width() / 55)),
        )

    def _style_axes(self) -> None:
        ticks, font = self.ticks(), self.font_of(self.tick_pixels)
        if (wanted := (ticks, font, theme.NAME)) == self._styled:
            return
        self._styled, gap = wanted, round((self.tick_pixels - 10) * self.ui_scale)
        for side, own in zip(self._sides, ticks, strict=True):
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

    def paintEvent(self, event: QPaintEvent) -> None:
        self._prepare()
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, QColor(theme.PAPER))

    @cached_property
    def _export(self) -> tuple[pg.ViewBox, Layer]:
        box = self._new_box()
        box.invertY()
        layer = Layer(box.addItem, 0)
        layer.to_pixels = self.pixels
        return box, layer

    def paint_exported(self, painter: QPainter) -> None:
        """The same items, in a box whose unit is the pixel. A stretched box needs cosmetic pens,
        which stay thin in an enlarged picture and become blocks in many viewers of SVG."""
        on_screen, (box, self.data) = self.data, self._export
        area = self.area
        box.setGeometry(area)
        box.setRange(area, padding=0)
        box.show()
        self.box.childGroup.hide()
        self._is_exporting = True
        try:
            QWidget.render(self.viewport(), painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
        finally:
            self.data, self._is_exporting = on_screen, False
            self.box.childGroup.show()
            box.hide()

    # The mouse.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A drag picks. Once zoomed in it pans, unless it starts on the cursor."""
        if self.axes is None or self.area.isEmpty():
            return
        self.pressed_at = point = event.position()
        cursor, reach = self._cursor_x, 7 * self.ui_scale
        on_cursor = cursor is not None and abs(point.x() - cursor) < reach
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._is_picking = is_left and (on_cursor or not self.is_zoomed)
        if self._is_picking:
            self.pick(point)
        else:
            super().mousePressEvent(event)
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position() if self.area.contains(event.position()) else None
        if self._is_picking and self.picks_by_dragging:
            self.pick(event.position())
        elif self.pressed_at is not None and not self._is_picking:
            super().mouseMoveEvent(event)
        self.redraw_overlay()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Where there is no cursor to drag, a click picks even when zoomed in."""
        pressed_at, was_picking = self.pressed_at, self._is_picking
        self.pressed_at, self._is_picking = None, False
        if pressed_at is not None and not was_picking:
            super().mouseReleaseEvent(event)
            is_click = (event.position() - pressed_at).manhattanLength() < 4
            if is_click and self._cursor_x is None and event.button() == Qt.MouseButton.LeftButton:
                self.pick(pressed_at)
        event.accept()
        self.redraw_overlay()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.is_zoomed:
            self.reset_zoom()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """On a page that scrolls, it zooms only with Ctrl."""
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.axes and (has_control or not _scrolls(self.parentWidget())):
            self._lay_out()
            super().wheelEvent(event)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.redraw_overlay()
        super().leaveEvent(event)


def _scrolls(widget: Any) -> bool:
    if isinstance(widget, QAbstractScrollArea) and widget.verticalScrollBar().maximum() > 0:
        return True
    return widget is not None and _scrolls(widget.parentWidget())
