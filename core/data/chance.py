"""The column `chance`: the labels of chance's moves in a match, in order, joined by +."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.arrays import Bools
from core.data.labels import find_name
from core.game.tree import Game

CHANCE = "chance"
JOINT = "+"


@lru_cache(maxsize=4)
def chance_paths(game: Game) -> list[tuple[str, ...]]:
    """Chance's moves on the way to each leaf."""
    paths: list[tuple[str, ...]] = [()] * len(game.nodes)
    for index, node in enumerate(game.nodes):
        names = game.move_names(index) if node.chance else ()
        for position, child in enumerate(node.children):
            paths[child] = paths[index] + names[position : position + 1]
    return [paths[leaf] for leaf in game.leaves]


def chance_names(game: Game) -> list[str]:
    return list(dict.fromkeys(name for path in chance_paths(game) for name in path))


def read_moves(game: Game, text: str) -> tuple[str, ...] | None:
    """In the game's own spelling, or None if chance makes no such moves."""
    names = chance_names(game)
    for parts in ([text] if text else [], text.split(JOINT)):  # a label may itself hold a +
        found = [at for part in parts if (at := find_name(part.strip(), names)) is not None]
        moves = tuple(names[at] for at in found)
        if len(found) == len(parts) and any(p[: len(moves)] == moves for p in chance_paths(game)):
            return moves
    return None


def agreeing_leaves(game: Game, draws: Sequence[tuple[str, ...]]) -> Bools:
    """Shape (leaves, draws). A draw may stop early, or go on past the end of the play."""
    paths = chance_paths(game)
    return np.array([[p[: len(draw)] == draw[: len(p)] for draw in draws] for p in paths])
