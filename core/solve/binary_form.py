"""A game whose choices are all between two actions, as payoff polynomials on a cube.

Each such information set is an axis, and its coordinate is the probability of the action whose
name sorts last. Neither the axes nor their directions depend on the file's order of actions.
Under trembles the coordinate spans only what they leave free, so the cube keeps its shape.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np

from core.arrays import Floats
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.polynomials import ONE, ZERO, Point, Polynomial

_Moves = tuple[tuple[int, int], ...]  # (axis, end) pairs


def choice_sets(game: Game) -> list[int]:
    """The information sets that offer more than one action."""
    return [index for index, rows in enumerate(game.rows) if len(rows) > 1]


def is_absent_minded(game: Game) -> bool:
    """Whether a play can face the same choice twice, so that payoffs are not affine in it."""
    choices = set(choice_sets(game))
    faced: list[frozenset[int]] = []
    for node, (parent, _) in zip(game.nodes, game.arrivals, strict=True):
        before = faced[parent] if parent >= 0 else frozenset()
        if node.infoset in before:
            return True
        faced.append(before | choices.intersection([node.infoset]))
    return False


class BinaryForm:
    def __init__(self, game: Game, floors: tuple[Fraction, ...]) -> None:
        self.game = game
        self.infosets = _axis_order(game)
        self.owners = [game.infosets[index].player for index in self.infosets]
        self._floors = [floors[owner] for owner in self.owners]

    @cached_property
    def payoffs(self) -> dict[int, Polynomial]:
        """The expected payoff of each player who has a choice."""
        game = self.game
        paid = dict(zip(game.leaves, game.leaf_payoffs, strict=True))
        ways: list[tuple[_Moves, Fraction]] = []
        amounts: dict[_Moves, dict[int, Fraction]] = {}  # by the players' moves on the way
        for node in range(len(game.nodes)):
            checkpoint()
            ways.append(self._way_to(node, ways))
            if node in paid:
                moves, chance = ways[node]
                sums = amounts.setdefault(moves, dict.fromkeys(self.owners, ZERO))
                for player in sums:
                    sums[player] += chance * paid[node][player]
        payoffs = {player: Polynomial() for player in self.owners}
        for moves, sums in amounts.items():
            reach = Polynomial.constant(ONE)
            for axis, end in moves:
                reach *= self._probability(axis, end)
            for player, amount in sums.items():
                payoffs[player] += reach * Polynomial.constant(amount)
        return payoffs

    @cached_property
    def gains(self) -> list[Polynomial]:
        """For each axis, what its owner gains ex ante from end 1 over end 0."""
        return [
            self.payoffs[owner].on_face({axis: 1}) - self.payoffs[owner].on_face({axis: 0})
            for axis, owner in enumerate(self.owners)
        ]

    @cached_property
    def plan_payoffs(self) -> dict[int, list[Polynomial]]:
        """What each pure strategy pays, for the players who have several choices."""
        found = {}
        for player, payoff in self.payoffs.items():
            axes = [axis for axis, owner in enumerate(self.owners) if owner == player]
            if len(axes) > 1:
                plans = product((0, 1), repeat=len(axes))
                found[player] = [payoff.on_face(dict(zip(axes, p, strict=True))) for p in plans]
        return found

    def profiles(self, points: Sequence[Point]) -> Floats:
        """Shape (actions, points)."""
        profiles = np.ones((self.game.action_count, len(points)))
        for axis, index in enumerate(self.infosets):
            for end, row in enumerate(self.game.rows_by_name[index]):
                line = self._probability(axis, end)
                profiles[row] = [float(line.at(point)) for point in points]
        return profiles

    def _probability(self, axis: int, end: int) -> Polynomial:
        """That of the action at this end of the axis."""
        floor = self._floors[axis]
        free = ONE - 2 * floor
        return Polynomial.line(axis, *((floor, free) if end else (ONE - floor, -free)))

    def _way_to(self, node: int, ways: list[tuple[_Moves, Fraction]]) -> tuple[_Moves, Fraction]:
        """The players' moves that lead there, and chance's probability, from the nodes before."""
        parent, position = self.game.arrivals[node]
        if parent < 0:
            return (), ONE
        above, (moves, chance) = self.game.nodes[parent], ways[parent]
        if above.infoset is None:
            chance *= above.chance[position].probability
        elif above.infoset in self.infosets:
            end = self.game.infosets[above.infoset].by_name.index(position)
            moves = (*moves, (self.infosets.index(above.infoset), end))
        return moves, chance


def _axis_order(game: Game) -> list[int]:
    """The choices by player, then as a walk that takes moves in order of name meets them."""
    choices = choice_sets(game)
    met: list[int | None] = []
    waiting, unmet = [0], set(choices)
    while unmet:
        index = waiting.pop()
        met.append(game.nodes[index].infoset)
        unmet -= {met[-1]}
        moves = zip(game.move_names(index), game.nodes[index].children, strict=True)
        waiting += [child for _, child in sorted(moves, reverse=True)]
    return sorted(choices, key=lambda index: (game.infosets[index].player, met.index(index)))
