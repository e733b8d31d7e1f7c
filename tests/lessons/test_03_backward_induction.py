from dataclasses import replace
from fractions import Fraction

import numpy as np
from numpy.testing import assert_allclose

from core.solve.equilibria import find_equilibria
from core.solve.ladder import rank_equilibria
from core.teaching.steps.induction import induction_steps
from tests.lessons.captions import Captions
from tests.lessons.worked import period_from_which, play, steps_shown, values, verdict

lesson = Captions("03-backward-induction")
test_scene = lesson.test()
lesson.no_numbers("Should you believe a threat?", "What to remember")
OUT, IN, FIGHT, SHARE = range(4)


def chosen(game, steps):
    """The moves in the order in which the steps find them."""
    rows = dict.fromkeys(row for step in steps for row, share in step.play.items() if share)
    return [game.row_names[row] for row in rows]


def shown_moves(scene):
    return chosen(scene.scenario.game, steps_shown(scene))


def solution(game):
    return chosen(game, induction_steps(game))


@lesson.scene("Entering a market")
def _(scene):
    assert scene.scenario.game.row_names == ("Out", "In", "Fight", "Share")
    assert not shown_moves(scene)


@lesson.scene("Start at the end")
def _(scene):
    assert shown_moves(scene) == ["Share"]
    return values(scene.scenario.game, [0, 1, 0, 1])[[SHARE, FIGHT]]


@lesson.scene("Then step back")
def _(scene):
    assert shown_moves(scene) == ["Share", "In"]
    return values(scene.scenario.game, [0, 1, 0, 1])[[IN, OUT]]


@lesson.scene("Is the threat an equilibrium?")
def _(scene):
    game = scene.scenario.game
    assert not scene.scenario.matrix.best_replies
    return values(game, [1, 0, 1, 0])[[IN, OUT]], game.leaf_payoffs[0][1]


@lesson.scene("Subgame perfection")
def _(scene):
    ranked = rank_equilibria(find_equilibria(scene.scenario.game))
    assert [own.rungs["subgame-perfect"].verdict for own in ranked.ladders] == ["yes", "no"]
    entry, threat = ranked.found.components
    assert_allclose([entry.low, entry.high], [[0, 1, 0, 1]] * 2)
    assert verdict(scene).profile == (1, 0, 1, 0)
    assert threat.low[OUT] == 1
    return [threat.low[FIGHT]]


@lesson.scene("Do learners test the threat?")
def _(scene):
    assert scene.scenario.rules == ("impulse-response", "replicator")
    impulse, replicator = (play(scene.scenario, panel=at) for at in range(2))
    assert impulse[[OUT, FIGHT], 0].min() > 0.8
    assert period_from_which(impulse[SHARE] == 1) < period_from_which(impulse[IN] == 1)
    longer = play(replace(scene.scenario, periods=1000), panel=1)
    for path in (replicator, longer):
        assert path[IN, -1] < 0.001
        assert path[FIGHT, -1] > 0.8


@lesson.scene("The centipede")
def _(scene):
    game = scene.scenario.game
    pots = game.payoff_table.sum(axis=0)
    assert_allclose(pots[1:], 2 * pots[:-1])
    assert game.payoff_table.argmax(axis=0)[:4].tolist() == [0, 1, 0, 1]
    assert not shown_moves(scene)
    return [len(game.players)]


@lesson.scene("It unravels")
def _(scene):
    assert shown_moves(scene) == ["Take"] * 4
    first, second = scene.scenario.game.payoff_table
    return second[3:], first[2:4], steps_shown(scene)[-2].carried, first[-1], second[-1]


@lesson.scene("Learners unravel it from the end")
def _(scene):
    outcomes, names = play(scene.scenario, "outcomes"), scene.scenario.game.leaf_names
    commonest = dict.fromkeys(names[at] for at in outcomes.argmax(axis=0))
    assert list(commonest) == ["z5", "z4", "z3", "z2", "z1"]
    assert outcomes[-1, 0] > 0.5
    return set(scene.scenario.population.start[::2]), period_from_which(outcomes[0] == 1)


@lesson.scene("An ultimatum")
def _(scene):
    game = scene.scenario.game
    assert not shown_moves(scene)
    assert solution(game) == ["Accept", "Accept", "Unfair"]
    proposer, responder = game.payoff_table
    return set((proposer + responder)[::2]), responder[2:], proposer[2]


@lesson.scene("Money is not the whole payoff")
def _(scene):
    game, before = scene.scenario.game, scene.scenario.unedited
    assert shown_moves(scene) == ["Accept", "Reject", "Fair"]
    return game.payoff_table[game.payoff_table != before.payoff_table]


@lesson.scene("Exercise")
def _(scene):
    game = scene.scenario.game
    assert solution(game) == ["Abuse", "Refuse"]
    _, honoured, abused = game.leaf_payoffs
    fine = abused[1] - honoured[1]
    for more, moves in ((-1, ["Abuse", "Refuse"]), (1, ["Honour", "Trust"])):
        assert solution(game.with_payoff(2, 1, abused[1] - fine - Fraction(more, 100))) == moves
    return fine, np.unique(honoured)
