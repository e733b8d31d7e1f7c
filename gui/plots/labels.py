"""Labels at the ends of lines, and the read-out beside the pointer."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QWidget

from core.arrays import Floats
from gui import theme
from gui.plots.layer import Layer
from gui.theme.drawing import RIGHT, width_of
from gui.theme.series import Series

_WIDEST_LABEL = 150
_LINE, _LEAST_LINE = 19, 14  # labels closer than the least run into each other
_MOST_ROWS = 12


@dataclass(frozen=True)
class ReadOut:
    title: str
    rows: Sequence[tuple[str, str, str]]  # a name, its colour, and its value


def number_text(value: float) -> str:
    return "–" if isnan(value) else f"{value:,.4f}".replace("-", "−")


def series_rows(series: Sequence[Series], columns: Sequence[Floats]) -> list[tuple[str, str, str]]:
    """Each series with its value in each of the columns."""
    return [
        (each.label, each.colour, "   ".join(number_text(c[each.row]) for c in columns))
        for each in series
    ]


def label_room(widget: QWidget, series: Sequence[Series]) -> float:
    """The margin that the labels need, at a scale of 1."""
    font = theme.font(widget, bold=True)
    widest = max((width_of(each.label, font) for each in series), default=0)
    return min(widest / theme.scale_of(widget), _WIDEST_LABEL) + 30


def spread_out(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """Places near the wanted ones, in the same order, `gap` apart and between the limits."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    gap = min(gap, (high - low) / max(len(wanted) - 1, 1))
    places = list(wanted)
    for before, at in zip([None, *order], order, strict=False):
        places[at] = max(places[at], low if before is None else places[before] + gap)
    for after, at in zip([None, *order[::-1]], order[::-1], strict=False):
        places[at] = min(places[at], high if after is None else places[after] - gap)
    return places


def label_ends(
    layer: Layer,
    widget: QWidget,
    ends: Sequence[tuple[Series, float]],
    beside: QRectF,
    marked: bool = True,
) -> None:
    """Names each series to the right of `beside`, near its height in pixels."""
    scale, bottom = theme.scale_of(widget), beside.bottom()
    x = beside.right() + (21 if marked else 13) * scale
    fitting = max(int(beside.height() / (_LEAST_LINE * scale)), 1)
    if len(ends) > fitting + 1:
        more = f"and {len(ends) - fitting} more"
        layer.text(x, bottom, more, theme.font(widget, 14), theme.MUTED)
        ends, bottom = ends[:fitting], bottom - _LEAST_LINE * scale
    places = spread_out([y for _, y in ends], _LINE * scale, beside.top(), bottom)
    font = theme.font(widget, bold=True)
    for (series, _), y in zip(ends, places, strict=True):
        if marked:
            layer.markers(x - 11 * scale, y, series.shape, series.colour, 4.5 * scale)
        layer.text(x, y, series.label, font, series.colour, room=_WIDEST_LABEL * scale)


def draw_read_out(layer: Layer, widget: QWidget, read: ReadOut, pointer: QPointF) -> None:
    scale, rows = theme.scale_of(widget), read.rows[:_MOST_ROWS]
    font, bold = theme.font(widget, 14), theme.font(widget, 14, bold=True)
    names = min(max((width_of(row[0], font) for row in rows), default=0), _WIDEST_LABEL * scale)
    values = max((width_of(row[2], font) for row in rows), default=0)
    width = max(names + values + 14 * scale, width_of(read.title, bold)) + 18 * scale
    first = 1 if read.title else 0
    box = QRectF(0, 0, min(width, widget.width() - 2), ((len(rows) + first) * _LINE + 10) * scale)
    x = pointer.x() + 16 * scale
    if x + width >= widget.width():
        x = pointer.x() - 16 * scale - width
    y = min(pointer.y() + 12 * scale, widget.height() - box.height() - 1)
    box.moveTo(max(x, 1), max(y, 1))
    layer.panel(box, theme.faded(theme.PAPER, 0.95), 4 * scale, theme.pen(theme.RULE, 1))
    left, right, top = box.left() + 9 * scale, box.right() - 9 * scale, box.top() + 14 * scale
    layer.text(left, top, read.title, bold, room=right - left + 1)
    for at, (name, colour, value) in enumerate(rows, first):
        layer.text(left, top + at * _LINE * scale, name, font, colour, room=names)
        layer.text(right, top + at * _LINE * scale, value, font, align=RIGHT)
