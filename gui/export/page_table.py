"""A ruled table on pages. No cell is cut short, and the head is repeated after a turn."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QTextLayout

from core.teaching.homework.paper import Cells
from gui import theme
from gui.export.pages import Pages, page_font
from gui.theme.drawing import width_of, wrapped

_PIXELS, _ACROSS, _DOWN = 13, 7, 2
_BOX_WIDTH, _BOX_HEIGHT = 96, 28  # to write a number in
_KEPT_WHOLE = 0.45  # of a page


class PageTable:
    def __init__(self, cells: Cells, room: float) -> None:
        fonts = [page_font(_PIXELS, bold=not at) for at in range(len(cells.rows))]
        wanted = [
            max(width_of(text, font) for text, font in zip(column, fonts, strict=True))
            + 2 * _ACROSS
            + 3
            for column in zip(*cells.rows, strict=True)
        ]
        if cells.to_fill:
            wanted[cells.names + 1 :] = [max(own, _BOX_WIDTH) for own in wanted[cells.names + 1 :]]
        self._widths = _shared_out(wanted, room)
        self._rows = [
            [
                wrapped(text, font, width - 2 * _ACROSS)
                for text, width in zip(row, self._widths, strict=True)
            ]
            for row, font in zip(cells.rows, fonts, strict=True)
        ]
        self._heights = [
            max(
                _BOX_HEIGHT if at and cells.to_fill else 0,
                *(_height(own) + 2 * _DOWN for own in row),
            )
            for at, row in enumerate(self._rows)
        ]

    def first_part(self, pages: Pages) -> float:
        """The height that must fit on the page where it begins."""
        whole = sum(self._heights)
        return whole if whole < _KEPT_WHOLE * pages.room.height() else sum(self._heights[:3])

    def paint(self, pages: Pages) -> None:
        for at, height in enumerate(self._heights):
            if height > pages.left_over:
                pages.turn()
                if at:
                    self._paint_row(pages, 0)
            self._paint_row(pages, at)

    def _paint_row(self, pages: Pages, at: int) -> None:
        painter, x, height = pages.painter, pages.room.left(), self._heights[at]
        for layout, width in zip(self._rows[at], self._widths, strict=True):
            painter.setPen(theme.ruler(theme.DISABLED, 0.6))
            painter.setBrush(Qt.BrushStyle.NoBrush if at else QColor(theme.GROUND))
            painter.drawRect(QRectF(x, pages.y, width, height))
            painter.setPen(QColor(theme.INK))
            layout.draw(painter, QPointF(x + _ACROSS, pages.y + (height - _height(layout)) / 2))
            x += width
        pages.y += height


def _height(layout: QTextLayout) -> float:
    return layout.boundingRect().height()


def _shared_out(wanted: list[int], room: float) -> list[float]:
    """If room is short, the widest columns give way."""
    widest = room
    for at, width in enumerate(sorted(wanted)):
        if width > (widest := room / (len(wanted) - at)):
            break
        room -= width
    else:
        return list(map(float, wanted))
    return [min(width, widest) for width in wanted]
