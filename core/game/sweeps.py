"""Values of a batch of profiles by sweeping the tree, level by level. Linear in its size."""

from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from core.arrays import Floats
from core.game.tree import Game

_TINY = np.finfo(float).tiny


class Sweeps:
    """Every profile has shape (actions, batch). Arrays over nodes are in order of depth."""

    def __init__(self, game: Game) -> None:
        self.game = game
        order = np.argsort(game.depths, kind="stable")
        self._place = np.argsort(order)
        self._parent = self._place[[game.arrivals[node][0] for node in order]]
        self._leaves = self._place[list(game.leaves)]
        edges = np.flatnonzero(np.diff(np.array(game.depths)[order])) + 1
        # For each level below the root: its nodes, their parents, and each parent's first child.
        self._levels = [
            (slice(low, high), *np.unique(self._parent[low:high], return_index=True))
            for low, high in pairwise([*edges, len(order)])
        ]
        self._index_actions()
        self._index_chance()

    def _index_actions(self) -> None:
        game = self.game
        moves = [
            (row, game.nodes[node].children[position], len(members) == 1)
            for rows, members in zip(game.rows, game.members, strict=True)
            for position, row in enumerate(rows)
            for node in members
        ]
        self._move_row, child, alone = np.array(moves, dtype=np.intp).reshape(-1, 3).T
        self._move_child = self._place[child]
        self._move_alone = alone.astype(bool)[:, None]
        self.row_player = np.array(game.row_player, dtype=np.intp)
        self._lowest = np.minimum(game.payoff_table.min(axis=1), 0.0)[self.row_player, None]
        self._row_starts = np.unique(self._move_row, return_index=True)[1]

    def _index_chance(self) -> None:
        draws = [node for node in self.game.nodes if node.chance]
        self.chance_count = len(draws)
        child: list[int] = []
        draw, spans = [], []
        for index, node in enumerate(draws):
            ends = list(accumulate((move.probability for move in node.chance), initial=Fraction(0)))
            child += node.children
            draw += [index] * len(node.children)
            spans += [(low, high, high - low) for low, high in pairwise(ends)]
        self._chance_child = self._place[np.array(child, dtype=np.intp)]
        self._chance_draw = np.array(draw, dtype=np.intp)
        self._chance_spans = np.array(spans, dtype=float).reshape(-1, 3).T[:, :, None]

    def _weights(self, profile: Floats, luck: Floats | None = None) -> Floats:
        """The probability of the move into each node."""
        weights = np.ones((len(self._parent), profile.shape[1]))
        weights[self._move_child] = profile[self._move_row]
        low, high, probability = self._chance_spans
        if luck is None:
            weights[self._chance_child] = probability
        else:
            drawn = luck[self._chance_draw]
            weights[self._chance_child] = (low <= drawn) & (drawn < high)
        return weights

    def _reach(self, weights: Floats) -> Floats:
        reach = weights.copy()
        for level, _, _ in self._levels:
            reach[level] *= reach[self._parent[level]]
        return reach

    def _worth(self, weights: Floats) -> Floats:
        """Each player's expected payoff from each node on: (nodes, players, batch)."""
        worth = np.empty((len(weights), len(self.game.players), weights.shape[1]))
        worth[self._leaves] = self.game.payoff_table.T[:, :, None]
        for level, parents, starts in reversed(self._levels):
            worth[parents] = np.add.reduceat(worth[level] * weights[level, None], starts)
        return worth

    def _after_moves(self, worth: Floats) -> Floats:
        return worth[self._move_child, self.row_player[self._move_row]]

    def outcomes(self, profile: Floats) -> Floats:
        return self._reach(self._weights(profile))[self._leaves]

    def payoffs(self, profile: Floats, luck: Floats | None = None) -> Floats:
        return self.game.payoff_table @ self._reach(self._weights(profile, luck))[self._leaves]

    def from_nodes(self, profile: Floats) -> Floats:
        """Each player's payoff from each node on, in the game's order: (nodes, players, batch)."""
        return self._worth(self._weights(profile))[self._place]

    def conditional(self, profile: Floats) -> Floats:
        weights = self._weights(profile)
        reach = self._reach(weights)[self._parent[self._move_child]]
        belief = np.where(self._move_alone, 1.0, reach)
        total = np.add.reduceat(belief * self._after_moves(self._worth(weights)), self._row_starts)
        return total / np.maximum(np.add.reduceat(belief, self._row_starts), _TINY)

    def ex_ante(self, profile: Floats) -> Floats:
        weights = self._weights(profile)
        worth = self._worth(weights)
        reach = self._reach(weights)[self._parent[self._move_child]]
        through = np.add.reduceat(reach * self._after_moves(worth), self._row_starts)
        through_set = np.add.reduceat(through * profile, self.game.first_rows)
        elsewhere = worth[0, self.row_player] - through_set[list(self.game.row_infoset)]
        # Rounding in that difference must not make a value negative where no payoff is.
        values: Floats = np.maximum(elsewhere + through, self._lowest)
        # The sum above takes a play to meet a set at most once.
        for index in self.game.sets_met_twice:
            rows = self.game.rows[index]
            for row in rows:
                forced = profile.copy()
                forced[rows], forced[row] = 0.0, 1.0
                values[row] = self.payoffs(forced)[self.game.infosets[index].player]
        return values
