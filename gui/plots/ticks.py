"""Quiet axes with round numbers."""

from math import ceil, floor, log10
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont

from gui import theme


def round_ticks(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    """At most about `most` multiples of 1, 2, 2.5 or 5 times a power of ten."""
    least = (high - low) / max(most, 1.5)
    if least <= 0:
        return []
    power = 10.0 ** floor(log10(least))
    steps = [factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= least]
    step = next((step for step in steps if step % 1 == 0), 1.0) if whole else steps[0]
    return [count * step for count in range(ceil(low / step), floor(high / step) + 1)]


def tick_text(value: float) -> str:
    return f"{value:,.9g}".replace("-", "−")


class RoundAxis(pg.AxisItem):  # type: ignore[misc]
    """The left one draws the grid, and the bottom one counts whole periods."""

    def __init__(self, side: str) -> None:
        self._scale = 1.0
        super().__init__(side, pen=pg.mkPen(None))
        self.enableAutoSIPrefix(False)  # it would set a label at each change of range
        self.setStyle(
            tickAlpha=255, hideOverlappingLabels=False, tickTextOffset=8 if side == "left" else 3
        )
        if side == "left":
            self.setGrid(255)
        else:
            self.setStyle(tickLength=4)

    def recolour(self) -> None:
        self.setTextPen(theme.MUTED)
        if self.orientation == "left":
            self.setTickPen(theme.GRID)
        else:
            self.setPen(theme.RULE)

    def set_font(self, font: QFont, scale: float) -> None:
        self._scale = scale
        self.setTickFont(font)
        self.setZValue(-1000)  # the grid goes under the curves
        if self.orientation == "left":
            self.setWidth(round(46 * scale))
        else:
            self.setHeight(round(42 * scale))

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out a label that sticks out of this, as the last one does."""
        room = 40 * self._scale
        bounds: QRectF = super().boundingRect()
        return bounds.adjusted(-room, -room, room, room)

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        if self.orientation == "left":
            return [(1.0, round_ticks(low, high, min(5, pixels / (22 * self._scale))))]
        return [(1.0, round_ticks(low, high, min(7, pixels / (55 * self._scale)), whole=True))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [tick_text(value) for value in values]
