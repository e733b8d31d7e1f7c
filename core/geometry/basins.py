"""What kind of end each start comes to."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.game.tree import Game
from core.geometry.basins_kinds import ATTRACTORS, MOVING, NO_SET, classify
from core.jobs import Job, Progress, part
from core.rules.rule import Rule
from core.simulate.basins import NEVER, batches, check_work, follow, require_deterministic, settle
from core.simulate.basins_grid import Grid
from core.solve.equilibria import Equilibria, find_equilibria


@dataclass(frozen=True, eq=False)
class Ends:
    kinds: Ints  # for each start, a position in ATTRACTORS
    sets: Ints  # a position among the equilibrium sets, or NO_SET
    steps: Ints  # until it rests, or NEVER


@dataclass(frozen=True)
class Basins:
    starts: tuple[int, ...]  # for each of ATTRACTORS
    most_steps: int | None  # among the starts that rest


def is_tabled(rule: Rule, count: int) -> bool:
    """Whether each start on a grid of `count` steps has a successor there that never changes."""
    return rule.memoryless and round(1 / rule.settings["step"]) == count


def tabled_ends(grid: Grid, rule: Rule, found: Equilibria) -> Job[Ends]:
    """Of every start on the grid, for all time."""
    settled = yield from part(settle(grid, rule), 0.0, 0.95)
    kinds, sets = np.full(grid.size, MOVING), np.full(grid.size, NO_SET)
    rests = np.flatnonzero(settled.steps == 0)
    for batch in batches(grid.game, len(rests)):
        job = classify(found, grid.steps(rests[batch]) / grid.count)
        kinds[rests[batch]], sets[rests[batch]] = yield from part(job, 0.95, 0.95)
    yield Progress(1.0, Ends(kinds.take(settled.end), sets.take(settled.end), settled.steps))


def followed_ends(found: Equilibria, rule: Rule, starts: Floats, periods: int) -> Job[Ends]:
    followed = yield from part(follow(found.game, rule, starts, periods), 0.0, 1.0)
    kinds, sets = np.full(starts.shape[1], MOVING), np.full(starts.shape[1], NO_SET)
    if (rests := followed.steps != NEVER).any():
        job = classify(found, followed.end[:, rests])
        kinds[rests], sets[rests] = yield from part(job, 1.0, 1.0)
    yield Progress(1.0, Ends(kinds, sets, followed.steps))


def count_basins(game: Game, rule: Rule, count: int, periods: int) -> Job[Basins]:
    require_deterministic(rule)
    grid = Grid(game, count)
    tabled = is_tabled(rule, count)
    advice = "Use a longer step." if tabled else "Use a longer step or fewer periods."
    check_work(game, grid.size, 1 if tabled else periods, advice)
    found, parts = (yield from part(find_equilibria(game), 0.0, 0.0)), []
    if tabled:
        parts.append((yield from part(tabled_ends(grid, rule, found), 0.0, 1.0)))
    else:
        for numbers in batches(game, grid.size):
            job = followed_ends(found, rule, grid.steps(numbers) / count, periods)
            low, high = float(numbers[0]) / grid.size, float(numbers[-1]) / grid.size
            parts.append((yield from part(job, low, high)))
    starts = np.sum([np.bincount(ends.kinds, minlength=len(ATTRACTORS)) for ends in parts], axis=0)
    most = max(int(ends.steps.max()) for ends in parts)
    yield Progress(1.0, Basins(tuple(starts.tolist()), None if most == NEVER else most))
