"""Markers and plain text, drawn the same way in every view."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, pi, sin

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QPainter,
    QPainterPath,
    QPolygonF,
    QStaticText,
    QTextLayout,
    QTextOption,
)

from gui import theme

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
# Corners (none for a circle), their turn from the top, and a radius that evens out the areas.
_SHAPES = (
    (4, 0.5, 1.25),
    (4, 0.0, 1.3),
    (3, 0.0, 1.45),
    (0, 0.0, 1.0),
    (3, 0.5, 1.45),
    (5, 0.0, 1.15),
    (6, 0.0, 1.1),
)
CIRCLE = 3
_fonts: dict[QFont, QFont] = {}


@lru_cache(maxsize=512)
def marker_outline(shape: int, radius: float) -> QPainterPath:
    corners, turn, reach = _SHAPES[shape % len(_SHAPES)]
    path, size = QPainterPath(), radius * reach
    if corners:
        angles = [2 * pi * (corner + turn) / corners for corner in range(corners)]
        path.addPolygon(QPolygonF([QPointF(size * sin(a), -size * cos(a)) for a in angles]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), size, size)
    return path


def draw_marker(
    painter: QPainter, at: QPointF, shape: int, colour: str, radius: float, hollow: bool = False
) -> None:
    painter.setPen(theme.pen(colour, radius / 2.6) if hollow else Qt.PenStyle.NoPen)
    painter.setBrush(theme.paint_of(theme.PAPER if hollow else colour))
    painter.drawPath(marker_outline(shape, radius).translated(at))
    painter.setBrush(Qt.BrushStyle.NoBrush)


@lru_cache(maxsize=4096)
def shaped_text(text: str, font: QFont, room: int | None) -> tuple[QStaticText, int, float]:
    """The text ready to draw, its width, and how far its top is above its middle."""
    metrics = QFontMetrics(font)
    if room is not None and metrics.horizontalAdvance(text) > room:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return shaped, metrics.horizontalAdvance(text), metrics.ascent() - metrics.capHeight() / 2


def _font_of(painter: QPainter) -> QFont:
    """The painter's own changes with it, and a copy for each word would be slow."""
    font = painter.font()
    if (kept := _fonts.get(font)) is None:
        kept = QFont(font)
        _fonts[kept] = kept
    return kept


def width_of(text: str, font: QFont) -> int:
    return shaped_text(text, font, None)[1]


def text_width(painter: QPainter, text: str) -> int:
    return shaped_text(text, _font_of(painter), None)[1]


def wrapped(
    text: str, font: QFont, width: float, formats: Sequence[QTextLayout.FormatRange] = ()
) -> QTextLayout:
    """Plain text, broken into lines. A word that is too long is broken too."""
    layout, option = QTextLayout(text.replace("\n", "\u2028"), font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    y = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, y))
        y += line.height()
    layout.endLayout()
    return layout


def draw_text(
    painter: QPainter,
    at: QPointF,
    text: str,
    colour: str | None = None,
    align: float = LEFT,
    room: float | None = None,
) -> float:
    """One line, centred on `at`'s height and cut short if it lacks `room`. Returns its right."""
    shaped, width, rise = shaped_text(text, _font_of(painter), None if room is None else int(room))
    left = at.x() - align * width
    painter.setPen(theme.paint_of(colour or theme.INK))
    painter.drawStaticText(round(left), round(at.y() - rise), shaped)
    return left + width
