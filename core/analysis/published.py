"""Numbers that a paper prints for a game of the library, kept in resources/published."""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from core.files import RESOURCES
from core.game.kinds import AnyGame
from core.game.library import load_tree
from core.game.tree import Game

_Path = tuple[tuple[int, str], ...]  # who moved, or -1 for chance, and the move's name


@dataclass(frozen=True)
class Printed:
    """One table of a paper. Every row has a "treatment", and "periods" where the paper says."""

    place: str  # such as "Table 2"
    rows: tuple[dict[str, Any], ...]
    note: str = ""


@dataclass(frozen=True, eq=False)
class Published:
    citation: str
    treatments: tuple[str, ...]
    tables: dict[str, Printed]
    leaves: dict[str, int]  # the open game's leaf for each outcome that the paper names


@lru_cache(maxsize=4)
def published_for(game: AnyGame) -> Published | None:
    """If the game has the moves and payoffs of a paper's, in whatever order its file has them."""
    if not isinstance(game, Game):
        return None
    for paper, own in _papers():
        if len(own.nodes) == len(game.nodes) and _moves_and_payoffs(own) == _moves_and_payoffs(
            game
        ):
            paths = _paths(game)
            leaf_at = {paths[node]: leaf for leaf, node in enumerate(game.leaves)}
            named = zip(own.leaf_names, own.leaves, strict=True)
            return Published(
                paper["citation"],
                tuple(paper["treatments"]),
                {name: _printed(table) for name, table in paper["tables"].items()},
                {name: leaf_at[_paths(own)[node]] for name, node in named},
            )
    return None


@cache
def _papers() -> list[tuple[dict[str, Any], Game]]:
    files = sorted((RESOURCES / "published").glob("*.json"))
    papers = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    return [(paper, load_tree(paper["game"])) for paper in papers]


def _printed(table: dict[str, Any]) -> Printed:
    rows = tuple(dict(zip(table["columns"], row, strict=True)) for row in table["rows"])
    return Printed(table["place"], rows, table.get("note", ""))


def _paths(game: Game) -> list[_Path]:
    paths: list[_Path] = [()]
    for parent, position in game.arrivals[1:]:
        infoset = game.nodes[parent].infoset
        mover = -1 if infoset is None else game.infosets[infoset].player
        paths.append((*paths[parent], (mover, game.move_names(parent)[position])))
    return paths


def _moves_and_payoffs(game: Game) -> object:
    paths = _paths(game)
    return (
        {paths[leaf]: pays for leaf, pays in zip(game.leaves, game.leaf_payoffs, strict=True)},
        {frozenset(paths[node] for node in members) for members in game.members},
        {
            paths[child]: move.probability
            for node in game.nodes
            for child, move in zip(node.children, node.chance, strict=False)
        },
    )
