"""Both players' best-response curves in the unit square."""

from itertools import product

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF

from core.arrays import Floats
from core.geometry.responses import Box, Responses, box_text, outline
from gui import theme
from gui.plots.axes import Axes
from gui.plots.labels import ReadOut, number_text
from gui.theme.drawing import CENTRE, width_of
from gui.theme.series import dot
from gui.views.responses.response_chart import ResponseChart

_WIDTHS = 6.0, 3.0  # the second curve is seen on the first where they run together
_LEFT, _TOP, _RIGHT, _BOTTOM = 50, 52, 8, 46
_AROUND = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])


class CurvesChart(ResponseChart):
    grid_side = ""

    def __init__(self) -> None:
        tip = "Each player's best responses, and the equilibria where they meet."
        super().__init__("Best-response curves", f"{tip} Click or drag to try a profile.")

    def axes_for(self, responses: Responses) -> Axes:
        points = "; ".join(map(box_text, responses.equilibria))
        self.setAccessibleDescription(f"The curves meet at {points}.")
        return Axes("Best responses", self.probability_scale(0), self.probability_scale(1))

    def margins(self) -> QMarginsF:
        """They leave a square."""
        room = self.size().toSizeF() / self.ui_scale
        spare = (room.width() - _LEFT - _RIGHT) - (room.height() - _TOP - _BOTTOM)
        across, up = max(spare, 0) / 2, max(-spare, 0) / 2
        return QMarginsF(_LEFT + across, _TOP + up, _RIGHT + across, _BOTTOM + up)

    def draw_titles(self) -> None:
        assert self.axes is not None
        area, scale, bold = self.area, self.ui_scale, self.font_of(bold=True)
        left, top, end = area.left() - 36 * scale, area.top(), self.width() - 4
        x = self.page.text(left, top - 38 * scale, self.axes.title, self.font_of(16, True))
        x, font = x + 12 * scale, self.font_of(14)
        words = "They meet at the equilibria."
        self.page.text(x, top - 38 * scale, words, font, theme.MUTED, room=end - x)
        up, across = self.axes.y.title, self.axes.x.title
        self.page.text(left, top - 12 * scale, up, bold, self.colour(1), room=end - left)
        below = area.bottom() + 35 * scale
        self.page.text(area.center().x(), below, across, bold, self.colour(0), CENTRE, area.width())

    def draw(self) -> None:
        curves, equilibria = self.responses.curves, self.responses.equilibria
        self.data.bars((0, 1), (0, 1), theme.GROUND, theme.ruler(theme.RULE, 1))
        for axis, curve in enumerate(curves):
            for line in map(outline, curve.boxes):
                if line.shape[1] > 2:
                    self.data.polygon(line[0], line[1], theme.faded(self.colour(axis), 0.16))
                self.line(line[0], line[1], self.colour(axis), _WIDTHS[axis])
        for line in (line for line in map(outline, equilibria) if line.shape[1] > 1):
            self.line(line[0], line[1], theme.INK, _WIDTHS[0] + 1)
        ends = np.hstack([outline(box) for box in equilibria])
        self.markers(ends[0], ends[1], dot(theme.PAPER), 9.5)
        self.markers(ends[0], ends[1], dot(theme.INK), 7.5)
        taken = [self._room_of(box, 5) for curve in curves for box in curve.boxes]
        taken = [room for room in taken if min(room.width(), room.height()) < 20 * self.ui_scale]
        for box in equilibria:
            self._label(box_text(box), theme.INK, [(box, 0.5)], taken)
        for axis, curve in enumerate(curves):
            longest = sorted(curve.boxes, key=lambda box: sum(low - high for low, high in box))
            along = list(product(longest, (0.85, 0.15, 0.5)))  # crossings tend to be in the middle
            self._label(self.player(axis), self.colour(axis), along, taken)

    def _room_of(self, box: Box, margin: float) -> QRectF:
        (left, right), (low, high) = np.array(box, float)
        margins = QMarginsF(margin, margin, margin, margin) * self.ui_scale
        return QRectF(self.at(left, high), self.at(right, low)).marginsAdded(margins)

    def _label(
        self, text: str, colour: str, places: list[tuple[Box, float]], taken: list[QRectF]
    ) -> None:
        """Right beside a share of the way along a box, if it covers no line and no label there."""
        font, scale = self.font_of(bold=True), self.ui_scale
        width = min(width_of(text, font), 0.45 * self.area.width())
        half = np.array([width / 2, 8 * scale])
        for box, share in places:
            low, high = np.array(box, float).T
            at: Floats = np.array(self.at(*(low + share * (high - low))).toTuple())
            for x, y in (at + _AROUND * (half + 9 * scale) - half).tolist():
                room = QRectF(x, y, width, 2 * half[1])
                if self.area.contains(room) and not any(map(room.intersects, taken)):
                    self.page.text(x, room.center().y(), text, font, colour, room=width + 1)
                    taken.append(room.adjusted(-12 * scale, 0, 12 * scale, 0))
                    return

    def draw_overlay(self) -> None:
        x, y = self.point
        self.markers(x, y, dot(theme.INK), 5, hollow=True, layer=self.overlay)

    def _point_at(self, pixel: QPointF) -> tuple[float, float]:
        x, y = self.value_at(pixel)
        return self.snapped(0, x), self.snapped(1, y)

    def pick(self, point: QPointF) -> None:
        self.picked.emit(self._point_at(point))

    def read_out(self, point: QPointF) -> ReadOut | None:
        at, space, rows = self._point_at(point), self.responses.space, []
        for axis, curve in enumerate(self.responses.curves):
            title = space.game.action_title(space.rows[axis])
            rows.append((title, self.colour(axis), number_text(at[axis])))
            best = " or ".join(space.actions(axis)[each] for each in curve.best(at[1 - axis]))
            rows.append(("Best response", self.colour(axis), best))
        return ReadOut("", rows)
