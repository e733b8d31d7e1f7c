"""Pareto efficiency, against every lottery over pure profiles. See docs/efficiency.md."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import prod

import numpy as np

from core.arrays import Bools, Floats, read_only
from core.errors import InputError
from core.game.ties import ties_of
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import checkpoint
from core.solve.binary.equilibria import solves_exactly
from core.solve.binary.form import BinaryForm
from core.solve.polynomials import ONE, ZERO

_CLOSE = 1e-9  # of a player's unit
_UNUSED = 1e-12  # a probability that is only rounding
_MOST_WORK = 2_000_000  # pure profiles times nodes
_MOST_CORNERS = 40  # with three players or more, every three of them are tried
_HATCHES = 4  # along a face's side
_HALF = Fraction(1, 2)

_Cell = tuple[Fraction, ...]


@lru_cache(maxsize=4)
def _unit_scale(game: Game) -> tuple[Floats, Floats]:
    """Each player's zero and unit. An outlier that another point beats stretches neither."""
    ties, points = ties_of(game), _pure_points(game)
    spanned = ties.table
    if ties.outliers is not None:
        ordinary = np.where(ties.is_ordinary, ties.table, np.nan)
        ends = np.array([np.nanmin(ordinary, axis=1), np.nanmax(ordinary, axis=1)]).T
        spanned = np.hstack([_unbeaten(points), ends])
    unit = np.ldexp(1.0, np.frexp(np.ptp(spanned, axis=1, keepdims=True))[1])
    return spanned.min(axis=1, keepdims=True), unit


def _unbeaten(points: Floats) -> Floats:
    """Of distinct points in rising lexicographic order, in which none beats a later one."""
    kept = []
    while points.size:
        kept.append(points[:, -1])
        points = points[:, (points > points[:, -1:]).any(axis=0)]
    return np.array(kept).T


def _scaled(game: Game, points: Floats) -> Floats:
    """Efficient points lie from 0 to 1, so whatever is below -1 is as inefficient at -1."""
    low, unit = _unit_scale(game)
    return np.maximum((points - low) / unit, -1.0)


def _own_payoffs(game: Game, points: Floats) -> Floats:
    return read_only(points + ties_of(game).base[:, None])


def pure_payoffs(game: Game) -> Floats:
    """Shape (players, points): what the pure profiles pay. Their hull is the feasible set."""
    return _own_payoffs(game, _pure_points(game))


@lru_cache(maxsize=4)
def _pure_points(game: Game) -> Floats:
    """From the base, so that a gain of 1 on top of billions is not rounded in averaging."""
    table = ties_of(game).table
    if game.is_absent_minded:
        raise InputError(
            "Pareto efficiency is not judged where a play can meet an information set twice."
        )
    if not any(node.chance for node in game.nodes):
        return read_only(np.unique(table, axis=1))
    sizes = [len(rows) for rows in game.rows]
    if (count := prod(sizes)) * len(game.nodes) > _MOST_WORK:
        raise InputError(
            "This game has chance moves and too many pure profiles to judge Pareto efficiency."
        )
    profiles, left = np.zeros((game.action_count, count)), np.arange(count)
    for rows in game.rows:
        left, position = np.divmod(left, len(rows))
        profiles[rows.start + position, np.arange(count)] = 1
    return read_only(np.unique(table @ evaluator(game).outcomes(profiles), axis=1))


def is_efficient(game: Game, profiles: Floats) -> Bools:
    """Shape (batch,), from (actions, batch). A profile with a NaN is not efficient.

    A profile is a lottery over the pure profiles that it uses, and is efficient just if they lie
    in one efficient face. So only the actions in use matter, and each pattern is judged once.
    """
    known = ~np.isnan(profiles).any(axis=0)
    used = profiles[:, known] > _UNUSED
    patterns, pattern = np.unique(used, axis=1, return_inverse=True)
    even = game.shares(patterns.astype(float))
    frontier, paid = _Frontier(game), ties_of(game).table @ evaluator(game).outcomes(even)
    verdicts = frontier.judge(_scaled(game, paid))
    efficient = np.zeros(profiles.shape[1], dtype=bool)
    efficient[known] = verdicts[pattern]
    return efficient


def efficient_pieces(game: Game) -> tuple[Floats, ...]:
    """The efficient profiles of up to three binary choices, as points and polylines (actions, n).

    They are whole corners, edges and faces of the cube. A face is outlined and hatched.
    """
    if not solves_exactly(game):
        raise InputError("Efficient profiles are drawn for up to three choices of two actions.")
    form = BinaryForm(game, (ZERO,) * len(game.players))
    cells = list(product((ZERO, _HALF, ONE), repeat=len(form.infosets)))  # each by its middle
    verdicts = is_efficient(game, form.profiles(cells))
    kept = [c for c, good in zip(cells, verdicts, strict=True) if good and c.count(_HALF) <= 2]
    largest = [cell for cell in kept if not any(_is_edge_of(cell, other) for other in kept)]
    lines = (line for cell in largest for line in _lines_of(cell))
    return tuple(read_only(form.profiles(line)) for line in lines)


