"""The key to line styles, and to colours where plots are too small for labels of their own."""

from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from gui import theme
from gui.plots.key import Entry, Key
from gui.theme.drawing import draw_marker
from gui.theme.series import Axis, Series

_MOST_LINES = 3  # of series


class Legend(Key):
    pixels = theme.BASE_PIXELS

    def __init__(self) -> None:
        super().__init__("Key to the lines")

    def show_key(self, axis: Axis | None, styles: tuple[str, ...] = ()) -> None:
        """`styles` names the solid lines, and then the dashed ones."""
        entries = [Entry(text, partial(_stroke, at > 0), 38) for at, text in enumerate(styles)]
        if axis:
            entries.append(Entry(f"{axis.title}:", None, 0, theme.MUTED, starts_line=True))
            entries += [Entry(s.label, partial(_marker, s), 14, s.hue, True) for s in axis.drawn]
        self.most_lines = _MOST_LINES + bool(styles)
        self.show_entries(entries)


def _stroke(dashed: bool, painter: QPainter, at: QPointF, scale: float) -> None:
    painter.setPen(theme.pen(theme.INK, 2.4 * scale, dashed))
    painter.drawLine(at - QPointF(15 * scale, 0), at + QPointF(15 * scale, 0))


def _marker(series: Series, painter: QPainter, at: QPointF, scale: float) -> None:
    draw_marker(painter, at, series.shape, series.colour, 4.5 * scale)
