"""Picking and dragging nodes, while the game is being edited."""

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.game.tree.drawing import TreeDrawing

_UP, _DOWN = Qt.Key.Key_Up, Qt.Key.Key_Down
_NUDGES: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-10, 0),
    Qt.Key.Key_Right: QPointF(10, 0),
    _UP: QPointF(0, -10),
    _DOWN: QPointF(0, 10),
}


class Selector(QObject):
    picked = Signal(int)
    placed = Signal(int, float, float)  # a node, and its place in the tree's frame from 0 to 1

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.node: int | None = None  # None while the game is not being edited
        self._pressed: QPointF | None = None
        self._dragging = False

    def paint(self, painter: QPainter, drawing: TreeDrawing) -> None:
        """Behind the tree: the node, and more faintly the others of its information set."""
        if self.node is None or self.node >= len(drawing.game.nodes):
            return
        infoset, points = drawing.game.nodes[self.node].infoset, drawing.points()
        radius = max(1.9 * drawing.node_radius * drawing.scale, 6)
        painter.setBrush(theme.faded(theme.MARKED, 0.9))
        for node in {self.node, *(() if infoset is None else drawing.game.members[infoset][:60])}:
            painter.setPen(theme.pen(theme.INK if node == self.node else theme.RULE, 1.5))
            painter.drawEllipse(QPointF(*points[node]), radius, radius)

    def press(self, point: QPointF, drawing: TreeDrawing) -> bool:
        if self.node is None or (node := drawing.node_at(point)) is None:
            return False
        self._pressed, self._dragging = point, False
        self.picked.emit(node)
        return True

    def drag(self, point: QPointF, drawing: TreeDrawing) -> bool:
        if self._pressed is None:
            return False
        far = (point - self._pressed).manhattanLength() >= QApplication.startDragDistance()
        self._dragging |= far
        if self._dragging:
            self._place(point, drawing)
        return True

    def release(self) -> None:
        self._pressed = None

    def key(self, key: int, shifted: bool, drawing: TreeDrawing) -> bool:
        """Left and Right go to the parent and the first child, and Up and Down along a level."""
        if self.node is None or key not in _NUDGES:
            return False
        game, node = drawing.game, self.node
        if shifted:
            self._place(QPointF(*drawing.points()[node]) + _NUDGES[key] * drawing.scale, drawing)
            return True
        if key in (_UP, _DOWN):
            others = range(node + 1, len(game.nodes)) if key == _DOWN else range(node - 1, -1, -1)
            ways = [other for other in others if game.depths[other] == game.depths[node]]
        elif key == Qt.Key.Key_Left:
            ways = [int(drawing.layout.parents[node])]
        else:
            ways = list(game.nodes[node].children)
        self.picked.emit(next((way for way in ways if drawing.layout.shown[way]), node))
        return True

    def _place(self, point: QPointF, drawing: TreeDrawing) -> None:
        frame = drawing.frame()
        x, y = (point - frame.topLeft()).toTuple()
        self.placed.emit(self.node, x / max(frame.width(), 1), y / max(frame.height(), 1))
