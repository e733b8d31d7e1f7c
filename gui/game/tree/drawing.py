"""What every drawing of a tree shares. A branch is as wide as the share of play along it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QFont, QPainter, QPainterPath
from PySide6.QtWidgets import QWidget

from core.analysis.incentives import Incentives
from core.arrays import Floats
from core.game.tree import NO_MOVE, Game
from gui import theme
from gui.game.tree import texts
from gui.game.tree.labels import Box, Label, Word, size_of
from gui.game.tree.layout import Layout
from gui.game.tree.markup import Markup
from gui.theme.drawing import CENTRE, CIRCLE, draw_marker, draw_text

_THINNEST = 1.2
_KEY = "A box holds an action's value{}. A filled box is a best response."
_BELIEFS_KEY = "Beliefs are in [brackets]."
_MOST_BRANCHES, _MOST_LINKS = 150, 40  # in view; more could not be told apart


class TreeDrawing(ABC):
    """Lengths are pixels at a scale of 1, unless they come from `points`."""

    def __init__(self, widget: QWidget, game: Game, layout: Layout, zoom: float = 1.0) -> None:
        self.widget, self.game, self.layout = widget, game, layout
        self._zoom, self._window_scale = zoom, theme.scale_of(widget)
        self.play: Floats | None = None
        self.flow: Floats | None = None
        self.incentives: Incentives | None = None
        self.markup = Markup()
        self.revealed: frozenset[int] | None = None  # the nodes in sight, while some are not
        self.payoff_places: dict[tuple[int, int], QRectF] = {}  # by leaf and player, as painted
        self.in_sight: list[int] = []  # the nodes, as painted
        self.labels: list[Label] = []  # as painted
        self.highest = -np.inf  # nothing is painted above it
        self._fonts: dict[tuple[float, bool], QFont] = {}

    @property
    def zoom(self) -> float:
        return self._zoom

    @property
    def scale(self) -> float:
        return self._window_scale * self.zoom

    @property
    @abstractmethod
    def widest(self) -> float:
        """The width of a branch that all play takes."""

    @property
    @abstractmethod
    def node_radius(self) -> float: ...

    def wanted_width(self) -> int:
        """Where there is width to spare."""
        return self.least_size().width()

    @abstractmethod
    def least_size(self) -> QSize: ...

    @abstractmethod
    def frame(self) -> QRectF:
        """The part of the widget that the nodes span."""

    @abstractmethod
    def branch(self, start: QPointF, end: QPointF) -> QPainterPath: ...

    @abstractmethod
    def track(self, start: QPointF, end: QPointF) -> tuple[QPointF, QPointF]:
        """The straight stretch of a branch along which its handle slides."""

    @abstractmethod
    def link(self, start: QPointF, end: QPointF, first: int, second: int) -> QPainterPath:
        """Joins two nodes of an information set."""

    @abstractmethod
    def is_straight(self, first: int, second: int) -> bool:
        """Such a link lies on a pale band."""

    @abstractmethod
    def labels_of(self, nodes: list[int]) -> list[Label]: ...

    @abstractmethod
    def outline(self, root: int) -> QRectF:
        """Around a subgame."""

    def bend(self, start: QPointF, end: QPointF) -> QPointF:
        """Where the last straight stretch of a branch begins."""
        return start

    def leader(self, at: QPointF) -> QLineF | None:
        """From an end of the tree to its payoffs, if they are far from it."""
        return None

    def points(self) -> Floats:
        frame = self.frame()
        points: Floats = self.layout.places * frame.size().toTuple() + frame.topLeft().toTuple()
        return points

    def paint(self, painter: QPainter, seen: QRectF, most_links: int | None = _MOST_LINKS) -> None:
        points, parents, margin = self.points(), self.layout.parents, 45 * self.scale
        top, bottom, y = seen.top() - margin, seen.bottom() + margin, points[:, 1]

        def crossing(first: Floats, second: Floats) -> list[int]:
            inside = (np.maximum(first, second) >= top) & (np.minimum(first, second) <= bottom)
            found: list[int] = np.flatnonzero(inside).tolist()
            return found

        def place(node: int) -> QPointF:
            # Qt strokes a path that runs far out of view slowly.
            return QPointF(points[node, 0], min(max(y[node], top - 100), bottom + 100))

        self.payoff_places, self.highest = {}, top - 100
        links, near, branches = self.layout.links, crossing(y, y), crossing(y, y[parents])
        if self.layout.folded:
            near, branches = ([n for n in ns if self.layout.shown[n]] for ns in (near, branches))
        if (revealed := self.revealed) is not None:
            near, branches = (sorted(revealed.intersection(nodes)) for nodes in (near, branches))
            links = links[np.isin(links, list(revealed)).all(axis=1)]
        for root in self.outlined():
            if (rect := self.outline(root)).intersects(seen):
                painter.setPen(theme.pen(theme.faded(theme.MUTED, 0.7), self.scale))
                painter.setBrush(theme.faded(theme.MUTED, 0.06))
                rect &= seen.adjusted(-100, -100, 100, 100)
                painter.drawRoundedRect(rect, 8 * self.scale, 8 * self.scale)
        level = np.equal(*self.layout.columns[links.T])  # the others pass above the tree
        lowest = y[links].max(axis=1)
        in_view = crossing(np.where(level, y[links].min(axis=1), 0), lowest)
        for first, second in links[in_view[:most_links]].tolist():
            path, colour = self.link(place(first), place(second), first, second), self.colour(first)
            if self.is_straight(first, second):
                painter.strokePath(path, theme.pen(theme.faded(colour, 0.12), self.band_width))
            painter.strokePath(path, theme.pen(colour, 1.6 * self.scale, dashed=True))
        for node in filter(None, branches if len(branches) < _MOST_BRANCHES else near):
            start, end = place(parents[node]), place(node)
            ink = theme.faded(self.colour(parents[node]), self.opacity(node))
            painter.strokePath(self.branch(start, end), theme.pen(ink, self.branch_width(node)))
            if node in self.markup.cut:
                painter.setPen(theme.pen(theme.INK, 1.6 * self.scale))
                painter.drawLines(self.cut_marks(start, end))
        for node in near:
            if self.is_end(node) and (leader := self.leader(place(node))):
                painter.setPen(theme.pen(theme.RULE, self.scale))
                painter.drawLine(leader)
            if node not in self.layout.leaf_numbers:
                self._draw_node(painter, place(node), node)
        self.in_sight, self.labels = near, self.labels_of(near)
        for label in self.labels:
            self.payoff_places |= label.paint(painter)

    def paint_lit(self, painter: QPainter, nodes: frozenset[int]) -> None:
        """A broad stroke behind the branch into each of the nodes."""
        points, layout = self.points(), self.layout
        for node in nodes:
            if 0 < node < len(points) and layout.shown[node]:
                path = self.branch(QPointF(*points[layout.parents[node]]), QPointF(*points[node]))
                width = self.branch_width(node) + 14 * self.scale
                painter.strokePath(path, theme.pen(theme.MARKED, width))

    def outlined(self) -> list[int]:
        return [root for root in self.markup.outlined if self.layout.shown[root]]

    def is_end(self, node: int) -> bool:
        return node in self.layout.leaf_numbers or node in self.layout.folded

    def cut_marks(self, start: QPointF, end: QPointF) -> list[QLineF]:
        """Two strokes across a branch."""
        track = QLineF(*self.track(start, end))
        along = (track.p2() - track.p1()) * (self.scale / max(track.length(), 1e-9))
        across = QPointF(along.y(), -along.x()) * (0.3 * self.widest + 2) + along * 1.5
        middles = (track.center() + along * by for by in (-2.5, 2.5))
        return [QLineF(middle - across, middle + across) for middle in middles]

    @property
    def band_width(self) -> float:
        return (4.8 * self.node_radius - 20) * self.scale

    def node_at(self, point: QPointF, reach: float = 0.0) -> int | None:
        """Without a `reach`, the point must be on the node."""
        reach = reach or max(1.6 * self.node_radius * self.scale, 10)
        apart = np.where(self.layout.shown, np.hypot(*(self.points() - point.toTuple()).T), np.inf)
        nearest = int(apart.argmin())
        return nearest if apart[nearest] < reach else None

    def branch_width(self, node: int) -> float:
        share = 0.08 if self.flow is None else float(self.flow[node])
        if node in self.markup.chosen:
            share = max(share, 0.45)
        return (_THINNEST + (self.widest - _THINNEST) * share) * self.scale

    def opacity(self, node: int) -> float:
        unused = self.flow is not None and self.flow[node] < 1e-12
        is_dimmed = node in self.markup.cut or (unused and node not in self.markup.chosen)
        return 0.45 if is_dimmed else 0.88

    def colour(self, node: int) -> str:
        index = self.game.nodes[node].infoset
        return (
            theme.MUTED if index is None else theme.player_colour(self.game.infosets[index].player)
        )

    def share(self, node: int) -> str:
        return "" if self.flow is None else texts.percent(self.flow[node])

    def word(self, text: str, pixels: float, colour: str, bold: bool = False) -> Word:
        pixels = max(pixels * self.zoom, 1)
        if (pixels, bold) not in self._fonts:
            self._fonts[pixels, bold] = theme.font(self.widget, pixels, bold)
        return Word(text, self._fonts[pixels, bold], colour)

    @property
    def key(self) -> str:
        """Explains the boxes and brackets, if there are any."""
        if self.incentives is None:
            return ""
        is_ex_ante = self.incentives.is_ex_ante
        key = _KEY.format(" in the whole game" if is_ex_ante else ", if its move comes up")
        return key if np.isnan(self.incentives.beliefs).all() else f"{key} {_BELIEFS_KEY}"

    def move_words(
        self, node: int, pixels: float, room: float, bold: bool = False, widest: bool = False
    ) -> list[Word]:
        """The move into the node, and its probability. The name gives way, to fit the `room`."""
        parent = self.layout.parents[node]
        number = texts.move_probability(self.game, self.play, node)
        if widest and not self.game.nodes[parent].chance:
            number = "0.00"
        name = self.word(texts.move_name(self.game, node), pixels, self.colour(parent), bold)
        if not number:
            return [name.within(room)]
        after = self.word(number, 0.92 * pixels, theme.INK)
        name = name.within(room - size_of([name._replace(text=" "), after]).width())
        return [name._replace(text=f"{name.text} "), after]

    def _in_players_colours(self, numbers: Sequence[str], pixels: float) -> list[Word]:
        listed = [*(f"{number}, " for number in numbers[:-1]), numbers[-1]]
        return [self.word(t, pixels, theme.player_colour(at), True) for at, t in enumerate(listed)]

    def payoff_words(self, node: int, pixels: float) -> list[Word]:
        leaf = self.layout.leaf_numbers[node]
        words = self._in_players_colours(texts.payoffs(self.game, leaf), pixels)
        return [word._replace(payoff=(leaf, player)) for player, word in enumerate(words)]

    def carried_words(self, node: int, pixels: float) -> list[Word]:
        if node not in self.markup.carried:
            return []
        numbers = [texts.value(float(payoff)) for payoff in self.markup.carried[node]]
        return self._in_players_colours(numbers, pixels)

    def value_words(self, node: int, pixels: float) -> list[Word]:
        """What the move into the node is worth."""
        row = self.game.row_into[node]
        if self.incentives is None or row == NO_MOVE or np.isnan(self.incentives.values[row]):
            return []
        text = texts.value(self.incentives.values[row])
        return [self.word(text, pixels, theme.INK, bool(self.incentives.best[row]))]

    def value_box(self, node: int) -> Box:
        best = self.incentives is not None and self.incentives.best[self.game.row_into[node]]
        return "filled" if best else "plain"

    def belief_words(self, node: int, pixels: float) -> list[Word]:
        belief = np.nan if self.incentives is None else self.incentives.beliefs[node]
        return [] if np.isnan(belief) else [self.word(f"[{belief:.2f}]", pixels, self.colour(node))]

    def is_unreached(self, node: int) -> bool:
        index = self.game.nodes[node].infoset
        return bool(self.incentives and index is not None and not self.incentives.reached[index])

    def _draw_node(self, painter: QPainter, at: QPointF, node: int) -> None:
        radius, index = self.node_radius * self.scale, self.game.nodes[node].infoset
        if index is None:
            draw_marker(painter, at, CIRCLE, theme.MUTED, radius * 0.7, hollow=True)
            return
        infoset, colour = self.game.infosets[index], self.colour(node)
        draw_marker(painter, at, infoset.player, theme.GROUND, radius * 1.18)
        hollow = self.is_unreached(node)
        draw_marker(painter, at, infoset.player, colour, radius * (0.9 if hollow else 1), hollow)
        painter.setFont(self.word("", 1.35 * self.node_radius, colour, bold=True).font)
        draw_text(painter, at, str(infoset.player + 1), colour if hollow else theme.PAPER, CENTRE)
