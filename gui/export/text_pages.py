"""A4 pages of marked-up text and pictures, on which nothing is cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from gui import theme
from gui.export.pages import Pages, page_font
from gui.export.picture import Picture
from gui.widgets.text.setting import Passage, Row, rows_of

Block = Passage | Picture
_GAP = 8  # in pixels, at 96 an inch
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


class TextPages(Pages):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._has_sections = False
        with theme.using("light"):
            self.begin(title if self.fits_foot(title) else "")
            self._place(self._set(Passage(title, 26, "title", plain=True)))
        self.y += 2 * _GAP

    def add(self, section: Sequence[Block]) -> None:
        """It stays on one page if it can. If not, its heading stays with what follows."""
        with theme.using("light"):
            heading, *rest = (self._set(block) for block in section)
            parts = [*heading, *(part for block in rest for part in block)]
            ends = list(accumulate(part.height for part in parts))
            is_short = self._has_sections and ends[-1] <= self.room.height()
            together = ends[-1] if is_short else ends[: len(heading) + 2][-1]
            if self._has_sections:
                self.make_room(together)
            self._place(parts)
        self.y, self._has_sections = self.y + 3 * _GAP, True

    def _set(self, block: Block) -> list[Row | _Figure]:
        room = self.room
        if isinstance(block, Picture):
            tallest = _TALLEST * room.height() / block.size.height()
            scale = min(room.width() / block.size.width(), tallest, _LARGEST_SCALE)
            return [_Figure(block, scale, room.width())]
        rows = list(rows_of([block], page_font(theme.BASE_PIXELS), room.width()))
        return [Row(block, block.above * block.pixels), *rows] if rows and block.above else [*rows]

    def _place(self, parts: Sequence[Row | _Figure]) -> None:
        for part in parts:
            self.make_room(part.height)
            part.paint(self.painter, QPointF(self.room.left(), self.y))
            self.y += part.height
