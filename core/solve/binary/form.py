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


class BinaryForm:
    def __init__(self, game: Game, floors: tuple[Fraction, ...]) -> None:
        self.game = game
        self.infosets = _axis_order(game)
        self.owners = [game.infosets[index].player for index in self.infosets]
        self._probabilities: dict[int, Polynomial] = {}  # of the rows at each axis's two ends
        for axis, index in enumerate(self.infosets):
            floor = floors[self.owners[axis]]
            first, last = game.rows_by_name[index]
            self._probabilities[first] = Polynomial.line(axis, 1 - floor, 2 * floor - 1)
            self._probabilities[last] = Polynomial.line(axis, floor, 1 - 2 * floor)

    @cached_property
    def payoffs(self) -> dict[int, Polynomial]:
        """The expected payoff of each player who has a choice."""
        game = self.game
        amounts: dict[tuple[int, ...], dict[int, Fraction]] = {}  # by the choices on the way
        for leaf, paid in zip(game.leaves, game.leaf_payoffs, strict=True):
            checkpoint()
            rows = tuple(row for row in game.rows_to(leaf) if row in self._probabilities)
            sums = amounts.setdefault(rows, dict.fromkeys(self.owners, ZERO))
            for player in sums:
                sums[player] += game.chance_to[leaf] * paid[player]
        payoffs = {player: Polynomial() for player in self.owners}
        for rows, sums in amounts.items():
            reach = Polynomial.constant(ONE)
            for row in rows:
                reach *= self._probabilities[row]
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
        for row, line in self._probabilities.items():
            profiles[row] = [float(line.at(point)) for point in points]
        return profiles


def _axis_order(game: Game) -> list[int]:
    """The choices by player, then as a walk that takes moves in order of name meets them."""
    choices = game.choice_sets
    met: list[int | None] = []
    waiting, unmet = [0], set(choices)
    while unmet:
        index = waiting.pop()
        met.append(game.nodes[index].infoset)
        unmet -= {met[-1]}
        moves = zip(game.move_names(index), game.nodes[index].children, strict=True)
        waiting += [child for _, child in sorted(moves, reverse=True)]
    return sorted(choices, key=lambda index: (game.infosets[index].player, met.index(index)))
