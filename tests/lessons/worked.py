"""What a scene's scenario comes to, for the tests of its words."""

from dataclasses import replace

import numpy as np

from core.analysis.verdict import judge
from core.game.formula.values import number_values
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import last
from core.scenario.pinning import simulate_other_runs
from core.simulate.paths import simulate_paths
from core.solve.ladder import judged_equilibria
from core.teaching.steps.methods import work_steps


def curves(scenario, measure="probabilities", panel=0):
    """Another seed must give the same play, so that no claim rests on the saved one."""
    saved, other = (
        last(simulate_paths(replace(scenario.simulation, seed=seed))).paths[panel].curves[measure]
        for seed in (scenario.seed, scenario.seed + 1)
    )
    assert np.array_equal(saved.mean, other.mean)
    return saved


def play(scenario, measure="probabilities", panel=0):
    """Of the shape (series, periods)."""
    return curves(scenario, measure, panel).mean


def pinned_play(scenario, measure="probabilities"):
    game = scenario.unedited or scenario.game
    (run,) = simulate_other_runs(game, scenario.periods, scenario.pinned, ()).pinned
    assert run.runs == 1
    return run.curves[measure].mean


def period_from_which(holds):
    assert holds[-1]
    return np.flatnonzero(~holds)[-1] + 2


def table(game):
    """A simultaneous game's payoffs: the player, and then each player's action."""
    return game.payoff_table.reshape(-1, *map(len, game.rows))


def values(game, profile):
    """What each action pays, if its move comes up."""
    of_game = evaluator(game) if isinstance(game, Game) else number_values(game)
    return of_game.conditional(np.array(profile, float)[:, None])[:, 0]


def equilibria(game):
    """For a game whose equilibria are lone points."""
    found = judged_equilibria(game).components
    assert all(np.allclose(own.low, own.high) for own in found)
    return [own.low for own in found]


def pure_cells(game):
    """The equilibria of a table, by trying each cell."""
    best = [own == own.max(axis=at, keepdims=True) for at, own in enumerate(table(game))]
    return [tuple(cell) for cell in np.argwhere(np.all(best, axis=0))]


def dominated(payoffs):
    """The rows that another beats in every column."""
    return [at for at, row in enumerate(payoffs) if (payoffs > row).all(axis=1).any()]


def indifferent_at(payoffs):
    """The probability of the first column at which two rows pay the same."""
    first, second = payoffs[0] - payoffs[1]
    return second / (second - first)


def steps_shown(scene):
    assert scene.scenario.view == "steps"
    return work_steps(scene.scenario.game, scene.scenario.steps).steps[: scene.cursor]


def verdict(scene):
    settings = scene.scenario.equilibria
    assert settings.picked_set is None
    return judge(scene.scenario.game, settings.profile, beliefs=settings.beliefs)


def is_best_everywhere(game, profile):
    """No action in use pays less than another at its set, where the set is reached or one node."""
    worth = values(game, profile)
    return all(
        worth[row] > worth[rows].max() - 1e-9 for rows in game.rows for row in rows if profile[row]
    )
