"""A tree in a shape from the library, such as the horse: large nodes, payoffs under the leaves."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter, QPainterPath

from gui import theme
from gui.game.tree import texts
from gui.game.tree.drawing import TreeDrawing
from gui.theme.drawing import CENTRE, LEFT, RIGHT, draw_text, text_width

LEAST_HEIGHT = 225
_LONGEST_LEAF_NAME = 4


class ShapedDrawing(TreeDrawing):
    widest, node_radius = 15.0, 12.0

    def least_size(self) -> QSize:
        return QSize(340, LEAST_HEIGHT if self.incentives is None else 300) * self.scale

    def frame(self) -> QRectF:
        top = 12 if self.incentives is None else 36
        tallest = 1.2 if self.widget.window().property("presenting") else 0.8
        room = QRectF(self.widget.rect()).adjusted(*(self.scale * m for m in (42, top, -56, -52)))
        frame = QRectF(
            QPointF(), room.size().boundedTo(QSizeF(room.height() * 2.2, room.width() * tallest))
        )
        frame.moveCenter(room.center())
        return frame

    def branch(self, start: QPointF, end: QPointF) -> QPainterPath:
        path = QPainterPath(start)
        path.lineTo(end)
        return path

    def track(self, start: QPointF, end: QPointF) -> tuple[QPointF, QPointF]:
        clear = (end - start) * min(22 * self.scale / QLineF(start, end).length(), 0.3)
        return start + clear, end - clear

    def draw_link(self, painter: QPainter, start: QPointF, end: QPointF, pair: range) -> None:
        path, colour = self.branch(start, end), self.colour(pair.start)
        painter.strokePath(path, theme.pen(theme.faded(colour, 0.12), 38 * self.scale))
        painter.strokePath(path, theme.pen(colour, 1.6 * self.scale, dashed=True))
        self.use_font(painter, 13)
        above = (start + end) / 2 - QPointF(0, 9 * self.scale)
        draw_text(painter, above, "information set", colour, CENTRE)
        if self.is_unreached(pair.start):
            self.use_font(painter, 14, bold=True)
            below = above + QPointF(0, 19 * self.scale)
            draw_text(painter, below, "never reached", theme.ERROR_INK, CENTRE)

    def draw_move(self, painter: QPainter, start: QPointF, end: QPointF, node: int) -> None:
        scale, along = self.scale, end - start
        middle, gap = (start + end) / 2, (self.widest / 2 + 4) * scale
        if abs(along.x()) > abs(along.y()):
            slope = along.y() / along.x()
            at, align = middle + QPointF(slope * 30 * scale, -gap - 6 * scale), CENTRE
        else:
            side = 1 if along.x() > 0 else -1
            at, align = middle + QPointF(side * gap, -4 * scale), LEFT if side > 0 else RIGHT
        name = (texts.move_name(self.game, node), 17, True, self.colour(self.layout.parents[node]))
        probability = (texts.move_probability(self.game, self.play, node), 15, False, theme.INK)
        if self.incentives is None:
            self._draw_words(painter, at, align, name, probability)
            return
        level = align == CENTRE
        self._draw_words(
            painter, at - QPointF(0, 0 if level else 8 * scale), align, name, probability
        )
        if level and along.y():  # a neck has the head's text below it
            self.draw_value(painter, at - QPointF(0, 21 * scale), node, align)
        elif level:
            self.draw_value(painter, middle + QPointF(0, gap + 10 * scale), node, align)
        else:
            outward = along.x() / along.y() * 14 * scale
            self.draw_value(painter, at + QPointF(outward, 13 * scale), node, align)

    def draw_notes(self, painter: QPainter, at: QPointF, node: int, infoset: int) -> None:
        scale = self.scale
        if len(self.game.members[infoset]) > 1:
            side = -1 if self.layout.places[node, 0] < 0.5 else 1
            self.use_font(painter, 14)
            beside = at + QPointF(side * 23 * scale, 0)
            draw_text(
                painter, beside, self.belief(node), self.colour(node), RIGHT if side < 0 else LEFT
            )
        elif self.is_unreached(node):
            self.use_font(painter, 15, bold=True)
            above = at + QPointF(-12, -44) * scale
            draw_text(painter, above, "never reached", theme.ERROR_INK, RIGHT)
            painter.setPen(theme.pen(theme.ERROR_INK, 1.3 * scale))
            painter.drawLine(at + QPointF(-22, -34) * scale, at + QPointF(-9, -14) * scale)

    def draw_leaf(self, painter: QPainter, at: QPointF, node: int) -> None:
        scale, name = self.scale, self.game.leaf_names[self.layout.leaf_numbers[node]]
        if self.layout.places[node, 1] < 0.5:  # the head's text keeps clear of the neck
            neck = QLineF(QPointF(*self.points()[self.layout.parents[node]]), at)
            at += QPointF(14, 22 * abs(neck.dy()) / max(neck.length(), 1) - 4) * scale
        self.use_font(painter, 16, bold=True)
        self.draw_payoffs(painter, at + QPointF(0, 20 * scale), node, CENTRE)
        short = (name if len(name) <= _LONGEST_LEAF_NAME else "", 15, False, theme.MUTED)
        share = (self.share(node), 16, True, theme.INK)
        self._draw_words(painter, at + QPointF(0, 39 * scale), CENTRE, short, share)

    def _draw_words(
        self, painter: QPainter, at: QPointF, align: float, *words: tuple[str, int, bool, str]
    ) -> None:
        """Each word is its text, its size, whether it is bold, and its colour."""
        shown, gap = [word for word in words if word[0]], 5 * self.scale
        width = -gap
        for text, size, bold, _ in shown:
            self.use_font(painter, size, bold)
            width += text_width(painter, text) + gap
        x = at.x() - align * width
        for text, size, bold, colour in shown:
            self.use_font(painter, size, bold)
            x = draw_text(painter, QPointF(x, at.y()), text, colour) + gap
