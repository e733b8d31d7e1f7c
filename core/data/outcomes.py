"""Where the rows of a match lead in the tree.

Profiles have shape (actions, matches), and are NaN at a set without a row.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Bools, Floats, Ints, ratio
from core.game.tree import Game
from core.game.values import evaluator

_CELLS_A_BATCH = 200_000  # matches times nodes
_STRAY = 0.02  # the share of matches in which a row may be lost, or entered though not reached


@dataclass(frozen=True, eq=False)
class _Tree:
    """Nodes are depth first, so the leaves below a node are a range."""

    first_leaf: Ints  # of each node
    end_leaf: Ints
    moves: Ints  # (3, players' moves): the node, its child, and the action's row
    entries: Ints  # (2, nodes): each node that first meets its set on a path, and that set


@lru_cache(maxsize=4)
def _tree(game: Game) -> _Tree:
    first = np.searchsorted(game.leaves, np.arange(len(game.nodes)))
    end = np.searchsorted(game.leaves, game.last_below) + 1
    moves, entries = [], []
    for infoset, members in enumerate(game.members):
        passed = 0
        for member in members:
            children = game.nodes[member].children
            moves += [(member, c, r) for c, r in zip(children, game.rows[infoset], strict=True)]
            if first[member] >= passed:
                entries.append((member, infoset))
                passed = end[member]
    as_columns = (np.array(each, dtype=np.intp).T for each in (moves, entries))
    return _Tree(first, end, *as_columns)


def batches(game: Game, matches: int) -> list[slice]:
    """Of matches, few enough to evaluate at once."""
    size = max(_CELLS_A_BATCH // len(game.nodes), 1)
    return [slice(start, start + size) for start in range(0, matches, size)]


def has_row(game: Game, profiles: Floats) -> Bools:
    """Shape (sets, matches)."""
    return ~np.isnan(profiles[game.first_rows])


def is_pure(profiles: Floats) -> Bools:
    return np.asarray(~(profiles % 1 > 0).any(axis=0))


def passes_all(game: Game, sets: Bools) -> Bools:
    """Shape (leaves, matches): whether the way to the leaf passes each of the match's `sets`."""
    tree = _tree(game)
    node, infoset = tree.entries
    steps = np.zeros((len(game.leaves) + 1, sets.shape[1]), dtype=np.intp)
    np.add.at(steps, tree.first_leaf[node], sets[infoset])
    np.subtract.at(steps, tree.end_leaf[node], sets[infoset])
    passed: Bools = steps[:-1].cumsum(axis=0) == sets.sum(axis=0)
    return passed


def sets_of(game: Game, players: Collection[int]) -> Bools:
    """Shape (sets, 1)."""
    return np.array([[infoset.player in players] for infoset in game.infosets])


def leaf_weights(game: Game, profiles: Floats) -> Floats:
    """Chance's and the recorded probabilities on each path, and 0 where it lacks a row."""
    return evaluator(game).outcomes(np.nan_to_num(profiles))


def lead_to_leaves(game: Game, profiles: Floats, weights: Floats) -> Bools:
    """Whether every move that was played ends at leaves with weight. Chance's need not."""
    tree = _tree(game)
    before = np.concatenate([np.zeros((1, weights.shape[1]), np.intp), (weights > 0).cumsum(0)])
    alive = before[tree.end_leaf] > before[tree.first_leaf]
    node, child, row = tree.moves
    stranded = alive[node] & ~alive[child] & (profiles[row] > 0)
    complete: Bools = alive[0] & ~stranded.any(axis=0)
    return complete


def leaf_shares(
    game: Game, profiles: Floats, as_played: Collection[int], drawn: Bools | bool = True
) -> Floats:
    """Shape (leaves, matches). `drawn` marks the leaves that agree with chance's known moves.

    A move by one of the players `as_played` shows that its set was reached, and so what chance
    drew. A mixture is of many plays, and shows nothing of the kind.
    """
    weights = leaf_weights(game, profiles) * drawn
    if as_played:
        own = sets_of(game, as_played)
        narrowed = weights * passes_all(game, has_row(game, profiles) & own)
        one_play = is_pure(profiles[own[list(game.row_infoset), 0]])
        weights = np.where(one_play & lead_to_leaves(game, profiles, narrowed), narrowed, weights)
    return ratio(weights, weights.sum(axis=0))


def lack_a_plan(
    game: Game, profiles: Floats, as_played: Collection[int], drawn: Bools | bool = True
) -> Bools:
    """Whether play could come to a set at which a whole strategy has no row."""
    planned = ~sets_of(game, as_played)[list(game.row_infoset)]
    filled = np.where(np.isnan(profiles) & planned, game.uniform()[:, None], profiles)
    possible = leaf_shares(game, filled, as_played, drawn) > 0
    return np.asarray((possible & (leaf_weights(game, profiles) == 0)).any(axis=0))


def evidence_for_as_played(game: Game, profiles: Floats, drawn: Bools | bool = True) -> Floats:
    """For each player, the log odds that their rows are the moves made, not whole strategies."""
    rows, pure = has_row(game, profiles), is_pure(profiles)
    reach = evaluator(game).outcomes(
        np.where(np.isnan(profiles), game.uniform()[:, None], profiles)
    )
    reach, odds = reach * drawn, np.zeros(len(game.players))
    for player, owned in enumerate(game.player_infosets):
        # How likely play was to pass all the player's sets, and so to leave a whole strategy.
        passing = (reach * passes_all(game, sets_of(game, [player]))).sum(axis=0)
        likely = np.where(pure, ratio(passing, reach.sum(axis=0)), passing > 0)
        likely, whole = likely.clip(_STRAY, 1 - _STRAY), rows[list(owned)].all(axis=0)
        odds[player] = np.log(np.where(whole, likely / (1 - _STRAY), (1 - likely) / _STRAY)).sum()
    return odds


def can_go_unreached(game: Game) -> list[int]:
    """The players whose moves, as made, could be fewer than a whole strategy."""
    players = range(len(game.players))
    return [p for p in players if not passes_all(game, sets_of(game, [p])).all()]
