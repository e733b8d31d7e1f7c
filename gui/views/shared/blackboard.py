"""The board: each step's title in the margin, and its sums in the largest type that fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QMoveEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from core.teaching.writing import Section
from gui import theme
from gui.views.shared.typesetting import Box, Setter, beside, wrapped
from gui.widgets.controls import name_control

_SIZES = (26, 23, 21, 19, 17, 15, 14)
_LEAST_UNBROKEN = 19  # below this size, a sum is broken sooner than made smaller
_REFITTING = (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.FontChange)


@dataclass(frozen=True)
class Band:
    """A section in type."""

    section: Section
    title: list[Box]
    rows: list[Box]
    margin: float
    height: float
    broken: bool

    @property
    def width(self) -> float:
        return max((self.margin + row.width for row in self.rows), default=0.0)

    def paint(self, painter: QPainter, indent: float, middle: float, edge: float = -inf) -> None:
        """Rows that reach above `edge` are left out."""
        _stack(painter, self.title, indent, middle, 0.85, edge)
        _stack(painter, self.rows, self.margin, middle, 1.0, edge)


def _rows(setter: Setter, section: Section, room: float) -> tuple[list[Box], bool]:
    """Short lines share rows. Others line up their sums and results, or else are broken."""
    space, lines = setter.space, [setter.pieces(line) for line in section.lines]
    names = max(name.width for name, _, _ in lines)
    indent = names + 2 * space if names else 0
    whole = [
        beside(([name] if names else []) + [beside(terms + after, space)], 2 * space)
        for name, terms, after in lines
    ]
    if not section.stacked and (shared := beside(whole, 1.3 * setter.em)).width <= room:
        return [shared], False
    if not section.stacked and len(whole) > 2 and len(whole) % 2 == 0:
        pitch = max(box.width for box in whole[::2]) + 1.3 * setter.em
        pairs = [
            beside([left, Box(pitch - left.width, 0), right])
            for left, right in zip(whole[::2], whole[1::2], strict=True)
        ]
        if max(pair.width for pair in pairs) <= room:
            return pairs, False
    sums = [beside(terms, space) for _, terms, _ in lines]
    widest, rows = max(box.width for box in sums), []
    aligned = all(
        indent + widest + space + beside(after, space).width <= room for *_, after in lines
    )
    for (name, terms, after), box in zip(lines, sums, strict=True):
        padded = [Box(widest, box.height, inside=((0, 0, box),))] if terms else []
        body = wrapped((padded if aligned else terms) + after, space, room - indent)
        for at, part in enumerate(body):
            head = Box(indent, 0, inside=() if at else ((0, 0, name),))
            rows.append(beside([head, part]))
    return rows, len(rows) > len(lines) and any(line.sign for line in section.lines)


def set_bands(
    setter: Setter, sections: tuple[Section, ...], width: float, small: float
) -> Iterator[Band]:
    margin = 6.6 * small
    room = width - margin - 0.5 * small
    for section in sections:
        words = setter.prose(section.title, small / setter.em, muted=True)
        title = wrapped(words, small / 4, margin - small)
        rows, broken = _rows(setter, section, room) if section.lines else ([], False)
        rows = wrapped(setter.prose(section.lead, 0.92), setter.space, room) + rows
        rows += wrapped(setter.prose(section.note, 0.8, muted=True), setter.space, room)
        height = max(sum(row.height for row in rows) + 0.5 * setter.em, len(title) * 1.1 * small)
        yield Band(section, title, rows, margin, height, broken)


def _fits(bands: list[Band], size: int, room: QSize) -> bool:
    if size > _LEAST_UNBROKEN and any(band.broken for band in bands):
        return False
    is_low = sum(band.height for band in bands) <= room.height()
    return is_low and all(band.width <= room.width() for band in bands)


class Blackboard(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="The arithmetic")
        self.bands: list[Band] = []
        self.missed: frozenset[str] = frozenset()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, top = theme.scale_of(self), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, band in enumerate(self.bands):
                place, title = QRectF(0, top, self.width(), band.height), band.section.title
                top += band.height
                if title in self.missed or band.section.stressed:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.MARKED if title in self.missed else theme.TINT))
                    painter.drawRoundedRect(place.adjusted(0, 1, 0, -1), 5 * scale, 5 * scale)
                elif at and not band.section.given and not self.bands[at - 1].section.stressed:
                    painter.setPen(theme.pen(theme.GRID, scale))
                    painter.drawLine(place.topLeft(), place.topRight())
                band.paint(painter, 6 * scale, place.center().y(), -self.y())

    def moveEvent(self, event: QMoveEvent) -> None:
        self.update()  # it has scrolled, so the top edge would cut another row


def _stack(
    painter: QPainter, rows: list[Box], left: float, middle: float, pitch: float, edge: float
) -> None:
    y = middle - pitch * sum(row.height for row in rows) / 2
    for row in rows:
        if y >= edge - 1:
            row.paint(painter, QPointF(left, y + pitch * row.height / 2))
        y += pitch * row.height


class BoardPane(QScrollArea):
    """Scrolls only when the smallest type does not fit."""

    def __init__(self, sizes: tuple[int, ...] = _SIZES) -> None:
        super().__init__(widgetResizable=True)
        self._sizes = sizes
        self.board = Blackboard()
        self.sections: tuple[Section, ...] = ()
        self.setWidget(self.board)
        self.board.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        name_control(
            self, "The arithmetic", "A probability has its player's colour. ≈ marks rounding."
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1)

    def show_sections(self, sections: tuple[Section, ...], missed: frozenset[str]) -> None:
        if (sections, missed) != (self.sections, self.board.missed):
            self.sections, self.board.missed = sections, missed
            self._fit()

    def show_end(self) -> None:
        def scroll() -> None:
            self._fit()
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

        QTimer.singleShot(0, self, scroll)  # once the layout has made room

    def _fit(self) -> None:
        if not self.isVisible():  # it is fitted when it is shown
            return
        room = self.maximumViewportSize()
        for size in self._sizes:
            if _fits(bands := self._bands(size, room.width()), size, room):
                break
        else:
            bar = self.verticalScrollBar().sizeHint().width()
            bands = self._bands(self._sizes[-1], room.width() - bar)
        self.board.bands = bands
        width = max((band.width for band in bands), default=0)
        self.board.setMinimumSize(int(width), int(sum(band.height for band in bands)))
        self.board.update()

    def _bands(self, size: int, width: int) -> list[Band]:
        scale = theme.scale_of(self)
        small = min(16, 0.8 * size + 1) * scale
        return list(set_bands(Setter(self.font(), size * scale), self.sections, width, small))

    def event(self, event: QEvent) -> bool:
        if event.type() in _REFITTING:
            self._fit()
        return super().event(event)
