import numpy as np
from numpy.testing import assert_allclose

from core.rules.parameters import STEP
from tests.lessons.captions import Captions
from tests.lessons.worked import (
    dominated,
    equilibria,
    indifferent_at,
    period_from_which,
    pinned_play,
    play,
    pure_cells,
    steps_shown,
    table,
    values,
)

lesson = Captions("01-dominance")
test_scene = lesson.test()
lesson.no_numbers("What will the other one do?", "What to remember")
HIGH, MIDDLE, LOW = range(3)


@lesson.scene("The prisoner's dilemma")
def _(scene):
    row = table(scene.scenario.game)[0]
    assert dominated(row) == [0]
    assert not any(step.struck for step in steps_shown(scene))
    return row[::-1].T


@lesson.scene("Good for each, bad for both")
def _(scene):
    game = scene.scenario.game
    assert pure_cells(game) == [(1, 1)]
    paid = dict(zip(game.leaf_names, game.leaf_payoffs, strict=True))
    return set(paid["z4"]), set(paid["z1"])


@lesson.scene("Learners defect too")
def _(scene):
    row, column = play(scene.scenario)[::2]
    assert_allclose(row, column)
    step, end = scene.scenario.setting(STEP), period_from_which(row == 0)
    assert end == 1 + round(row[0] / step)
    return step, row[0], end


@lesson.scene("Two cafés")
def _(scene):
    ann = table(scene.scenario.game)[0]
    assert dominated(ann) == [HIGH]
    assert len(set(ann.argmax(axis=0))) > 1
    assert not any(step.struck for step in steps_shown(scene))
    return len(scene.scenario.game.players), ann[[MIDDLE, HIGH]].T


@lesson.scene("Strike out, and look again")
def _(scene):
    struck = [step.struck for step in steps_shown(scene) if step.struck]
    assert struck == [(0, HIGH), (1, HIGH), (0, MIDDLE), (1, MIDDLE)]
    ann, bob = table(scene.scenario.game)
    assert (ann == bob.T).all()
    assert dominated(ann[MIDDLE:, MIDDLE:]) == [0]
    assert ann[:, HIGH].argmax() == MIDDLE


@lesson.scene("Learners strike out in the same order")
def _(scene):
    for own in play(scene.scenario).reshape(2, 3, -1):
        commonest = own.argmax(axis=0)
        assert list(dict.fromkeys(commonest)) == [HIGH, MIDDLE, LOW]
        assert own[LOW, -1] > 0.99


@lesson.scene("The stag hunt")
def _(scene):
    row = table(scene.scenario.game)[0]
    assert not dominated(row)
    return len(scene.scenario.game.players), row[:, 0], row[::-1, 1]


@lesson.scene("Nash equilibrium")
def _(scene):
    game = scene.scenario.game
    assert scene.scenario.matrix.best_replies
    assert pure_cells(game) == [(0, 0), (1, 1)]
    assert (table(game)[:, 0, 0] > table(game)[:, 1, 1]).all()
    return [len(pure_cells(game))]


@lesson.scene("How sure must you be?")
def _(scene):
    game, (_, stag) = scene.scenario.game, scene.scenario.responses.point
    row = table(game)[0]
    assert scene.scenario.counts == "Stag"
    assert any(np.allclose(own[::2], indifferent_at(row)) for own in equilibria(game))
    return row, stag, values(game, [0, 1, stag, 1 - stag])[:2], indifferent_at(row)


@lesson.scene("The start decides")
def _(scene):
    low, high = play(scene.scenario)[::2], pinned_play(scene.scenario)[::2]
    assert_allclose([low[:, -1], high[:, -1]], [[0, 0], [1, 1]])
    return set(low[:, 0]), set(high[:, 0])


@lesson.scene("Exercise")
def _(scene):
    game = scene.scenario.game
    row = table(game)[0]
    assert not dominated(row)
    assert pure_cells(game) == [(0, 1), (1, 0)]
    assert row[1, 0] > row[0, 0]
    return len(game.players), indifferent_at(row)
