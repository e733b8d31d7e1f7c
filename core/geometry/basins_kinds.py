"""What kind of point a start has come to rest at."""

from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from core.arrays import Floats, Ints
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.binary import is_perfect_point
from core.solve.equilibria import Equilibria, solves_exactly
from core.solve.regret import are_equilibria

Attractor = Literal["perfect", "imperfect", "other", "moving", "undecided"]
ATTRACTORS: tuple[Attractor, ...] = get_args(Attractor)
PERFECT, IMPERFECT, OTHER, MOVING, UNDECIDED = range(len(ATTRACTORS))
NO_SET = -1
_NEAR = 1e-9


def classify(found: Equilibria, rests: Floats) -> tuple[Ints, Ints]:
    """For rest points of shape (actions, points): their kinds, and their sets in `found`.

    An equilibrium lies in one of the sets whose bounds hold it. It takes their verdict only if
    they agree on one that is true of all their points.
    """
    game, count = found.game, rests.shape[1]
    may_be_perfect, may_be_imperfect = np.zeros((2, count), dtype=bool)
    sets, holders = np.zeros((2, count), dtype=np.intp)
    for index, component in enumerate(found.components):
        if found.complete or np.array_equal(component.low, component.high):
            low, high = component.low[:, None] - _NEAR, component.high[:, None] + _NEAR
            within = ((low <= rests) & (rests <= high)).all(axis=0)
            may_be_perfect |= within & (component.perfect != "no")
            may_be_imperfect |= within & (component.perfect != "yes")
            sets[within], holders = index, holders + within
    stable = are_equilibria(game, rests)
    nash = stable & ((holders > 0) | (not found.complete))
    completely_mixed = (rests > _NEAR).all(axis=0)  # such an equilibrium is its own tremble
    kinds = np.select(
        [~nash, completely_mixed, may_be_perfect == may_be_imperfect, may_be_perfect],
        [OTHER, PERFECT, UNDECIDED, PERFECT],
        IMPERFECT,
    )
    if solves_exactly(game):
        verdict = lru_cache(maxsize=None)(_exact_kind)  # many starts share a rest point
        for at in np.flatnonzero(kinds == UNDECIDED):
            kinds[at] = verdict(game, tuple(rests[:, at].tolist()))
            checkpoint(float(at) / count)
    return kinds, np.where(nash & (holders == 1), sets, NO_SET)


def _exact_kind(game: Game, profile: tuple[float, ...]) -> int:
    perfect = is_perfect_point(game, profile)
    return UNDECIDED if perfect is None else PERFECT if perfect else IMPERFECT
