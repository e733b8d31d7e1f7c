"""Where a tree's nodes go: a textbook's shape if one fits, and otherwise left to right."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.game.tree import Game
from core.scenario.arrangement import Arrangement
from gui.game.tree.columns import columns_of, lanes_of
from gui.game.tree.shapes import shape_of

_UNTOUCHED = Arrangement()
_MOST_NODES_UPRIGHT = 60


@dataclass(frozen=True, eq=False)
class Layout:
    places: Floats  # (nodes, 2), each from 0 to 1
    is_shape: bool  # then payoffs stand under a leaf, and not in a column to the right
    parents: Ints  # the root is its own
    links: Ints  # (links, 2): neighbouring nodes of an information set
    leaf_numbers: dict[int, int]
    columns: Ints  # from left to right; a shape has no use for them
    lanes: dict[int, tuple[int, int]]  # by a link's second node; the others are straight
    levels: int
    height: float  # in lines, from the first end to the last
    lines: int  # the leaves and folded nodes in sight
    shown: Bools
    folded: dict[int, int]  # each folded node in sight, and the number of outcomes in it

    @cached_property
    def is_one_row(self) -> bool:
        """As a centipede is: the ends hang down from a row of moves."""
        return len(set(self.places[:, 1].tolist())) < 3


@lru_cache(maxsize=4)
def lay_out(game: Game, arrangement: Arrangement = _UNTOUCHED) -> Layout:
    layout = _automatic(game, arrangement.folded)
    if not arrangement.places:
        return layout
    places = layout.places.copy()
    for node, x, y in arrangement.places:
        places[node] = x, y
    upright = arrangement.upright and len(game.nodes) <= _MOST_NODES_UPRIGHT
    return replace(layout, places=places, is_shape=layout.is_shape or upright)


def as_drawn(game: Game, arrangement: Arrangement) -> Arrangement:
    """With a shape spelt out, since it is found by the moves, which an edit may change."""
    layout = lay_out(game, arrangement)
    if not layout.is_shape:
        return arrangement
    places = tuple((node, x, y) for node, (x, y) in enumerate(layout.places.tolist()))
    return replace(arrangement, places=places, upright=True)


@lru_cache(maxsize=2)
def _automatic(game: Game, folded: tuple[int, ...]) -> Layout:
    shown, leaves, inside = np.ones(len(game.nodes), dtype=bool), np.array(game.leaves), {}
    for node in sorted(folded):
        last = game.last_below[node]
        if shown[node]:
            shown[node + 1 : last + 1] = False
            inside[node] = int(((leaves > node) & (leaves <= last)).sum())
    ends = sorted([*leaves[shown[leaves]].tolist(), *inside])
    shape, columns, lines = shape_of(game), columns_of(game), _lines(game, ends)
    places = np.array([columns, lines], dtype=float).T if shape is None else shape
    spanned = places if shape is not None else places[shown]
    low, extent = spanned.min(axis=0), np.ptp(spanned, axis=0)
    unit = np.where(extent > 0, (places - low) / np.maximum(extent, 1e-9), 0.5).clip(0, 1)
    links = [pair for nodes in game.members for pair in pairwise(n for n in nodes if shown[n])]
    return Layout(
        unit,
        shape is not None,
        np.array([max(parent, 0) for parent, _ in game.arrivals]),
        np.array(links, dtype=np.intp).reshape(-1, 2),
        {leaf: number for number, leaf in enumerate(game.leaves)},
        columns,
        lanes_of(game, columns, shown),
        int(columns[shown].max()),
        lines[ends[-1]],
        len(ends),
        shown,
        inside,
    )


def _lines(game: Game, ends: list[int]) -> list[float]:
    """Each of the ends has a line of its own, and a node sits midway between its outer children."""
    y, line = [0.0] * len(game.nodes), 0.0
    for end in ends:
        # A node that is level with its only end has its notes below that line.
        alone = len(game.nodes[game.arrivals[end][0]].children) == 1 or game.nodes[end].children
        y[end], line = line, line + (1.5 if alone else 1)
    for index in sorted(set(range(len(y))).difference(ends), reverse=True):
        if children := game.nodes[index].children:
            y[index] = (y[children[0]] + y[children[-1]]) / 2
    return y
