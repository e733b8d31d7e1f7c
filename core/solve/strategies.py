"""Reduced strategies: plans that name an action only at the sets which the plan can lead to.

A strategy is the sorted tuple of the profile's rows that it plays. All this needs perfect recall.
"""

from functools import lru_cache
from itertools import chain, product
from math import prod

from core.errors import InputError
from core.game.tree import Game

Strategy = tuple[int, ...]
MAX_STRATEGIES = 10_000
NO_MOVE = -1


@lru_cache(maxsize=4)
def _earlier_moves(game: Game) -> tuple[frozenset[int], ...]:
    """For each set, the rows that its player may have played last on the way to it."""
    found: list[set[int]] = [set() for _ in game.infosets]
    last = {0: (NO_MOVE,) * len(game.players)}
    for index, node in enumerate(game.nodes):
        before = last.pop(index)
        if node.infoset is None:
            last |= dict.fromkeys(node.children, before)
            continue
        player = game.infosets[node.infoset].player
        found[node.infoset].add(before[player])
        for row, child in zip(game.rows[node.infoset], node.children, strict=True):
            last[child] = (*before[:player], row, *before[player + 1 :])
    return tuple(map(frozenset, found))


def has_perfect_recall(game: Game) -> bool:
    return all(len(moves) == 1 for moves in _earlier_moves(game))


def own_last_moves(game: Game) -> tuple[int, ...]:
    """For each set, the row of its player's last move before it, or NO_MOVE."""
    for infoset, moves in zip(game.infosets, _earlier_moves(game), strict=True):
        if len(moves) > 1:
            raise InputError(
                f"{game.player_names[infoset.player]} forgets an earlier move at information set "
                f"{infoset.number}, so mixed strategies cannot be shown on the tree."
            )
    return tuple(min(moves) for moves in _earlier_moves(game))


def plans_after(game: Game) -> list[int]:
    """For each row, the number of ways in which its player can go on after that action."""
    plans = [1] * game.action_count
    # A player's sets are in order of first appearance, so the later ones are counted first.
    for rows, before in reversed(list(zip(game.rows, own_last_moves(game), strict=True))):
        if before != NO_MOVE:
            plans[before] *= sum(plans[row] for row in rows)
    return plans


@lru_cache(maxsize=4)
def count_strategies(game: Game) -> tuple[int, ...]:
    """How many reduced strategies each player has, without listing them."""
    plans, before = plans_after(game), own_last_moves(game)
    return tuple(
        prod(sum(plans[row] for row in game.rows[at]) for at in sets if before[at] == NO_MOVE)
        for sets in game.player_infosets
    )


def reduced_strategies(game: Game, most: int = MAX_STRATEGIES) -> tuple[tuple[Strategy, ...], ...]:
    """Each player's strategies. A player who never moves has one, which is empty."""
    for name, count in zip(game.player_names, count_strategies(game), strict=True):
        if count > most:
            raise InputError(f"{name} has more than {most:,} strategies, too many to list.")
    before, found = own_last_moves(game), []
    for sets in game.player_infosets:
        # For each move, the plans from each of the sets that follow it.
        following: dict[int, list[list[Strategy]]] = {}
        for at in reversed(sets):
            plans = [
                (row, *rest) for row in game.rows[at] for rest in _joined(following.pop(row, []))
            ]
            following.setdefault(before[at], []).append(plans)
        found.append(tuple(sorted(tuple(sorted(s)) for s in _joined(following.get(NO_MOVE, [])))))
    return tuple(found)


def _joined(parts: list[list[Strategy]]) -> list[Strategy]:
    return [tuple(chain(*choice)) for choice in product(*parts)]
