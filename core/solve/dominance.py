"""Actions that no perfect equilibrium plays. The test is sound, but does not find them all.

An action is out if, at every node of its set, another is
- never worse and sometimes better, whatever follows; or
- always better, so long as what follows is not itself out. This includes backward induction.
In a perturbed game, an action that is out gets only its tremble.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import permutations

from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.strategies import has_perfect_recall

MAX_NODES = 2000
_MAX_ACTIONS = 32  # every pair is compared

_Bounds = list[tuple[Fraction, Fraction]]  # a player's least and greatest payoff from each node on


@lru_cache(maxsize=4)
def never_perfect(game: Game, floors: tuple[Fraction, ...]) -> frozenset[int]:
    """Their rows. Empty in a large game, and without perfect recall."""
    excluded: set[int] = set()
    if len(game.nodes) <= MAX_NODES and has_perfect_recall(game):
        excluded = _beaten(game, floors, None)
        while more := _beaten(game, floors, excluded):
            excluded |= more
    return frozenset(excluded)


def _beaten(game: Game, floors: tuple[Fraction, ...], excluded: set[int] | None) -> set[int]:
    """Further rows that are beaten: strictly without `excluded` rows, or weakly with all."""
    beaten = set()
    out = set(excluded or ())
    unplayed = {row for row in out if not floors[game.row_player[row]]}
    for player, sets in enumerate(game.player_infosets):
        choices = [at for at in sets if 1 < len(game.rows[at]) <= _MAX_ACTIONS]
        bounds = _bounds(game, floors, player, out) if choices else []
        for at in choices:
            rows = game.rows[at]
            members = [game.nodes[node] for node in game.members[at] if game.chance_to[node]]
            for better, worse in permutations(range(len(rows)), 2):
                if not members or rows[worse] in out:
                    continue
                checkpoint()
                pairs = [(node.children[better], node.children[worse]) for node in members]
                sometimes = False
                for first, second in _like_with_like(game, pairs, unplayed):
                    (low, high), (other_low, other_high) = bounds[first], bounds[second]
                    if low < other_high or (excluded is not None and low == other_high):
                        break
                    sometimes |= high > other_low
                else:
                    if sometimes:
                        beaten.add(rows[worse])
    return beaten


def _like_with_like(
    game: Game, pairs: list[tuple[int, int]], out: set[int]
) -> Iterator[tuple[int, int]]:
    """Follow each pair of nodes down for as long as the same move is made at both."""
    while pairs:
        pair = pairs.pop()
        first, second = (game.nodes[node] for node in pair)
        if first.infoset is None or first.infoset != second.infoset:
            yield pair
        else:
            moves = zip(game.rows[first.infoset], first.children, second.children, strict=True)
            pairs += [(child, other) for row, child, other in moves if row not in out]


def _bounds(game: Game, floors: tuple[Fraction, ...], player: int, out: set[int]) -> _Bounds:
    zero = Fraction(0)
    bounds = [(zero, zero)] * len(game.nodes)
    for leaf, paid in zip(game.leaves, game.leaf_payoffs, strict=True):
        bounds[leaf] = (paid[player], paid[player])
    for index, node in reversed(list(enumerate(game.nodes))):
        below = [bounds[child] for child in node.children]
        if node.infoset is not None:
            rows = game.rows[node.infoset]
            kept = [span for row, span in zip(rows, below, strict=True) if row not in out]
            low, high = min(span[0] for span in kept), max(span[1] for span in kept)
            if floor := floors[game.infosets[node.infoset].player]:
                low += floor * sum(span[0] - low for span in below)
                high += floor * sum(span[1] - high for span in below)
            bounds[index] = (low, high)
        elif below:
            shares = list(zip((move.probability for move in node.chance), below, strict=True))
            low, high = (sum((p * span[end] for p, span in shares), zero) for end in (0, 1))
            bounds[index] = (low, high)
    return bounds
