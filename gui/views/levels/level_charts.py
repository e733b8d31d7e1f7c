"""The pictures of level-k: what each level plays, and mixtures of levels."""

from PySide6.QtCore import QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.analysis.observed import periods_title
from core.fitting.level_fit import FITTED_LEVELS
from core.solve.levels import Levels
from core.tables.levels import Mixture
from gui import theme
from gui.theme.drawing import CENTRE, RIGHT, draw_markers, draw_segments, draw_text, text_width
from gui.theme.series import Axis, Series
from gui.widgets.controls import name_picture

_THINNEST_STRIP, _THINNEST_BAR, _THICKEST_BAR = 24, 17, 40
_BARS_HEIGHT = 200
_LEVEL_INK = (0.14, 0.42, 0.72, 1.0)  # higher levels are darker


class LevelStrips(QWidget):
    """A strip for each probability, since levels mostly play 0, 1/2 or 1 and lines would merge."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        name_picture(self, "What each level plays", "Click a level to see it on the tree.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._shown: tuple[Levels, Axis] | None = None
        self._level = 0

    def show_levels(self, levels: Levels | None, axis: Axis) -> None:
        self._shown = (levels, axis) if levels else None
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, round(125 * theme.scale_of(self)))

    def show_level(self, level: int) -> None:
        self._level = level
        self.update()

    @property
    def _area(self) -> QRectF:
        scale = theme.scale_of(self)
        return QRectF(self.rect()).adjusted(150 * scale, 24 * scale, -4 * scale, -22 * scale)

    @property
    def _count(self) -> int:
        return self._shown[0].profiles.shape[1] if self._shown else 1

    def column(self, first: int, levels: int = 1) -> QRectF:
        area, width = self._area, self._area.width() / self._count
        return QRectF(area.left() + first * width, area.top(), levels * width, area.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None or self._area.isEmpty():
            return
        (levels, axis), area, scale = self._shown, self._area, theme.scale_of(self)
        drawn = axis.at_most(max(1, int(area.height() / (_THINNEST_STRIP * scale))))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.column(self._level), QColor(theme.TINT))
            painter.setFont(theme.font(self, 14))
            room = area.left() - 8 * scale
            draw_text(painter, QPointF(0, 11 * scale), axis.title, theme.MUTED, room=room)
            below = area.bottom() + 12 * scale
            some = f" ({len(drawn)} of {axis.count:,} lines)" * (len(drawn) < axis.count)
            draw_text(painter, QPointF(0, below), f"Level{some}", theme.MUTED, room=room)
            for level in range(0, self._count, 1 + int(24 * scale / self.column(0).width())):
                at = QPointF(self.column(level).center().x(), below)
                draw_text(painter, at, str(level), theme.MUTED, CENTRE)
            self._draw_cycle(painter, levels)
            height = area.height() / max(len(drawn), 1)
            for index, series in enumerate(drawn):
                strip = QRectF(area.left(), area.top() + index * height, area.width(), height)
                margin = height * 0.17
                self._draw_strip(painter, levels, series, strip.adjusted(0, margin, 0, -margin))

    def _draw_cycle(self, painter: QPainter, levels: Levels) -> None:
        if levels.cycle is None:
            return
        start, length, scale = levels.cycle.start, levels.cycle.length, theme.scale_of(self)
        text = f"cycle of {length}" if length > 1 else "settled"
        length = length if length > 1 else self._count
        for first in range(start, self._count, length):
            span = self.column(first, min(length, self._count - first))
            span.adjust(3 * scale, -3 * scale, -3 * scale, 0)
            tick = QPointF(0, 5 * scale)
            painter.setPen(theme.ruler(theme.MUTED, 1.2 * scale))
            painter.drawLine(span.topLeft(), span.topRight())
            painter.drawLine(span.topLeft(), span.topLeft() + tick)
            if first + length <= self._count:
                painter.drawLine(span.topRight(), span.topRight() + tick)
            words = text if first == start else "again"
            if text_width(painter, words) <= span.width():
                draw_text(painter, QPointF(span.center().x(), 11 * scale), words, align=CENTRE)

    def _draw_strip(self, painter: QPainter, levels: Levels, series: Series, strip: QRectF) -> None:
        scale = theme.scale_of(self)
        painter.setFont(theme.font(self, 12))
        for text, y in (("1", strip.top()), ("0", strip.bottom())):
            draw_text(painter, QPointF(strip.left() - 6 * scale, y), text, theme.MUTED, RIGHT)
            painter.setPen(QColor(theme.RULE))
            painter.drawLine(QPointF(strip.left(), y), QPointF(strip.right(), y))
        width = strip.width() / self._count
        points = [
            QPointF(strip.left() + (level + 0.5) * width, strip.bottom() - share * strip.height())
            for level, share in enumerate(levels.profiles[series.row].tolist())
        ]
        painter.setPen(theme.ruler(series.colour, 1.8 * scale))
        draw_segments(painter, points)
        draw_markers(painter, points, series.shape, series.colour, 3.8 * scale)
        painter.setFont(theme.font(self, bold=True))
        at = QPointF(0, strip.center().y())
        draw_text(painter, at, series.label, series.colour, room=strip.left() - 18 * scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._area.isEmpty():
            level = int((event.position().x() - self._area.left()) / self.column(0).width())
            self.picked.emit(min(max(level, 0), self._count - 1))


class MixtureBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The share of each level")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.mixtures: tuple[Mixture, ...] = ()

    def show_mixtures(self, mixtures: tuple[Mixture, ...]) -> None:
        self.mixtures = mixtures
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        height = min(27 + len(self.mixtures) * _THICKEST_BAR, _BARS_HEIGHT)
        return QSize(1, round(height * theme.scale_of(self)))

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = theme.scale_of(self)
        top = 26 * scale
        shown = self.mixtures[: max(0, int((self.height() - top) / (_THINNEST_BAR * scale)))]
        if not shown:
            return
        names = [
            f"{'' if m.fit else 'Paper: '}{m.treatment or 'All data'}, {periods_title(m.periods)}"
            for m in shown
        ]
        height = min((self.height() - top) / len(shown), _THICKEST_BAR * scale)
        with QPainter(self) as painter:
            painter.setFont(theme.font(self, 14))
            widest = max(text_width(painter, name) for name in names)
            left = min(widest + 12 * scale, self.width() / 2)
            self._draw_key(painter, left, len(shown))
            for index, (mixture, name) in enumerate(zip(shown, names, strict=True)):
                bar = QRectF(left, top + index * height, self.width() - left, height * 0.86)
                colour = theme.INK if mixture.fit else theme.MUTED
                draw_text(painter, QPointF(0, bar.center().y()), name, colour, room=left - 8)
                self._draw_bar(painter, mixture, bar)

    def _draw_key(self, painter: QPainter, x: float, shown: int) -> None:
        scale = theme.scale_of(self)
        some = f", {shown} of {len(self.mixtures):,} fits" * (shown < len(self.mixtures))
        draw_text(painter, QPointF(0, 12 * scale), f"Share of players{some}", theme.MUTED, room=x)
        for level in range(FITTED_LEVELS):
            swatch = QRectF(x, 6 * scale, 12 * scale, 12 * scale)
            painter.fillRect(swatch, theme.faded(theme.ACCENT, _LEVEL_INK[level]))
            at = QPointF(x + 17 * scale, 12 * scale)
            x = draw_text(painter, at, f"Level {level}") + 14 * scale

    def _draw_bar(self, painter: QPainter, mixture: Mixture, bar: QRectF) -> None:
        x = bar.left()
        for weight, ink in zip(mixture.weights, _LEVEL_INK, strict=True):
            piece = QRectF(x, bar.top(), weight * bar.width(), bar.height())
            painter.fillRect(piece, theme.faded(theme.ACCENT, ink))
            if text_width(painter, text := f"{weight:.0%}") + 2 < piece.width():
                colour = theme.PAPER if ink > 0.5 else theme.INK
                draw_text(painter, piece.center(), text, colour, CENTRE)
            x = piece.right()
