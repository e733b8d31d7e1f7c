"""One pyqtgraph plot of a figure, with zoom, a cursor and a read-out."""

from itertools import chain
from math import isclose
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QShowEvent, QTransform

from gui import theme
from gui.plots import annotations
from gui.plots.curves import Curves
from gui.plots.figure import Figure
from gui.plots.ticks import RoundAxis

_PADDING = 0.035


class PathPlot(pg.GraphicsView):  # type: ignore[misc]
    """Built from a view box and two axes: a PlotItem's unused menus take 30 ms to make."""

    period_picked = Signal(int)
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.period = 1
        self.pointer: QPointF | None = None
        self._home: tuple[tuple[float, float], tuple[float, float]] | None = None
        self._margins = (0, 0, 0.0)
        self._scrubbing = False
        self._parts = pg.GraphicsLayout()
        self._parts.setSpacing(0)
        self.setCentralItem(self._parts)
        self.box = self._parts.addViewBox(0, 1, enableMenu=False)
        self.box.disableAutoRange()
        self.box.sigRangeChangedManually.connect(self._on_zoom)
        self._axes = RoundAxis("left"), RoundAxis("bottom")
        for axis, cell in zip(self._axes, ((0, 0), (1, 1)), strict=True):
            self._parts.addItem(axis, *cell)
            axis.linkToView(self.box)
        self._curves = Curves(self.box)
        # The plot says when to paint. Left to the scene, each change would be painted twice.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # a fill is quicker than a copy
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Paths")
        self.setAccessibleDescription("Alt+Left and Alt+Right move through the periods.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)  # so that a drop reaches the window
        self.viewport().setAcceptDrops(False)
        self._theme = ""
        self._recolour()
        theme.signals.changed.connect(self._recolour)

    def _recolour(self) -> None:
        """One that is out of sight waits until it is shown."""
        if self._theme == theme.NAME or not self.isVisibleTo(self.window()):
            return
        self._theme = theme.NAME
        self.setBackground(theme.PAPER)
        for axis in self._axes:
            axis.recolour()
        self._curves.update()
        self.viewport().update()

    @property
    def area(self) -> QRectF:
        area: QRectF = self.box.mapRectToScene(self.box.rect())
        return area

    @property
    def to_pixels(self) -> QTransform:
        self.box.updateMatrix()
        transform: QTransform = self.box.childGroup.sceneTransform()
        return transform

    @property
    def is_zoomed(self) -> bool:
        if self._home is None:
            return False
        ends = zip(chain(*self.box.viewRange()), chain(*self._home), strict=True)
        return not all(isclose(now, home, rel_tol=1e-5, abs_tol=1e-8) for now, home in ends)

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        axis, room = figure.axis, _PADDING * (figure.axis.high - figure.axis.low)
        home = ((0.0, figure.periods * 1.01), (axis.low - room, axis.high + room))
        if home != self._home:
            self._home = (left, right), (low, high) = home
            self.box.setLimits(
                xMin=left,
                xMax=right,
                yMin=low,
                yMax=high,
                minXRange=min(4, right),
                minYRange=(high - low) / 1000,
            )
            self.box.setRange(xRange=home[0], yRange=home[1], padding=0)
        self._fit()
        self.viewport().update()

    def show_cursor(self, period: int) -> None:
        if period != self.period:
            self.period = period
            self._show_overlay()

    def _show_overlay(self) -> None:
        self._curves.keep_picture()
        self.viewport().update()

    def zoom_to(self, ranges: Any = None) -> None:
        """Back to the whole figure, unless `ranges` are given."""
        if ranges := ranges or self._home:
            self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
            self.viewport().update()

    def _on_zoom(self) -> None:
        self.viewport().update()
        self.zoomed.emit()

    def _fit(self) -> None:
        if self.figure is None:
            return
        scale = theme.scale_of(self)
        margins = (round(30 * scale), annotations.label_room(self, self.figure), scale)
        if margins != self._margins:
            self._margins = margins
            self._parts.setContentsMargins(0, margins[0], margins[1], 0)
            for axis in self._axes:
                axis.set_font(theme.font(self, 14), scale)
            self._parts.layout.activate()
        self._curves.show_figure(self.figure, theme.line_scale(self))

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        if self.figure is not None:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas = annotations.Canvas(painter, self, self.figure, self.area, self.to_pixels)
            canvas.draw(self.period, None if self._scrubbing else self.pointer)
            painter.restore()

    def _period_at(self, point: QPointF) -> int:
        return round(self.to_pixels.inverted()[0].map(point).x())

    def _on_cursor(self, point: QPointF) -> bool:
        x = self.to_pixels.map(QPointF(self.period, 0)).x()
        return abs(point.x() - x) < 7 * theme.scale_of(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Dragging moves the cursor. Once zoomed in it pans, unless it starts on the cursor."""
        point = event.position()
        self._scrubbing = (
            event.button() == Qt.MouseButton.LeftButton
            and self.area.contains(point)
            and (not self.is_zoomed or self._on_cursor(point))
        )
        if self._scrubbing:
            self.period_picked.emit(self._period_at(point))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position() if self.area.contains(event.position()) else None
        if self._scrubbing:
            self.period_picked.emit(self._period_at(event.position()))
        else:
            super().mouseMoveEvent(event)
        self._show_overlay()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._scrubbing:
            super().mouseReleaseEvent(event)
        self._scrubbing = False
        self.viewport().update()  # the read-out comes back

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_to()
        self.zoomed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.viewport().update()
        super().leaveEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._fit()
            self.viewport().update()
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._recolour()
        self._fit()  # only now, since the font may have changed out of sight
        super().showEvent(event)
