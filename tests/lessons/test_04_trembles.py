from fractions import Fraction

import numpy as np
import pytest

from core.analysis.incentives import ex_ante_incentives
from core.solve.equilibria import find_equilibria
from core.solve.ladder import judged_equilibria, rank_equilibria
from core.solve.qre import trace_branch
from core.solve.subgames import subgame_roots
from tests.games import HORSE
from tests.lessons import horse
from tests.lessons.captions import Captions
from tests.lessons.horse import Z2, Z4, Z5, L, R, beliefs, gain, is_nash, payoffs, values

lesson = Captions("04-trembles")
test_scene = lesson.test()
lesson.no_numbers("Can a plan be wrong if it is never used?", "Selten's horse")


def shown(scene):
    assert scene.scenario.equilibria.picked_set is None
    return scene.scenario.equilibria.profile[1::2]


def perturbed(trembles):
    (only,) = find_equilibria(HORSE, tuple(trembles)).components
    assert only.low == pytest.approx(only.high)
    return only.low[1::2]


def limit(trembles):
    play = perturbed(tremble / 10**10 for tremble in trembles).round(6)
    assert horse.is_in(horse.sets()[0], play)
    return play


def test_every_scene_is_of_the_horse():
    assert {scene.scenario.game for scene in lesson.scenes} == {HORSE}


@lesson.scene("What is a move worth?")
def _(scene):
    play = shown(scene)
    assert play == (0.5,) * 3
    assert [gain(player, *play) != 0 for player in (1, 2, 3)] == [False, True, True]
    return beliefs(*play), Z2[2], Z4[2], values(3, *play)[::-1]


@lesson.scene("A first equilibrium")
def _(scene):
    play = shown(scene)
    assert play == (R, R, L)
    assert is_nash(*play)
    (each,), (down,) = set(payoffs(*play)), {values(player, *play)[L] for player in (1, 2)}
    return each, down, horse.PLAYER_2_TURNS


@lesson.scene("A second equilibrium?")
def _(scene):
    assert (scene.scenario.view, scene.stage) == ("payoffs", "tree")  # so no box tells
    assert is_nash(L, R, R)
    return payoffs(L, R, R), values(1, L, R, R)[R], values(3, L, R, R)[L]


@lesson.scene("A plan that is never tested")
def _(scene):
    assert shown(scene) == (L, R, R)
    assert gain(1, L, R, R) < 0 < gain(1, L, L, R)
    return values(2, *shown(scene))[::-1]


@lesson.scene("Let player 1 slip")
def _(scene):
    play = shown(scene)
    assert gain(3, *play) > 0
    return play[0], -gain(2, *play)


@lesson.scene("The equilibrium unravels")
def _(scene):
    assert shown(scene)[1] == L
    return values(1, *shown(scene))[::-1]


@lesson.scene("Does backward induction help?")
def _(scene):
    assert (scene.stage, scene.answer_stage) == ("tree", "both")  # the table is the answer
    assert subgame_roots(HORSE) == (0,)
    ladders = rank_equilibria(find_equilibria(HORSE)).ladders
    picked = ladders[scene.scenario.equilibria.picked_set]
    assert [rung.verdict for rung in picked.rungs.values()] == ["yes", "yes", "no", "no"]
    return [len(ladders)]


@lesson.scene("Every hand trembles")
def _(scene):
    trembles = scene.scenario.equilibria.trembles
    play = perturbed(trembles)
    assert (gain(2, *play), gain(3, *play)) == pytest.approx((0, 0))
    return set(trembles), play


@lesson.scene("The trembles die away")
def _(scene):
    trembles = scene.scenario.equilibria.trembles
    (e,), play = set(trembles), perturbed(trembles)
    assert play[:2] == pytest.approx([float(1 - e), float(1 - 2 * e / (1 - e))])
    return e, limit(trembles), [1, 1, 2, 1], play[2]  # the list is the formulas just asserted


@lesson.scene("Who trembles more?")
def _(scene):
    trembles = scene.scenario.equilibria.trembles
    belief = beliefs(*perturbed(trembles))[1]
    return trembles[1] / trembles[0], limit(trembles), belief, horse.PLAYER_3_TURNS


@lesson.scene("Another road to the same place")
def _(scene):
    settings = scene.scenario.qre
    branch = trace_branch(HORSE, settings.form)
    assert branch.at(0) == pytest.approx(0.5)
    profile = branch.at(settings.lam)
    assert not is_nash(*profile[1::2])
    boxes = ex_ante_incentives(HORSE, profile).values.reshape(3, 2)
    assert np.diff(np.log(profile.reshape(3, 2))) == pytest.approx(settings.lam * np.diff(boxes))
    return branch.limit[1::2].round(6)


@lesson.scene("What to remember")
def _(scene):
    changed = HORSE.with_payoff(3, 1, Fraction(0))
    second = np.array([1.0, 0, 0, 1, 0, 1])
    found = judged_equilibria(changed).components
    (own,) = (each for each in found if each.bounds_hold(second, 1e-9))
    assert own.perfect != "no"
    assert changed.leaf_payoffs[3][1] < Z5[1]
    return Z5, Z2, changed.leaf_payoffs[3][1], Z4[1], changed.leaf_payoffs[3][1], Z5[1]
