"""Labels at the ends of lines, and the read-out beside the pointer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isnan

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QWidget

from core.arrays import Floats
from gui import theme
from gui.plots.layer import Layer
from gui.theme.drawing import RIGHT, width_of
from gui.theme.series import Series

_WIDEST_LABEL, _WIDEST_UNWRAPPED, _WIDEST_IN_READ_OUT = 180, 210, 300
_MOST_WRAPPED = 6
_MOST_SHARE = 0.3  # of a plot's width, for labels that are not wrapped
_ABOVE_AND_BELOW = 72  # a plot's margins
_LINE, _LEAST_LINE = 19, 14  # labels closer than the least run into each other
_WRAPPED_LINE, _MOST_ROWS = 16, 12


@dataclass(frozen=True)
class ReadOut:
    title: str
    rows: Sequence[tuple[str, str, str]]  # a name, its colour, and its value


def number_text(value: float) -> str:
    return "–" if isnan(value) else f"{value:,.4f}".replace("-", "−")


def banded_text(value: float, band: tuple[Floats, Floats] | None, at: int) -> str:
    """The value, and then the ends of its band if that is known at this point."""
    if band is None or isnan(band[0][at]):
        return number_text(value)
    return f"{number_text(value)}   {number_text(band[0][at])} to {number_text(band[1][at])}"


def series_rows(series: Sequence[Series], columns: Sequence[Floats]) -> list[tuple[str, str, str]]:
    """Each series with its value in each of the columns."""
    return [
        (each.label, each.colour, "   ".join(number_text(c[each.row]) for c in columns))
        for each in series
    ]


def _halves(label: str) -> list[str]:
    return re.split(r"(?<=[,:]) ", label, maxsplit=1)


def _can_wrap(count: int, height: float) -> bool:
    return (2 * count - 1) * _LINE <= height


def _wrapped(label: str, font: QFont, room: float, may_wrap: bool) -> list[str]:
    """The player on a line of their own, if need be. The middle of a name says least."""
    wraps = may_wrap and width_of(label, font) > room
    lines = _halves(label) if wraps else [label]
    middle = Qt.TextElideMode.ElideMiddle
    return [
        QFontMetrics(font).elidedText(line, middle, int(room))
        if width_of(line, font) > room
        else line
        for line in lines
    ]


def _widest(count: int) -> int:
    return _WIDEST_LABEL if count <= _MOST_WRAPPED else _WIDEST_UNWRAPPED


def label_room(widget: QWidget, series: Sequence[Series], within: float = inf) -> float:
    """The margin that the labels need, at a scale of 1. They share `within` with the plot."""
    font, scale = theme.font(widget, bold=True), theme.scale_of(widget)
    widest = max((width_of(each.label, font) for each in series), default=0)
    is_narrow = widest > _MOST_SHARE * within
    if is_narrow and _can_wrap(len(series), widget.height() / scale - _ABOVE_AND_BELOW):
        widest = max(width_of(line, font) for each in series for line in _halves(each.label))
    return min(widest / scale, _widest(len(series))) + 30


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
    within: float = inf,
) -> None:
    """Names each series to the right of `beside`, near its height, up to the x of `within`."""
    scale, bottom = theme.scale_of(widget), beside.bottom()
    x = beside.right() + (21 if marked else 13) * scale
    room = min(_widest(len(ends)) * scale, min(widget.width(), within) - x)
    fitting = max(int(beside.height() / (_LEAST_LINE * scale)), 1)
    if len(ends) > fitting + 1:
        more = f"and {len(ends) - fitting} more"
        layer.text(x, bottom, more, theme.font(widget, 14), theme.MUTED)
        ends, bottom = ends[:fitting], bottom - _LEAST_LINE * scale
    font = theme.font(widget, bold=True)
    may_wrap = _can_wrap(len(ends), (bottom - beside.top()) / scale)
    names = [_wrapped(series.label, font, room, may_wrap) for series, _ in ends]
    more_lines = max(map(len, names), default=1) - 1
    gap, below = (1 + more_lines) * _LINE * scale, more_lines * _WRAPPED_LINE * scale
    places = spread_out([y for _, y in ends], gap, beside.top(), bottom - below)
    for (series, _), lines, y in zip(ends, names, places, strict=True):
        if marked:
            layer.markers(x - 11 * scale, y, series.shape, series.colour, 4.5 * scale)
        for at, line in enumerate(lines):
            layer.text(x, y + at * _WRAPPED_LINE * scale, line, font, series.colour)


def draw_read_out(layer: Layer, widget: QWidget, read: ReadOut, pointer: QPointF) -> None:
    scale, rows = theme.scale_of(widget), read.rows[:_MOST_ROWS]
    font, bold = theme.font(widget, 14), theme.font(widget, 14, bold=True)
    names = min(
        max((width_of(row[0], font) for row in rows), default=0), _WIDEST_IN_READ_OUT * scale
    )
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
