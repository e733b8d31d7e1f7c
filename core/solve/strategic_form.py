"""A game as an exact table of payoffs over its players' strategies.

Under trembles a strategy names the action that is *meant* at each set, and gets what the trembles
leave. Every set can then be reached, so strategies are not reduced; nor without perfect recall.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.game.tree import NO_MOVE, Game
from core.jobs import checkpoint
from core.solve.connected import connected
from core.solve.strategies import (
    Strategy,
    count_strategies,
    has_perfect_recall,
    own_last_moves,
    reduced_strategies,
)

MAX_CELLS = 50_000
_MAX_WORK = 5_000_000  # payoffs handled in filling the table
_NOBODY = -1

Table = NDArray[Any]  # payoffs in whole numbers: (movers, *each mover's strategies)
_Quotient = tuple[Table, int]  # with what they are to be divided by
Mixture = tuple[tuple[int, int], ...]  # a mover's strategies in use, with weights in lowest terms
Mixtures = tuple[Mixture, ...]  # one for each mover
# The probability of each of a mover's rows. A set that the mover never leads to is left out.
Behaviour = dict[int, Fraction]


class Form(ABC):
    """A game as those who have a choice in it, one on each axis, and what each of them can mix."""

    def __init__(self, game: Game, floors: tuple[Fraction, ...]) -> None:
        self.game, self.floors = game, floors
        self.before = own_last_moves(game)  # for each set, the move that leads to it
        movers = movers_of(game)
        # A lone mover plays against somebody with nothing to choose.
        self.movers = movers + [_NOBODY] * (2 - len(movers))

    def sets_of(self, axis: int) -> tuple[int, ...]:
        return () if self.movers[axis] == _NOBODY else self.game.player_infosets[self.movers[axis]]

    @abstractmethod
    def behaviour(self, axis: int, mixture: Mixture) -> Behaviour:
        """What plays as the mixture does (Kuhn's theorem)."""


def movers_of(game: Game) -> list[int]:
    """The players who have a choice."""
    return sorted({infoset.player for infoset in game.infosets if len(infoset.actions) > 1})


class StrategicForm(Form):
    def __init__(self, game: Game, floors: tuple[Fraction, ...]) -> None:
        super().__init__(game, floors)
        self.recalls = has_perfect_recall(game)
        self._trembling = {player for player, floor in enumerate(floors) if floor}
        counts = count_strategies(game, self._trembling)
        self.shape = tuple(1 if mover == _NOBODY else counts[mover] for mover in self.movers)
        self.strategies: list[list[Strategy]] = []  # each mover's, once the table is filled

    def fits(self) -> bool:
        """Whether the table is small enough to fill."""
        if prod(self.shape) > MAX_CELLS:
            return False
        game, work = self.game, 0
        counts = dict(zip(self.movers, self.shape, strict=True))
        moving: dict[int, set[int]] = {}  # who moves at or below each node
        for index, node in reversed(list(enumerate(game.nodes))):
            players = moving[index] = set().union(*(moving.pop(c) for c in node.children))
            work += len(node.children) * prod(counts.get(player, 1) for player in players)
            if node.infoset is not None:
                players.add(game.infosets[node.infoset].player)
            work += prod(counts.get(player, 1) for player in players)
        return work * len(self.movers) <= _MAX_WORK

    def tabulate(self) -> Table:
        """From the leaves up; a node's table has an axis only for those who move below it."""
        game, movers = self.game, self.movers
        listed = reduced_strategies(game, self._trembling)
        self.strategies = [[()] if mover == _NOBODY else listed[mover] for mover in movers]
        meant = self._meant_actions()
        paid = dict(zip(game.leaves, game.leaf_payoffs, strict=True))
        tables: dict[int, _Quotient] = {}
        for index, node in reversed(list(enumerate(game.nodes))):
            below = [tables.pop(child) for child in node.children]
            if not below:
                payoffs = [paid[index][mover] for mover in movers]
                scale = lcm(*(payoff.denominator for payoff in payoffs))
                whole = [payoff.numerator * (scale // payoff.denominator) for payoff in payoffs]
                tables[index] = np.array(whole, object).reshape(-1, *[1] * len(movers)), scale
            elif node.infoset is None:
                tables[index] = _blend(below, [move.probability for move in node.chance])
            else:
                player = game.infosets[node.infoset].player
                along = [-1 if mover == player else 1 for mover in movers]
                taken = meant[node.infoset].reshape(1, 1, *along)
                tables[index] = _choose(below, taken, self.floors[player])
            checkpoint()
        return tables[0][0]

    def _meant_actions(self) -> list[NDArray[np.intp]]:
        """For each set, the position that each strategy takes; any, if it never leads there."""
        game = self.game
        counts = dict(zip(self.movers, self.shape, strict=True))
        meant = [np.zeros(counts.get(s.player, 1), dtype=np.intp) for s in game.infosets]
        for strategies in self.strategies:
            for at, strategy in enumerate(strategies):
                for row in strategy:
                    meant[game.row_infoset[row]][at] = row - game.rows[game.row_infoset[row]].start
        return meant

    def behaviour(self, axis: int, mixture: Mixture) -> Behaviour:
        """It needs the table to be filled."""
        game, floor = self.game, self.floors[self.movers[axis]]
        weights: dict[int, Fraction] = {}
        for strategy, weight in mixture:
            meant = set(self.strategies[axis][strategy])
            reach = {NO_MOVE: Fraction(weight)}
            for at in self.sets_of(axis):
                rows = game.rows[at]
                if arriving := reach.get(self.before[at]):
                    least, rest = arriving * floor, arriving * (1 - (len(rows) - 1) * floor)
                    for row in rows:
                        reach[row] = rest if row in meant else least
                        weights[row] = weights[row] + reach[row] if row in weights else reach[row]
        sets = {game.row_infoset[row] for row in weights}
        totals = {at: sum(weights[row] for row in game.rows[at]) for at in sets}
        return {row: weight / totals[game.row_infoset[row]] for row, weight in weights.items()}


def _blend(parts: list[_Quotient], shares: list[Fraction]) -> _Quotient:
    factors = [share / scale for share, (_, scale) in zip(shares, parts, strict=True)]
    scale = lcm(*(factor.denominator for factor in factors))
    terms = (table * int(f * scale) for f, (table, _) in zip(factors, parts, strict=True))
    return np.asarray(sum(terms)), scale


def _choose(options: list[_Quotient], taken: NDArray[np.intp], floor: Fraction) -> _Quotient:
    if len(options) == 1:
        return options[0]
    scale = lcm(*(own for _, own in options))
    stacked = np.stack(np.broadcast_arrays(*(table * (scale // own) for table, own in options)))
    meant = np.take_along_axis(stacked, taken, 0)[0], scale
    if not floor:
        return meant
    return _blend([meant, (stacked.sum(axis=0), scale)], [1 - len(options) * floor, floor])


def linked(equilibria: Iterable[Mixtures]) -> list[list[Mixtures]]:
    """Those that segments of equilibria join, from the last."""
    points = list(dict.fromkeys(equilibria))[::-1]
    return connected(points, segments(points))


def segments(equilibria: Sequence[Mixtures]) -> Iterable[list[int]]:
    """The places of those that differ for one player only. All between them is equilibrium."""
    lines = defaultdict(list)
    for at, point in enumerate(equilibria):
        for axis in range(len(point)):
            lines[axis, point[:axis] + point[axis + 1 :]].append(at)
    return lines.values()
