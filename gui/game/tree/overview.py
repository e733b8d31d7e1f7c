"""A tree from far away: its branches, and if they are few, the play and what text finds room."""

from functools import cached_property

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPainterPath

from gui import theme
from gui.game.tree import texts
from gui.game.tree.labels import Label, Word, size_of
from gui.game.tree.placing import FreeSpace, beside, squares_along
from gui.game.tree.sideways import LINE, SidewaysDrawing
from gui.theme.drawing import CENTRE, CIRCLE, LEFT, draw_marker

_MARGIN = 14
_MOST_SMOOTH = 1500  # branches
_MOST_NAMED = 100  # nodes
_PAYOFF_PIXELS, _MOST_FOR_PAYOFFS = 12, 0.3  # their size, and their share of the width


class OverviewDrawing(SidewaysDrawing):
    _named: tuple[QRectF, list[Label]] | None = None

    @property
    def key(self) -> str:
        return ""

    @property
    def shows_play(self) -> bool:
        return bool(self.layout.shown.sum() <= _MOST_NAMED)

    @cached_property
    def _payoff_lines(self) -> dict[int, list[Word]]:
        leaves = self.game.leaves if self.shows_play else ()
        pixels = _PAYOFF_PIXELS / self.zoom
        return {leaf: self.payoff_words(leaf, pixels) for leaf in leaves if self.layout.shown[leaf]}

    @cached_property
    def _payoffs(self) -> float:
        return max((size_of(words).width() for words in self._payoff_lines.values()), default=0)

    @property
    def _payoff_room(self) -> float:
        """Zero, unless each outcome has the height of a line."""
        needed = (self.layout.height + 1) * _PAYOFF_PIXELS * self._window_scale + 2 * _MARGIN
        fits = self._payoffs <= _MOST_FOR_PAYOFFS * self.widget.width()
        return self._payoffs if fits and needed <= self.widget.height() else 0.0

    def least_size(self) -> QSize:
        return QSize(1, round((self.layout.height + 1) * LINE * self.scale))

    def frame(self) -> QRectF:
        right = _MARGIN + self._payoff_room
        return QRectF(self.widget.rect()).adjusted(_MARGIN, _MARGIN, -right, -_MARGIN)

    def branch(self, start: QPointF, end: QPointF) -> QPainterPath:
        path = QPainterPath(start)
        path.lineTo(end)
        return path

    def labels_of(self, nodes: list[int]) -> list[Label]:
        """The earlier moves come first."""
        points, parents = [QPointF(*at) for at in self.points()], self.layout.parents
        moves = sorted(filter(None, nodes), key=self.game.depths.__getitem__)
        lines = [squares_along(self.branch(points[parents[n]], points[n]), 2) for n in moves]
        markers = [[*points[node].toTuple(), 5, 5] for node in nodes if not self.is_end(node)]
        room = QRectF(self.widget.rect()).adjusted(0, 0, -self._payoff_room, 0)
        space = FreeSpace(room, np.vstack([np.empty((0, 4)), *lines, *markers]))
        font, left = theme.font(self.widget, 11), self.frame().right() + _MARGIN / 2
        labels = [
            Label.at(QPointF(left, points[leaf].y()), LEFT, words)
            for leaf, words in self._payoff_lines.items()
            if self._payoff_room and leaf in nodes
        ]
        for node in moves:
            parent = int(parents[node])
            words = [Word(texts.move_name(self.game, node), font, self.colour(parent))]
            start, end, size = points[parent], points[node], size_of(words)
            outward = QPointF(0, end.y() - start.y() - 0.01)
            if found := space.take(size, beside(start, end, size, [1.5], outward), needed=False):
                labels.append(Label.at(found[0].center(), CENTRE, words))
        return labels

    def _paint_play(self, painter: QPainter) -> None:
        """Wide branches where play goes or a choice is made, and a ring on an outlined subgame."""
        points, right = [QPointF(*at) for at in self.points()], self.frame().right()
        for node in np.flatnonzero(self.layout.shown)[1:].tolist():
            parent, share = self.layout.parents[node], 0 if self.flow is None else self.flow[node]
            width = 4 if node in self.markup.chosen else 1 + 5 * share
            painter.setPen(theme.pen(self.colour(parent), width))
            painter.drawLine(points[parent], points[node])
            if self._payoff_room and node in self._payoff_lines:
                painter.setPen(theme.pen(theme.RULE, 1))
                painter.drawLine(points[node], QPointF(right, points[node].y()))
        for root in self.outlined():
            draw_marker(painter, points[root], CIRCLE, theme.INK, 9, hollow=True)

    def _paint_names(self, painter: QPainter) -> None:
        nodes = np.flatnonzero(self.layout.shown).tolist()
        if self._named is None or self._named[0] != self.frame():
            self._named = self.frame(), self.labels_of(nodes)
        self.labels, points = self._named[1], self.points()
        for node in nodes:
            if (index := self.game.nodes[node].infoset) is not None:
                player = self.game.infosets[index].player
                draw_marker(painter, QPointF(*points[node]), player, self.colour(node), 3.5)
        for label in self.labels:
            label.paint(painter)

    def paint(self, painter: QPainter, seen: QRectF, most_links: int | None = None) -> None:
        ends = self.points().round()
        starts = ends[self.layout.parents]
        low, high = np.minimum(starts[:, 1], ends[:, 1]), np.maximum(starts[:, 1], ends[:, 1])
        near = (high >= seen.top()) & (low <= seen.bottom()) & self.layout.shown
        movers = np.append(self.game.row_player, -1).take(self.game.row_into)  # -1 is chance
        # Branches that fall on the same pixels are drawn once.
        lines = np.unique(np.column_stack([movers, starts, ends])[near], axis=0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(lines) < _MOST_SMOOTH)
        for mover in np.unique(lines[:, 0]).astype(int).tolist():
            path = pg.arrayToQPath(*lines[lines[:, 0] == mover, 1:].reshape(-1, 2).T, "pairs")
            colour = theme.MUTED if mover < 0 else theme.player_colour(mover)
            painter.strokePath(path, theme.pen(colour, 1))
        if self.shows_play:
            self._paint_play(painter)
            self._paint_names(painter)
