"""Equilibria that are not regular, searched numerically: points of a set, and paths between."""

import numpy as np

from core.arrays import Floats, Ints
from core.solve.budget import Budget
from core.solve.many_players.multilinear import Points, concatenated, nearest_roots, values_at
from core.solve.many_players.supports import Supports

_STARTS = 12  # on each support
_PUSHES = (1.0, 0.5, 0.5)
_WAYPOINTS = np.linspace(0, 1, 7)
_TIE = 1e-9


def sample_roots(supports: Supports, undecided: Points, budget: Budget) -> Points:
    """From some undecided boxes of each support, and then as far as each unknown can be pushed."""
    systems, unknowns = supports.systems, len(undecided.at)
    boxes = [np.flatnonzero(undecided.system == at) for at in np.unique(undecided.system)]
    spread = np.concatenate([own[:: -(-len(own) // _STARTS)] for own in boxes])
    ends, solved = nearest_roots(systems, undecided[spread], budget)
    inner = ends[solved]
    firsts = np.unique(inner.system, return_index=True)[1]
    outer = inner[np.repeat(firsts, 2 * unknowns + 2)]
    axes = np.hstack([np.eye(unknowns), np.ones((unknowns, 1))])
    directions = np.tile(np.hstack([axes, -axes]), len(firsts))
    for push in _PUSHES:
        pushed = Points(outer.system, outer.at + push * directions)
        ends, solved = nearest_roots(systems, pushed, budget)
        is_further = solved & (((ends.at - outer.at) * directions).sum(axis=0) > _TIE)
        outer = Points(outer.system, np.where(is_further, ends.at, outer.at))
    return concatenated([inner, outer])


def paths(supports: Supports, among: Ints, mixtures: Floats, budget: Budget) -> Ints:
    """Pairs (2, n) of these equilibria that a path of equilibria joins, on one of the supports.

    Points of the straight line between two neighbours are moved to the nearest equilibria, and
    must leave no wide gap.
    """
    unknowns, tried = len(supports.unknowns), []
    for system in among:
        within = np.flatnonzero(~mixtures[~supports.used[:, system]].any(axis=0))
        budget.spend(len(within) * (supports.systems[:, :, system].size + len(within)))
        points = supports.points(np.full(len(within), system), mixtures[:, within])
        values = values_at(supports.systems, points)
        holds = (values.min(axis=0) > -_TIE) & (values[:unknowns].max(axis=0) < _TIE)
        tried += [(system, *within[holds][pair]) for pair in _neighbours(points.at[:, holds])]
    system, first, second = np.array(tried, dtype=np.intp).reshape(-1, 3).T
    start, end = (supports.points(system, mixtures[:, at]).at[:, :, None] for at in (first, second))
    line = start + _WAYPOINTS * (end - start)
    starts = Points(np.repeat(system, len(_WAYPOINTS)), line.reshape(unknowns, -1))
    ends, solved = nearest_roots(supports.systems, starts, budget)
    gaps = np.linalg.norm(np.diff(ends.at.reshape(line.shape)), axis=0).max(axis=1)
    is_path = solved.reshape(line.shape[1:]).all(axis=1)
    is_path &= gaps < np.linalg.norm(end - start, axis=0)[:, 0] / 2
    return np.array([first[is_path], second[is_path]])


def _neighbours(points: Floats) -> Ints:
    """The edges (n, 2) of the shortest tree that joins them."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    apart = np.linalg.norm(points[:, :, None] - points[:, None], axis=0)
    return np.transpose(minimum_spanning_tree(apart).nonzero())
