from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose

from core.solve.levels import cognitive_hierarchy, find_levels
from core.solve.numbers.equilibria import pure_equilibria, symmetric_equilibria
from tests.lessons.captions import Captions
from tests.lessons.worked import period_from_which, pinned_play, play, steps_shown, values

lesson = Captions("06-levels")
test_scene = lesson.test()
lesson.no_numbers("What to remember")


def factor(game):
    return dict(game.parameters)["factor"]


def on_target(game, others_mean):
    """The number x that equals the factor times the mean with x in it."""
    players = game.player_count
    return factor(game) * (players - 1) * others_mean / (players - factor(game))


def picks(game, zero=None):
    return find_levels(game, 12, zero=zero).outcomes[0]


def from_the_top(game):
    return picks(game, np.eye(game.action_count)[-1])


@lesson.scene("Pick a number")
def _(scene):
    game = scene.scenario.game
    return game.player_count, game.numbers[[0, -1]], factor(game)


@lesson.scene("What can you rule out?")
def _(scene):
    game = scene.scenario.game
    return factor(game), game.numbers[[0, -1]], game.numbers[-1] * factor(game) ** np.array([1, 2])


@lesson.scene("All the way down")
def _(scene):
    game, (_, *rounds, result) = scene.scenario.game, steps_shown(scene)
    assert result.section.title == "Result"
    left = list(rounds[-1].left)
    assert pure_equilibria(game).tolist() == left
    assert max(rounds[0].left) == round(on_target(game, game.numbers[-1]))
    yield len(rounds), game.numbers[left]
    yield max(rounds[0].left), factor(game) * game.numbers[-1], left[-1], factor(game) * left[-1]


@lesson.scene("One step of thought")
def _(scene):
    game = scene.scenario.game
    zero, one = picks(game)[:2]
    assert scene.scenario.equilibria.profile is None  # which is uniform play
    assert one == round(on_target(game, zero)) < factor(game) * zero
    return zero, one, factor(game), zero


@lesson.scene("Each level answers the one below")
def _(scene):
    game = scene.scenario.game
    levels = picks(game)
    assert_allclose(levels[1:], on_target(game, levels[:-1]).round())
    assert np.isin(levels, pure_equilibria(game)).argmax() == 9
    return levels[2:4]


@lesson.scene("A crowd of levels")
def _(scene):
    game, tau = scene.scenario.game, scene.scenario.levels.tau
    shares = cognitive_hierarchy(game, np.array([tau]))[:, 0]
    assert_allclose(np.median(shares), np.exp(-tau) / game.action_count)
    assert shares.argmax() == picks(game)[1]
    return tau, game.numbers @ shares, 2  # the last is Nagel's finding


@lesson.scene("Play it again")
def _(scene):
    assert_allclose(play(scene.scenario, "outcomes")[0, :13], picks(scene.scenario.game))


@lesson.scene("Learners go through the levels")
def _(scene):
    (short,), (long,) = (run(scene.scenario, "outcomes") for run in (play, pinned_play))
    assert (long[2:] > short[2:]).all()
    assert (np.diff(long) <= 0).all()
    return short[1:4], period_from_which(np.isin(short, pure_equilibria(scene.scenario.game)))


@lesson.scene("The 11-20 game")
def _(scene):
    game = scene.scenario.game
    ends, bonus = game.numbers[[0, -1]], dict(game.parameters)["bonus"]
    return ends, game.player_count, ends, bonus, from_the_top(game)[:3]


@lesson.scene("Levels that never settle")
def _(scene):
    scenario, game = scene.scenario, scene.scenario.game
    assert (scenario.levels.zero, scenario.levels.number) == ("number", None)
    levels = from_the_top(game)
    assert (np.diff(levels[:10]) == -1).all()
    assert not len(pure_equilibria(game))
    learners = replace(scenario, rule="fictitious-play", periods=13).with_setting("discount", 0)
    assert_allclose(play(learners.with_start(game.action_count - 1, 1), "outcomes")[0], levels)
    return levels[[0, 9, 10]]


@lesson.scene("Equilibrium is not what people do")
def _(scene):
    game = scene.scenario.game
    (only,) = symmetric_equilibria(game).profiles.T
    used, paid = game.numbers[only > 0], values(game, only)[only > 0]
    assert_allclose(only[only > 0], [0.25, 0.25, 0.2, 0.15, 0.1, 0.05])  # Arad and Rubinstein
    assert_allclose(paid, paid[0])
    return used[[0, -1]], only[only > 0][:2].sum(), used[:2], from_the_top(game)[3:0:-1], paid[0]


@lesson.scene("Exercise")
def _(scene):
    game = scene.scenario.game
    players, (zero, one, two) = game.player_count, picks(game)[:3]
    assert one == round(on_target(game, zero))
    return factor(game), players, zero, factor(game), (players - 1) * zero, players, one, two
