"""What kind of end each start comes to."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.game.tree import Game
from core.geometry.basins_kinds import ATTRACTORS, MOVING, NO_SET, classify
from core.jobs import checkpoint, stage, tracked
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


def tabled_ends(grid: Grid, rule: Rule, found: Equilibria) -> Ends:
    """Of every start on the grid, for all time."""
    with stage(0.0, 0.9):
        settled = settle(grid, rule)
    kinds, sets = np.full(grid.size, MOVING), np.full(grid.size, NO_SET)
    rests = np.flatnonzero(settled.steps == 0)
    for batch in batches(grid.game, len(rests)):
        checkpoint()
        kinds[rests[batch]], sets[rests[batch]] = classify(
            found, grid.steps(rests[batch]) / grid.count
        )
    return Ends(kinds.take(settled.end), sets.take(settled.end), settled.steps)


def followed_ends(found: Equilibria, rule: Rule, starts: Floats, periods: int) -> Ends:
    followed = follow(found.game, rule, starts, periods)
    kinds, sets = np.full(starts.shape[1], MOVING), np.full(starts.shape[1], NO_SET)
    if (rests := followed.steps != NEVER).any():
        kinds[rests], sets[rests] = classify(found, followed.end[:, rests])
    return Ends(kinds, sets, followed.steps)


def count_basins(game: Game, rule: Rule, count: int, periods: int) -> Basins:
    require_deterministic(rule)
    grid = Grid(game, count)
    tabled = is_tabled(rule, count)
    advice = "Use a longer step." if tabled else "Use a longer step or fewer periods."
    check_work(game, grid.size, 1 if tabled else periods, advice)
    found, parts = find_equilibria(game), []
    if tabled:
        parts.append(tabled_ends(grid, rule, found))
    else:
        for numbers in tracked(list(batches(game, grid.size))):
            parts.append(followed_ends(found, rule, grid.steps(numbers) / count, periods))
    starts = np.sum([np.bincount(ends.kinds, minlength=len(ATTRACTORS)) for ends in parts], axis=0)
    most = max(int(ends.steps.max()) for ends in parts)
    return Basins(tuple(starts.tolist()), None if most == NEVER else most)
