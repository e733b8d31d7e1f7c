"""A key below a plot: a swatch and a name for each kind of mark."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui import theme
from gui.theme.drawing import draw_text, width_of

Swatch = Callable[[QPainter, QPointF, float], None]  # draws around a point, at a scale
_LINE = 21


class Key(QWidget):
    def __init__(self, name: str, swatch_width: int, one_a_line: bool = False) -> None:
        super().__init__(accessibleName=name)
        self._swatch_width, self.one_a_line = swatch_width, one_a_line
        self.inset = 0  # from the top left corner
        self.entries: Sequence[tuple[str, Swatch]] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_entries(self, entries: Sequence[tuple[str, Swatch]]) -> None:
        self.entries = entries
        self.setAccessibleDescription("; ".join(name for name, _ in entries))
        self.setVisible(bool(entries))
        self.updateGeometry()
        self.update()

    def _places(self, width: int) -> list[QPointF]:
        scale, font = theme.scale_of(self), theme.font(self, 14)
        places, x, y = [], 0.0, _LINE * scale / 2
        for text, _ in self.entries:
            needed = self._swatch_width * scale + width_of(text, font)
            if x and (self.one_a_line or x + needed > width):
                x, y = 0.0, y + _LINE * scale
            places.append(QPointF(x, y))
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
            painter.setFont(theme.font(self, 14))
            spare = self.height() - self.heightForWidth(self.width())
            inset = QPointF(self.inset * scale, max(min(self.inset * scale, spare), 0))
            for (text, swatch), at in zip(self.entries, self._places(self.width()), strict=True):
                at += inset
                swatch(painter, at + QPointF((self._swatch_width / 2 - 2) * scale, 0), scale)
                at += QPointF(self._swatch_width * scale, 0)
                draw_text(painter, at, text, room=self.width() - at.x())
