"""Iterated dominance in a game of numbers, through the cases that the numbers left can bring.

The players are alike, so a round strikes the same numbers for all of them.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.game.formula.game import NumberGame
from core.game.formula.syntax import MAX, SUM, TIED
from core.game.formula.values import NumberValues, number_values
from core.jobs import checkpoint
from core.solve.budget import Budget, OverBudgetError
from core.solve.dominating_mixture import (
    Whole,
    dominating_mixture,
    is_support_dominated,
    maybe_dominated,
)
from core.solve.polytopes import as_whole

_MOST_CELLS = 300_000_000  # payoffs read in all rounds
_SAMPLE = 40  # cases that are compared first, to rule out most numbers as dominating
_MOST_MIXED_CELLS, _MOST_PIVOTED = 1500, 3_000_000
_DENOMINATOR = 10**5  # up to which a payoff is known for a fraction


@dataclass(frozen=True, eq=False)
class Round:
    left: Ints  # places on the grid, before the round
    cases: Ints  # that those can bring
    struck: dict[int, dict[int, Fraction]]  # for each, the weights of those that dominate it
    is_weak: bool


@dataclass(frozen=True, eq=False)
class Elimination:
    rounds: tuple[Round, ...]
    left: Ints
    is_finished: bool  # no number left is dominated by another
    tried_mixtures: bool  # nor by a mixture


def possible_cases(values: NumberValues, left: Ints) -> Ints:
    """Those that can happen if the others keep to these places on the grid."""
    statistic, others = values.statistic, values.players - 1
    if TIED in statistic.cases:
        # If the others' extreme is the last number left, they are all at it.
        possible = np.zeros((values.size, others), dtype=bool)
        possible[left] = True
        possible[left[0 if statistic.name == MAX else -1], :-1] = False
        return np.flatnonzero(possible)
    if statistic.name != SUM:
        return left
    if left[-1] - left[0] < len(left):
        return np.arange(others * left[0], others * left[-1] + 1)
    return np.flatnonzero(_sums(np.bincount(left) > 0, others))


def _sums(terms: Bools, count: int) -> Bools:
    """Which sums so many of the terms can have."""
    if count == 1:
        return terms
    first = _sums(terms, count - 1 if count % 2 else count // 2)
    second = terms if count % 2 else first
    length = len(first) + len(second) - 1
    size = 1 << length.bit_length()
    ways = np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size), size)
    return ways[:length] > 0.5


def eliminate(game: NumberGame, weak: bool = False, mixtures: bool = True) -> Elimination:
    """One number comes before a mixture, and strict dominance before weak."""
    values, left = number_values(game), np.arange(game.grid.count)
    reading, pivoting = Budget(_MOST_CELLS), Budget(_MOST_PIVOTED)
    rounds: list[Round] = []
    kinds = (False, True) if weak else (False,)
    while len(left) > 1:
        cases = possible_cases(values, left)
        table, tie = values.table[np.ix_(left, cases)], float(values.tie[0])
        try:
            found = next((f for w in kinds if (f := (_by_one(table, tie, w, reading), w))[0]), None)
        except OverBudgetError:
            return Elimination(tuple(rounds), left, False, False)
        if not found and mixtures:
            try:
                found = next(_by_mixture(table, tie, kinds, pivoting), None)
            except OverBudgetError:
                mixtures = False
        if not found:
            break
        places = left.tolist()
        struck = {
            places[worse]: {places[at]: weight for at, weight in by.items()}
            for worse, by in found[0].items()
        }
        rounds.append(Round(left, cases, struck, found[1]))
        left = np.setdiff1d(left, list(struck))
    return Elimination(tuple(rounds), left, True, mixtures)


def weakly_dominated(game: NumberGame) -> list[int]:
    """By one other number, in the whole game. Empty if they take too long to find."""
    values = number_values(game)
    try:
        return list(_by_one(values.table, float(values.tie[0]), True, Budget(_MOST_CELLS)))
    except OverBudgetError:
        return []


def dominated_supports(values: NumberValues, supports: Sequence[Ints]) -> Iterator[bool]:
    """Whether a mixture of each is weakly dominated by another. It ends early in a large game."""
    budget = Budget(_MOST_PIVOTED)
    with suppress(OverBudgetError):
        whole = _whole(values.table, float(values.tie[0]))
        for used in supports:
            checkpoint()
            yield is_support_dominated(whole, used.tolist(), budget)


def _by_one(
    table: Floats, tie: float, weak: bool, budget: Budget
) -> dict[int, dict[int, Fraction]]:
    """Of the rows that dominate one, that which pays most in all. Nothing dominates it in turn."""
    budget.spend(2 * table.size)
    order, found = np.argsort(-table.sum(axis=1), kind="stable"), {}
    some = np.linspace(0, table.shape[1] - 1, min(_SAMPLE, table.shape[1])).astype(int)
    sample, least = table[np.ix_(order, some)], -tie if weak else tie
    for worse in maybe_dominated(table, weak, tie):
        checkpoint()
        for better in order[(sample - table[worse, some]).min(axis=1) >= least].tolist():
            budget.spend(table.shape[1])
            gaps = table[better] - table[worse]
            if gaps.min() >= least and gaps.max() > tie:
                found[worse] = {better: Fraction(1)}
                break
    return found


def _by_mixture(
    table: Floats, tie: float, kinds: tuple[bool, ...], budget: Budget
) -> Iterator[tuple[dict[int, dict[int, Fraction]], bool]]:
    """In exact arithmetic, since a mixture's margin can be far below any rounding."""
    candidates = [(worse, weak) for weak in kinds for worse in maybe_dominated(table, weak, tie)]
    if not candidates or len(table) < 3:
        return
    whole = _whole(table, tie)
    for worse, weak in candidates:
        others = [at for at in range(len(table)) if at != worse]
        if weights := dominating_mixture(whole[others] - whole[worse], weak, budget):
            yield {worse: {at: p for at, p in zip(others, weights, strict=True) if p}}, weak


def _whole(table: Floats, tie: float) -> Whole:
    """A multiple of the table, in whole numbers."""
    if table.size > _MOST_MIXED_CELLS:
        raise OverBudgetError
    exact = [Fraction(paid).limit_denominator(_DENOMINATOR) for paid in table.ravel().tolist()]
    if np.abs(np.array(exact, dtype=float) - table.ravel()).max() > tie:
        raise OverBudgetError
    return np.array(as_whole(exact), dtype=object).reshape(table.shape)
