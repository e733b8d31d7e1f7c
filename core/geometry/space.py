"""The strategy space of a game with two or three choices between two actions."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.analysis.comparison import Comparison, compare_groups
from core.analysis.msd import Scoring
from core.arrays import Floats, read_only
from core.data.experiment import Experiment
from core.errors import InputError
from core.game.profiles import counted_rows
from core.game.tree import Game
from core.simulate.matching import home_rows
from core.solve.pareto import efficient_pieces, is_efficient


@dataclass(frozen=True)
class Space:
    """A point has one coordinate an axis: the probability of that choice's counted action."""

    game: Game
    rows: tuple[int, ...]  # in a profile, of each axis's counted action
    others: tuple[int, ...]  # and of the action beside it

    def points(self, profiles: Floats) -> Floats:
        return profiles[list(self.rows)]

    def profiles(self, points: Floats) -> Floats:
        profiles = np.ones((self.game.action_count, *points.shape[1:]))
        profiles[list(self.rows)], profiles[list(self.others)] = points, 1 - points
        return profiles

    def actions(self, axis: int) -> tuple[str, str]:
        """Those played for certain at 0 and at 1."""
        index = self.game.row_infoset[self.rows[axis]]
        names, first = self.game.infosets[index].names, self.game.rows[index].start
        return names[self.others[axis] - first], names[self.rows[axis] - first]


@lru_cache(maxsize=4)
def why_no_space(game: Game) -> str:
    sizes = [len(rows) for rows in game.rows if len(rows) > 1]
    if sizes.count(3) > 1 and max(sizes) == 3:
        has = f"{sizes.count(3):,} choices between 3 actions"
    elif max(sizes, default=0) > 2:
        has = f"a choice between {max(sizes):,} actions"
    elif len(sizes) not in (2, 3):
        has = {0: "no choice", 1: "only one choice"}.get(len(sizes), f"{len(sizes):,} choices")
    else:
        return ""
    return (
        "Strategies make a square in a game of two choices between two actions, and a cube in a "
        "game of three. Up to three choices between three actions get a triangle each. "
        f"This game has {has}."
    )


@lru_cache(maxsize=4)
def space_of(game: Game, counts: str | None) -> Space:
    if why := why_no_space(game):
        raise InputError(why)
    rows = counted_rows(game, counts)
    return Space(game, tuple(rows), tuple(sum(game.rows[game.row_infoset[r]]) - r for r in rows))


@dataclass(frozen=True, eq=False)
class Efficient:
    everywhere: bool  # as in a constant-sum game; there is then nothing to draw
    pieces: tuple[Floats, ...]


def efficient_profiles(game: Game) -> Efficient:
    """Uniform play uses every pure profile, so it is efficient only if all profiles are."""
    (everywhere,) = is_efficient(game, game.uniform()[:, None])
    pieces = () if everywhere else efficient_pieces(game)
    return Efficient(bool(everywhere), pieces)


def observed_means(
    experiment: Experiment, treatment: str, level: tuple[str, str] | None, group: str | None
) -> Floats:
    """Shape (actions, blocks): ten-period means of one group, or of all, and NaN where unknown.

    Data without roles is every player's.
    """
    comparison = Comparison(experiment, treatment, level, (), Scoring(), 0)
    overlay = next(compare_groups(comparison)).overlay(group)  # it comes before any replay
    means = overlay.observed.T if overlay else np.empty((experiment.game.action_count, 0))
    return read_only(means[home_rows(experiment.game, experiment.one_role)])
