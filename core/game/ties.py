"""When two values are equal, and so which actions are best.

Neither a constant in a player's payoffs nor a huge payoff out of play may decide that. So values
are counted from a *base* near the payoffs that sensible play brings, and a tie is a small share of
the *ordinary* payoffs' size. An *outlier*, a payoff far beyond those, widens a tie only by the
rounding that it brings to the values compared: not at all where it has no probability.

In most games the base is 0 and there is no outlier.
"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats
from core.game.sweeps import Sweeps
from core.game.tree import Game, Outcome
from core.game.values import TIE, evaluator

ValueKind = Literal["conditional", "ex_ante"]  # the evaluator's methods

ROUNDING = 1e-14  # of the outliers in a value
_FAR = 1000  # the ratio at which a payoff dwarfs another, or its distance from another


class Ties:
    """Arrays over players, or (players, leaves)."""

    def __init__(self, game: Game) -> None:
        self.game, self.bases = game, _bases(game)
        self.base = np.array(self.bases, dtype=float)
        self.centred = evaluator(game)  # with payoffs counted from the base
        if any(self.bases):
            less = (
                [a - b for a, b in zip(paid, self.bases, strict=True)] for paid in game.leaf_payoffs
            )
            self.centred = _paying(self.centred, less)
        self.table = self.centred.game.payoff_table
        sizes = np.abs(self.table)
        least = np.where(sizes > 0, sizes, np.inf).min(axis=1, keepdims=True)
        self.is_ordinary = sizes / _FAR <= least
        self.outlier_table = np.where(self.is_ordinary, 0.0, sizes)
        self.outliers: Sweeps | None = None  # values in which only their sizes are paid
        if self.outlier_table.any():
            rows = self.outlier_table.T.tolist()
            self.outliers = _paying(self.centred, (map(Fraction, row) for row in rows))
        highest = self.table.max(axis=1, where=self.is_ordinary, initial=-np.inf)
        lowest = self.table.min(axis=1, where=self.is_ordinary, initial=np.inf)
        self._range: Floats = highest - lowest
        self._size: Floats = np.maximum(highest, -lowest)

    def least(self, share: float = 0.0) -> Floats:
        """Each player's tie without outliers. `share` allows for an error in the probabilities."""
        return TIE * self._size + share * self._range

    def best(self, profiles: Floats, kind: ValueKind = "conditional", share: float = 0.0) -> Bools:
        """Shape (actions, batch): whether each is a best response at its information set."""
        return self.shortfalls(profiles, kind, share) <= 0

    def shortfalls(
        self, profiles: Floats, kind: ValueKind = "conditional", share: float = 0.0
    ) -> Floats:
        """How far each action's value is below the best at its set, and 0 on a tie."""
        game = self.game

        def highest(values: Floats) -> Floats:
            return np.maximum.reduceat(values, game.first_rows)[list(game.row_infoset)]

        values = getattr(self.centred, kind)(profiles)
        gaps = highest(values) - values
        tie = self.least(share)[list(game.row_player), None]
        if self.outliers is not None:
            doubt = (ROUNDING + share) * getattr(self.outliers, kind)(profiles)
            tie = tie + 2 * highest(np.where(values + doubt >= highest(values - doubt), doubt, 0.0))
        return np.where(gaps <= tie, 0.0, gaps)


ties_of = lru_cache(maxsize=4)(Ties)


def _bases(game: Game) -> tuple[Fraction, ...]:
    """Each player's sensible payoff if it dwarfs its distance from another of theirs, or else 0."""
    bases = []
    for player, own in enumerate(_sensible_payoffs(game)):
        close = np.abs(game.payoff_table[player] - float(own)) < abs(float(own)) / _FAR
        dwarfs = any(game.leaf_payoffs[leaf][player] != own for leaf in np.flatnonzero(close))
        bases.append(own if dwarfs else Fraction(0))
    return tuple(bases)


def _sensible_payoffs(game: Game) -> tuple[Fraction, ...]:
    """By backward induction, as if every move were seen and chance made its likeliest."""
    ends = dict(zip(game.leaves, game.leaf_payoffs, strict=True))
    for index, node in reversed(list(enumerate(game.nodes))):
        if below := [ends.pop(child) for child in node.children]:
            if node.infoset is None:
                merits = [move.probability for move in node.chance]
            else:
                merits = [paid[game.infosets[node.infoset].player] for paid in below]
            ends[index] = max(zip(merits, below, strict=True))[1]
    return ends[0]


def _paying(values: Sweeps, payoffs: Iterable[Iterable[Fraction]]) -> Sweeps:
    """The same tree with other payoffs at its leaves."""
    game = values.game
    paid = dict(zip(game.leaves, (Outcome("", tuple(own)) for own in payoffs), strict=True))
    nodes = (replace(node, outcome=paid.get(index)) for index, node in enumerate(game.nodes))
    return type(values)(replace(game, nodes=tuple(nodes)))
