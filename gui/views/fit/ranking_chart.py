"""Models in order of their score, as dots with intervals."""

from math import isnan

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.fitting.models import RIVALS
from core.fitting.ranking import Ranking, Scored
from core.tables.fits import stands_out, title_of
from gui import theme
from gui.plots.ticks import round_ticks, tick_text
from gui.theme.drawing import CENTRE, CIRCLE, RIGHT, draw_marker, draw_text
from gui.widgets.controls import name_picture

_HEAD, _FOOT, _TALLEST_ROW, _NUMBERS, _WORDS, _WIDE = 24, 40, 30, 52, 60, 560
_NARROW, _DIAMOND = 330, 1
_TIP = (
    "Click a model, or use the up and down arrows, to see it. Each is compared with the first in "
    "the same groups, so it can be behind though their intervals overlap."
)


class RankingChart(QWidget):
    """Rows keep their height while the ranking grows, since those to come have theirs already."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.ranking: Ranking | None = None
        self.model: str | None = None
        self._hovered: str | None = None
        name_picture(self, "Ranking", _TIP)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_ranking(self, ranking: Ranking | None, model: str | None = None) -> None:
        if (ranking, model) != (self.ranking, self.model):
            self.ranking, self.model = ranking, model
            scored = ranking.scored if ranking else ()
            self.setAccessibleDescription("; ".join(f"{s.title} {s.score:.4f}" for s in scored))
            self.update()

    @property
    def models(self) -> list[str]:
        if (ranking := self.ranking) is None:
            return []
        left_out = (model for model, _ in ranking.left_out)
        return [*(scored.model for scored in ranking.scored), *ranking.waiting, *left_out]

    def row_rect(self, at: int) -> QRectF:
        scale = theme.scale_of(self)
        room = self.height() - (_HEAD + _FOOT) * scale
        height = min(room / max(len(self.models), 1), _TALLEST_ROW * scale)
        return QRectF(0, _HEAD * scale + at * height, self.width(), height)

    @property
    def _pixels(self) -> float:
        """Of the type, which gives way where the rows are tight."""
        wanted = theme.BASE_PIXELS if self._is_wide else 14
        return max(min(wanted, 0.8 * self.row_rect(0).height() / theme.scale_of(self)), 6)

    @property
    def _is_wide(self) -> bool:
        return self.width() > _WIDE * theme.scale_of(self)

    @property
    def _has_numbers(self) -> bool:
        return self.width() > _NARROW * theme.scale_of(self)

    @property
    def area(self) -> QRectF:
        scale = theme.scale_of(self)
        measure = QFontMetrics(theme.font(self, self._pixels, bold=True)).horizontalAdvance
        names = max((measure(title_of(model)) for model in self.models), default=0)
        rows = self.row_rect(0).united(self.row_rect(len(self.models) - 1))
        right = (_NUMBERS * self._has_numbers + 8 + _WORDS * self._is_wide) * scale
        return rows.adjusted(min(names + 16 * scale, 0.62 * self.width()), 0, -right, 0)

    @property
    def span(self) -> tuple[float, float]:
        scored = self.ranking.scored if self.ranking else ()
        ends = [end for s in scored for end in (s.score, s.low, s.high) if not isnan(end)]
        low, high = min(ends, default=0.0), max(ends, default=1.0)
        room = max(0.05 * (high - low), 1e-3)
        return low - room, high + room

    def paintEvent(self, event: QPaintEvent) -> None:
        if (ranking := self.ranking) is None or (area := self.area).isEmpty():
            return
        scale, (low, high), models = theme.scale_of(self), self.span, self.models

        def x(score: float) -> float:
            return area.left() + (score - low) / (high - low) * area.width()

        with QPainter(self) as painter:
            for at, model in enumerate(models):
                if model in (self.model, self._hovered):
                    ground = theme.TINT if model == self.model else theme.GROUND
                    painter.fillRect(self.row_rect(at), QColor(ground))
            painter.setFont(theme.font(self, 14))
            most = max(min(7, area.width() / (48 * scale)), 2)
            for tick in round_ticks(low, high, most) if ranking.scored else ():
                painter.fillRect(QRectF(x(tick), area.top(), 1, area.height()), QColor(theme.GRID))
                below = QPointF(x(tick), area.bottom() + 12 * scale)
                draw_text(painter, below, tick_text(tick), theme.MUTED, CENTRE)
            title = "Held-out log loss (lower is better)"
            middle = area.center().x() if self._is_wide else self.width() / 2
            below = QPointF(middle, area.bottom() + 30 * scale)
            draw_text(painter, below, title, theme.MUTED, CENTRE, self.width())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_key(painter, ranking, area.left() if self._is_wide else 4 * scale)
            if ranking.scored:
                best = x(ranking.scored[0].score)
                painter.setPen(theme.pen(theme.faded(theme.PLAYERS[0], 0.5), scale))
                painter.drawLine(QPointF(best, area.top()), QPointF(best, area.bottom()))
            for at, scored in enumerate(ranking.scored):
                places = x(scored.low), x(scored.score), x(scored.high)
                self._draw_row(painter, area, self.row_rect(at).center().y(), scored, places)
            painter.setFont(theme.font(self, self._pixels))
            for at, model in list(enumerate(models))[len(ranking.scored) :]:
                y, why = self.row_rect(at).center().y(), dict(ranking.left_out).get(model)
                self._draw_name(painter, area, y, model, theme.MUTED if why else theme.DISABLED)
                if why:
                    start, room = QPointF(area.left(), y), self.width() - area.left()
                    painter.fillRect(
                        self.row_rect(at).adjusted(area.left(), 0, 0, 0),
                        QColor(theme.TINT if model == self.model else theme.PAPER),
                    )
                    draw_text(painter, start, f"Left out. {why}", theme.MUTED, room=room)

    def _draw_key(self, painter: QPainter, ranking: Ranking, x: float) -> None:
        scale = theme.scale_of(self)
        tested = any(not isnan(scored.low) for scored in ranking.scored)
        for text, shape, colour, hollow in (
            ("First or level" if tested else "First", CIRCLE, theme.PLAYERS[0], False),
            ("Behind" if tested else "Other", CIRCLE, theme.MUTED, False),
            ("Rival", _DIAMOND, theme.MUTED, True),
        ):
            y = _HEAD * scale / 2 - 2
            draw_marker(painter, QPointF(x + 5 * scale, y), shape, colour, 4.5 * scale, hollow)
            x = draw_text(painter, QPointF(x + 15 * scale, y), text, theme.MUTED) + 12 * scale

    def _draw_name(self, painter: QPainter, area: QRectF, y: float, model: str, ink: str) -> None:
        right = area.left() - 10 * theme.scale_of(self)
        draw_text(painter, QPointF(right, y), title_of(model), ink, RIGHT, right)

    def _draw_row(
        self, painter: QPainter, area: QRectF, y: float, scored: Scored, places: tuple[float, ...]
    ) -> None:
        scale, (low, middle, high), rival = theme.scale_of(self), places, scored.model in RIVALS
        leads = stands_out(scored)
        colour = theme.PLAYERS[0] if leads else theme.MUTED
        if not isnan(low):
            painter.setPen(theme.pen(theme.faded(colour, 0.55), 2.6 * theme.line_scale(self)))
            painter.drawLine(QPointF(low, y), QPointF(high, y))
        shape, radius = _DIAMOND if rival else CIRCLE, self._pixels / 3 * scale
        draw_marker(painter, QPointF(middle, y), shape, colour, radius * (1 - rival / 8), rival)
        font = theme.font(self, self._pixels, bold=leads)
        painter.setFont(font)
        right = area.right() + (_NUMBERS + 4) * scale
        if self._has_numbers:
            draw_text(painter, QPointF(right, y), f"{scored.score:.4f}", align=RIGHT)
        font.setItalic(rival)
        painter.setFont(font)
        self._draw_name(painter, area, y, scored.model, theme.INK)
        if self._is_wide:
            painter.setFont(theme.font(self, self._pixels))
            draw_text(painter, QPointF(right + 12 * scale, y), scored.verdict, colour)

    def _model_at(self, point: QPointF) -> str | None:
        rows = enumerate(self.models)
        return next((model for at, model in rows if self.row_rect(at).contains(point)), None)

    def _hover(self, model: str | None) -> None:
        if model != self._hovered:
            self._hovered = model
            shapes = Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if model else shapes.ArrowCursor)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._model_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (at := self._model_at(event.position())):
            self.picked.emit(at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        if move is None or not (models := self.models):
            event.ignore()
            return
        at = models.index(self.model) + move if self.model in models else 0
        self.picked.emit(models[min(max(at, 0), len(models) - 1)])
