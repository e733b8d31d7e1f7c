"""Which way the nearest best reply lies, from each number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints

_SAME_DISTANCE = 1e-14  # of the largest number


def directions(best: Bools, numbers: Floats) -> tuple[Floats, Floats]:
    """The share that goes up and the share that goes down. Midway between two, half does each."""
    order = np.argsort(numbers, axis=0)
    rising, is_best = taken(numbers, order), taken(best, order)
    below = rising - np.maximum.accumulate(np.where(is_best, rising, -np.inf))
    above = np.minimum.accumulate(np.where(is_best, rising, np.inf)[::-1])[::-1] - rising
    midway = np.abs(above - below) <= _SAME_DISTANCE * np.abs(numbers).max(axis=0)
    up = taken(np.where(midway, 0.5, above < below), np.argsort(order, axis=0))
    return np.where(best, 0.0, up), np.where(best, 0.0, 1 - up)


def neighbours(numbers: Floats) -> tuple[Ints, Ints]:
    """The actions with the next lower and the next higher number. The two ends are joined."""
    order = np.argsort(numbers, axis=0)
    rank = np.argsort(order, axis=0)
    lower, higher = (taken(np.roll(order, by, 0), rank) for by in (1, -1))
    return lower, higher


def taken(values: NDArray[Any], actions: Ints) -> NDArray[Any]:
    """As `take_along_axis`, but far quicker, since `actions` differs only from set to set."""
    by_set = actions.reshape(len(actions), -1)
    return values[by_set, np.arange(by_set.shape[1])]
