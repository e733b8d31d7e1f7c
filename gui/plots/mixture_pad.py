"""A histogram whose first distribution is drawn with the mouse or the keyboard."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent

from core.arrays import Floats
from core.game.profiles import with_probability
from gui import theme
from gui.plots.axes import Axes
from gui.plots.distribution import ActionAxis, Distribution
from gui.plots.histogram import Histogram

HOW_TO_DRAW = "Drag to draw it. Or Left and Right pick an action, and Up and Down change its share."
_Key = Qt.Key
_ACROSS: dict[int, int] = {_Key.Key_Left: -1, _Key.Key_Right: 1}
_UP: dict[int, int] = {_Key.Key_Down: -1, _Key.Key_Up: 1}


class MixturePad(Histogram):
    drawn = Signal(object)  # the first distribution's whole profile

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._place = 0  # that the keyboard changes, and that a stroke last passed
        self._stroke: Floats | None = None  # the bars as drawn so far, which need not sum to 1
        self._drawn_on: ActionAxis | None = None
        self._held_axes: Axes | None = None
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def shown(self) -> list[Distribution]:
        if self._stroke is None or not self.distributions:
            return super().shown()
        return [replace(self.distributions[0], shares=self._stroke)]

    def show_axes(self, axes: Axes | None) -> None:
        """They stay still under the pointer while it draws."""
        if self._stroke is not None and self.action_axis != self._drawn_on:
            self._stroke = None  # another game has come in mid-stroke
        super().show_axes(axes if self._stroke is None else self.axes)
        self._held_axes = axes

    def pick(self, point: QPointF) -> None:
        """A quick drag skips actions, so a straight line joins its points."""
        if not self.distributions or not (self.pressed_at and self.area.contains(self.pressed_at)):
            return
        (x, y), rows = self.value_at(point), self.action_axis.rows
        place, height = self.action_axis.nearest(x), min(max(y, 0.0), self.ranges[1][1])
        if self._stroke is None:
            self._stroke, self._place = self.distributions[0].shares.copy(), place
            self._drawn_on = self.action_axis
        count = abs(place - self._place) + 1
        passed = np.linspace(place, self._place, count).round().astype(int)
        heights = np.linspace(height, self._stroke[rows[self._place]], count)
        self._stroke[np.take(rows, passed)], self._place = heights, place
        self.redraw()
        if total := self._stroke[rows].sum():
            profile = self._stroke.copy()
            profile[rows] /= total
            self.drawn.emit(profile)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._stroke = None
        self.show_axes(self._held_axes)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_plain = event.key(), not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if not (self.axes and self.distributions and is_plain and key in _ACROSS | _UP):
            event.ignore()
            return
        actions, profile = self.action_axis, self.distributions[0].shares
        self._place = actions.nearest(self._place + _ACROSS.get(key, 0))
        row = actions.rows[self._place]
        share = float(profile[row])
        if key in _UP:
            share = min(max(round(share + _UP[key] * self.ranges[1][1] / 10.4, 9), 0.0), 1.0)
            self.drawn.emit(with_probability(actions.game, profile, row, float(share)))
        self.setAccessibleDescription(f"{actions.title} {actions.names[self._place]}: {share:.1%}.")
        self.redraw_overlay()

    def draw_overlay(self) -> None:
        if self.hasFocus() and not self._is_exporting:
            place, area = self.action_axis.nearest(self._place), self.area
            left, right = (self.at(place + side, 0).x() for side in (-0.5, 0.5))
            column = QRectF(left, area.top(), max(right - left, 2), area.height()) & area
            self.overlay.panel(column, theme.faded(theme.INK, 0.15))

    def hideEvent(self, event: QHideEvent) -> None:
        self._stroke = None  # no release will come
        super().hideEvent(event)


class SmallMixturePad(MixturePad):
    """For a panel, whose row names it."""

    tick_pixels = 13

    def margins(self) -> QMarginsF:
        return QMarginsF(40, 8, 6, 22)

    def draw_titles(self) -> None:
        pass
