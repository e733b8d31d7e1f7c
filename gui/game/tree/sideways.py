"""Any tree, from left to right, with its payoffs and outcome probabilities in columns."""

from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QFontMetrics, QPainter, QPainterPath

from gui import theme
from gui.game.tree import texts
from gui.game.tree.drawing import TreeDrawing
from gui.theme.drawing import LEFT, RIGHT, draw_text

LINE, _MARGIN, _BEND, _SHARE_WIDTH = 26, 18, 16, 50
_LINE_WITH_VALUES, _FOLD_WIDTH = 48, 90
_LONGEST_MOVE, _LONGEST_NAME, _LONGEST_PAYOFFS = 90, 90, 500
_BOWS = 34, 52  # by turns, so that the links of sets that interleave stay apart
_SAMPLE = 60  # of the texts, to set the columns' widths


def _sample(numbers: range) -> range:
    return numbers[:: numbers.stop // _SAMPLE + 1]


class SidewaysDrawing(TreeDrawing):
    widest, node_radius = 8.0, 8.5

    # The columns are measured when first needed, which an overview's never are.
    @cached_property
    def _level(self) -> float:
        nodes = _sample(range(1, len(self.game.nodes)))
        moves = self._width([texts.branch_label(self.game, node) for node in nodes], _LONGEST_MOVE)
        return max(moves + 26 * self.scale, 56 * self.scale)

    @cached_property
    def _names(self) -> float:
        leaves = _sample(range(len(self.game.leaves)))
        return self._width([self.game.leaf_names[leaf] for leaf in leaves], _LONGEST_NAME)

    @cached_property
    def _payoffs(self) -> float:
        leaves = _sample(range(len(self.game.leaves)))
        payoffs = [", ".join(texts.payoffs(self.game, leaf)) for leaf in leaves]
        width = self._width(payoffs, _LONGEST_PAYOFFS, 15, bold=True)
        return max(width, _FOLD_WIDTH * self.scale) if self.layout.folded else width

    def _width(self, some: list[str], most: int, pixels: int = 13, bold: bool = False) -> float:
        metrics = QFontMetrics(theme.font(self.widget, max(pixels * self.zoom, 1), bold))
        return min(max(map(metrics.horizontalAdvance, some), default=0), most * self.scale)

    def _columns(self) -> tuple[float, float]:
        """The width of the leaves' names, which go only where there is room, and of all three."""
        names = self._names + 8 * self.scale
        names = names if self.least_size().width() + names <= self.widget.width() else 0.0
        return names, names + self._payoffs + (_SHARE_WIDTH + 14) * self.scale

    def least_size(self) -> QSize:
        beside = self._payoffs + (_MARGIN + _SHARE_WIDTH + 14) * self.scale
        height = ((self.layout.lines - 1) * self._line + 2 * _MARGIN) * self.scale
        return QSize(round(self.layout.levels * self._level + beside), round(height))

    def frame(self) -> QRectF:
        margin = _MARGIN * self.scale
        room = QRectF(self.widget.rect()).adjusted(
            margin,
            margin * 1.3,
            -self._columns()[1],
            -margin * (0.7 if self.incentives is None else 1.3),
        )
        most = QSizeF(
            self.layout.levels * 2 * self._level,
            self.layout.lines * 2 * self._line * self.scale,
        )
        frame = QRectF(QPointF(), room.size().boundedTo(most))
        frame.moveCenter(room.center())
        return frame

    def branch(self, start: QPointF, end: QPointF) -> QPainterPath:
        """It bends into a level stretch, which carries its label."""
        path, bend = QPainterPath(start), _BEND * self.scale
        turn = min(abs(end.y() - start.y()) / 2, bend) * (1 if end.y() > start.y() else -1)
        path.lineTo(start.x() + 0.55 * bend, end.y() - turn)
        path.quadTo(
            QPointF(start.x() + 0.7 * bend, end.y()), QPointF(start.x() + 1.5 * bend, end.y())
        )
        path.lineTo(end)
        return path

    def track(self, start: QPointF, end: QPointF) -> tuple[QPointF, QPointF]:
        low = QPointF(start.x() + 1.3 * _BEND * self.scale, end.y())
        return low, end - QPointF(16 * self.scale, 0)

    def link(self, start: QPointF, end: QPointF, pair: range) -> QPainterPath:
        """It keeps clear of a later node's label, and of any nodes and notes in between."""
        depths, path, via = self.game.depths, QPainterPath(start), (start + end) / 2
        if depths[pair.stop] > depths[pair.start]:
            via = QPointF(end.x(), start.y())
        elif depths[pair.start] in depths[pair.start + 1 : pair.stop]:
            number = self.game.infosets[self.game.nodes[pair.start].infoset or 0].number
            via += QPointF(2 * _BOWS[(number - 1) % len(_BOWS)] * self.scale, 0)
        path.quadTo(via, end)
        return path

    def draw_link(self, painter: QPainter, start: QPointF, end: QPointF, pair: range) -> None:
        path = self.link(start, end, pair)
        painter.strokePath(path, theme.pen(self.colour(pair.start), 1.6 * self.scale, dashed=True))

    def draw_move(self, painter: QPainter, start: QPointF, end: QPointF, node: int) -> None:
        short = (0 if node in self.layout.leaf_numbers else 11) * self.scale
        at = end - QPointF(
            short, max(self.branch_width(node) / 2, 4 * self.scale) + 7.5 * self.scale
        )
        label, colour = texts.branch_label(self.game, node), self.colour(self.layout.parents[node])
        self.use_font(painter, 13)
        draw_text(painter, at, label, colour, RIGHT, at.x() - start.x() - 12 * self.scale)
        self.draw_value(painter, QPointF(at.x(), end.y() + 12 * self.scale), node, RIGHT)

    def draw_notes(self, painter: QPainter, at: QPointF, node: int, infoset: int) -> None:
        own = self.game.infosets[infoset]
        several = len(self.game.player_infosets[own.player]) > 1
        notes = [
            f"({own.number})" if several else "",
            "unreached" if self.is_unreached(node) else "",
            self.belief(node),
        ]
        colour = theme.ERROR_INK if self.is_unreached(node) else self.colour(node)
        self.use_font(painter, 12)
        draw_text(painter, at + QPointF(13 * self.scale, 0), " ".join(filter(None, notes)), colour)

    @property
    def _line(self) -> int:
        return LINE if self.incentives is None else _LINE_WITH_VALUES

    def draw_leaf(self, painter: QPainter, at: QPointF, node: int) -> None:
        scale, (names, columns) = self.scale, self._columns()
        left = QPointF(self.frame().right() + 8 * scale, at.y())
        if at.x() + 12 * scale < left.x():
            painter.setPen(theme.pen(theme.RULE, scale))
            painter.drawLine(at + QPointF(8 * scale, 0), left - QPointF(4 * scale, 0))
        if names:
            self.use_font(painter, 13)
            name = self.game.leaf_names[self.layout.leaf_numbers[node]]
            draw_text(painter, left, name, theme.MUTED, room=self._names + 1)
        self.use_font(painter, 15, bold=True)
        self.draw_payoffs(painter, left + QPointF(names, 0), node, LEFT)
        draw_text(painter, left + QPointF(columns - 14 * scale, 0), self.share(node), align=RIGHT)
