"""Where the parts of a payoff table go, in pixels at a zoom of 1.

Player 1 picks the row and player 2 the column. There is a table for each choice of the others,
and the tables that stand side by side share their rows' names.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from heapq import nlargest
from itertools import product
from math import ceil, floor

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from core.solve.payoff_matrix import Cell, PayoffMatrix
from gui.game.matrix.marks import sized
from gui.game.tree.texts import payoff_text, widest_value
from gui.theme.drawing import width_of

PAYOFF, NAME, NUMBER = 18, 15, 13  # sizes of type
LINE, PLAYER_LINE, PAD = 18, 23, 8
PROBABILITY, TRACK, HANDLE = 24, 44, 55  # widths on the line under a strategy's name
_MARGIN, _GAP = 10, 14
_LONGEST_NAME, _MOST_LINES, _MEASURED = 150, 4, 20


@dataclass(frozen=True)
class Extras:
    """What needs room besides the names and the payoffs."""

    probabilities: bool = False
    values: bool = False
    handles: bool = False
    names: bool = False  # of the outcomes


def width(text: str, pixels: float, bold: bool = False) -> float:
    return width_of(text, sized(QApplication.font(), pixels, bold))


def shortened(text: str, room: float, bold: bool = False) -> str:
    metrics = QFontMetrics(sized(QApplication.font(), NAME, bold))
    return metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, round(room))


def _name_lines(name: str) -> list[str]:
    """A line for each move of a strategy."""
    lines = name.replace(", ", ",\0", _MOST_LINES - 1).split("\0")
    return [shortened(text, _LONGEST_NAME) for text in lines]


@lru_cache(maxsize=2)
def _payoffs_width(matrix: PayoffMatrix) -> float:
    cells = matrix.payoffs.reshape(-1, len(matrix.shape))
    texts = {", ".join(map(payoff_text, payoffs)) for payoffs in cells}
    return max(width(text, PAYOFF) for text in nlargest(_MEASURED, texts, key=len))


class MatrixLayout:
    def __init__(self, matrix: PayoffMatrix, extras: Extras) -> None:
        self.matrix, self.extras = matrix, extras
        self.across = 1  # tables side by side
        self.rows, self.columns = (*matrix.shape, 1)[:2]
        self.tables = list(product(*map(range, matrix.shape[2:])))
        self.names = [[_name_lines(name) for name in own] for own in matrix.names]
        is_long = any(len(lines) > 1 for own in self.names for lines in own)
        self.name_pixels, self.line = (NUMBER, LINE - 3) if is_long else (NAME, LINE)
        self.numbers_width = (
            (PROBABILITY if extras.probabilities else 0)
            + (HANDLE if extras.handles else 0)
            + (self.value_width + 5 if extras.values else 0)
        )
        side, top = self._label_size(0), self._label_size(1)
        self.left = _MARGIN + PLAYER_LINE + side.width() + PAD
        titles = min(len(matrix.shape) - 1, 1) * PLAYER_LINE + len(self.tables[0]) * PLAYER_LINE
        self.head = titles + top.height() + 3
        least = max(self._title_width(player) for player in range(len(matrix.shape)))
        inner = max(_payoffs_width(matrix) + 2 * PAD, top.width() + PAD + 2, least / self.columns)
        self.cell = QSizeF(
            ceil(max(inner, 72 if extras.names else 62)),
            max(side.height() + 6, 46 if extras.names else 36),
        )
        self.grid = QSizeF(self.cell.width() * self.columns, self.cell.height() * self.rows)

    @cached_property
    def value_width(self) -> float:
        """Of any value that play can give, so that the table stays still while it changes."""
        return width(widest_value(self.matrix.game), NUMBER, bold=True) + PAD

    def _label_size(self, player: int) -> QSizeF:
        if player >= len(self.names):
            return QSizeF(0, 0)
        names = self.names[player]
        widest = max(width(text, self.name_pixels) for lines in names for text in lines)
        lines = max(map(len, names)) + bool(self.numbers_width)
        return QSizeF(ceil(max(widest, self.numbers_width)), lines * self.line)

    def player_name(self, player: int) -> str:
        return shortened(self.matrix.game.player_names[player], _LONGEST_NAME, bold=True)

    def title(self, player: int, strategy: int) -> str:
        """Of the table for a further player's strategy."""
        name = shortened(self.matrix.names[player][strategy], 2 * _LONGEST_NAME, bold=True)
        return f"{self.player_name(player)}: {name}"

    def _title_width(self, player: int) -> float:
        if player < 2:
            return width(self.player_name(player), NAME, bold=True) + LINE if player else 0
        titles = (self.title(player, at) for at in range(self.matrix.shape[player]))
        return (
            max(width(text, NAME, bold=True) for text in titles) + LINE + self.numbers_width + PAD
        )

    def size(self, across: int) -> QSizeF:
        down = ceil(len(self.tables) / across)
        return QSizeF(
            self.left + across * (self.grid.width() + _GAP) - _GAP + _MARGIN,
            down * (self.head + self.grid.height() + _GAP) - _GAP + _MARGIN + 2,
        )

    def zoom_for(self, room: QSizeF, across: int) -> float:
        size = self.size(across)
        return min(room.width() / size.width(), room.height() / size.height())

    def best_across(self, room: QSizeF, least_zoom: float) -> int:
        """As many as make the tables largest. If they must scroll, then rather down than across."""
        total, is_one_list = len(self.tables), len(self.tables[0]) < 2
        counts = [n for n in range(1, total + 1) if is_one_list or total % n == 0]
        best = max(counts, key=partial(self.zoom_for, room))
        if self.zoom_for(room, best) >= least_zoom:
            return best
        narrow = (n for n in counts if self.size(n).width() * least_zoom <= room.width())
        return max(narrow, default=1)

    def frame(self, table: int) -> QRectF:
        down, across = divmod(table, self.across)
        x = self.left + across * (self.grid.width() + _GAP)
        y = 2 + self.head + down * (self.head + self.grid.height() + _GAP)
        return QRectF(QPointF(x, y), self.grid)

    def names_frame(self, table: int, corner: QPointF) -> QRectF:
        """What the names stand along. They stay in sight when the table scrolls to `corner`."""
        frame = self.frame(table)
        down = min(corner.y() + self.head, frame.bottom())
        return QRectF(
            QPointF(max(frame.left(), corner.x() + self.left), max(frame.top(), down)),
            frame.bottomRight(),
        )

    def rect(self, cell: Cell) -> QRectF:
        row, column = (*cell, 0)[:2]
        step = QPointF(column * self.cell.width(), row * self.cell.height())
        return QRectF(self.frame(self.tables.index(cell[2:])).topLeft() + step, self.cell)

    def spans(self, table: int, seen: QRectF) -> tuple[range, range]:
        """The rows and the columns that reach into `seen`."""
        part = seen.translated(-self.frame(table).topLeft())

        def span(low: float, high: float, step: float, count: int) -> range:
            return range(max(floor(low / step), 0), min(floor(high / step) + 1, count))

        return (
            span(part.top(), part.bottom(), self.cell.height(), self.rows),
            span(part.left(), part.right(), self.cell.width(), self.columns),
        )

    def cell_of(self, table: int, row: int, column: int) -> Cell:
        return (row, column, *self.tables[table])[: len(self.matrix.shape)]

    def cells_in(self, seen: QRectF) -> Iterator[Cell]:
        for table in range(len(self.tables)):
            for row, column in product(*self.spans(table, seen)):
                yield self.cell_of(table, row, column)

    def beside(self, cell: Cell, down: int, across: int) -> Cell:
        """The next cell that way, also in the next table; at the edge, the same one."""
        row, column = (*cell, 0)[:2]
        tables_down, row = divmod(row + down, self.rows)
        tables_across, column = divmod(column + across, self.columns)
        table = self.tables.index(cell[2:]) + tables_down * self.across + tables_across
        return self.cell_of(table, row, column) if 0 <= table < len(self.tables) else cell

    def payoff_rects(self, cell: Cell) -> list[QRectF]:
        texts = [payoff_text(payoff) for payoff in self.matrix.payoffs[cell]]
        centre, rects = self.payoffs_centre(cell), []
        left = centre.x() - width(", ".join(texts), PAYOFF) / 2
        for text in texts:
            rects.append(QRectF(left - 4, centre.y() - 11, width(text, PAYOFF) + 8, 22))
            left += width(f"{text}, ", PAYOFF)
        return rects

    def payoffs_centre(self, cell: Cell) -> QPointF:
        return self.rect(cell).center() - QPointF(0, 8 if self.extras.names else 0)