def _is_edge_of(cell: _Cell, other: _Cell) -> bool:
    return cell != other and all(b in (a, _HALF) for a, b in zip(cell, other, strict=True))


def _lines_of(cell: _Cell) -> Iterator[list[_Cell]]:
    def at(*free: Fraction) -> _Cell:
        given = iter(free)
        return tuple(next(given) if end == _HALF else end for end in cell)

    if cell.count(_HALF) < 2:
        yield list(dict.fromkeys([at(ZERO), at(ONE)]))
        return
    yield [at(ZERO, ZERO), at(ONE, ZERO), at(ONE, ONE), at(ZERO, ONE), at(ZERO, ZERO)]
    for step in range(1, 2 * _HATCHES):
        total = Fraction(step, _HATCHES)
        low, high = max(total - 1, ZERO), min(total, ONE)
        yield [at(low, high), at(high, low)]


def efficient_faces(game: Game) -> tuple[Floats, ...]:
    """Sets of pure payoffs, each (players, points), all of whose mixtures are efficient.

    Seen in any two players' plane, their hulls make up the whole Pareto frontier.
    """
    frontier, points = _Frontier(game), _pure_points(game)
    points = points[:, (frontier.judge(_scaled(game, points)))]
    corners = _scaled(game, points)
    if len(game.players) > 2 and corners.shape[1] > _MOST_CORNERS:
        raise InputError(f"The {corners.shape[1]:,} efficient outcomes are too many to join up.")
    if middles := list(_middles(corners)):
        frontier.judge(np.array(middles).T)
    faces = {frozenset(np.flatnonzero(face).tolist()) for face in frontier.faces(corners)}
    largest = sorted(sorted(face) for face in faces if not any(face < other for other in faces))
    return tuple(_own_payoffs(game, points[:, face]) for face in largest)


def _middles(corners: Floats) -> Iterator[Floats]:
    if len(corners) <= 2:  # the corners are sorted, and only neighbours can share an edge
        yield from ((corners[:, 1:] + corners[:, :-1]) / 2).T
        return
    for size in (3, 2):
        for some in combinations(corners.T, size):
            yield np.mean(some, axis=0)


class _Frontier:
    """A point is efficient just if it maximises a sum of payoffs with positive weights.

    One linear programme finds such weights and a best point. Both then decide many other points.
    """

    def __init__(self, game: Game) -> None:
        scaled = _scaled(game, _pure_points(game))
        top = scaled[:, [scaled.sum(axis=0).argmax()]]  # what it beats only slows the programmes
        self._points = np.hstack([top, scaled[:, (scaled > top).any(axis=0)]])
        self._weights: list[Floats] = []

    def faces(self, scaled: Floats) -> list[Bools]:
        """For each efficient face met so far, which of the payoffs lie in it."""
        return [self._on_top(weights, scaled) for weights in self._weights]

    def _on_top(self, weights: Floats, scaled: Floats) -> Bools:
        on_top: Bools = weights @ scaled >= (weights @ self._points).max() - _CLOSE
        return on_top

    def judge(self, scaled: Floats) -> Bools:
        efficient = np.zeros(scaled.shape[1], dtype=bool)
        for face in self.faces(scaled):
            efficient |= face
        waiting = np.flatnonzero(~efficient)
        while len(waiting):
            weights, best = self._improve(scaled[:, waiting[0]])
            self._weights.append(weights)
            efficient[waiting] = self._on_top(weights, scaled[:, waiting])
            gains = best[:, None] - scaled[:, waiting]
            beaten = (gains >= -_UNUSED).all(axis=0) & (gains.sum(axis=0) > _CLOSE)
            waiting = waiting[~(efficient[waiting] | beaten) & (waiting != waiting[0])]
            checkpoint()
        return efficient

    def _improve(self, point: Floats) -> tuple[Floats, Floats]:
        """The weights, and the feasible point of greatest sum that leaves nobody worse off."""
        from scipy.optimize import linprog

        points = self._points
        players, count = points.shape
        # A shortfall is allowed at a steep price, so that rounding never leaves no solution.
        found = linprog(
            np.append(-points.sum(axis=0), np.full(players, 1 / _CLOSE)),
            A_ub=-np.hstack([points, np.eye(players)]),
            b_ub=-point,
            A_eq=[np.append(np.ones(count), np.zeros(players))],
            b_eq=[1],
            method="highs-ds",
            options={
                "presolve": False,
                "primal_feasibility_tolerance": 1e-10,
                "dual_feasibility_tolerance": 1e-10,
            },
        )
        if not found.success:
            raise InputError("The payoffs differ too widely in size to judge Pareto efficiency.")
        return 1 - found.ineqlin.marginals, points @ found.x[:count]
