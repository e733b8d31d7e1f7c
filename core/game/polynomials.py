"""Values of a small game as polynomials in the profile.

A period then costs a few gathers and one matrix product, not a dozen calls for each level.
That is what lets a path follow a slider. The tables grow faster than the tree, so large games
use `Sweeps`.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from math import prod

import numpy as np

from core.arrays import Floats
from core.game.sweeps import Sweeps
from core.game.tree import Game

_TINY = np.finfo(float).tiny
_Term = tuple[Fraction, list[int]]  # a coefficient, and the profile rows that multiply it


class _Table:
    def __init__(self, game: Game, polynomials: Iterable[Iterable[_Term]]) -> None:
        # Factors and terms go by name, so that rounding never depends on a file's order.
        named = game.name_order
        rank = {row: at for at, row in enumerate(named)}
        sums: list[dict[tuple[int, ...], Fraction]] = []
        for terms in polynomials:
            sums.append(defaultdict(Fraction))
            for coefficient, rows in terms:
                if coefficient:
                    sums[-1][tuple(sorted(rank[row] for row in rows))] += coefficient
        monomials = sorted({monomial for total in sums for monomial in total} or {()})
        degree = max(1, *map(len, monomials))
        factors = np.full((degree, len(monomials)), game.action_count)  # the row of ones
        for column, monomial in enumerate(monomials):
            factors[: len(monomial), column] = [named[at] for at in monomial]
        self._factors = list(factors)
        self._coefficients = np.array(
            [[total.get(monomial, 0) for monomial in monomials] for total in sums], dtype=float
        ).reshape(len(sums), len(monomials))

    def __call__(self, profile: Floats) -> Floats:
        padded = np.empty_like(profile, order="C", shape=(len(profile) + 1, profile.shape[1]))
        padded[:-1] = profile
        padded[-1] = 1
        monomials = padded.take(self._factors[0], 0)
        for factor in self._factors[1:]:
            monomials *= padded.take(factor, 0)
        values: Floats = np.dot(self._coefficients, monomials.astype(float, copy=False))
        return values


class Polynomials(Sweeps):
    def outcomes(self, profile: Floats) -> Floats:
        return self._outcomes(profile)

    def payoffs(self, profile: Floats, luck: Floats | None = None) -> Floats:
        return self._payoffs(profile) if luck is None else super().payoffs(profile, luck)

    def conditional(self, profile: Floats) -> Floats:
        both = self._conditional(profile)
        return both[: len(profile)] / np.maximum(both[len(profile) :], _TINY)

    def ex_ante(self, profile: Floats) -> Floats:
        return self._ex_ante(profile)

    def _term(self, path: list[tuple[int, int]], times: Fraction = Fraction(1)) -> _Term:
        steps = [(self.game.nodes[node], position) for node, position in path]
        chance = prod(node.chance[position].probability for node, position in steps if node.chance)
        rows = [self.game.rows[node.infoset][at] for node, at in steps if node.infoset is not None]
        return times * chance, rows

    @cached_property
    def _plays(self) -> list[tuple[list[tuple[int, int]], tuple[Fraction, ...]]]:
        game = self.game
        return list(zip(map(game.path_to, game.leaves), game.leaf_payoffs, strict=True))

    @cached_property
    def _outcomes(self) -> _Table:
        return _Table(self.game, ([self._term(path)] for path, _ in self._plays))

    def _payoff_terms(self, player: int) -> list[_Term]:
        return [self._term(path, payoffs[player]) for path, payoffs in self._plays]

    @cached_property
    def _payoffs(self) -> _Table:
        return _Table(self.game, map(self._payoff_terms, range(len(self.game.players))))

    @cached_property
    def _ex_ante(self) -> _Table:
        polynomials = []
        for infoset, own in zip(self.game.infosets, self.game.rows, strict=True):
            terms = self._payoff_terms(infoset.player)
            polynomials += [
                [
                    (coefficient, [row for row in rows if row != taken])
                    for coefficient, rows in terms
                    if all(row == taken or row not in own for row in rows)
                ]
                for taken in own
            ]
        return _Table(self.game, polynomials)

    @cached_property
    def _conditional(self) -> _Table:
        """Each action's value weighted by reach, and below them the reach to divide by."""
        values, reaches = [], []
        for infoset, members in zip(self.game.infosets, self.game.members, strict=True):
            alone = len(members) == 1  # then the way there does not count
            for position in range(len(infoset.actions)):
                values.append(
                    [
                        self._term(
                            ([] if alone else path[:at]) + path[at + 1 :], pay[infoset.player]
                        )
                        for path, pay in self._plays
                        for at, (node, move) in enumerate(path)
                        if node in members and move == position
                    ]
                )
                reaches.append([self._term([] if alone else self.game.path_to(n)) for n in members])
        return _Table(self.game, values + reaches)
