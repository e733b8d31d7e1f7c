"""A small tree in a textbook's shape, such as the horse: large nodes and straight branches."""

from functools import cached_property
from math import copysign

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPainterPath

from core.game.signalling import signalling_of
from gui.game.tree.drawing import TreeDrawing
from gui.game.tree.labels import Label, size_of
from gui.game.tree.layout import lay_out
from gui.game.tree.shaped_labels import ShapedLabels

LEAST_HEIGHT = 225
_MOST_NODES_LARGE, _WIDE_SHAPE, _ROOMY = 9, 406, 500
# Tried in turn, until every label has its usual place: the text's size, and a move's longest label.
_TEXT_SIZES = (1.0, 125), (0.9, 125), (0.82, 125), (0.75, 125), (0.75, 80), (0.75, 60)
_MOST_LETTERS = 20  # in the names of moves side by side
_LINE, _BEND = 36, 17  # for branches that are bent


class ShapedDrawing(TreeDrawing):
    _placed: tuple[object, ShapedLabels] | None = None

    @property
    def zoom(self) -> float:
        """A wide shape shrinks as a whole in a narrow pane, rather than crowd its labels."""
        if not self._is_wide:
            return self._zoom
        fitting = round(self.widget.width() / (_WIDE_SHAPE * self._window_scale), 2)
        return min(max(fitting, 0.8 * self._zoom), self._zoom)

    @cached_property
    def _is_wide(self) -> bool:
        return len(self.game.nodes) > _MOST_NODES_LARGE or self.layout.is_one_row

    @property
    def widest(self) -> float:
        roomy = len(self.game.nodes) <= _MOST_NODES_LARGE and not self.layout.is_one_row
        return 15.0 if roomy else 9.0

    @property
    def node_radius(self) -> float:
        return 12.0 if len(self.game.nodes) <= _MOST_NODES_LARGE else 10.0

    def least_size(self) -> QSize:
        is_tight = self.incentives is None or self._window_scale < 1
        height = LEAST_HEIGHT if is_tight else 300
        if self.is_bent:
            line = _LINE if self.incentives is None else _LINE + 10
            height = max(height, (2 * self._most_moves + 1) * line + 20)
        return QSize(340, height) * (self._window_scale * self._zoom)

    def wanted_width(self) -> int:
        """Presented, a crowded shape asks for room to have its labels in full size."""
        letters = len(self.game.leaves) * max(map(len, self.game.row_names), default=0)
        carries = self._is_wide and self.markup.is_induction
        is_crowded = self.layout.is_one_row or letters > _MOST_LETTERS or carries
        if is_crowded and self.widget.window().property("presenting"):
            return round(_ROOMY * self._window_scale)
        return 0

    @cached_property
    def _most_moves(self) -> int:
        return max(len(node.children) for node in self.game.nodes)

    @property
    def is_bent(self) -> bool:
        """In a fan of three straight branches, the middle one would have no room for a label."""
        return self._most_moves > 2

    @cached_property
    def _margins(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom: room for the labels of the outermost nodes."""
        places, parents = lay_out(self.game).places, self.layout.parents  # not as dragged
        left, top, right, bottom = 30.0 if self.layout.is_one_row else 42.0, 14.0, 56.0, 26.0
        for node, (x, y) in enumerate(places.tolist()):
            if node not in self.layout.leaf_numbers:
                top = 40 if y == 0 else top
                continue
            across, down = np.abs(places[node] - places[parents[node]])
            bottom = 52 if y == 1 and down > 0.2 and not self.is_bent else bottom
            if x == 0 and (self.is_bent or 1.5 * across > down):  # its payoffs stand to its left
                wide = size_of(self.payoff_words(node, 14)).width() / self.scale
                left = right = min(max(wide + 14, left, 58), 80)
                top = max(top, 26)
        return left, top, right, bottom

    def frame(self) -> QRectF:
        left, top, right, bottom = self._margins
        if self.incentives is not None:
            top, bottom = max(top + 10, 38), max(bottom, 44)
        # Taller, the replies to a signal would be too steep for their labels.
        stretches = self.widget.window().property("presenting") and not signalling_of(self.game)
        tallest = 1.2 if stretches else 0.8
        margins = (self.scale * margin for margin in (left, top, -right, -bottom))
        room = QRectF(self.widget.rect()).adjusted(*margins)
        most = QSizeF(room.height() * 2.2, room.width() * tallest)
        if self.is_bent:
            most.setHeight(2 * self.least_size().height())
        elif self.layout.is_one_row:
            most = QSizeF(room.width(), room.width() * 0.36)
        frame = QRectF(QPointF(), room.size().boundedTo(most))
        frame.moveCenter(room.center())
        return frame

    def branch(self, start: QPointF, end: QPointF) -> QPainterPath:
        path = QPainterPath(start)
        if (bend := self.bend(start, end)) != start:
            path.lineTo(bend)
        path.lineTo(end)
        return path

    def bend(self, start: QPointF, end: QPointF) -> QPointF:
        if not self.is_bent or abs(end.x() - start.x()) < 2 * _BEND * self.scale:
            return start
        return QPointF(start.x() + copysign(_BEND * self.scale, end.x() - start.x()), end.y())

    def track(self, start: QPointF, end: QPointF) -> tuple[QPointF, QPointF]:
        start = self.bend(start, end)
        clear = (end - start) * min(22 * self.scale / max(QLineF(start, end).length(), 1), 0.3)
        return start + clear, end - clear

    def is_straight(self, first: int, second: int) -> bool:
        return second > self.game.last_below[first]

    def link(self, start: QPointF, end: QPointF, first: int, second: int) -> QPainterPath:
        """It bows where it would lie on a branch."""
        path, along = QPainterPath(start), end - start
        if self.is_straight(first, second):
            path.lineTo(end)
        else:
            path.quadTo((start + end) / 2 + QPointF(along.y(), -along.x()) * 0.62, end)
        return path

    def _labels(self) -> ShapedLabels:
        """Placed anew only when the room or the kinds of label change, so that none jumps."""
        unreached = tuple(map(self.is_unreached, range(len(self.game.nodes))))
        key = self.frame(), self.incentives is None, self.markup.is_induction, unreached
        if self._placed is None or self._placed[0] != key:
            tried, first = [], 0 if len(self.game.nodes) <= _MOST_NODES_LARGE else 1
            for size, longest in _TEXT_SIZES[first:]:
                tried.append(placed := ShapedLabels(self, size, longest))
                if not placed.space.overlap and (
                    not placed.displaced or size == _TEXT_SIZES[-1][0]
                ):
                    break
            self._placed = key, min(tried, key=lambda each: (each.space.overlap, each.displaced))
        return self._placed[1]

    def labels_of(self, nodes: list[int]) -> list[Label]:
        return self._labels().of(set(nodes))

    def outline(self, root: int) -> QRectF:
        nodes = [n for n in range(root, self.game.last_below[root] + 1) if self.layout.shown[n]]
        points, reach = self.points()[nodes], 1.6 * self.node_radius * self.scale
        rect = QRectF(QPointF(*points.min(axis=0)), QPointF(*points.max(axis=0)))
        rect = rect.united(QRectF(QPointF(*points[0] - reach), QSizeF(2, 2) * reach))
        carried = [label for label in self.labels_of([root]) if label.box]
        for label in carried + self.labels_of(nodes[1:]):
            rect = rect.united(label.rect.adjusted(-3, -3, 3, 3))
        return rect
