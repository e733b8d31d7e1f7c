"""A key beside a plot: a swatch and a name for each kind of mark."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui import theme
from gui.theme.drawing import draw_text, width_of

Swatch = Callable[[QPainter, QPointF, float], None]  # draws around a point, at a scale
_LINE = 21


@dataclass(frozen=True)
class Entry:
    text: str
    swatch: Swatch | None
    indent: int = 28  # of the text, to leave room for the swatch
    hue: str = ""  # a colour of the theme; ink unless given
    bold: bool = False
    starts_line: bool = False


class Key(QWidget):
    pixels = 14  # the size of the type

    def __init__(self, name: str, one_a_line: bool = False) -> None:
        super().__init__(accessibleName=name)
        self.one_a_line, self.most_lines = one_a_line, inf
        self.inset = 0  # from the top left corner
        self.entries: Sequence[Entry] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.setAccessibleDescription("; ".join(entry.text for entry in entries))
        self.setVisible(bool(entries))
        self.updateGeometry()
        self.update()

    def _places(self, width: int) -> list[QPointF]:
        """Of the entries for which there is room."""
        scale, places, x, line = theme.scale_of(self), [], 0.0, 0
        for entry in self.entries:
            font = theme.font(self, self.pixels, entry.bold)
            needed = entry.indent * scale + width_of(entry.text, font)
            if x and (self.one_a_line or entry.starts_line or x + needed > width):
                x, line = 0.0, line + 1
            if line < self.most_lines:
                places.append(QPointF(x, (line + 0.5) * _LINE * scale))
            x += needed + 12 * scale
        return places

    def heightForWidth(self, width: int) -> int:
        places = self._places(width)
        return round(places[-1].y() + _LINE * theme.scale_of(self) / 2) if places else 0

    def sizeHint(self) -> QSize:
        return QSize(1, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = theme.scale_of(self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            spare = self.height() - self.heightForWidth(self.width())
            inset = QPointF(self.inset * scale, max(min(self.inset * scale, spare), 0))
            for entry, at in zip(self.entries, self._places(self.width()), strict=False):
                at += inset
                if entry.swatch:
                    entry.swatch(painter, at + QPointF((entry.indent / 2 - 2) * scale, 0), scale)
                at += QPointF(entry.indent * scale, 0)
                painter.setFont(theme.font(self, self.pixels, entry.bold))
                colour = theme.followed(entry.hue)
                draw_text(painter, at, entry.text, colour, room=self.width() - at.x())
