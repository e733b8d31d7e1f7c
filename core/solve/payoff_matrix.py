"""A game's strategic form as a reader sees it: named strategies and exact expected payoffs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints
from core.errors import InputError, listed
from core.game.action_sets import distinct_names
from core.game.tree import NO_MOVE, Game
from core.solve.strategies import Strategy, count_strategies, own_last_moves, reduced_strategies
from core.solve.subgames import Payoffs, paid_at

MAX_CELLS, MAX_PLAYERS = 20_000, 8
MAX_TABLES = 64  # one for each choice of the players after the second
SEVERAL = -1  # in place of a leaf, where chance picks among several
NO_STRATEGY = "No move"
_MAX_WORK = 100_000  # steps down the tree, and payoffs added up; the window waits for them

Cell = tuple[int, ...]  # each player's strategy, by its position


@dataclass(frozen=True, eq=False)
class PayoffMatrix:
    """Every player has an axis. In a simultaneous game the strategies are the actions."""

    game: Game
    strategies: list[list[Strategy]]  # as `reduced_strategies` lists them
    names: list[tuple[str, ...]]
    payoffs: NDArray[Any]  # fractions: (*shape, players)
    leaves: Ints  # (*shape) the number of the cell's leaf, or SEVERAL

    @property
    def shape(self) -> tuple[int, ...]:
        return self.leaves.shape

    @cached_property
    def best_replies(self) -> Bools:
        """Like `payoffs`: whether no other strategy pays that player more against the others'."""
        own = (self.payoffs[..., player] for player in range(len(self.shape)))
        return np.stack([pay == pay.max(at, keepdims=True) for at, pay in enumerate(own)], -1)

    def nodes(self, cell: Cell) -> frozenset[int]:
        """Those that the cell's play can pass."""
        chosen = [own[at] for own, at in zip(self.strategies, cell, strict=True)]
        return frozenset(played_nodes(self.game, chosen))

    def mixtures(self, play: Floats) -> list[Floats]:
        """Each player's probabilities of their strategies, if every set is decided by itself."""
        shares = play.tolist()
        return [
            np.array([prod(shares[row] for row in strategy) for strategy in own], dtype=float)
            for own in self.strategies
        ]


@lru_cache(maxsize=4)
def payoff_matrix(game: Game) -> PayoffMatrix:
    """One that is too large is refused at once."""
    if reason := why_no_matrix(game):
        raise InputError(reason)
    strategies = reduced_strategies(game)
    shape = tuple(map(len, strategies))
    leaves, payoffs = zip(*(cell_of(game, each) for each in product(*strategies)), strict=True)
    table = np.fromiter(chain(*payoffs), object).reshape(*shape, len(shape))
    names = strategy_names(game, strategies)
    return PayoffMatrix(game, strategies, names, table, np.reshape(leaves, shape))


@lru_cache(maxsize=4)
def why_no_matrix(game: Game) -> str:
    """Empty, if the game has one."""
    if len(game.players) > MAX_PLAYERS:
        return f"A table has at most {MAX_PLAYERS} players, and this game has {len(game.players)}."
    counts = count_strategies(game)
    sizes = f"The strategic form is too large to show: the players have {counts_text(counts)}"
    if prod(counts) > MAX_CELLS:
        return f"{sizes} strategies, and a table has at most {MAX_CELLS:,} cells."
    if prod(counts[2:]) > MAX_TABLES:
        return f"{sizes} strategies, which would take more than {MAX_TABLES} tables."
    each = most_nodes_played(game) * (len(counts) if any(n.chance for n in game.nodes) else 1)
    if prod(counts) * (each + len(game.infosets)) > _MAX_WORK:
        return f"{sizes} strategies, and each cell takes up to {each:,} steps to work out."
    return ""


def counts_text(counts: Sequence[int]) -> str:
    return listed([f"{count:,}" if count <= 10**9 else "over a billion" for count in counts])


def most_nodes_played(game: Game) -> int:
    """By any profile of pure strategies."""
    most = [1] * len(game.nodes)
    for index, node in reversed(list(enumerate(game.nodes))):
        below = [most[child] for child in node.children]
        most[index] += sum(below) if node.chance else max(below, default=0)
    return most[0]


def played_nodes(game: Game, profile: Sequence[Strategy]) -> Iterator[int]:
    rows = {game.row_infoset[row]: row for strategy in profile for row in strategy}
    waiting = [0]
    while waiting:
        yield (index := waiting.pop())
        node = game.nodes[index]
        if node.infoset is None:
            waiting += (child for child in node.children if game.chance_to[child])
        else:
            waiting.append(node.children[rows[node.infoset] - game.rows[node.infoset].start])


def cell_of(game: Game, profile: Sequence[Strategy]) -> tuple[int, Payoffs]:
    """The number of the leaf at which pure strategies end, or SEVERAL, and what they pay."""
    paid = paid_at(game)
    ends = [node for node in played_nodes(game, profile) if node in paid]
    if len(ends) == 1:
        return bisect_left(game.leaves, ends[0]), paid[ends[0]]
    weighted = ([game.chance_to[end] * payoff for payoff in paid[end]] for end in ends)
    return SEVERAL, tuple(sum(own, Fraction(0)) for own in zip(*weighted, strict=True))


def strategy_names(game: Game, strategies: list[list[Strategy]]) -> list[tuple[str, ...]]:
    """Such as "Enter", "Pass, then Take" and "Beer if Strong, Quiche if Weak"."""
    before = own_last_moves(game)
    places = [(infoset.player, last) for infoset, last in zip(game.infosets, before, strict=True)]
    uses = Counter(places)

    def wording(at: int) -> tuple[str, str]:
        """What stands before and after an action of the set."""
        if uses[places[at]] > 1:
            which = game.set_names[at]
            return "", f" {which}" if which.startswith(("if ", "after ")) else f" ({which})"
        return ("" if before[at] == NO_MOVE else "then "), ""

    words = [wording(at) for at in range(len(game.infosets))]

    def name(strategy: Strategy) -> str:
        moves = (game.row_names[row].join(words[game.row_infoset[row]]) for row in strategy)
        return ", ".join(moves) or NO_STRATEGY

    return [distinct_names(tuple(map(name, own))) for own in strategies]
