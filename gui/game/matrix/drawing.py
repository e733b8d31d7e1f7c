"""A payoff table with the play on it. A cell is shaded by its share of play."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.analysis.incentives import Incentives
from core.arrays import Floats
from core.game.table import table_leaves
from core.solve.payoff_matrix import Cell, PayoffMatrix
from gui import theme
from gui.game.matrix.layout import (
    HANDLE,
    LINE,
    NAME,
    NUMBER,
    PAD,
    PAYOFF,
    PLAYER_LINE,
    PROBABILITY,
    Extras,
    MatrixLayout,
    shortened,
    width,
)
from gui.game.matrix.marks import Mark, Run, Shape, Words, box, line
from gui.game.tree import texts
from gui.theme.drawing import CENTRE, RIGHT, marker_outline

_DARKEST = 0.24  # the shade's opacity in a cell that gets all play


@dataclass(frozen=True, eq=False)
class Shown:
    """A matrix, and all that is drawn on it."""

    matrix: PayoffMatrix
    play: Floats | None = None
    outcomes: Floats | None = None
    incentives: Incentives | None = None
    handles: frozenset[int] = frozenset()  # the rows whose probability can be dragged
    struck: frozenset[tuple[int, int]] = frozenset()
    best_replies: bool = False
    named: bool = False  # the outcomes are named even without their shares

    @cached_property
    def is_simultaneous(self) -> bool:
        return table_leaves(self.matrix.game) is not None

    @cached_property
    def mixtures(self) -> list[Floats] | None:
        if self.play is None or self.matrix.game.is_absent_minded:
            return None
        return self.matrix.mixtures(self.play)

    @cached_property
    def extras(self) -> Extras:
        """The strategic form of a tree leaves all but the probabilities to the tree beside it."""
        if not self.is_simultaneous:
            return Extras(self.mixtures is not None)
        return Extras(
            probabilities=self.mixtures is not None,
            values=self.incentives is not None,
            handles=bool(self.handles),
            names=self.named or self.outcomes is not None,
        )

    def share(self, cell: Cell) -> float:
        """NaN if it is not known."""
        if self.is_simultaneous and self.outcomes is not None:
            return float(self.outcomes[self.matrix.leaves[cell]])
        if self.mixtures is None:
            return np.nan
        return float(np.prod([own[at] for own, at in zip(self.mixtures, cell, strict=True)]))

    def describe(self, cell: Cell) -> list[str]:
        """All that the drawing may have cut short."""
        matrix, lines = self.matrix, []
        for player, name in enumerate(matrix.game.player_names):
            best = (
                ", a best reply" if self.best_replies and matrix.best_replies[cell][player] else ""
            )
            out = ", struck out" if (player, cell[player]) in self.struck else ""
            strategy, payoff = matrix.names[player][cell[player]], matrix.payoffs[cell][player]
            lines.append(f"{name} plays {strategy} and gets {payoff}{best}{out}.")
        if not np.isnan(share := self.share(cell)):
            lines.append(f"Share of play: {texts.percent(share)}.")
        return lines


class MatrixDrawing:
    """It is made for one paint. `revealed` holds the tree's nodes in sight, while some are not."""

    def __init__(self, layout: MatrixLayout, shown: Shown, revealed: frozenset[int] | None) -> None:
        self.layout, self.shown, self.matrix = layout, shown, shown.matrix
        self._revealed = revealed
        self._revealed_rows = {self.matrix.game.row_into[node] for node in revealed or ()}
        self.tracks: list[tuple[int, QPointF]] = []  # a row, and the left end of its handle's track

    def is_revealed(self, cell: Cell) -> bool:
        return self._revealed is None or self.matrix.nodes(cell) <= self._revealed

    def _is_named(self, player: int, strategy: int) -> bool:
        rows = self.matrix.strategies[player][strategy]
        return self._revealed is None or self._revealed_rows.issuperset(rows)

    def marks(self, seen: QRectF | None = None, corner: QPointF | None = None) -> Iterator[Mark]:
        """`corner` is where the table is scrolled to."""
        layout = self.layout
        seen = seen or QRectF(QPointF(), layout.size(layout.across))
        for cell in filter(self.is_revealed, layout.cells_in(seen)):
            yield from self._cell(cell)
        for table in range(len(layout.tables)):
            frame, (rows, columns) = layout.frame(table), layout.spans(table, seen)
            if frame.top() - layout.head <= seen.bottom() and seen.top() <= frame.bottom() + LINE:
                yield from self._rules(table, frame, rows, columns)
                if corner is not None and (inner := layout.names_frame(table, corner)) != frame:
                    yield from self._covers(frame, inner)
                    half = QPointF(layout.cell.width(), layout.cell.height()) / 2
                    rows, columns = layout.spans(table, QRectF(inner.topLeft() + half, seen.size()))
                    frame = QRectF(inner.topLeft(), inner.size().boundedTo(seen.size()))
                yield from self._head(table, frame, columns)
                if table % layout.across == 0:
                    yield from self._side(table, frame, rows)

    def _covers(self, frame: QRectF, inner: QRectF) -> Iterator[Mark]:
        """Over the cells that have scrolled under the names."""
        top, left = inner.top() - self.layout.head - 2, inner.left() - self.layout.left - 2
        whole = QRectF(QPointF(left, top), frame.bottomRight() + QPointF(2, 2))
        yield Shape(box(whole).subtracted(box(inner.adjusted(0, 0, 2, 2))), theme.GROUND)
        yield Shape(box(inner), theme.INK, 1.4)

    def _cell(self, cell: Cell) -> Iterator[Mark]:
        shown, rect, share = self.shown, self.layout.rect(cell), self.shown.share(cell)
        yield Shape(box(rect), theme.PAPER)
        if share > 0:
            yield Shape(box(rect), theme.ACCENT, opacity=_DARKEST * share**0.7)
        is_out, runs = not shown.struck.isdisjoint(enumerate(cell)), []
        for player, payoff in enumerate(self.matrix.payoffs[cell]):
            is_best = shown.best_replies and bool(self.matrix.best_replies[cell][player])
            colour = theme.DISABLED if is_out else theme.player_colour(player)
            runs += [Run(", ", theme.MUTED), Run(texts.payoff_text(payoff), colour, is_best)]
        centre = self.layout.payoffs_centre(cell)
        yield Words(centre, tuple(runs[1:]), PAYOFF)
        if shown.extras.names:
            played = "" if np.isnan(share) else texts.percent(share)
            name = self.matrix.game.leaf_names[self.matrix.leaves[cell]]
            name = shortened(name, rect.width() - width(played, NUMBER) - PAD)
            words = Run(f"{name}  " if played else name, theme.MUTED), Run(played, theme.INK)
            yield Words(centre + QPointF(0, 20), words, NUMBER)

    def _rules(self, table: int, frame: QRectF, rows: range, columns: range) -> Iterator[Mark]:
        """The grid, and a line through what is struck out."""
        step, struck = self.layout.cell, self.shown.struck
        for row in rows:
            across = line(frame.topLeft(), frame.topRight()).translated(0, row * step.height())
            yield Shape(across, theme.DISABLED, 1)
            if (0, row) in struck:
                yield Shape(across.translated(0, step.height() / 2), theme.player_colour(0), 2)
        for column in columns:
            down = line(frame.topLeft(), frame.bottomLeft()).translated(column * step.width(), 0)
            yield Shape(down, theme.DISABLED, 1)
            if (1, column) in struck:
                yield Shape(down.translated(step.width() / 2, 0), theme.player_colour(1), 2)
        for player, strategy in enumerate(self.layout.tables[table], 2):
            if (player, strategy) in struck:
                yield Shape(
                    line(frame.bottomLeft(), frame.topRight()), theme.player_colour(player), 2
                )
        yield Shape(box(frame), theme.INK, 1.4)

    def _head(self, table: int, frame: QRectF, columns: range) -> Iterator[Mark]:
        layout, top = self.layout, frame.top() - self.layout.head
        at = QPointF(frame.center().x(), top + PLAYER_LINE / 2)
        for player, strategy in enumerate(layout.tables[table], 2):
            if self._is_named(player, strategy):
                title, numbers = layout.title(player, strategy), layout.numbers_width
                yield from self._player(player, title, at - QPointF(numbers / 2, 0))
                right = (width(title, NAME, bold=True) + LINE + PAD - numbers) / 2
                yield from self._numbers(player, strategy, at + QPointF(right, 0))
            at = at + QPointF(0, PLAYER_LINE)
        if len(self.matrix.shape) > 1:
            yield from self._player(1, layout.player_name(1), at)
            for column in columns:
                x = layout.frame(table).left() + (column + 0.5) * layout.cell.width()
                height = self._label_height(1, column)
                yield from self._label(1, column, QPointF(x, frame.top() - 3 - height), CENTRE)

    def _side(self, table: int, frame: QRectF, rows: range) -> Iterator[Mark]:
        layout = self.layout
        name = shortened(layout.player_name(0), layout.head + frame.height() - LINE, bold=True)
        lowest = frame.bottom() - (width(name, NAME, bold=True) + LINE) / 2
        at = QPointF(
            frame.left() - layout.left + PLAYER_LINE / 2 + 4, min(frame.center().y(), lowest)
        )
        yield from self._player(0, name, at, upward=True)
        for row in rows:
            y = layout.frame(table).top() + (row + 0.5) * layout.cell.height()
            y -= self._label_height(0, row) / 2
            yield from self._label(0, row, QPointF(frame.left() - PAD, y), RIGHT)

    def _player(self, player: int, name: str, at: QPointF, upward: bool = False) -> Iterator[Mark]:
        """The name after the player's marker, centred together."""
        colour, along = theme.player_colour(player), QPointF(0, -1) if upward else QPointF(1, 0)
        marker = at - along * (width(name, NAME, bold=True) / 2 + 2)
        yield Shape(marker_outline(player, 4.5).translated(marker), colour)
        yield Words(at + along * LINE / 2, (Run(name, colour),), NAME, bold=True, upward=upward)

    def _label_height(self, player: int, strategy: int) -> float:
        layout = self.layout
        return layout.line * (len(layout.names[player][strategy]) + bool(layout.numbers_width))

    def _label(self, player: int, strategy: int, top: QPointF, align: float) -> Iterator[Mark]:
        if not self._is_named(player, strategy):
            return
        is_out = (player, strategy) in self.shown.struck
        colour = theme.DISABLED if is_out else theme.player_colour(player)
        down = QPointF(0, self.layout.line)
        at = top + down / 2
        for text in self.layout.names[player][strategy]:
            yield Words(at, (Run(text, colour),), self.layout.name_pixels, align)
            at = at + down
        room = self.layout.numbers_width
        if self.shown.extras.handles and not self._has_handle(player, strategy):
            room -= HANDLE
        yield from self._numbers(player, strategy, at - QPointF(align * room, 0))

    def _has_handle(self, player: int, strategy: int) -> bool:
        return self.matrix.strategies[player][strategy][0] in self.shown.handles

    def _numbers(self, player: int, strategy: int, left: QPointF) -> Iterator[Mark]:
        """The track of a strategy's handle, its probability and its value."""
        shown, rows = self.shown, self.matrix.strategies[player][strategy]
        if shown.mixtures is None or np.isnan(share := shown.mixtures[player][strategy]):
            return
        if shown.extras.handles and self._has_handle(player, strategy):
            self.tracks.append((rows[0], left + QPointF(2, 0)))
            left = left + QPointF(HANDLE, 0)
        text = texts.probability(share)
        yield Words(left + QPointF(PROBABILITY / 2, 0), (Run(text, theme.INK),), NUMBER)
        if shown.extras.values and shown.incentives:
            value, is_best = shown.incentives.values[rows[0]], bool(shown.incentives.best[rows[0]])
            rect = QRectF(left.x() + PROBABILITY + 5, left.y() - 8, self.layout.value_width, 16)
            yield Shape(box(rect, 3), theme.MARKED if is_best else theme.PAPER)
            yield Shape(box(rect, 3), theme.WARNING_INK if is_best else theme.RULE, 1)
            yield Words(rect.center(), (Run(texts.value(value), theme.INK),), NUMBER, bold=is_best)
