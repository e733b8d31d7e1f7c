"""What each of a player's two actions pays, against the opponent's probability."""

import numpy as np
from PySide6.QtCore import QPointF

from core.geometry.responses import Responses
from gui import theme
from gui.plots.axes import Axes, padded
from gui.plots.labels import ReadOut, label_ends, label_room, number_text
from gui.theme.series import Series
from gui.views.responses.response_chart import ResponseChart

_MOST_LABEL_ROOM = 110


class PayoffLines(ResponseChart):
    def __init__(self, axis: int) -> None:
        name = f"Payoffs of the {('first', 'second')[axis]} player"
        super().__init__(name, "What each action pays. The higher line is the best response.")
        self._axis = axis

    def _series(self) -> list[Series]:
        """The other action, and then the counted one, which has the player's marker."""
        axis, player = self._axis, self.responses.mover(self._axis)
        names = self.responses.space.actions(axis)
        return [Series(at, names[at], self.colour(axis), player + 3 * (1 - at)) for at in (0, 1)]

    def axes_for(self, responses: Responses) -> Axes:
        payoffs = np.array(responses.curves[self._axis].payoffs, float)
        room = min(label_room(self, self._series()), _MOST_LABEL_ROOM)
        up = padded("Payoff", payoffs, 0.08)
        return Axes(self.player(self._axis), self.probability_scale(1 - self._axis), up, room)

    def draw(self) -> None:
        curve, ends = self.responses.curves[self._axis], []
        if curve.threshold is not None:
            at, (low, _) = float(curve.threshold), self.ranges[1]
            self.line((at, at), (low, curve.values(at)[0]), theme.DISABLED, 1)
        for series, payoffs in zip(self._series(), np.array(curve.payoffs, float), strict=True):
            self.line((0, 1), payoffs, series.colour, 2.4)
            self.markers((0, 1), payoffs, series, 4.5)
            right = min(self.ranges[0][1], 1)
            ends.append((series, self.at(right, curve.values(right)[series.row]).y()))
        are_close = abs(ends[0][1] - ends[1][1]) < 20 * self.ui_scale
        label_ends(self.page, self, ends, self.area, marked=are_close)

    def draw_overlay(self) -> None:
        self.draw_cursor(self.at(self.point[1 - self._axis], 0).x())

    def pick(self, point: QPointF) -> None:
        picked = self.snapped(1 - self._axis, self.value_at(point)[0])
        self.picked.emit((picked, self.point[1]) if self._axis else (self.point[0], picked))

    def read_out(self, point: QPointF) -> ReadOut | None:
        space, opponent = self.responses.space, 1 - self._axis
        at = self.snapped(opponent, self.value_at(point)[0])
        values = self.responses.curves[self._axis].values(at)
        rows = [(each.label, each.colour, number_text(values[each.row])) for each in self._series()]
        return ReadOut(f"{space.game.action_title(space.rows[opponent])} {number_text(at)}", rows)
