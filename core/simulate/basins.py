"""Where many starts come to rest under one rule, and after how many steps."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats, Ints, SmallInts
from core.errors import InputError
from core.game.tree import Game
from core.game.values import TIE
from core.jobs import checkpoint, stage
from core.rules.rule import Rule
from core.simulate.basins_grid import Grid
from core.simulate.engine import Checkpoint, Engine
from core.simulate.feedback import blocks_of
from core.simulate.matching import Partners

NEVER = -1
MAX_WORK = 20_000_000_000  # starts × nodes × periods
_CELLS_A_BATCH = 36_000  # so that a batch stays in the cache
_STILL = 1e-12


def require_deterministic(rule: Rule) -> None:
    if rule.draws_actions:
        raise InputError(
            f"{rule.title} draws its actions, so a start has no single path or end. "
            "Choose a rule that does not draw."
        )


def check_work(game: Game, starts: int, periods: int, advice: str) -> None:
    if starts * len(game.nodes) * periods > MAX_WORK:
        raise InputError(
            f"{starts:,} starts × {len(game.nodes):,} nodes × {periods:,} periods is over the "
            f"limit of {MAX_WORK:,}. {advice}"
        )


def batches(game: Game, count: int) -> Iterator[Ints]:
    size = max(1, _CELLS_A_BATCH // len(game.nodes))
    return (np.arange(low, min(low + size, count)) for low in range(0, count, size))


def lone_players(game: Game, rule: Rule, starts: Floats) -> Engine:
    """One subject a role, and one run for each of `starts`, of shape (actions, starts)."""
    require_deterministic(rule)
    return Engine(game, rule, starts[:, None], Partners(len(game.players)), runs=starts.shape[1])


def first_move(game: Game, rule: Rule, starts: Floats) -> tuple[Floats, Floats]:
    """For each start, the play in period 1, and its change until period 2."""
    stretches = lone_players(game, rule, starts).run(2)
    first, second = np.concatenate([stretch.play[:, :, 0] for stretch in stretches])
    return first, np.where(np.abs(second - first) > TIE, second - first, 0.0)


def settle(grid: Grid, rule: Rule) -> tuple[SmallInts, SmallInts]:
    """For each start, the number of its rest point, and its steps until then or NEVER.

    For all time, by pointer doubling. The rule must be memoryless, and step along the grid.
    """
    with stage(0.0, 0.7):
        end = _successors(grid, rule)
    moves = end != np.arange(grid.size, dtype=end.dtype)
    steps, travelling, before = moves.astype(end.dtype), moves[end], grid.size + 1
    # A round that brings no start to rest leaves only cycles, and the ways into them.
    while 0 < (left := int(np.count_nonzero(travelling))) < before:
        steps += steps[end]
        checkpoint(1 - 0.3 * left / grid.size)
        end = end[end]
        travelling, before = moves[end], left
    steps[travelling] = NEVER
    return end, steps


def _successors(grid: Grid, rule: Rule) -> SmallInts:
    game, blocks = grid.game, blocks_of(grid.game)
    successors = np.empty(grid.size, dtype=np.int32)
    engine = None
    for numbers in batches(game, grid.size):
        steps = grid.steps(numbers)
        if engine is None or engine.runs != len(numbers):
            engine = lone_players(game, rule, steps / grid.count)
        now = Checkpoint(0, tuple((steps[block.rows, None],) for block in blocks))
        for block, (after,) in zip(blocks, next(engine.run(1, now)).after.states, strict=True):
            steps[block.rows] = after[:, :, 0]
        successors[numbers] = grid.numbers(steps)
        checkpoint(float(numbers[-1]) / grid.size)
    return successors


def follow(game: Game, rule: Rule, starts: Floats, periods: int) -> tuple[Floats, Ints]:
    """For each start, its play in the last period, and its steps until it rests or NEVER.

    A rule with a memory may pause and go on, so its rest must last a tenth of the periods.
    """
    count = starts.shape[1]
    end, steps = np.empty_like(starts), np.zeros(count, dtype=np.intp)
    for batch in batches(game, count):
        engine = lone_players(game, rule, starts[:, batch])
        last, moved_in = None, np.zeros(len(batch), dtype=np.intp)
        for stretch in engine.run(periods):
            for period, play in zip(stretch.periods, stretch.play[:, :, 0], strict=True):
                if last is not None:
                    moved_in[np.abs(play - last).max(axis=0) > _STILL] = period
                last = play
            checkpoint(float(batch[0] + len(batch) * stretch.after.period / periods) / count)
            if rule.memoryless and moved_in.max() < stretch.periods[-1]:
                break
        end[:, batch], steps[batch] = last, moved_in
    quiet = 1 if rule.memoryless else -(-periods // 10)
    steps[steps >= periods - quiet] = NEVER
    return end, steps
