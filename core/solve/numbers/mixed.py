"""Candidates for the symmetric mixed equilibria of a game of numbers, support by support.

A *support* is the places on the grid that a mixture uses. They must all pay the same.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from core.arrays import Floats, Ints
from core.game.formula.values import NumberValues
from core.jobs import checkpoint
from core.solve.budget import Budget
from core.solve.numbers.slopes import against_one, work_of, work_of_slopes

MOST_FOR_ALL_SUPPORTS = 11  # numbers
_HALVINGS, _NEWTON_STEPS = 52, 25
_UNUSED = 1e-9  # a probability
_SINGULAR = 1e-9  # of the largest singular value


def supports(left: Ints, smallest: int) -> Iterator[Ints]:
    """Among many numbers, only the runs of neighbours, from the longest."""
    if len(left) <= MOST_FOR_ALL_SUPPORTS:
        sizes = range(smallest, len(left) + 1)
        return (np.array(some) for size in sizes for some in combinations(left, size))
    sizes = range(len(left), smallest - 1, -1)
    return (left[at : at + size] for size in sizes for at in range(len(left) - size + 1))


def between_two(values: NumberValues, pair: Ints, points: int, budget: Budget) -> Floats:
    """Mixtures (numbers, found) of two, where the better of them changes between trial points."""
    gains = values.table[pair[1]] - values.table[pair[0]]

    def mixtures(shares: Floats) -> Floats:
        mixed = np.zeros((values.size, len(shares)))
        mixed[pair] = 1 - shares, shares
        return mixed

    def gain(shares: Floats) -> Floats:
        budget.spend(work_of(values, 1, len(shares)))
        checkpoint()
        return np.asarray(gains @ values.cases(mixtures(shares)))

    shares = (1 - np.cos(np.linspace(0, np.pi, points))) / 2  # a crowd's roots lie near the ends
    tried = gain(shares)
    clear = np.abs(tried) > values.tie
    shares, signs = shares[clear], np.sign(tried[clear])
    changes = np.flatnonzero(signs[1:] != signs[:-1])
    low, high = shares[changes], shares[changes + 1]
    for _ in range(_HALVINGS if len(changes) else 0):
        middle = (low + high) / 2
        is_before = np.sign(gain(middle)) == signs[changes]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return mixtures((low + high) / 2)


def most_between_two(values: NumberValues, pair: Ints) -> float:
    """A bound on the mixtures of two numbers at which both pay the same.

    The gain is a polynomial whose Bernstein coefficients are the gains against 0, 1, ... others at
    the second number. By Descartes' rule it has no more roots than they have changes of sign.
    """
    seats = np.arange(values.players)
    chosen = np.where(seats[::-1, None] < seats, pair[1], pair[0])
    cases = values.statistic.cases_met(chosen)[0]
    gains = values.table[pair[1], cases] - values.table[pair[0], cases]
    signs = np.sign(gains[np.abs(gains) > values.tie])
    return float(np.count_nonzero(np.diff(signs))) if len(signs) else np.inf


def equalise(values: NumberValues, start: Floats, budget: Budget) -> tuple[Floats, bool] | None:
    """Newton's method on the start's support. Also whether no solution lies next to the result.

    With two players the equations are linear, and the result may have negative shares. With more,
    a number whose share falls to 0 is dropped.
    """
    mixture = np.where(start > _UNUSED, start, 0.0)
    for _ in range(_NEWTON_STEPS):
        mixture /= mixture.sum()
        used = np.flatnonzero(mixture)
        budget.spend(work_of_slopes(values, len(used)) + 20 * len(used) ** 3)
        checkpoint()
        if len(used) < 2:
            return None
        gains = values.table[used] - values.table[used[0]]
        scale = max(float(np.abs(gains).max()), float(values.tie[0])) or 1.0
        each = against_one(values, gains, mixture, used) / scale
        gaps = each @ mixture[used]
        slopes = (values.players - 1) * (each - gaps[:, None])
        slopes[0] = 1.0
        step, _, rank, _ = np.linalg.lstsq(slopes, -gaps, _SINGULAR)
        mixture[used] += step
        if values.players == 2 or np.abs(step).max() < _UNUSED / 100:
            is_solved = np.abs(slopes @ step + gaps).max() < _UNUSED
            return (mixture, rank == len(used)) if is_solved else None
        mixture[mixture <= _UNUSED] = 0.0
    return None
