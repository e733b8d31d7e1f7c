"""A4 pages of marked-up text and pictures, on which nothing is cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPageSize, QPainter
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.export.formats import open_buffer, pdf_writer
from gui.export.picture import Picture
from gui.theme.drawing import RIGHT, draw_text, text_width
from gui.widgets.text.setting import Passage, Row, rows_of

Block = Passage | Picture
_MARGIN, _GAP = 56, 8  # in pixels, at 96 an inch
_LARGEST_SCALE, _TALLEST = 0.85, 0.85  # of a picture; the second is a share of the page


@dataclass(frozen=True)
class _Figure:
    picture: Picture
    scale: float
    width: float  # of the room, in whose middle it stands

    @property
    def height(self) -> float:
        return self.scale * self.picture.size.height() + _GAP

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        spare = self.width - self.scale * self.picture.size.width()
        painter.save()
        painter.translate(corner + QPointF(spare, _GAP) / 2)
        painter.scale(self.scale, self.scale)
        self.picture.paint(painter)
        painter.restore()


class TextPages:
    def __init__(self, title: str) -> None:
        self._title, self._buffer, self._number = title, open_buffer(), 1
        self._writer = pdf_writer(self._buffer, QPageSize(QPageSize.PageSizeId.A4), title)
        page = QRectF(0, 0, self._writer.width(), self._writer.height())
        self._room = page.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        self._painter, self._y = QPainter(self._writer), self._room.top()
        self._font = QApplication.font()
        self._font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self._has_sections = False
        with theme.using("light"):
            self._draw_foot()
            self._write(self._set(Passage(title, 26, "title", plain=True)))
        self._y += 2 * _GAP

    def add(self, section: Sequence[Block]) -> None:
        """It stays on one page if it can. If not, its heading stays with what follows."""
        with theme.using("light"):
            heading, *rest = (self._set(block) for block in section)
            parts = [*heading, *(part for block in rest for part in block)]
            ends = list(accumulate(part.height for part in parts))
            is_short = self._has_sections and ends[-1] <= self._room.height()
            together = ends[-1] if is_short else ends[: len(heading) + 2][-1]
            if self._has_sections and together > self._room.bottom() - self._y:
                self._turn()
            self._write(parts)
        self._y, self._has_sections = self._y + 3 * _GAP, True

    def close(self) -> bytes:
        if self._painter.isActive():
            self._painter.end()
        return bytes(self._buffer.data().data())

    def _set(self, block: Block) -> list[Row | _Figure]:
        room = self._room
        if isinstance(block, Picture):
            tallest = _TALLEST * room.height() / block.size.height()
            scale = min(room.width() / block.size.width(), tallest, _LARGEST_SCALE)
            return [_Figure(block, scale, room.width())]
        rows = list(rows_of([block], self._font, room.width()))
        return [Row(block, block.above * block.pixels), *rows] if rows and block.above else [*rows]

    def _write(self, parts: Sequence[Row | _Figure]) -> None:
        for part in parts:
            if self._y + part.height > self._room.bottom():
                self._turn()
            part.paint(self._painter, QPointF(self._room.left(), self._y))
            self._y += part.height

    def _turn(self) -> None:
        if self._y > self._room.top():
            self._writer.newPage()
            self._number, self._y = self._number + 1, self._room.top()
            self._draw_foot()

    def _draw_foot(self) -> None:
        """With the title, if the whole of it fits."""
        painter, room, down = self._painter, self._room, QPointF(0, _MARGIN / 2.5)
        font, title = QFont(self._font), " ".join(self._title.split())
        font.setPixelSize(11)
        painter.setFont(font)
        if text_width(painter, title) <= 0.9 * room.width():
            draw_text(painter, room.bottomLeft() + down, title, theme.MUTED)
        draw_text(painter, room.bottomRight() + down, str(self._number), theme.MUTED, RIGHT)
