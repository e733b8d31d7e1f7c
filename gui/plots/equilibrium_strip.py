"""The equilibrium sets, one column each, on the scale of the plot to their left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.analysis.marks import Mark
from core.simulate.paths import Measure
from gui import theme
from gui.plots.path_plot import PathPlot
from gui.theme.drawing import CENTRE, draw_marker, draw_text, text_width
from gui.theme.series import Series
from gui.widgets.controls import name_control

MOST_SETS = 9
_WIDEST_STRIP, _WIDEST_COLUMN = 250, 68


class EquilibriumStrip(QWidget):
    def __init__(self, plot: PathPlot) -> None:
        super().__init__()
        self._plot = plot
        self.marks: tuple[Mark, ...] = ()
        self._series: tuple[Series, ...] = ()
        self._measure: Measure = "probabilities"
        plot.box.sigRangeChanged.connect(self._repaint)
        plot.box.sigResized.connect(self._repaint)

    def _repaint(self) -> None:
        self.update()

    def show_marks(
        self, marks: tuple[Mark, ...], series: tuple[Series, ...], measure: Measure
    ) -> None:
        if (marks, series, measure) == (self.marks, self._series, self._measure):
            return
        self.marks, self._series, self._measure = marks, series, measure
        name_control(self, "Equilibrium sets", "\n".join(map(self._describe, marks)))
        self._fit()
        self.update()

    def _describe(self, mark: Mark) -> str:
        low, high = mark.spans[self._measure]
        spans = (dict.fromkeys(f"{end[s.row]:.4g}" for end in (low, high)) for s in self._series)
        return f"{mark.kind}: ({', '.join(' to '.join(span) for span in spans)})"

    def _fit(self) -> None:
        self.setFixedWidth(round(strip_width(len(self.marks)) * theme.scale_of(self)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, to_pixels = self._plot.area, self._plot.to_pixels
        room = QRectF(0, area.top(), self.width(), area.height())
        with QPainter(self) as painter:
            columns = SetColumns(
                self, self._series, self._measure, lambda y: to_pixels.map(QPointF(0, y)).y()
            )
            columns.draw(painter, self.marks, room)


def strip_width(sets: int) -> int:
    return min(_WIDEST_COLUMN * sets, _WIDEST_STRIP)


@dataclass(frozen=True)
class SetColumns:
    widget: QWidget
    series: tuple[Series, ...]
    measure: Measure
    height_of: Callable[[float], float]
    fade_imperfect: bool = False

    def draw(self, painter: QPainter, marks: Sequence[Mark], room: QRectF) -> None:
        if not marks:
            return
        scale, width, left = theme.scale_of(self.widget), room.width() / len(marks), room.left()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(self.widget, 14))
        below = QPointF(room.center().x(), room.bottom() + 14 * scale)
        draw_text(painter, below, "Equilibria", theme.MUTED, CENTRE)
        painter.setFont(theme.font(self.widget, 14, bold=True))
        for kind, alike in groupby(marks, key=lambda mark: mark.kind):
            first = left
            for mark in alike:
                column = QRectF(left + 2 * scale, room.top(), width - 4 * scale, room.height())
                painter.setOpacity(0.25 if self.fade_imperfect and mark.is_imperfect else 1.0)
                self._draw_set(painter, mark, column)
                left += width
            lines = kind.split() if text_width(painter, kind) > left - first else [kind]
            for at, line in enumerate(lines):
                rise = 15 + 13 * ((len(lines) - 1) / 2 - at)
                above = QPointF((first + left) / 2, room.top() - rise * scale)
                draw_text(painter, above, line, align=CENTRE, room=left - first)
            painter.setOpacity(1.0)

    def _draw_set(self, painter: QPainter, mark: Mark, column: QRectF) -> None:
        scale = theme.scale_of(self.widget)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.GROUND))
        painter.drawRoundedRect(column, 4 * scale, 4 * scale)
        pitch = column.width() / (len(self.series) + 0.6)
        radius = min(5.5 * scale, pitch * 0.42)
        painter.save()
        painter.setClipRect(column.adjusted(0, -radius, 0, radius))
        for at, series in enumerate(self.series):
            x = column.left() + (at + 0.8) * pitch
            low, high = (
                QPointF(x, self.height_of(end[series.row])) for end in mark.spans[self.measure]
            )
            painter.setPen(theme.pen(series.colour, radius * 0.9))
            if low != high:  # a faint line of no length makes a faulty PDF
                painter.drawLine(low, high)
            for end in (low, high):
                draw_marker(painter, end, series.shape, series.colour, radius)
        painter.restore()
