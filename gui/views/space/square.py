"""A slice seen face on. With two choices it is the whole space, and carries every layer."""

from math import inf

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from gui import theme
from gui.views.space.canvas import ARROWS, Canvas
from gui.views.space.layers import draw_axis, draw_cursor, draw_items, draw_labels
from gui.views.space.scene import Projection, Scene
from gui.views.space.shading import draw_key, draw_region_names, draw_slice

_LEFT, _TOP, _RIGHT, _AXIS, _KEY = 50, 14, 14, 50, 54


class Square(Canvas):
    def __init__(self) -> None:
        super().__init__("Slice", "Click, drag or press the arrow keys to set the start.")
        self.setCursor(Qt.CursorShape.CrossCursor)

    def _frame(self) -> QRectF:
        scale = theme.scale_of(self)
        width = self.width() - (_LEFT + _RIGHT) * scale
        height = self.height() - (_TOP + _AXIS + _KEY) * scale
        side = max(min(width, height), 1.0)
        return QRectF(
            _LEFT * scale + (width - side) / 2, _TOP * scale + (height - side) / 3, side, side
        )

    def projection(self, scene: Scene) -> Projection:
        frame, matrix = self._frame(), np.zeros((2, len(scene.series)))
        matrix[[0, 1], scene.plane.across] = frame.width(), -frame.height()
        return Projection(matrix, np.array([frame.left(), frame.bottom()]))

    def draw(self, painter: QPainter, scene: Scene, scale: float) -> None:
        frame, view, plane = self._frame(), self.projection(scene), scene.plane
        painter.fillRect(frame, QColor(theme.GROUND))
        draw_slice(painter, scene, view.of_plane(plane), scale)
        painter.setPen(theme.pen(theme.RULE, scale))
        painter.drawRect(frame)
        sides = ((frame.bottomRight(), QPointF(0, 1)), (frame.topLeft(), QPointF(-1, 0)))
        taken = []
        for axis, (end, out) in zip(plane.across, sides, strict=True):
            taken += draw_axis(painter, scene, axis, [frame.bottomLeft(), end], out, scale)
        key = QRectF(frame.left(), frame.bottom() + _AXIS * scale, frame.width(), _KEY * scale)
        draw_key(painter, scene, key, scale)
        # Of a cube, only the paths are shown here: a set seen through it would seem to lie on it.
        items = scene.items if plane.held is None else scene.paths
        draw_items(painter, items, view, scale if plane.held is None else 0.7 * scale)
        if scene.why_no_slice:
            painter.setPen(QColor(theme.MUTED))
            where = QRectF(key).adjusted(-_LEFT * scale, 0, 0, 0)
            painter.drawText(where, Qt.TextFlag.TextWordWrap, scene.why_no_slice)
        painter.setFont(theme.font(self, 14, bold=True))
        taken += draw_region_names(painter, scene, view.of_plane(plane), scale)
        if plane.held is None:
            draw_labels(painter, items, view, QRectF(self.rect()), taken, scale)
        draw_cursor(painter, scene, view, self.period, scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pick(event.position(), slack=0.05)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.pick(event.position(), slack=inf)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.scene and event.key() in ARROWS:
            flat = self.scene.start[self.scene.plane.across] + np.array(ARROWS[event.key()]) / 100
            self.picked.emit(self.scene.plane.points(flat.clip(0, 1).round(2)))
        else:
            super().keyPressEvent(event)
