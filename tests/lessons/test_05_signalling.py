import numpy as np
from numpy.testing import assert_allclose

from core.analysis.beliefs import following_belief
from tests.lessons.captions import Captions
from tests.lessons.worked import (
    equilibria,
    is_best_everywhere,
    period_from_which,
    play,
    values,
    verdict,
)

lesson = Captions("05-signalling")
test_scene = lesson.test()
lesson.no_numbers("What does an action give away?", "What to remember")
STRONG, WEAK = BEER, QUICHE = DUEL, LEAVE = 0, 1
AFTER_BEER, AFTER_QUICHE = 2, 3  # information sets
SEPARATING = (1, 0, 0, 1, 0, 1, 1, 0)


def senders(game):
    """The payoffs by type, breakfast and reply."""
    return game.payoff_table[0].reshape(2, 2, 2)


def prior(game):
    return float(game.chance_to[game.leaves[0]])


def belief(game, profile, infoset):
    """In the first node: a strong Sender, or a red card."""
    return following_belief(game, np.array(profile, float), infoset)[0]


@lesson.scene("Beer or quiche")
def _(scene):
    game = scene.scenario.game
    sender, receiver = senders(game), game.payoff_table[1].reshape(2, 2, 2)
    assert receiver.argmax(axis=2).tolist() == [[LEAVE, LEAVE], [DUEL, DUEL]]
    favourite = sender[[STRONG, WEAK], [BEER, QUICHE]] - sender[[STRONG, WEAK], [QUICHE, BEER]]
    return prior(game), np.unique(np.diff(sender)), np.unique(favourite)


@lesson.scene("Can breakfast tell the truth?")
def _(scene):
    game, path = scene.scenario.game, play(scene.scenario)
    assert_allclose(path[:, scene.cursor - 1], SEPARATING)
    assert not is_best_everywhere(game, SEPARATING)
    assert path[2, -1] == 1
    return values(game, SEPARATING)[[3, 2]]


@lesson.scene("Bayes' rule")
def _(scene):
    game, profile = scene.scenario.game, verdict(scene).profile
    strong, faking = prior(game), profile[2]
    after_beer = belief(game, profile, AFTER_BEER)
    assert_allclose(after_beer, strong / (strong + (1 - strong) * faking))
    assert belief(game, profile, AFTER_QUICHE) == 0
    assert not is_best_everywhere(game, profile)
    yield faking, strong, strong, 1 - strong, faking, after_beer
    yield 100 * np.array([1, strong, (1 - strong) * faking])


@lesson.scene("Everyone drinks beer")
def _(scene):
    game, judged = scene.scenario.game, verdict(scene)
    (free,) = judged.off_path
    assert (free.infoset, free.holds) == (AFTER_QUICHE, True)
    assert free.belief[STRONG] < 0.5
    assert is_best_everywhere(game, judged.profile)
    return [belief(game, judged.profile, AFTER_BEER)]


@lesson.scene("Everyone eats quiche")
def _(scene):
    judged = verdict(scene)
    (free,) = judged.off_path
    assert (free.infoset, free.holds) == (AFTER_BEER, True)
    assert is_best_everywhere(scene.scenario.game, judged.profile)
    return [free.supporting.high[STRONG]]


@lesson.scene("Who would order the beer?")
def _(scene):
    assert verdict(scene).profile == verdict(lesson["Everyone eats quiche"]).profile
    sender = senders(scene.scenario.game)
    return [(sender[own, QUICHE, LEAVE], sender[own, BEER].max()) for own in (WEAK, STRONG)]


@lesson.scene("A belief that makes sense")
def _(scene):
    sender, (free,) = senders(scene.scenario.game), verdict(scene).off_path
    assert (free.belief[STRONG], free.holds) == (1, False)
    assert sender[STRONG, BEER, LEAVE] > sender[STRONG, QUICHE, LEAVE]
    assert (sender[:, QUICHE].max(axis=1) > sender[:, BEER, LEAVE]).tolist() == [False, True]


@lesson.scene("Learners find the beer")
def _(scene):
    path = play(scene.scenario)
    assert_allclose(path[:, 0], 0.5)
    assert ((path[0] == 1) & (path[3] == 1)).any()  # each eats what it likes
    assert period_from_which(path[6] > 0.5) < period_from_which(path[2] > 0)
    assert abs(path.T - SEPARATING).max(axis=1).min() < 0.3
    assert_allclose(path[:, -1], verdict(lesson["Everyone drinks beer"]).profile)


@lesson.scene("But they can get stuck on quiche")
def _(scene):
    path = play(scene.scenario)
    end = period_from_which(path[0] + path[2] == 0)
    assert (path[:, -1] == path[:, end - 1 :].T).all()
    assert 0.5 < path[4, -1] < path[4, 0]
    assert play(scene.scenario.with_start(4, 0.4))[0, -1] > path[0, 0]


@lesson.scene("How often should you bluff?")
def _(scene):
    game = scene.scenario.game
    paid = game.payoff_table[0]
    assert paid[[0, 3]].tolist() == (2 * paid[[2, 5]]).tolist()  # a met raise doubles the stake
    for bluffs in (0, 1):  # player 2 meets only a bluffer, and against that the other plan pays
        worth = values(game, [1, 0, bluffs, 1 - bluffs, bluffs, 1 - bluffs])
        assert (worth[4] > worth[5], worth[2] > worth[3]) == (bluffs, not bluffs)


@lesson.scene("A signal that is partly true")
def _(scene):
    game = scene.scenario.game
    (only,) = equilibria(game)
    assert_allclose(verdict(scene).profile, only)
    assert_allclose(values(game, only)[2::2], values(game, only)[3::2])
    return only[2], belief(game, only, 2), only[4]


@lesson.scene("Exercise")
def _(scene):
    game = scene.scenario.game
    illness = senders(scene.scenario.unedited) - senders(game)
    assert illness.sum() == illness[WEAK, BEER].sum()
    assert is_best_everywhere(game, SEPARATING)
    return np.unique(illness[WEAK, BEER]), values(game, SEPARATING)[[3, 2]]
