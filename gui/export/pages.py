"""A4 pages that are filled from top to bottom, with a foot on each."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QTextLayout
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.export.formats import open_buffer, pdf_writer
from gui.theme.drawing import RIGHT, draw_text, width_of

_MARGIN = 56  # in pixels, at 96 an inch
_FOOT_PIXELS, _FOOT_SHARE = 11, 0.9  # the rest of the width is for the page's number


def page_font(pixels: int, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


class Pages:
    """Paint in the light theme, and call `begin` first."""

    def __init__(self, title: str) -> None:
        self._buffer, self._foot = open_buffer(), ""
        self._writer = pdf_writer(self._buffer, QPageSize(QPageSize.PageSizeId.A4), title)
        page = QRectF(0, 0, self._writer.width(), self._writer.height())
        self.room = page.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        self.painter, self.y = QPainter(self._writer), self.room.top()
        self.number = 0  # of the page, within its part

    @property
    def left_over(self) -> float:
        return self.room.bottom() - self.y

    def fits_foot(self, foot: str) -> bool:
        """A longer one would be cut short."""
        width = width_of(" ".join(foot.split()), page_font(_FOOT_PIXELS))
        return width <= _FOOT_SHARE * self.room.width()

    def begin(self, foot: str) -> None:
        """A part that starts on a new page, and counts its pages from 1."""
        if self.number:
            self._writer.newPage()
        self._foot, self.number = " ".join(foot.split()), 0
        self._open_page()

    def turn(self) -> None:
        self._writer.newPage()
        self._open_page()

    def make_room(self, height: float) -> None:
        if height > self.left_over and self.y > self.room.top():
            self.turn()

    def write(self, layout: QTextLayout, indent: float = 0.0, colour: str | None = None) -> None:
        for line in map(layout.lineAt, range(layout.lineCount())):
            self.make_room(line.height())
            self.painter.setPen(QColor(colour or theme.INK))
            line.draw(self.painter, QPointF(self.room.left() + indent, self.y - line.y()))
            self.y += line.height()

    def close(self) -> bytes:
        if self.painter.isActive():
            self.painter.end()
        return bytes(self._buffer.data().data())

    def _open_page(self) -> None:
        self.number, self.y = self.number + 1, self.room.top()
        painter, room, down = self.painter, self.room, QPointF(0, _MARGIN / 2.5)
        painter.setFont(page_font(_FOOT_PIXELS))
        left = room.bottomLeft() + down
        draw_text(painter, left, self._foot, theme.MUTED, room=_FOOT_SHARE * room.width())
        draw_text(painter, room.bottomRight() + down, str(self.number), theme.MUTED, RIGHT)
