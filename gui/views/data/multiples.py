"""Every group in a small plot of its own, as in the paper's Figures A3.1 to A3.6.

They are painted directly: a pyqtgraph plot for each group would stall the window to build.
"""

from collections.abc import Callable
from math import ceil, isnan
from time import perf_counter

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from gui import theme
from gui.plots.curves import draw_lines
from gui.plots.figure import Figure
from gui.plots.ticks import round_ticks, tick_text
from gui.theme.drawing import CENTRE, RIGHT, draw_marker, draw_text
from gui.widgets.controls import name_picture

_LEAST_WIDTH, _LEAST_HEIGHT = 112, 92
_SECONDS_A_PAINT = 0.008  # the cells that are left come in the next frame


class Multiples(QAbstractScrollArea):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("multiples")
        self.setFrameShape(QFrame.Shape.NoFrame)
        name_picture(self, "Each group", "Click a group to see it alone.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.count, self._period, self._columns, self._cell = 0, 1, 1, QSize(1, 1)
        self._figure_of: Callable[[int], Figure] | None = None
        self._pictures: dict[int, tuple[QPixmap, int]] = {}  # with the periods that each spans
        self._theme = theme.NAME  # of those pictures
        self._outdated: set[int] = set()
        self._more = QTimer(self, singleShot=True, interval=0)
        self._more.timeout.connect(self.viewport().update)

    @property
    def is_drawn(self) -> bool:
        return not self._more.isActive()

    def show_figures(self, count: int, figure_of: Callable[[int], Figure]) -> None:
        self._outdated = set(self._pictures)  # they stand until redrawn, or the view would blink
        self.count, self._figure_of = count, figure_of
        self._arrange()

    def show_cursor(self, period: int) -> None:
        if period != self._period:
            self._period = period
            self.viewport().update()

    def cell_rect(self, index: int) -> QRect:
        row, column = divmod(index, self._columns)
        x, y = column * self._cell.width(), row * self._cell.height()
        return QRect(x, y - self.verticalScrollBar().value(), *self._cell.toTuple())

    def _arrange(self) -> None:
        scale, room = theme.scale_of(self), self.maximumViewportSize()
        width, height, count = room.width() - round(10 * scale), room.height(), max(self.count, 1)

        def size(columns: int) -> float:
            return min(width / columns / 1.25, height / ceil(count / columns))

        columns = max(range(1, max(1, int(width / (_LEAST_WIDTH * scale))) + 1), key=size)
        rows = ceil(count / columns)
        cell = QSize(max(width // columns, 1), max(height // rows, round(_LEAST_HEIGHT * scale)))
        if cell != self._cell:
            self._pictures.clear()
        self._columns, self._cell = columns, cell
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, rows * cell.height() - height))
        bar.setPageStep(height)
        bar.setSingleStep(cell.height() // 3)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index in self._in_view():
            if self.cell_rect(index).contains(event.position().toPoint()):
                self.picked.emit(index)
                return

    def _in_view(self) -> range:
        top, height = self.verticalScrollBar().value(), self._cell.height()
        rows = (top // height, (top + self.viewport().height()) // height + 1)
        return range(rows[0] * self._columns, min(rows[1] * self._columns, self.count))

    def _area(self) -> QRectF:
        scale = theme.scale_of(self)
        return QRectF(0, 0, *self._cell.toTuple()).adjusted(
            14 * scale, 22 * scale, -8 * scale, -20 * scale
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._theme != theme.NAME:
            self._theme, self._pictures = theme.NAME, {}
        in_view, began = self._in_view(), perf_counter()
        self._pictures = {at: kept for at, kept in self._pictures.items() if at in in_view}
        with QPainter(self.viewport()) as painter:
            for index in in_view:
                if self._figure_of and (index in self._outdated or index not in self._pictures):
                    if perf_counter() - began < _SECONDS_A_PAINT:
                        figure = self._figure_of(index)
                        self._pictures[index] = (self._picture(figure), figure.periods)
                        self._outdated.discard(index)
                    else:
                        self._more.start()
                if index in self._pictures:
                    picture, periods = self._pictures[index]
                    painter.drawPixmap(self.cell_rect(index).topLeft(), picture)
                    self._draw_cursor(painter, index, periods)

    def paint_exported(self, painter: QPainter) -> None:
        """All at once, and as lines."""
        for index in self._in_view():
            assert self._figure_of is not None
            figure = self._figure_of(index)
            painter.save()
            painter.translate(self.cell_rect(index).topLeft())
            self._draw_cell(painter, figure)
            painter.restore()
            self._draw_cursor(painter, index, figure.periods)

    def _draw_cursor(self, painter: QPainter, index: int, periods: int) -> None:
        if 1 < self._period <= periods:
            area = self._area().translated(self.cell_rect(index).topLeft())
            x = area.left() + area.width() * self._period / periods
            painter.setPen(theme.faded(theme.INK, 0.5))
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))

    def _picture(self, figure: Figure) -> QPixmap:
        ratio = self.devicePixelRatioF()
        picture = QPixmap(self._cell * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(QColor(theme.PAPER))
        with QPainter(picture) as painter:
            self._draw_cell(painter, figure)
        return picture

    def _draw_cell(self, painter: QPainter, figure: Figure) -> None:
        scale, area = theme.scale_of(self), self._area()
        painter.setFont(theme.font(self, 13, bold=True))
        draw_text(painter, QPointF(area.left(), 11 * scale), figure.title, room=area.width())
        painter.setFont(theme.font(self, 12))
        for share, text in ((0.0, "0"), (0.5, ""), (1.0, "1")):
            y = area.bottom() - share * area.height()
            draw_text(painter, QPointF(area.left() - 4 * scale, y), text, theme.MUTED, RIGHT)
            painter.setPen(QColor(theme.GRID if share else theme.RULE))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
        for period in round_ticks(0, figure.periods, area.width() / (34 * scale), whole=True)[1:]:
            x = area.left() + area.width() * period / figure.periods
            align = RIGHT if x > area.right() - 6 * scale else CENTRE
            draw_text(
                painter,
                QPointF(x, area.bottom() + 10 * scale),
                tick_text(period),
                theme.MUTED,
                align,
            )
        draw_lines(painter, figure, QRectF(0, 0, figure.periods, 1), area, 1.8 * scale)
        x = area.left() + area.width() * figure.x(figure.points - 1) / figure.periods
        for line in figure.lines[::-1]:
            if not isnan(last := line.y[-1]):
                end, series = QPointF(x, area.bottom() - area.height() * last), line.series
                draw_marker(painter, end, series.shape, series.colour, 2.8 * scale, line.dashed)
