"""Starts in round numbers, and the part of a game of numbers that can be worked by hand."""

from dataclasses import replace
from math import comb

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.game.formula.game import Grid, NumberGame
from core.rules.direction_learning import MOVING, ONWARD, DirectionLearning
from core.rules.rule import Rule
from core.rules.steps import StepRule
from core.simulate.population import Population

_GRAINS = (10, 20, 50, 100, 1000)  # a start is in tenths for as long as those are not used up
_MOST_WAYS = 10  # in which the others can spread over the numbers


def grains_for(game: ActionSets, rule: Rule) -> list[int]:
    """The numbers of parts into which a start may be cut. A rule of steps needs whole steps."""
    most = max(map(len, game.rows))
    if not isinstance(rule, StepRule):
        return [grain for grain in _GRAINS if grain > most]
    steps = int(rule.step_count)
    return [grain for grain in _GRAINS if grain > most and steps % grain == 0] or [steps]


def round_start(game: ActionSets, grain: int, random: np.random.Generator) -> Floats:
    """Every action is in use, if the parts are enough for that and leave a choice."""
    start = np.empty(game.action_count)
    for rows in game.rows_by_name:
        least = int(grain > len(rows))
        places = grain + (1 - least) * len(rows)
        cuts = np.sort(random.choice(places - 1, len(rows) - 1, replace=False)) + 1
        start[rows] = (np.diff([0, *cuts, places]) - 1 + least) / grain
    return start


def keeps_single_numbers(game: ActionSets, rule: Rule) -> bool:
    """Whether players who start on one number each do not come to mix, but for a rare tie."""
    if not isinstance(game, NumberGame) or not isinstance(rule, DirectionLearning):
        return False
    return rule.settings[MOVING.name] == 1 and rule.settings[ONWARD.name] in (0, 1)


def single_numbers(game: ActionSets, random: np.random.Generator) -> Population:
    picks = np.eye(game.action_count)[random.integers(game.action_count, size=game.seats_a_role)]
    starts = tuple(map(tuple, picks.tolist()))
    return Population(starts[0], "each", starts)


def numbers_kept(game: NumberGame) -> int:
    """So few that the distribution of the others' statistic can be worked out by hand."""
    for count in (min(3, game.grid.count), 2):
        if comb(game.player_count + count - 2, count - 1) <= _MOST_WAYS:
            return count
    raise InputError(
        f"With {game.player_count:,} players, the others' play has too many cases to work by "
        f"hand. It takes {_MOST_WAYS} players or fewer."
    )


def with_few_numbers(game: NumberGame, random: np.random.Generator) -> NumberGame:
    """Evenly spaced ones, and round ones where the grid is long."""
    grid, gaps = game.grid, numbers_kept(game) - 1
    coarse = 5 if grid.count > 40 else 1
    places = [at for at in range(grid.count) if (grid.low / grid.step + at) % coarse < 1]
    apart = int(random.integers(1, (len(places) - 1) // gaps + 1))
    low = grid.low + places[random.integers(len(places) - gaps * apart)] * grid.step
    step = apart * coarse * grid.step
    return replace(game, grid=Grid(low, low + gaps * step, step))
