"""Filling a game's caches while it is still with the worker that opened it."""

from collections.abc import Callable
from typing import TypeVar

from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import Job, Progress, part
from core.simulate.feedback import blocks_of
from core.solve.strategies import count_strategies, has_perfect_recall
from gui.game.tree.layout import lay_out
from gui.theme.series import axis_of

T = TypeVar("T")


def warmed(job: Job[T], game_of: Callable[[T], tuple[Game, str | None]]) -> Job[T]:
    """For a large tree each of these is slow, and would compete with its first paint."""
    opened = yield from part(job, 0.0, 1.0)
    game, counts = game_of(opened)
    for fill in (evaluator, blocks_of, has_perfect_recall, lay_out):
        fill(game)
        yield Progress(1.0)
    if has_perfect_recall(game):
        count_strategies(game)
        yield Progress(1.0)
    axis_of(game, counts, "probabilities")
    yield Progress(1.0, opened)
