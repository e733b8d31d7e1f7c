"""What a subject learns after a period: the outcomes' histogram, the sampled play, the earnings."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.data.choices import PLAYS_A_PERIOD
from core.teaching.play.periods import Period, Played
from core.teaching.play.screen import euros_text, moves_text, points_text
from gui import theme
from gui.game.tree import texts
from gui.theme.drawing import CENTRE, draw_marker, draw_text, text_width

_SIDE = 178  # the width of the earnings


class FeedbackChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.played: Played | None = None
        self.number, self.role = 0, 0  # no period has the number 0
        self.setAccessibleName("Outcomes and earnings")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    @property
    def period(self) -> Period | None:
        return self.played.periods[self.number - 1] if self.played and self.number else None

    def show_period(self, played: Played | None, number: int, role: int) -> None:
        self.played, self.number, self.role = played, number, role
        self.setAccessibleDescription(". ".join(map(", ".join, self.facts())))
        self.update()

    def facts(self) -> list[tuple[str, str, str]]:
        """Each has a title, a figure and a remark."""
        if self.played is None or (period := self.period) is None:
            return []
        game, setup = self.played.game, self.played.session.setup
        leaf, cents = period.sampled_leaf(self.role), setup.cents
        points, total = period.points[self.role], period.totals[self.role]
        paid = "Average of the plays" if setup.pay == "average" else "From the sampled play"
        return [
            ("Sampled play", game.leaf_names[leaf], moves_text(game, leaf)),
            (paid, euros_text(points, cents), f"{points_text(points)} points"),
            ("Total so far", euros_text(total, cents), f"{points_text(total)} points"),
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.played is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_bars(painter, self.played)
                self._draw_facts(painter)

    def _draw_bars(self, painter: QPainter, played: Played) -> None:
        game, period, scale = played.game, self.period, theme.scale_of(self)
        area = QRectF(self.rect()).adjusted(0, 52 * scale, -(_SIDE + 20) * scale, -48 * scale)
        painter.setFont(theme.font(self, 17, bold=True))
        title = f"Outcomes of the {PLAYS_A_PERIOD} plays"
        title += f" in period {self.number:,}" if period else " will appear here"
        draw_text(painter, QPointF(0, 18 * scale), title, theme.INK, room=area.width())
        width, colour = area.width() / len(game.leaves), theme.player_colour(self.role)
        for leaf, count in enumerate(period.histogram(self.role) if period else ()):
            assert period is not None
            sampled = leaf == period.sampled_leaf(self.role)
            x, height = (leaf + 0.5) * width, max(area.height(), 0) * count / PLAYS_A_PERIOD
            bar = QRectF(x - 0.3 * width, area.bottom() - height, 0.6 * width, height)
            painter.fillRect(bar, QColor(colour) if sampled else theme.faded(colour, 0.4))
            painter.setFont(theme.font(self, min(17, 0.62 * width / scale + 1), bold=True))
            top = QPointF(x, bar.top() - 11 * scale)
            right = draw_text(painter, top, str(count), theme.INK, CENTRE)
            painter.setFont(theme.font(self, 14))
            if sampled and text_width(painter, "sampled") < width:
                above = QPointF(x, top.y() - 17 * scale)
                if above.y() < 38 * scale:  # under the title there is room only beside the count
                    draw_text(painter, QPointF(right + 5 * scale, top.y()), "sampled", theme.MUTED)
                else:
                    draw_text(painter, above, "sampled", theme.MUTED, CENTRE)
        painter.setPen(theme.pen(theme.MUTED, scale))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        painter.setFont(theme.font(self, min(15, max(0.55 * width / scale, 8))))
        payoffs = [texts.payoffs(game, leaf) for leaf in range(len(game.leaves))]
        # Everyone's payoffs where they fit, and otherwise the subject's own.
        whole = all(text_width(painter, ", ".join(each)) < width - 6 * scale for each in payoffs)
        for leaf, name in enumerate(game.leaf_names):
            at = QPointF((leaf + 0.5) * width, area.bottom() + 14 * scale)
            # Long names mostly differ at their ends.
            name = painter.fontMetrics().elidedText(
                name, Qt.TextElideMode.ElideMiddle, int(width) - 2
            )
            draw_text(painter, at, name, theme.INK, CENTRE)
            at += QPointF(0, 19 * scale)
            if not whole:
                draw_text(painter, at, payoffs[leaf][self.role], colour, CENTRE, width)
                continue
            at -= QPointF(text_width(painter, ", ".join(payoffs[leaf])) / 2, 0)
            for player, payoff in enumerate(payoffs[leaf]):
                text = payoff + ", " * (player < len(game.players) - 1)
                at.setX(draw_text(painter, at, text, theme.player_colour(player)))

    def _draw_facts(self, painter: QPainter) -> None:
        scale = theme.scale_of(self)
        left = self.width() - _SIDE * scale
        step = min(60 * scale, (self.height() - 34 * scale) / 3)
        if self.played and self.period:
            at = QPointF(left + 6 * scale, 18 * scale)
            colour = theme.player_colour(self.role)
            draw_marker(painter, at, self.role, colour, 5 * scale)
            painter.setFont(theme.font(self, 17, bold=True))
            at += QPointF(13 * scale, 0)
            name = self.played.game.player_names[self.role]
            draw_text(painter, at, name, colour, room=self.width() - at.x())
        for place, (title, figure, remark) in enumerate(self.facts()):
            at = QPointF(left, 44 * scale + place * step)
            painter.setFont(theme.font(self, 14))
            draw_text(painter, at, title, theme.MUTED, room=_SIDE * scale)
            painter.setFont(theme.font(self, 22, bold=True))
            at += QPointF(0, 21 * scale)
            right = draw_text(painter, at, figure, theme.INK, room=_SIDE * scale)
            painter.setFont(theme.font(self, 14))
            at = QPointF(right + 8 * scale, at.y() + 2 * scale)
            draw_text(painter, at, remark, theme.MUTED, room=max(self.width() - at.x(), 0))
