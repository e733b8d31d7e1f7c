"""Beliefs at an information set: those that follow from play, and those that hold a plan up.

docs/beliefs.md gives the definitions. A belief is an array over the set's nodes.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from core.arrays import Bools, Floats
from core.game.ties import ROUNDING, ties_of
from core.game.tree import Game
from core.jobs import checkpoint

CLOSE = 2e-8  # of a player's scale; looser than a rule's tie, since profiles come from solvers
_WIDEST_RATIO = 1e9  # between the coefficients of a constraint, for the solver to see them all


def following_belief(game: Game, profile: Floats, index: int) -> Floats | None:
    """Bayes' rule, once the unplayed moves on the way to every node of the set are cancelled.

    None if different deviations lead there, so that play does not say which was made.
    """
    unplayed, weights = [], []
    for node in game.members[index]:
        rows = game.rows_to(node)
        unplayed.append(Counter(row for row in rows if profile[row] <= 0))
        played = prod(profile[row] for row in rows if profile[row] > 0)
        weights.append(float(game.chance_to[node]) * played)
    possible = [moves for moves, weight in zip(unplayed, weights, strict=True) if weight > 0]
    fewest = min(possible, key=Counter.total, default=None)
    if fewest is None or not all(fewest <= moves for moves in possible):
        return None
    kept = np.where([moves == fewest for moves in unplayed], weights, 0.0)
    belief: Floats = kept / kept.sum()
    return belief


@dataclass(frozen=True, eq=False)
class BeliefRange:
    """The beliefs under which every action in use at a set is a best response."""

    low: Floats  # each node's least probability among them
    high: Floats
    example: Floats  # one of them, from the middle


class NodeValues:
    """What each action is worth at each node of its set, if play goes on as the profile says."""

    def __init__(self, game: Game, profile: Floats) -> None:
        self.game, self.profile, self._ties = game, profile, ties_of(game)

    @cached_property
    def _worth(self) -> Floats:
        """Shape (nodes, 2, players): payoffs from their base, and the size of their outliers."""
        ties, profile = self._ties, self.profile[:, None]
        worth = ties.centred.from_nodes(profile)
        outliers = ties.outliers.from_nodes(profile) if ties.outliers else np.zeros_like(worth)
        return np.stack([worth, outliers], axis=1)[..., 0]

    def _at(self, index: int) -> tuple[Floats, Floats]:
        """The values, and by how much each may be wrong. Both have shape (nodes, actions)."""
        game, player = self.game, self.game.infosets[index].player
        children = np.array([game.nodes[node].children for node in game.members[index]])
        values, outliers = np.moveaxis(self._worth[children, :, player], 2, 0)
        return values, self._ties.least(CLOSE)[player] / 2 + (ROUNDING + CLOSE) * outliers

    def under(self, index: int, belief: Floats) -> tuple[Floats, Bools]:
        """Each action's value at the set, and whether it is a best response."""
        values, doubt = (belief @ each for each in self._at(index))
        base = self._ties.base[self.game.infosets[index].player]
        return values + base, values + doubt >= (values - doubt).max()

    def holds(self, index: int, belief: Floats) -> bool:
        return bool(self.under(index, belief)[1][self.profile[self.game.rows[index]] > 0].all())

    def supporting(self, index: int) -> BeliefRange | None:
        """None if no belief makes the play at the set a best response."""
        values, doubt = self._at(index)
        used, nodes = self.profile[self.game.rows[index]] > 0, len(values)
        gains = values[:, :, None] - values[:, None, used]  # by a switch from an action in use
        gains[np.abs(gains) <= doubt[:, :, None] + doubt[:, None, used]] = 0.0
        gains = gains.reshape(nodes, -1).T
        tempting = np.unique(gains[(gains > 0).any(axis=1)], axis=0)
        corners = _extreme_beliefs(tempting) if len(tempting) else np.eye(nodes)
        if corners is None:
            return None
        example = np.unique(corners.round(15), axis=0).mean(axis=0)
        return BeliefRange(corners.min(axis=0), corners.max(axis=0), example)


def _extreme_beliefs(gains: Floats) -> Floats | None:
    """Of those with `gains @ belief <= 0`, one a row: the least and the most for each node."""
    from scipy.optimize import linprog

    sizes, nodes = np.abs(gains), gains.shape[1]
    least = np.where(sizes > 0, sizes, np.inf).min(axis=1)
    scaled = gains / np.maximum(least, sizes.max(axis=1) / _WIDEST_RATIO)[:, None]
    corners = []
    for aim in np.eye(2) if nodes == 2 else np.vstack([np.eye(nodes), -np.eye(nodes)]):
        found = linprog(aim, scaled, np.zeros(len(scaled)), np.ones((1, nodes)), [1.0])
        if not found.success:
            return None
        corners.append(found.x.clip(0, 1) + 0.0)
        checkpoint()
    return np.array(corners)
