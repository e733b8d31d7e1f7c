"""What kind of end each start comes to."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from core.arrays import Floats, Ints, SmallInts
from core.game.tree import Game
from core.jobs import checkpoint, stage, tracked
from core.rules.rule import Rule
from core.simulate.basins import NEVER, batches, check_work, follow, require_deterministic, settle
from core.simulate.basins_grid import Grid
from core.solve.binary.equilibria import is_perfect_point, solves_exactly
from core.solve.equilibria import Equilibria
from core.solve.ladder import judged_equilibria
from core.solve.regret import are_equilibria

Attractor = Literal["perfect", "imperfect", "other", "moving", "undecided"]
ATTRACTORS: tuple[Attractor, ...] = get_args(Attractor)
PERFECT, IMPERFECT, OTHER, MOVING, UNDECIDED = range(len(ATTRACTORS))
NO_SET = -1
_NEAR = 1e-9


@dataclass(frozen=True, eq=False)
class Ends:
    kinds: SmallInts  # for each start, a position in ATTRACTORS
    sets: SmallInts  # a position among the equilibrium sets, or NO_SET
    steps: SmallInts  # until it rests, or NEVER


@dataclass(frozen=True)
class Basins:
    starts: tuple[int, ...]  # for each of ATTRACTORS
    most_steps: int | None  # among the starts that rest


def is_tabled(rule: Rule, count: int) -> bool:
    """Whether each start on a grid of `count` steps has a successor there that never changes."""
    return rule.memoryless and round(1 / rule.settings["step"]) == count


def tabled_ends(grid: Grid, rule: Rule, found: Equilibria) -> Ends:
    """Of every start on the grid, for all time."""
    with stage(0.0, 0.9):
        end, steps = settle(grid, rule)
    kinds, sets = np.full(grid.size, MOVING, np.int8), np.full(grid.size, NO_SET, np.int32)
    rests = np.flatnonzero(steps == 0)
    for batch in batches(grid.game, len(rests)):
        checkpoint()
        kinds[rests[batch]], sets[rests[batch]] = classify(
            found, grid.steps(rests[batch]) / grid.count
        )
    return Ends(kinds[end], sets[end], steps)


def followed_ends(found: Equilibria, rule: Rule, starts: Floats, periods: int) -> Ends:
    end, steps = follow(found.game, rule, starts, periods)
    kinds, sets = np.full(starts.shape[1], MOVING), np.full(starts.shape[1], NO_SET)
    if (rests := steps != NEVER).any():
        kinds[rests], sets[rests] = classify(found, end[:, rests])
    return Ends(kinds, sets, steps)


def count_basins(game: Game, rule: Rule, count: int, periods: int) -> Basins:
    require_deterministic(rule)
    grid = Grid(game, count)
    tabled = is_tabled(rule, count)
    advice = "Use a longer step." if tabled else "Use a longer step or fewer periods."
    check_work(game, grid.size, 1 if tabled else periods, advice)
    found, parts = judged_equilibria(game), []
    if tabled:
        parts.append(tabled_ends(grid, rule, found))
    else:
        for numbers in tracked(list(batches(game, grid.size))):
            parts.append(followed_ends(found, rule, grid.steps(numbers) / count, periods))
    starts = np.sum([np.bincount(ends.kinds, minlength=len(ATTRACTORS)) for ends in parts], axis=0)
    most = max(int(ends.steps.max()) for ends in parts)
    return Basins(tuple(starts.tolist()), None if most == NEVER else most)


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
