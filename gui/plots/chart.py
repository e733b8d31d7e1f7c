"""A still figure with two quiet axes, for the views that do not plot against periods."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Floats
from gui import theme
from gui.plots.annotations import spread_out
from gui.plots.strokes import draw_polyline
from gui.plots.ticks import round_ticks, tick_text
from gui.theme.drawing import CENTRE, RIGHT, draw_marker, draw_text
from gui.theme.series import Series
from gui.widgets.controls import name_picture

_LEFT_MARGIN = 46
Values = TypeVar("Values", float, Floats)


@dataclass(frozen=True)
class Scale:
    title: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] | None = None  # round numbers, unless given


@dataclass(frozen=True)
class Axes:
    title: str
    x: Scale
    y: Scale
    label_room: float = 12  # right of the plot, in pixels at a scale of 1


class Chart(QWidget):
    """A subclass sets `axes`, calls `update`, and paints its content in `draw`."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__()
        self.axes: Axes | None = None
        self._measured: object = None
        self._painted: QRectF | None = None  # the area, which each point of a paint asks for
        self._left: float = _LEFT_MARGIN
        name_picture(self, name, tip or f"{name}.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def draw(self, painter: QPainter) -> None:
        """Over the grid, with antialiasing on."""

    @property
    def scale(self) -> float:
        return theme.scale_of(self)

    @property
    def area(self) -> QRectF:
        margins = (self._left_margin(), 38, -(self.axes.label_room if self.axes else 0), -46)
        scale = self.scale
        return QRectF(self.rect()).adjusted(*(scale * margin for margin in margins))

    def _left_margin(self) -> float:
        """Wide enough for the numbers on the axis, which may be in the millions."""
        if self.axes is None:
            return _LEFT_MARGIN
        if (asked := (self.axes.y, self.scale)) != self._measured:
            measure = QFontMetrics(theme.font(self, 14)).horizontalAdvance
            widest = max((measure(text) for _, text in _ticks(self.axes.y, 5)), default=0)
            self._measured, self._left = asked, max(widest / self.scale + 12, _LEFT_MARGIN)
        return self._left

    def pixels(self, x: Values, y: Values) -> tuple[Values, Values]:
        assert self.axes is not None
        area = self.area if self._painted is None else self._painted
        across, up = self.axes.x, self.axes.y
        return (
            area.left() + (x - across.low) * (area.width() / (across.high - across.low)),
            area.bottom() - (y - up.low) * (area.height() / (up.high - up.low)),
        )

    def at(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(float(x), float(y)))

    def value_at(self, point: QPointF) -> tuple[float, float]:
        assert self.axes is not None
        area, across, up = self.area, self.axes.x, self.axes.y
        return (
            across.low + (point.x() - area.left()) / area.width() * (across.high - across.low),
            up.low + (area.bottom() - point.y()) / area.height() * (up.high - up.low),
        )

    def line(
        self,
        painter: QPainter,
        x: Floats,
        y: Floats,
        colour: str | QColor,
        width: float = 2.8,
        dashed: bool = False,
    ) -> None:
        pen = theme.pen(colour, width * theme.line_scale(self), dashed)
        draw_polyline(painter, *self.pixels(x, y), pen)

    def marker(
        self, painter: QPainter, x: float, y: float, series: Series, hollow: bool = False
    ) -> None:
        draw_marker(painter, self.at(x, y), series.shape, series.colour, 5 * self.scale, hollow)

    def label_ends(self, painter: QPainter, ends: Sequence[tuple[Series, float]]) -> None:
        """Names each series right of the plot, near the given height."""
        area, scale = self.area, self.scale
        wanted = [self.at(0, y).y() for _, y in ends]
        painter.setFont(theme.font(self, bold=True))
        places = spread_out(wanted, 19 * scale, area.top(), area.bottom())
        for (series, _), y in zip(ends, places, strict=True):
            at = QPointF(area.right() + 14 * scale, y)
            draw_marker(painter, at, series.shape, series.colour, 4.5 * scale)
            at += QPointF(11 * scale, 0)
            draw_text(painter, at, series.label, series.colour, room=self.width() - at.x())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.axes is not None and not (area := self.area).isEmpty():
            self._painted = area
            try:
                with QPainter(self) as painter:
                    self._draw_axes(painter, self.axes)
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    self.draw(painter)
            finally:
                self._painted = None

    def _draw_axes(self, painter: QPainter, axes: Axes) -> None:
        area, scale = self.area, self.scale
        painter.setFont(theme.font(self, 16, bold=True))
        at = QPointF(area.left(), 15 * scale)
        at.setX(draw_text(painter, at, axes.title, room=self.width() - at.x()))
        at += QPointF(12 * scale * bool(axes.title), 0)
        painter.setFont(theme.font(self, 14))
        draw_text(painter, at, axes.y.title, theme.MUTED, room=self.width() - at.x())
        for value, text in _ticks(axes.y, min(5, area.height() / (22 * scale))):
            y = self.at(0, value).y()
            draw_text(painter, QPointF(area.left() - 10 * scale, y), text, theme.MUTED, RIGHT)
            painter.setPen(QColor(theme.GRID))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
        for value, text in _ticks(axes.x, min(7, area.width() / (55 * scale))):
            below = QPointF(self.at(value, 0).x(), area.bottom() + 17 * scale)
            draw_text(painter, below, text, theme.MUTED, CENTRE)
        below = QPointF(area.center().x(), area.bottom() + 35 * scale)
        draw_text(painter, below, axes.x.title, theme.MUTED, CENTRE, room=self.width())


def _ticks(scale: Scale, most: float) -> Sequence[tuple[float, str]]:
    if scale.ticks is not None:
        return scale.ticks
    return [(value, tick_text(value)) for value in round_ticks(scale.low, scale.high, most)]
