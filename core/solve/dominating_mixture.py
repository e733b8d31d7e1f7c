"""Whether a mixture of strategies dominates another strategy: a linear program, solved exactly."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.solve.budget import Budget
from core.solve.polytopes import as_whole

Whole = NDArray[Any]  # Python's integers, which cannot overflow

_ROUND_DENOMINATORS = range(2, 21)


def beats(gaps: Whole, weak: bool) -> bool:
    """`gaps` has, for each column, how much more than the dominated strategy something pays."""
    least = gaps.min()
    return bool(least > 0 or (weak and least == 0 and gaps.max() > 0))


def maybe_dominated(table: NDArray[Any], weak: bool, tie: float = 0) -> list[int]:
    """A best reply is not strictly dominated, and an only best reply not even weakly."""
    best = table >= table.max(axis=0) - tie
    if weak:
        best &= best.sum(axis=0) == 1
    return np.flatnonzero(~best.any(axis=1)).tolist()


def is_support_dominated(table: Whole, used: list[int], budget: Budget) -> bool:
    """Whether a mixture of these rows is weakly dominated. The even one stands for them all."""
    gaps = len(used) * table - table[used].sum(axis=0)
    return dominating_mixture(gaps, True, budget) is not None


def dominating_mixture(gaps: Whole, weak: bool, budget: Budget) -> list[Fraction] | None:
    """`gaps` has a row for each strategy that may be used. Round weights are preferred."""
    count, columns = gaps.shape
    # The unknowns are the weights, which sum to 1 at most, and the margin in the worst column.
    table = np.zeros((columns + 2, count + 2), dtype=object)
    table[:columns, :count], table[:columns, count] = gaps.T, -1
    table[columns, :count], table[columns, -1] = -1, 1
    if weak:
        table[-1, :count] = gaps.sum(axis=1)
    else:
        table[-1, count] = 1
    weights = _maximise(table, budget)[:count]
    used = [at for at, weight in enumerate(weights) if weight]
    exact = np.array(as_whole(weights), dtype=object)
    if not used or not beats(np.dot(exact[used], gaps[used]), weak):
        return None
    for denominator in _ROUND_DENOMINATORS:
        budget.spend(gaps[used].size)
        rounded = np.array([round(weight * denominator) for weight in weights], dtype=object)
        if beats(np.dot(rounded[used], gaps[used]), weak):
            return [Fraction(weight, rounded.sum()) for weight in rounded]
    return weights


def _maximise(table: Whole, budget: Budget) -> list[Fraction]:
    """The z >= 0 that maximises the last row and keeps the others from being negative.

    Each row is a line in z with its constant last. The problem is bounded, and z = 0 is allowed.
    This is the simplex method with integer pivoting, and Bland's rule against cycling.
    """
    size = table.shape[1] - 1
    free, basic, scale = list(range(size)), list(range(size, size + len(table) - 1)), 1
    while helpful := [at for at in range(size) if table[-1, at] > 0]:
        entering = min(helpful, key=free.__getitem__)
        column = table[:, entering].copy()
        limits = (at for at in range(len(basic)) if column[at] < 0)
        leaving = min((Fraction(table[at, -1], -column[at]), basic[at], at) for at in limits)[2]
        source, pivot = table[leaving].copy(), -column[leaving]
        table = (table * pivot + np.outer(column, source)) // scale
        table[leaving], table[:, entering] = source, -column
        table[leaving, entering] = -scale
        free[entering], basic[leaving], scale = basic[leaving], free[entering], pivot
        budget.spend(table.size * (1 + scale.bit_length() // 64))
    values = dict(zip(basic, table[:-1, -1], strict=True))
    return [Fraction(values.get(at, 0), scale) for at in range(size)]
