"""A widget for marked-up text, which is set smaller where it lacks room."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil, inf

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from gui import theme
from gui.widgets.text.setting import Fitted, Passage, fitted

_PAGE = QSizeF(1280, 670)  # for which a page's lengths are written
_COLUMN = QSizeF(900, 560)  # and a column's
_MARGINS = 96, 56, 96, 32


def fit(passages: Sequence[Passage], scale: float, room: QSizeF) -> Fitted:
    scaled = tuple(replace(each, pixels=scale * each.pixels) for each in passages)
    return _fit(scaled, room.width(), room.height())


@lru_cache(maxsize=16)
def _fit(passages: tuple[Passage, ...], width: float, height: float) -> Fitted:
    return fitted(passages, QApplication.font(), width, height)


class TextBox(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.passages: Sequence[Passage] = ()
        self.setAccessibleName(name)

    def text(self) -> str:
        """What can be read now, as it was typed."""
        return "\n".join(each.text for each in self.passages if each.text and not each.hidden)

    def show_passages(self, passages: Sequence[Passage]) -> None:
        if passages != self.passages:
            self.passages = passages
            self.setAccessibleDescription(self.text())
            self.updateGeometry()
            self.update()

    def placed(self) -> tuple[Fitted, QPointF]:
        """The text, and its top left corner."""
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        text, corner = self.placed()
        with QPainter(self) as painter:
            text.paint(painter, corner)


class TextColumn(TextBox):
    """Text that is as tall as it needs to be, for a scroll area. Its type grows with its window."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _fitted(self, width: int) -> Fitted:
        size = self.window().size()
        scale = max(min(size.width() / _COLUMN.width(), size.height() / _COLUMN.height()), 1)
        return fit(self.passages, scale, QSizeF(width, inf))

    def heightForWidth(self, width: int) -> int:
        return ceil(self._fitted(width).height)

    def placed(self) -> tuple[Fitted, QPointF]:
        return self._fitted(self.width()), QPointF()


def fit_page(passages: Sequence[Passage], size: QSizeF = _PAGE) -> tuple[Fitted, QRectF]:
    scale = min(size.width() / _PAGE.width(), size.height() / _PAGE.height())
    left, top, right, bottom = (round(scale * margin) for margin in _MARGINS)
    room = QRectF(QPointF(), size).adjusted(left, top, -right, -bottom)
    return fit(passages, scale, room.size()), room


class TextPage(TextBox):
    """Text that has a screen to itself, and grows with it. A title alone stands in the middle."""

    def placed(self) -> tuple[Fitted, QPointF]:
        text, room = fit_page(self.passages, QSizeF(self.size()))
        is_title = all(row.passage.role == "title" for row in text.rows)
        down = round(0.45 * (room.height() - text.height)) if is_title else 0
        return text, room.topLeft() + QPointF(0, down)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.paint_of(theme.PAPER))
        super().paintEvent(event)
