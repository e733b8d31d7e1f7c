"""A set of equilibria as smooth patches, so that it can be searched between its corners."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from operator import and_, or_
from typing import TypeVar

import numpy as np

from core.arrays import Floats
from core.game.tree import NO_MOVE, Game
from core.solve.strategic_form import Behaviour
from core.solve.strategies import own_last_moves

T = TypeVar("T", bound=Hashable)

_MOST_COMBINED = 256  # only a very degenerate game has more; its edges are still searched


@dataclass(frozen=True, eq=False)
class Patch:
    """Profiles are NaN at a set where every choice gives an equilibrium."""

    corners: Floats  # (actions, n); each probability is least and greatest at one of them
    sizes: tuple[int, ...] = ()  # of the simplices that it is an image of; none for a point
    # From positive weights of shape (size, batch) for each simplex. They may be complex.
    at: Callable[[Sequence[Floats]], Floats] | None = None


def blends(
    game: Game, sets: Iterable[tuple[frozenset[T], ...]], behaviours: dict[tuple[int, T], Behaviour]
) -> Iterator[Patch]:
    """Of each mover's strategies, in `sets` of which every combination is an equilibrium."""
    rows = range(game.action_count)
    play = {key: [float(own.get(row, -1)) for row in rows] for key, own in behaviours.items()}
    for hulls in sets:
        tables = (
            np.unique([play[axis, own] for own in hull], axis=0).T
            for axis, hull in enumerate(hulls)
        )
        for faces in product(*(_faces(np.where(t < 0, np.nan, t)) for t in tables)):
            yield _patch(game, faces)


def interchangeable(equilibria: list[tuple[T, ...]]) -> Iterator[tuple[frozenset[T], ...]]:
    """Sets of strategies, one for each mover, of which every combination is an equilibrium."""
    movers = len(equilibria[0])
    found: set[tuple[frozenset[T], ...]] = set()
    for axis in range(movers):
        replies = defaultdict(set)
        for each in equilibria:
            replies[each[:axis] + each[axis + 1 :]].add(each[axis])
        if movers == 2:
            for own in _closed(map(frozenset, replies.values()), and_) - {frozenset()}:
                others = frozenset(other for (other,), theirs in replies.items() if own <= theirs)
                found.add((others, own) if axis else (own, others))
            continue
        for rest, theirs in replies.items():
            alone = [frozenset([other]) for other in rest]
            found.add((*alone[:axis], frozenset(theirs), *alone[axis:]))
    yield from found


def _closed(
    sets: Iterable[frozenset[T]], join: Callable[[frozenset[T], frozenset[T]], frozenset[T]]
) -> set[frozenset[T]]:
    found = set(sets)
    given, latest = found.copy(), found.copy()
    while latest and len(found) <= _MOST_COMBINED:
        latest = {join(one, other) for one in latest for other in given} - found
        found |= latest
    return found


def _faces(table: Floats) -> list[Floats]:
    """A blend that leaves a set out is free there, so such blends are searched on their own."""
    led_to = [frozenset(np.flatnonzero(~np.isnan(column)).tolist()) for column in table.T]
    patterns = _closed(led_to, or_) | {frozenset().union(*led_to)}
    return [table[:, [own <= rows for own in led_to]] for rows in patterns]


def _patch(game: Game, faces: Sequence[Floats]) -> Patch:
    most = max(face.shape[1] for face in faces)
    corners = np.fmax.reduce([face[:, np.arange(most) % face.shape[1]] for face in faces])
    varied = [face for face in faces if face.shape[1] > 1]
    if not varied:
        return Patch(corners)
    terms = [(np.nan_to_num(face), _own_reach(game, face)) for face in varied]
    sizes = tuple(face.shape[1] for face in varied)
    return Patch(corners, sizes, partial(_blended, corners[:, :1], terms))


def _own_reach(game: Game, face: Floats) -> Floats:
    """For each row, how likely the mover's own choices are to lead to its set."""
    reach = np.zeros_like(face)
    for rows, last in zip(game.rows, own_last_moves(game), strict=True):
        reach[rows] = 1.0 if last == NO_MOVE else reach[last] * face[last]
        reach[rows] = np.where(np.isnan(face[rows]), 0.0, reach[rows])
    return reach


def _blended(
    fixed: Floats, terms: list[tuple[Floats, Floats]], weights: Sequence[Floats]
) -> Floats:
    """Kuhn's theorem: at a set, each strategy counts as often as it leads there."""
    profiles = fixed + 0 * weights[0][:1]
    for (face, reach), own in zip(terms, weights, strict=True):
        rows = reach.any(axis=1)
        profiles[rows] = (face * reach)[rows] @ own / (reach[rows] @ own)
    return profiles
