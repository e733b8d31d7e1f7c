from itertools import groupby

import numpy as np
from numpy.testing import assert_allclose

from core.geometry.triangles import running_means
from tests.lessons.captions import Captions
from tests.lessons.worked import (
    equilibria,
    indifferent_at,
    play,
    pure_cells,
    steps_shown,
    table,
    values,
)

lesson = Captions("02-mixed-strategies")
test_scene = lesson.test()
lesson.no_numbers("How do you play someone who can read you?", "What to remember")


def distances_of_means(scenario):
    """From the centre, over the later periods: for the scene's start, and for random ones."""
    starts = [np.random.default_rng(seed).dirichlet([1] * 3, 2).ravel() for seed in range(2)]
    for start in (scenario.population.start, *starts):
        means = running_means(play(scenario.with_population(start=tuple(start))))
        yield abs(means - 1 / 3).max(axis=0)[scenario.periods // 2 :]


@lesson.scene("Matching pennies")
def _(scene):
    assert not pure_cells(scene.scenario.game)


@lesson.scene("A habit can be exploited")
def _(scene):
    matcher, heads = scene.scenario.responses.point
    assert (scene.scenario.counts, matcher) == ("Heads", 1)
    return heads, values(scene.scenario.game, [1, 0, heads, 1 - heads])[:2]


@lesson.scene("Leave the other indifferent")
def _(scene):
    (only,) = equilibria(scene.scenario.game)
    assert_allclose(only, only[2])
    assert steps_shown(scene)[-1].section.title == "Solve"
    return [indifferent_at(table(scene.scenario.game)[0])]


@lesson.scene("Raise the prize")
def _(scene):
    game, before = scene.scenario.game, scene.scenario.unedited
    assert np.argwhere(table(game) != table(before)).tolist() == [[0, 0, 0]]
    (new,), (old,) = equilibria(game), equilibria(before)
    assert_allclose(scene.scenario.responses.point, old[::2])
    assert_allclose(new[::2], [old[0], indifferent_at(table(game)[0])])
    return table(game)[0, 0, 0], new[::2]


@lesson.scene("Noisy learners follow the prize")
def _(scene):
    game, path = scene.scenario.game, play(scene.scenario)
    assert game == lesson["Raise the prize"].scenario.game
    # At rest, each probability is the logit of its action's gain.
    gains = -np.diff(values(game, path[:, -1]))[::2] / dict(scene.scenario.settings)["temperature"]
    assert_allclose(path[::2, -1], 1 / (1 + np.exp(-gains)), atol=0.01)
    return path[0, -1], equilibria(game)[0][0]


@lesson.scene("Learners go round in circles")
def _(scene):
    across, up = play(scene.scenario)[::2] - 0.5
    assert np.ptp(np.unwrap(np.arctan2(up, across))) > 3 * np.pi
    assert (abs(across) + abs(up)).min() > 0.19


@lesson.scene("Rock, paper, scissors")
def _(scene):
    game, opponent = scene.scenario.game, [1 / 2, 1 / 4, 1 / 4]
    paid = table(game)[0] @ opponent
    assert game.row_names[paid.argmax()] == "Paper"
    (only,) = equilibria(game)
    assert_allclose(only, only[0])
    return opponent[:2], paid.max(), only[0]


@lesson.scene("Right on average")
def _(scene):
    game = scene.scenario.game
    assert scene.scenario.space.means
    assert not table(game).sum(axis=0).any()
    assert np.isin(play(scene.scenario), (0, 1)).mean() > 0.95
    assert all(own.max() < 0.06 for own in distances_of_means(scene.scenario))
    return equilibria(game)[0][0], len(game.players)


@lesson.scene("But not in every game")
def _(scene):
    game = scene.scenario.game
    assert_allclose(equilibria(game), [[1 / 3] * 6])
    assert np.ptp(table(game).sum(axis=0))
    assert all(own.min() > 0.15 for own in distances_of_means(scene.scenario))
    stays = [len(list(run)) for _, run in groupby(play(scene.scenario)[:3].argmax(axis=0))][:-1]
    assert len(stays) > 6
    assert all(later > earlier for earlier, later in zip(stays, stays[3:], strict=False))


@lesson.scene("Exercise")
def _(scene):
    game = scene.scenario.game
    (mixed,) = (own for own in equilibria(game) if own.min() > 0)
    paid = values(game, mixed)
    assert_allclose(paid, paid[0])
    assert_allclose([mixed[0], mixed[3]], indifferent_at(table(game)[1].T))
    assert all(paid[0] < table(game)[:, *cell].min() for cell in pure_cells(game))
    return mixed[0], paid[0]
