"""Roots in the unit cube of many systems at once, whose polynomials are linear in each unknown.

Such a polynomial is known by its values at a box's corners, and is least and greatest among them.
Systems are an array (polynomials, corners, systems) of values at the cube's corners, at most 1 in
size. With n unknowns, the first n polynomials must be zero and the others not negative.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.solve.budget import Budget

_ROUNDING = 1e-13  # a generous bound on the error of a polynomial's value
_LOCATED = 1e-8  # the width of a box that counts as one root
_MAX_ROUNDS = 80
_BOXES_PER_CORNER = 24  # a system with more boxes at a time is taken to have a curve of roots
_VALUES_A_BATCH = 50_000
_NEWTON_STEPS, _FREE_STEPS = 40, 8
_SOLVED = 1e-12


@dataclass(frozen=True, eq=False)
class Points:
    system: Ints  # (n,) the one that each belongs to
    at: Floats  # (unknowns, n)

    def __getitem__(self, which: Bools | Ints | slice) -> "Points":
        return Points(self.system[which], self.at[:, which])


def concatenated(parts: list[Points]) -> Points:
    return Points(np.concatenate([p.system for p in parts]), np.hstack([p.at for p in parts]))


@cache
def cube_corners(unknowns: int) -> Floats:
    """Shape (unknowns, corners)."""
    return np.array(list(product((0.0, 1.0), repeat=unknowns))).T


def isolate_roots(systems: Floats, budget: Budget) -> tuple[Points, Points]:
    """The regular roots, and the middles of the undecided boxes, which hold all other roots."""
    _, corners, count = systems.shape
    unknowns = corners.bit_length() - 1
    middles = Points(np.arange(count), np.full((unknowns, count), 0.5))
    if not unknowns:
        return middles[systems.min(axis=(0, 1)) >= 0], middles[:0]
    radii, roots, undecided = middles.at, [], []
    # Where the equations are dependent everywhere, no root is regular: give up much sooner.
    anywhere = Points(middles.system, middles.at + _jitter(unknowns)[0, :, None] / 2)
    is_dependent = np.linalg.matrix_rank(_slopes(systems, anywhere)[1][:, :unknowns]) < unknowns
    most = np.where(is_dependent, 2, _BOXES_PER_CORNER) * corners
    for _ in range(_MAX_ROUNDS):
        parts = [
            _narrowed(systems, middles[some], radii[:, some])
            for some in _batches(systems, len(middles.system), budget)
        ]
        system, low, high, is_root = (np.concatenate(p, axis=-1) for p in zip(*parts, strict=True))
        middles, radii = Points(system, (low + high) / 2), (high - low) / 2
        is_stuck = np.bincount(system)[system] > most[system]
        roots.append(middles[is_root])
        undecided.append(middles[is_stuck & ~is_root])
        going = ~(is_root | is_stuck)
        middles, radii = _halved(middles[going], radii[:, going])
        if not going.any():
            break
    located = concatenated(roots)
    is_allowed = values_at(systems, located).min(axis=0) > -2 * unknowns * _LOCATED
    return located[is_allowed], concatenated([*undecided, middles])


def _narrowed(
    systems: Floats, middles: Points, radii: Floats
) -> tuple[Ints, Floats, Floats, Bools]:
    """What is left of the boxes: their systems, bounds, and whether each is a single root."""
    unknowns = len(radii)
    values = _at_corners(systems, middles, radii)
    possible = (values.max(axis=1) >= -_ROUNDING).all(axis=0)
    possible &= (values[:unknowns].min(axis=1) <= _ROUNDING).all(axis=0)
    middles, radii = middles[possible], radii[:, possible]
    equations = values[:unknowns].transpose(2, 0, 1)[possible]
    # Newton's map x - Y f(x) fixes every root, whatever Y is. It too is linear in each unknown,
    # so the roots lie between its values at the corners.
    signs = 2 * cube_corners(unknowns) - 1
    slopes = equations @ signs.T / signs.shape[1] / radii.T[:, None]
    inverse = np.linalg.inv(slopes + 1e-11 * _jitter(unknowns))
    moved = radii.T[:, :, None] * signs - inverse @ equations
    error = _ROUNDING * (1 + np.abs(inverse).sum(axis=2))
    least, most = (moved.min(axis=2) - error).T, (moved.max(axis=2) + error).T
    low, high = middles.at + np.maximum(least, -radii), middles.at + np.minimum(most, radii)
    left = (low < high).all(axis=0)
    is_root = (most - least).max(axis=0) < _LOCATED
    return middles.system[left], low[:, left], high[:, left], is_root[left]


def _halved(middles: Points, radii: Floats) -> tuple[Points, Floats]:
    """Each box is cut across its longest side."""
    shift = radii / 2 * (np.arange(len(radii))[:, None] == radii.argmax(axis=0))
    halves = [Points(middles.system, middles.at + side) for side in (-shift, shift)]
    # In a thinner box, slopes would be lost in rounding.
    return concatenated(halves), np.tile(np.maximum(radii - shift, _LOCATED / 16), 2)


def nearest_roots(systems: Floats, starts: Points, budget: Budget) -> tuple[Points, Bools]:
    """Where least-squares Newton steps lead, and whether each point is a root.

    From outside a set of roots they stop at its edge.
    """
    unknowns, count = starts.at.shape
    at, misses = starts.at.copy(), np.zeros(count)
    binding = np.zeros((count, len(systems) + unknowns), dtype=bool)
    going = np.arange(count)
    for step in range(_NEWTON_STEPS):
        if not going.size:
            break
        moves = np.zeros_like(at)
        for some in (going[part] for part in _batches(systems, len(going), budget)):
            values, slopes = _slopes(systems, Points(starts.system[some], at[:, some]))
            # After the first steps, a bound that binds stays so: else two could take turns.
            binds = (values < _SOLVED) | (binding[some] & (step > _FREE_STEPS))
            binds[:, :unknowns] = True
            binding[some], values, slopes = binds, values * binds, slopes * binds[:, :, None]
            misses[some] = np.abs(values).max(axis=1)
            damping = (_ROUNDING + misses[some, None, None] ** 2 / 100) * np.eye(unknowns)
            across = slopes.swapaxes(1, 2)
            move = np.linalg.solve(across @ slopes + damping, across @ values[:, :, None])
            moves[:, some] = move[:, :, 0].T
        at = np.clip(at - moves, -1, 2)
        going = np.flatnonzero(np.abs(moves).max(axis=0, initial=0) > _ROUNDING + misses / 1000)
    return Points(starts.system, at), misses < _SOLVED


def values_at(systems: Floats, points: Points) -> Floats:
    """Shape (polynomials, points)."""
    values = systems[:, :, points.system]
    for share in points.at:
        half = values.shape[1] // 2
        first, second = values[:, :half], values[:, half:]
        values = first + share * (second - first)
    return values[:, 0]


def _slopes(systems: Floats, points: Points) -> tuple[Floats, Floats]:
    """Values (points, n) and their gradients, of the polynomials and then of the unknowns."""
    unknowns, count = points.at.shape
    around = _at_corners(systems, points, np.ones_like(points.at)).transpose(2, 0, 1)
    slopes = around @ (2 * cube_corners(unknowns).T - 1) / around.shape[2]
    own = np.broadcast_to(np.eye(unknowns), (count, unknowns, unknowns))
    return np.hstack([around.mean(axis=2), points.at.T]), np.hstack([slopes, own])


def _at_corners(systems: Floats, middles: Points, radii: Floats) -> Floats:
    values = systems.take(middles.system, axis=2)
    for axis, (middle, radius) in enumerate(zip(middles.at, radii, strict=True)):
        sides = values.reshape(len(values) << axis, 2, -1, len(middle))
        first, second = sides[:, 0], sides[:, 1]
        rise = second - first
        second[:] = first + rise * (middle + radius)
        first += rise * (middle - radius)
    return values


def _batches(systems: Floats, count: int, budget: Budget) -> Iterator[slice]:
    each = systems.shape[0] * systems.shape[1]
    size = max(1, _VALUES_A_BATCH // each)
    for start in range(0, count, size):
        budget.spend(_VALUES_A_BATCH // 10 + each * min(size, count - start))
        yield slice(start, start + size)


@cache
def _jitter(size: int) -> Floats:
    """Fixed numbers without a pattern. A little of them makes any matrix invertible."""
    return np.random.default_rng(0).uniform(-1, 1, (size, size))
