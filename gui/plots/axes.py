"""Quiet axes with round numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.arrays import Floats

Ticks = Sequence[tuple[float, str]]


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


def numbers(low: float, high: float, most: float, whole: bool = False) -> Ticks:
    return [(value, tick_text(value)) for value in round_ticks(low, high, most, whole)]


def whole_numbers(low: float, high: float, most: float) -> Ticks:
    return numbers(low, high, most, whole=True)


def no_ticks(low: float, high: float, most: float) -> Ticks:
    return ()


@dataclass(frozen=True)
class Scale:
    title: str
    low: float
    high: float
    ticks: Callable[[float, float, float], Ticks] = numbers  # from the ends in view, and how many
    least: float | None = None  # the span at the closest zoom; a thousandth unless given
    inverted: bool = False
    zooms: bool = True


def padded(title: str, values: Floats, share: float = 0.09) -> Scale:
    """From a little below the values to a little above, even if they are all alike."""
    low, high = float(values.min()), float(values.max())
    room = share * (high - low) if high - low > 1e-9 * abs(high) else max(abs(high), 1.0)
    return Scale(title, low - room, high + room)


@dataclass(frozen=True)
class Axes:
    title: str
    x: Scale
    y: Scale
    label_room: float = 12  # right of the plot, in pixels at a scale of 1


class QuietAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, box: pg.ViewBox) -> None:
        super().__init__(side, pen=pg.mkPen(None), linkView=box)
        self.enableAutoSIPrefix(False)  # it would set a label at each change of range
        self.setStyle(tickAlpha=255, autoExpandTextSpace=False, autoReduceTextSpace=False)

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out a label that sticks out of this, as the last one does."""
        bounds: QRectF = super().boundingRect()
        return bounds.adjusted(-100, -100, 100, 100)

    def paint(self, painter: QPainter, *options: object) -> None:
        """pyqtgraph replays a recording, which a device of another resolution would stretch."""
        if painter.paintEngine().type() == painter.paintEngine().Type.Raster:
            super().paint(painter, *options)
        elif specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
