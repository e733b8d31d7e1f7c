"""The labels of a shaped tree. Each takes the first free place near what it names."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from gui import theme
from gui.game.tree import texts
from gui.game.tree.drawing import TreeDrawing
from gui.game.tree.labels import Box, Label, Word, shortened, size_of
from gui.game.tree.placing import FreeSpace, Spot, around, beside, squares_along
from gui.theme.drawing import CENTRE

_LONGEST_NAME, _LONGEST_LEAF_NAME = 100, 4  # in pixels, and in letters
_ALL_WAYS = "n w e s nw ne sw se"


class ShapedLabels:
    """A place is as wide as the widest text that play can put there."""

    def __init__(self, drawing: TreeDrawing, size: float, longest_move: float) -> None:
        self._drawing, self._size, self._game = drawing, size, drawing.game
        layout, scale = drawing.layout, drawing.scale
        self._longest_move = longest_move * scale
        self._points = points = [QPointF(x, y) for x, y in drawing.points().tolist()]
        self._radius = 1.3 * drawing.node_radius * scale
        self._gaps = [gap * scale for gap in (0.5, 4, 8, 13)]
        self.displaced = 0  # moves whose labels are not on their usual side
        self._makers: list[tuple[int, Callable[[], list[Label]]]] = []  # each with its node
        nodes = np.flatnonzero(layout.shown).tolist()
        inner = [node for node in nodes if node not in layout.leaf_numbers]
        taken = [np.array([[*points[n].toTuple(), self._radius, self._radius] for n in inner])]
        bands = [np.empty((0, 4))]
        for node in nodes[1:]:
            path = drawing.branch(points[layout.parents[node]], points[node])
            taken.append(squares_along(path, 0.85 * drawing.widest * scale))
        for first, second in layout.links.tolist():
            path = drawing.link(points[first], points[second], first, second)
            taken.append(squares_along(path, 3 * scale))
            if drawing.is_straight(first, second):
                bands.append(squares_along(path, 0.8 * drawing.band_width))
        self._bands = np.vstack(bands)
        room = QRectF(drawing.widget.rect()).adjusted(2, 0, -2, 0)
        self.space = FreeSpace(room, np.vstack([each.reshape(-1, 4) for each in taken]))
        for node in nodes:
            if node in layout.leaf_numbers or node in layout.folded:
                self._place_end(node)
        moves = {node: self._place_move(node) for node in nodes[1:]}
        if drawing.incentives is not None:
            for node, move in moves.items():
                self._place_value(node, move)
        for place in (self._place_numbers, self._place_name, self._place_notes):
            for node in inner:
                place(node)

    def of(self, nodes: set[int]) -> list[Label]:
        return [label for node, make in self._makers if node in nodes for label in make()]

    def _word(self, text: str, pixels: float, colour: str, bold: bool = False) -> Word:
        return self._drawing.word(text, pixels * self._size, colour, bold)

    def _place(
        self,
        node: int,
        size: QSizeF,
        spots: list[Spot],
        words: Callable[[], Sequence[Word]],
        box: Callable[[], Box | None] = lambda: None,
        needed: bool = True,
        on_band: bool = False,
    ) -> QRectF:
        found = self.space.take(size, spots, needed, None if on_band else self._bands)
        if found is None:
            return QRectF()
        rect, align = found
        at = QPointF(rect.left() + align * rect.width(), rect.center().y())
        self._makers.append(
            (node, lambda: [Label.at(at, align, now, box())] if (now := words()) else [])
        )
        return rect

    def _stretch(self, node: int) -> tuple[QPointF, QPointF]:
        start, end = self._points[self._drawing.layout.parents[node]], self._points[node]
        return self._drawing.bend(start, end), end

    def _near(self, node: int, size: QSizeF, ways: str = _ALL_WAYS) -> list[Spot]:
        reach = QSizeF(self._radius, self._radius)
        return around(self._points[node], reach, size, ways, self._gaps)

    def _place_end(self, node: int) -> None:
        """Two lines: the payoffs, and the share of play."""
        drawing, layout, name = self._drawing, self._drawing.layout, ""
        if node in layout.folded:
            first = [self._word(texts.folded(layout.folded[node]), 14, theme.MUTED)]
        else:
            first = drawing.payoff_words(node, 16 * self._size)
            name = self._game.leaf_names[layout.leaf_numbers[node]]
        named = 0 < len(name) <= _LONGEST_LEAF_NAME

        def second(share: str) -> list[Word]:
            own = self._word(f"{name} " if named else "", 15, theme.MUTED)
            return [word for word in (own, self._word(share, 15, theme.INK, True)) if word.text]

        upper, lower = size_of(first), size_of(second("00.0%"))
        size = QSizeF(max(upper.width(), lower.width()), upper.height() + lower.height())
        start, end = self._stretch(node)
        dx, dy = (end - start).toTuple()
        across, down = "e" if dx > 0 else "w", "s" if dy >= 0 else "n"
        ways = f"{across} s n" if abs(dx) > 1.2 * abs(dy) else f"{down} {across}"
        reach = self._radius if node in layout.folded else 0.5 * drawing.widest * drawing.scale
        spots = around(self._points[node], QSizeF(reach, reach), size, ways, self._gaps)
        shifts = [QPointF(shift * drawing.scale, 0) for shift in (0, 8, -8, 16, -16, 26, -26)]
        spots = [(x + by.x(), y, align) for by in shifts for x, y, align in spots]
        found = self.space.take(size, spots, avoid=self._bands)
        assert found is not None
        top = QPointF(found[0].center().x(), found[0].top() + upper.height() / 2)
        below = top + QPointF(0, size.height() / 2)

        payoffs = Label.at(top, CENTRE, first)

        def labels() -> list[Label]:
            words = second(drawing.share(node))
            return [payoffs, Label.at(below, CENTRE, words)] if words else [payoffs]

        self._makers.append((node, labels))

    def _place_move(self, node: int) -> QRectF:
        drawing, parent = self._drawing, int(self._drawing.layout.parents[node])
        words = partial(drawing.move_words, node, 16.5 * self._size, self._longest_move, True)
        start, end = self._stretch(node)
        # Away from the other branches; and if they are in line, away from the middle.
        side = (end - drawing.frame().center()) / 1000 + QPointF(1e-6, -1e-6)
        for other in self._game.nodes[parent].children:
            side += end - self._points[other]
        if drawing.layout.is_one_row or start != self._points[parent]:
            side = QPointF(1, -1)
        size = size_of(words(widest=True))
        gaps = [(drawing.widest / 2 + 1.5) * drawing.scale + gap for gap in self._gaps[:3]]
        spots = beside(start, end, size, gaps, side)
        if (rect := self._place(node, size, spots, words, needed=False)).isNull():
            self.displaced += 1
            spots += beside(start, end, size, gaps, -side)
            spots += beside(start, end, size, [gaps[-1] + 6 * drawing.scale], side)
            rect = self._place(node, size, spots, words)
        return rect

    def _place_value(self, node: int, move: QRectF) -> None:
        drawing, parent = self._drawing, self._drawing.layout.parents[node]
        if self._game.nodes[parent].chance:
            return
        pixels = 14 * self._size
        size = size_of([drawing.word(texts.widest_value(self._game), pixels, "", True)], True)
        spots = around(move.center(), move.size() / 2, size, "s n e w", [2 * drawing.scale])
        gap = (drawing.widest / 2 + 2) * drawing.scale
        start, end = self._stretch(node)
        spots += beside(start, end, size, [gap], (start + end) / 2 - move.center())
        words = partial(drawing.value_words, node, pixels)
        self._place(node, size, spots, words, partial(drawing.value_box, node))

    def _place_numbers(self, node: int) -> None:
        """The belief, and the payoffs that are carried up."""
        drawing, index = self._drawing, self._game.nodes[node].infoset
        if drawing.incentives is not None and index is not None and self._game.members[index][1:]:
            size = size_of([self._word("[0.00]", 14, "")])
            ways = "w e" if drawing.layout.places[node, 0] < 0.5 else "e w"
            spots = self._near(node, size, f"{ways} {_ALL_WAYS}")
            self._place(node, size, spots, partial(drawing.belief_words, node, 14 * self._size))
        if drawing.markup.is_induction:
            pixels, last = 14 * self._size, self._game.last_below[node]
            ends = (end for end in range(node, last + 1) if end in drawing.layout.leaf_numbers)
            sizes = (size_of(drawing.payoff_words(end, pixels), boxed=True) for end in ends)
            size = max(sizes, key=QSizeF.width)
            words = partial(drawing.carried_words, node, pixels)
            self._place(node, size, self._near(node, size), words, lambda: "filled")

    def _place_name(self, node: int) -> None:
        """Once for each information set."""
        index = self._game.nodes[node].infoset
        if index is not None and self._game.members[index][0] != node:
            return
        name = texts.mover(self._game, node)
        words = [self._word(name, 14, self._drawing.colour(node), bold=index is not None)]
        if name:
            words = shortened(words, _LONGEST_NAME * self._drawing.scale)
            self._place_at_set(node, words, QPointF(-1, -1), needed=index is not None)
        elif (other := self._linked_to(node)) is not None:
            words = [self._word("information set", 13, self._drawing.colour(node))]
            start, end, size = self._points[node], self._points[other], size_of(words)
            spots = beside(start, end, size, [3 * self._drawing.scale], QPointF(0, -1))
            if abs(start.x() - end.x()) > size.width():  # it fits along the link
                shown = partial(self._once_revealed, other, words)
                self._place(node, size, spots, shown, needed=False, on_band=True)

    def _place_notes(self, node: int) -> None:
        drawing, index = self._drawing, self._game.nodes[node].infoset
        if index is None or self._game.members[index][0] != node:
            return
        if drawing.is_unreached(node) and not drawing.is_unreached(drawing.layout.parents[node]):
            words = [self._word("never reached", 14, theme.ERROR_INK, bold=True)]
            self._place_at_set(node, words, QPointF(1, 1), needed=False)

    def _linked_to(self, node: int) -> int | None:
        links = self._drawing.layout.links.tolist()
        other: int | None = next((second for first, second in links if first == node), None)
        return other if other is not None and self._drawing.is_straight(node, other) else None

    def _place_at_set(self, node: int, words: list[Word], side: QPointF, needed: bool) -> None:
        size, other = size_of(words), self._linked_to(node)
        low = self._drawing.layout.places[node, 1] > 0.7
        spots = self._near(node, size, f"s {_ALL_WAYS}" if low else _ALL_WAYS)
        if other is not None:
            start, end = self._points[node], self._points[other]
            gaps = [3 * self._drawing.scale]
            if abs(start.x() - end.x()) < abs(start.y() - end.y()):
                side, gaps = start - self._drawing.frame().center(), [self._drawing.band_width / 2]
            sides = [beside(start, end, size, gaps, way) for way in (side, -side)]
            spots = [*sides[0], *sides[1], *spots]
        shown = partial(self._once_revealed, node if other is None else other, words)
        self._place(node, size, spots, shown, needed=needed, on_band=True)

    def _once_revealed(self, node: int, words: list[Word]) -> list[Word]:
        """Words beside a link wait for its other end."""
        revealed = self._drawing.revealed
        return words if revealed is None or node in revealed else []
