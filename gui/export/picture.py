"""Widgets as a picture for any paint device: all that they show, less their controls.

A widget is painted by its own `paintEvent`. One that keeps bitmaps, or draws things to be
handled, defines `paint_exported(painter)` instead.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QRegion
from PySide6.QtWidgets import (
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from gui import theme
from gui.theme.drawing import draw_text, text_width
from gui.widgets.fields import SliderField
from gui.widgets.layouts import HIDDEN_WHEN_PRESENTING

MARK = "Synthetic data"
_MARGIN, _GAP, _MARK_HEIGHT = 12, 16, 26
_SETTINGS = (QComboBox, QSpinBox, QLineEdit, SliderField)  # they appear as plain text

# Its origin in the picture, the part of it that shows, and what paints it.
Layer = tuple[QPoint, QRect, Callable[[QPainter], None]]


@dataclass(frozen=True)
class Piece:
    widget: QWidget
    corner: QPoint
    seen: QRect  # the part that its parents do not cut off


def _pieces(piece: Piece) -> Iterator[Piece]:
    widget = piece.widget
    if widget.objectName() == HIDDEN_WHEN_PRESENTING or isinstance(
        widget, QPushButton | QAbstractSlider
    ):
        return
    if isinstance(widget, _SETTINGS) or hasattr(widget, "paint_exported"):
        if widget.isEnabled():
            yield piece
        return
    if widget.layout() is None or widget.objectName():  # others only hold their children
        yield piece
    for child in widget.children():
        if isinstance(child, QWidget) and not child.isHidden() and not child.isWindow():
            place = child.geometry().translated(piece.corner)
            if not (seen := place & piece.seen).isEmpty():
                yield from _pieces(Piece(child, place.topLeft(), seen))


def _closed_up(pieces: list[Piece]) -> list[Piece]:
    """Without the rows that held only controls."""
    lifts, lift, bottom = {}, 0, -_GAP
    for piece in sorted(pieces, key=lambda piece: piece.seen.top()):
        lift += max(piece.seen.top() - bottom - _GAP, 0)
        lifts[piece.widget], bottom = QPoint(0, -lift), max(bottom, piece.seen.bottom())
    return [
        Piece(p.widget, p.corner + lifts[p.widget], p.seen.translated(lifts[p.widget]))
        for p in pieces
    ]


class Picture:
    """The `parts` side by side. It shows them as they are when it is painted."""

    def __init__(self, parts: Sequence[QWidget], synthetic: bool) -> None:
        self._font = theme.font(parts[0], 14, bold=True)
        self._scale = theme.scale_of(parts[0])
        self._pieces: list[Piece] = []
        left = 0
        for part in parts:
            whole = Piece(part, QPoint(left, 0), part.rect().translated(left, 0))
            self._pieces += _closed_up(list(_pieces(whole)))
            left += part.width()
        labels = (piece.widget for piece in self._pieces if isinstance(piece.widget, QLabel))
        self._marked = synthetic and not any(label.text() == MARK for label in labels)
        margin = round(_MARGIN * self._scale)
        self._corner = QPoint(
            margin, margin + (round(_MARK_HEIGHT * self._scale) if self._marked else 0)
        )
        height = max((piece.seen.bottom() for piece in self._pieces), default=0)
        self.size = QSize(left + 2 * margin, self._corner.y() + height + margin)

    def layers(self) -> Iterator[Layer]:
        whole = QRect(QPoint(), self.size)
        yield QPoint(), whole, lambda painter: painter.fillRect(whole, QColor(theme.PAPER))
        for piece in self._pieces:
            seen = piece.seen.translated(-piece.corner)
            # Another program may set a label in a wider typeface.
            room = seen.adjusted(0, 0, seen.width() if isinstance(piece.widget, QLabel) else 0, 0)
            yield self._corner + piece.corner, room, partial(_paint, piece.widget, seen)
        if self._marked:
            yield QPoint(), whole, self._paint_mark

    def paint(self, painter: QPainter) -> None:
        for corner, room, paint in self.layers():
            painter.save()
            painter.translate(corner)
            painter.setClipRect(room)
            paint(painter)
            painter.restore()

    def _paint_mark(self, painter: QPainter) -> None:
        painter.setFont(self._font)
        scale, pad = self._scale, 8 * self._scale
        box = QRectF(0, _MARGIN * scale, text_width(painter, MARK) + 2 * pad, 22 * scale)
        box.moveRight(self.size.width() - _MARGIN * scale)
        painter.fillRect(box, QColor(theme.MARKED))
        draw_text(painter, QPointF(box.left() + pad, box.center().y()), MARK, theme.WARNING_INK)


def _paint(widget: QWidget, seen: QRect, painter: QPainter) -> None:
    if isinstance(widget, _SETTINGS):
        box = widget.field if isinstance(widget, SliderField) else widget
        text = box.currentText() if isinstance(box, QComboBox) else box.text()
        painter.setFont(theme.font(widget, bold=True))
        draw_text(painter, QPointF(2, widget.height() / 2), text or "_" * 8, room=widget.width())
    elif paint := getattr(widget, "paint_exported", None):
        paint(painter)
    else:
        with ExitStack() as after:
            after.callback(widget.setAutoFillBackground, widget.autoFillBackground())
            widget.setAutoFillBackground(False)  # it would be in the window's theme
            QWidget.render(widget, painter, seen.topLeft(), QRegion(seen), QWidget.RenderFlag(0))
