"""A fitted mixture as a simulated population, with kinds that are no learning rule."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.data.generate import KIND, Design, generate
from core.fitting.mixture.kinds import find_kinds
from core.fitting.study import Study
from core.game.library import load_game
from core.jobs import last
from core.scenario.replaying import with_replayed
from core.scenario.scenario import Scenario
from core.simulate.paths import simulate_paths
from core.teaching.by_hand.working import Question, work_out

STILL = (("rate", 0.0), ("step", 0.1))


def replayed(name, rival, **design):
    game, others = load_game(name), (("impulse-response", 0.25),)
    data = generate(game, Design("replicator", STILL, periods=8, others=others, **design), 0)
    mixture = find_kinds(Study(data, data.treatments[0]), (rival, "impulse-response"), 2)
    return with_replayed(Scenario.of(game).with_experiment(data), mixture)


def test_habit_is_replayed_at_the_mean_play_of_its_subjects_beside_the_learners():
    scenario = replayed("horse", "habit", groups=2, subjects=4)
    data, game = scenario.experiment, scenario.game
    still = data.factors[KIND].labels
    is_still = [[[still[row] == "replicator" for row in r] for r in g.rows[0]] for g in data.groups]
    weights = np.hstack(is_still)[list(game.row_player)]
    plays = np.hstack([group.choices.mean(axis=0) for group in data.groups])
    whole = last(simulate_paths(scenario.simulation)).paths[0]
    learners, habit = (kind.curves["probabilities"].mean for kind in whole.kinds)
    assert [kind.title for kind in whole.kinds] == [
        "Impulse response (15 of 60)",
        "Habit (45 of 60)",
    ]
    assert_allclose(habit.T, [np.average(plays, 1, weights)] * 8, atol=0.03)
    assert np.ptp(learners, axis=1).min() > 0.05


@pytest.mark.parametrize(
    ("game", "rival"),
    [("horse", "qre"), ("rock-paper-scissors", "markov"), ("weakest-link", "nearby")],
)
def test_any_kind_is_replayed_and_can_be_worked_by_hand(game, rival):
    scenario = replayed(game, rival, groups=2)
    (fixed,) = scenario.population.others
    played = last(simulate_paths(scenario.simulation)).paths[0].kinds[1]
    assert_allclose(played.curves["probabilities"].mean.T, [fixed.start] * 8)
    assert_allclose(scenario.game.set_totals(np.array(fixed.start)), 1)
    assert work_out(Question(replace(scenario.simulation, runs=1), 2, 0)).rule == "fixed-play"
