"""Three binary choices as a cube, in parallel projection."""

from itertools import product
from math import cos, radians, sin

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from core.arrays import Floats
from core.geometry.slices import Plane
from gui import theme
from gui.views.space.canvas import ARROWS, Canvas
from gui.views.space.layers import blend, draw_axis, draw_cursor, draw_items, draw_labels
from gui.views.space.scene import Projection, Scene
from gui.views.space.shading import draw_slice

_MARGIN, _DEGREES_A_PIXEL, _DEGREES_A_KEY = 42, 0.45, 5
_OUTLINE = np.array([[0.0, 1, 1, 0], [0, 0, 1, 1]])


def _camera(scene: Scene) -> Floats:
    """Its rows point right, down and away."""
    turn, tilt = radians(scene.settings.turn), radians(scene.settings.tilt)
    back, up = np.array([-sin(turn), cos(turn), 0]), np.array([0.0, 0, 1])
    right = np.array([cos(turn), sin(turn), 0])
    return np.array([right, -sin(tilt) * back - cos(tilt) * up, cos(tilt) * back - sin(tilt) * up])


def _edges(axis: int) -> list[Floats]:
    corners = product((0, 1), repeat=2)
    return [np.insert(np.array([[a, a], [b, b]], float), axis, [0, 1], 0) for a, b in corners]


_EDGES = [_edges(axis) for axis in range(3)]


class Cube(Canvas):
    turned = Signal(float, float)  # the new turn and tilt

    def __init__(self) -> None:
        tip = "Drag, or press the arrow keys, to turn the cube. Click its slice to set the start."
        super().__init__("Strategy cube", tip)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self._held_at, self._dragged = QPointF(), False

    def projection(self, scene: Scene) -> Projection:
        """Its size is the same at every angle, and fits at the widest."""
        scale = theme.scale_of(self)
        width, height = self.width() - 1.6 * _MARGIN * scale, self.height() - 2 * _MARGIN * scale
        matrix = _camera(scene)[:2] * max(min(width / 2**0.5, height / 3**0.5), 1.0)
        centre = np.array([self.width() + 0.6 * _MARGIN * scale, self.height() - 20 * scale]) / 2
        return Projection(matrix, centre - matrix.sum(axis=1) / 2)

    def draw(self, painter: QPainter, scene: Scene, scale: float) -> None:
        view, far = self.projection(scene), (_camera(scene)[2] > 0).astype(float)
        for axis in range(3):
            self._draw_wall(painter, view, Plane(scene.plane.space, axis, far[axis]), scale)
        self._draw_plane(painter, scene, view, scale)
        painter.setPen(theme.ruler(theme.faded(theme.MUTED, 0.45), scale))
        painter.drawLines([end for edges in _EDGES for edge in edges for end in view.line(edge)])
        taken = [box for a in range(3) for box in self._name_axis(painter, scene, view, a, scale)]
        self._draw_plumb_line(painter, scene, view, scale)
        draw_items(painter, scene.items, view, scale)
        painter.setFont(theme.font(self, 14, bold=True))
        start = view.at(scene.start)
        taken.append(QRectF(start - QPointF(8, 8) * scale, start + QPointF(8, 8) * scale))
        draw_labels(painter, scene.items, view, QRectF(self.rect()), taken, scale)
        draw_cursor(painter, scene, view, self.period, scale)

    def _draw_wall(self, painter: QPainter, view: Projection, wall: Plane, scale: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(blend(theme.PAPER, theme.RULE, 0.1 + 0.09 * (wall.held or 0)))
        painter.drawConvexPolygon(view.line(wall.points(_OUTLINE)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        lines = np.array([np.repeat([0.25, 0.5, 0.75], 2), [0, 1] * 3])
        painter.setPen(theme.ruler(theme.faded(theme.RULE, 0.55), scale))
        painter.drawLines(view.line(wall.points(np.hstack([lines, lines[::-1]]))))

    def _draw_plane(self, painter: QPainter, scene: Scene, view: Projection, scale: float) -> None:
        plane = scene.plane
        outline = view.line(plane.points(_OUTLINE))
        painter.setPen(theme.pen(theme.faded(scene.series[plane.held or 0].colour, 0.7), scale))
        painter.setBrush(theme.faded(theme.PAPER, 0.55))
        painter.drawConvexPolygon(outline)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        to_screen = view.of_plane(plane)
        if abs(to_screen.determinant()) > 1:  # it is not seen edge on
            painter.setOpacity(0.6)
            draw_slice(painter, scene, to_screen, scale / 2)
            painter.setOpacity(1.0)

    def _name_axis(
        self, painter: QPainter, scene: Scene, view: Projection, axis: int, scale: float
    ) -> list[QRectF]:
        """On the outline: below for an edge that lies, and to the left for one that stands."""
        x, y = view.matrix[:, axis]
        out = np.array([-y, x]) / max(np.hypot(x, y), 1e-9)
        out *= 1 if out @ (-0.01, 1) > 0 else -1
        edge = max(_EDGES[axis], key=lambda edge: float(view.pixels(edge)[0] @ out))
        return draw_axis(painter, scene, axis, view.line(edge), QPointF(*out.tolist()), scale)

    def _draw_plumb_line(
        self, painter: QPainter, scene: Scene, view: Projection, scale: float
    ) -> None:
        """The path's shadow on the floor, and a line down to it, give the eye its depth."""
        for item in scene.paths[:1]:
            flat = np.array([[1.0], [1], [0]])
            painter.setPen(theme.pen(theme.faded(theme.MUTED, 0.4), 1.0))
            painter.drawPolyline(view.line(item.drawn[0] * flat))
            now = item.pieces[0][:, [min(self.period, item.pieces[0].shape[1]) - 1]]
            painter.setPen(theme.pen(theme.MUTED, scale, dashed=True))
            painter.drawPolyline(view.line(np.hstack([now, now * flat])))

    def _turn(self, right: float, down: float) -> None:
        if self.scene:
            settings = self.scene.settings
            self.turned.emit((settings.turn - right) % 360, min(max(settings.tilt + down, 0), 90))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = event.position() - self._held_at
        if self._dragged or moved.manhattanLength() >= QApplication.startDragDistance() / 2:
            self._held_at, self._dragged = event.position(), True
            moved *= _DEGREES_A_PIXEL / theme.scale_of(self)
            self._turn(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        # A release also reaches a cube that has left the screen with its game.
        if self.isVisible() and not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            self.pick(event.position(), slack=0.04)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            right, up = ARROWS[event.key()]
            self._turn(right * _DEGREES_A_KEY, -up * _DEGREES_A_KEY)
        else:
            super().keyPressEvent(event)
