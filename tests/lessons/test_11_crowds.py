from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose

from core.solve.numbers.equilibria import pure_equilibria, symmetric_equilibria
from tests.lessons.captions import Captions
from tests.lessons.worked import (
    curves,
    equilibria,
    period_from_which,
    pinned_play,
    play,
    table,
    values,
)

lesson = Captions("11-crowds")
test_scene = lesson.test()
lesson.no_numbers("Why do big teams fail?", "What to remember")


def paid(game, own, others):
    """If all the others pick the same effort."""
    return values(game, game.numbers == others)[own - 1]


def settled_effort(scenario):
    end = play(scenario)[:, -1]
    assert_allclose(end.max(), 1)
    return scenario.game.numbers[end.argmax()]


@lesson.scene("The weakest link")
def _(scene):
    game = scene.scenario.game
    cost = paid(game, 4, 4) - paid(game, 5, 4)
    bonus = paid(game, 4, 4) - paid(game, 3, 4) + cost
    assert len(pure_equilibria(game)) == game.action_count
    yield game.player_count, game.numbers[[0, -1]], paid(game, 1, 1) - bonus + cost, bonus, cost
    yield cost, cost, bonus


@lesson.scene("Seven pure equilibria, and one is best")
def _(scene):
    game, efforts = scene.scenario.game, range(1, 8)
    assert all(values(game, game.numbers == own).argmax() + 1 == own for own in efforts)
    yield len(pure_equilibria(game)), 7, paid(game, 7, 7), 1, paid(game, 1, 1)
    yield 1, {paid(game, 1, others) for others in efforts}, 7, paid(game, 7, 1), 1


@lesson.scene("A little doubt")
def _(scene):
    game, trust = scene.scenario.game, 0.9
    high, low, safe = paid(game, 7, 7), paid(game, 7, 1), paid(game, 1, 1)
    others = [1 - trust, 0, 0, 0, 0, 0, trust]
    replies = {n: values(replace(game, player_count=n), others).argmax() + 1 for n in range(2, 10)}
    size = min(n for n, reply in replies.items() if reply != 7)
    yield 7, trust, 1, 7, high, low, 1, safe
    yield 7, (safe - low) / (high - low), [(n, trust**n) for n in (size - 2, size - 1)], size


@lesson.scene("Pairs meet in the middle")
def _(scene):
    assert_allclose(scene.scenario.population.start, 1 / 7)
    return scene.scenario.game.player_count, settled_effort(scene.scenario)


@lesson.scene("A crowd sinks")
def _(scene):
    scenario, pair = scene.scenario, lesson["Pairs meet in the middle"].scenario
    assert (scenario.rule, scenario.population) == (pair.rule, pair.population)
    end = period_from_which(np.isclose(play(scenario)[0], 1))
    return scenario.game.player_count, end, settled_effort(scenario)


@lesson.scene("Make effort cheaper")
def _(scene):
    scenario, costly = scene.scenario, lesson["A crowd sinks"].scenario
    assert len(pure_equilibria(scenario.game)) == scenario.game.action_count
    assert_allclose(pinned_play(scenario), play(costly))
    costs = [dict(own.game.parameters)["cost"] for own in (scenario, costly)]
    return scenario.game.player_count, costs, settled_effort(scenario)


@lesson.scene("Move everyone at once")
def _(scene):
    scenario, (push,) = scene.scenario, scene.scenario.interventions
    assert scenario.game == lesson["A crowd sinks"].scenario.game
    assert period_from_which(np.isclose(play(scenario)[-1], 1)) == push.period
    starts = (tuple(np.eye(7)[-1]),) + (tuple(np.eye(7)[0]),) * 5
    alone = replace(scenario, interventions=()).with_population(mode="each", own_starts=starts)
    assert settled_effort(alone) == 1
    return push.period, settled_effort(scenario)


@lesson.scene("When you must differ")
def _(scene):
    game = scene.scenario.game
    rivals = game.player_count - 1
    (out, alone), (_, crowded) = values(game, [1, 0]), values(game, [0, 1])
    loss = (alone - crowded) / rivals
    entering = alone - loss * np.arange(game.player_count)
    entrants = (entering > out).sum()
    (mixed,) = symmetric_equilibria(game).profiles.T
    assert_allclose(mixed[1], (alone - out) / loss / rivals)
    yield game.player_count, out, alone, loss
    yield entrants, entering[entrants - 1 : entrants + 1], mixed[1]


@lesson.scene("The herd overshoots")
def _(scene):
    entering = play(scene.scenario, "outcomes")[0, 1:]
    assert_allclose(entering, np.arange(len(entering)) % 2)
    return [scene.scenario.game.numbers[-1]]


@lesson.scene("Small steps and small differences")
def _(scene):
    scenario = scene.scenario
    longer, cases = replace(scenario, periods=200), [scenario]
    for seed in range(5):  # and from other starts that differ
        keenness = np.random.default_rng(seed).choice(np.arange(30, 71), 6, replace=False) / 100
        cases.append(longer.with_population(own_starts=tuple((1 - p, p) for p in keenness)))
    entrants = set()
    for case in cases:
        (firms,) = curves(case, "outcomes").subjects
        ends = firms[firms[:, 0].argsort(), -1].tolist()
        assert set(ends) == {0, 1}
        assert ends == sorted(ends)
        entrants.add(sum(ends))
    alike = play(scenario.with_population(mode="common"), "outcomes")
    assert 0 < alike[0, -1] < 1
    return entrants, scenario.game.player_count


@lesson.scene("Exercise")
def _(scene):
    game = scene.scenario.game
    own = table(game)[0]
    gain, cost = own[1, 0, 0], own[1, 0, 0] - own[0, 0, 0]
    (mixed,) = (each for each in equilibria(game) if each.min() > 0)
    assert_allclose(mixed[1] ** 2, cost / gain)
    yield gain, cost, len(game.players), len(game.players) - 1
    yield mixed[0], mixed[1::2].prod(), (cost / gain) ** 2, cost / gain
