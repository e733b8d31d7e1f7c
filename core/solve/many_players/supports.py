"""The supports that an equilibrium of a table may have, and the equations on each.

Each player's first strategy in use takes the probability that the others leave. Those others are
the unknowns. Each must pay as much as the first, and no unused strategy may pay more.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.jobs import checkpoint
from core.solve.budget import Budget
from core.solve.many_players.multilinear import Points, cube_corners
from core.solve.strategic_form import Table

_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Supports:
    """Those with the same number of unknowns. All players' strategies are counted in one row."""

    used: Bools  # (strategies, supports)
    firsts: Ints  # (players, supports)
    unknowns: Ints  # (unknowns, supports)
    owners: Ints  # (strategies,)
    systems: Floats  # as multilinear.py takes them

    def mixtures(self, points: Points) -> Floats:
        """Shape (strategies, points)."""
        which = points.system
        return _mixtures(self.owners, self.firsts[:, which], self.unknowns[:, which], points.at)

    def points(self, system: Ints, mixtures: Floats) -> Points:
        return Points(system, np.take_along_axis(mixtures, self.unknowns[:, system], axis=0))


def possible_supports(table: Table, budget: Budget) -> Iterator[Supports]:
    """From the smallest up."""
    shape = table.shape[1:]
    owners = np.repeat(np.arange(len(shape)), shape)
    gains = [_gains(payoffs, axis) for axis, payoffs in enumerate(table)]
    every = _undominated(gains, shape)
    sizes = every.sum(axis=0) - len(shape)
    scaled = list(map(_scaled, gains))
    for size in sorted(set(sizes.tolist())):
        used = every[:, sizes == size]
        budget.spend(used.shape[1] * prod(shape) << size)
        yield _with_equations(used, owners, scaled)


def scaled_gains(table: Table) -> list[Floats]:
    return [_scaled(_gains(payoffs, axis)) for axis, payoffs in enumerate(table)]


def are_stable(gains: list[Floats], mixtures: Floats) -> Bools:
    """Whether nothing pays more than a strategy in use, but for rounding in the payoffs in play."""
    plays = np.split(mixtures, np.cumsum([len(own) for own in gains[:-1]]))
    stable = np.ones(mixtures.shape[1], dtype=bool)
    for axis, own in enumerate(gains):
        is_better = (own - _TIE * np.abs(own)) @ _jointly(plays[:axis] + plays[axis + 1 :]) > 0
        stable &= ~(is_better & (plays[axis] > 0)).any(axis=(0, 1))
    return stable


def _jointly(plays: list[Floats]) -> Floats:
    """The probability of each cell, from each player's (strategies, *batch)."""
    joint = plays[0]
    for play in plays[1:]:
        joint = (joint[:, None] * play).reshape(len(joint) * len(play), *play.shape[1:])
    return joint


def _scaled(gains: Table) -> Floats:
    """Shape (s, t, the others' cells), and at most 1."""
    floats = np.array(gains / (np.abs(gains).max() or 1), dtype=float)
    return floats.reshape(len(gains), len(gains), -1)


def _gains(payoffs: Table, axis: int) -> Table:
    """[s, t, *others] is what s pays more than t: in whole numbers, so that ties are exact."""
    own = np.moveaxis(payoffs, axis, 0)
    return np.asarray(own[:, None] - own)


def _undominated(gains: list[Table], shape: tuple[int, ...]) -> Bools:
    """Supports in which no strategy is weakly dominated against those that the others use."""
    subsets = [cube_corners(count)[:, 1:] for count in shape]
    possible = np.ones([own.shape[1] for own in subsets], dtype=bool)
    for axis, own in enumerate(gains):
        cases = (own > 0).astype(float)  # counted over each choice of the others' supports
        for other in subsets[:axis] + subsets[axis + 1 :]:
            cases = np.tensordot(cases, other, (2, 0))
        beaten = ((cases > 0) & (cases.swapaxes(0, 1) == 0)).any(axis=0)
        possible &= np.moveaxis(np.tensordot(subsets[axis], beaten, (0, 0)) == 0, 0, axis)
        checkpoint()
    chosen = zip(subsets, possible.nonzero(), strict=True)
    return np.vstack([own[:, which] for own, which in chosen]) > 0


def _with_equations(used: Bools, owners: Ints, gains: list[Floats]) -> Supports:
    count, players = used.shape[1], range(len(gains))
    firsts = np.array([(used & (owners == player)[:, None]).argmax(axis=0) for player in players])
    is_unknown = used.copy()
    np.put_along_axis(is_unknown, firsts, False, axis=0)
    order = np.argsort(~is_unknown, axis=0, kind="stable")
    unknowns = order[: is_unknown[:, 0].sum()]
    corners = cube_corners(len(unknowns))
    which = np.repeat(np.arange(count), corners.shape[1])
    play = _mixtures(owners, firsts[:, which], unknowns[:, which], np.tile(corners, count))
    play = play.reshape(len(owners), count, -1)
    values = np.empty((count, len(owners), corners.shape[1]))
    for player, own in enumerate(gains):
        others = _jointly([play[owners == at] for at in players if at != player])
        first = firsts[player] - np.searchsorted(owners, player)
        values[:, owners == player] = own[first] @ others.swapaxes(0, 1)
        checkpoint()
    each = np.arange(count)
    values[each, firsts] = play[firsts, each]  # its own probability must not be negative
    largest = np.abs(values).max(axis=2, keepdims=True)
    values = (values / np.where(largest, largest, 1))[each, order]
    return Supports(used, firsts, unknowns, owners, values.swapaxes(1, 2).copy())


def _mixtures(owners: Ints, firsts: Ints, unknowns: Ints, at: Floats) -> Floats:
    mixtures = np.zeros((len(owners), at.shape[1]))
    np.put_along_axis(mixtures, unknowns, at, axis=0)
    taken = np.equal.outer(np.arange(len(firsts)), owners) @ mixtures
    np.put_along_axis(mixtures, firsts, 1 - taken, axis=0)
    return mixtures
