from fractions import Fraction

import numpy as np
import pytest

from core import api
from core.rules.parameters import STEP
from tests.experiments import horse_state, horse_update
from tests.games import horse_profile
from tests.lessons import horse
from tests.lessons.captions import Captions
from tests.lessons.horse import Z2, Z3, Z4, Z5, L, R, first_period, gain, is_in, path_of, values

lesson = Captions("08-impulse-response")
test_scene = lesson.test()
lesson.no_numbers("Can players learn what they cannot solve?")


def turns(path):
    """For each player, the first period after which they step the other way."""
    steps = np.sign(np.diff(path, axis=0)).T
    back = [np.flatnonzero(own == -own[own != 0][0]) for own in steps]
    return [own[0] + 1 if len(own) else np.inf for own in back]


def test_the_path_is_that_of_the_papers_equations():
    states = [horse_state(Fraction(1, 2))] * 3
    for play in path_of(lesson["At rest in the perfect set"].scenario):
        assert play == pytest.approx([float(state[0]) for state in states])
        states = horse_update("impulse-response", states)


@lesson.scene("The horse again")
def _(scene):
    assert [horse.ends_of(each) for each in horse.sets()] == [{5}, {2}]


@lesson.scene("One step toward the better move")
def _(scene):
    first, second = path_of(scene.scenario)[:2]
    assert (scene.cursor, scene.scenario.hand.infoset) == (1, 2)
    assert gain(1, *first) == second[0] - first[0] == 0
    return set(first), second[2] - first[2], values(3, *first)[::-1]


@lesson.scene("Your turn")
def _(scene):
    now, then = path_of(scene.scenario)[scene.cursor - 1 : scene.cursor + 1]
    assert scene.scenario.hand.predicting
    assert [gain(player, *now) > 0 for player in (1, 2, 3)] == [R, L, R]
    return scene.cursor, scene.cursor + 1, then


@lesson.scene("First, toward the big prize")
def _(scene):
    path = path_of(scene.scenario)
    assert scene.scenario.so_far
    assert (path[scene.cursor - 1] > path[0]).tolist() == [R, L, R]
    assert scene.cursor < turns(path)[2] < min(turns(path)[:2])
    return set(Z4[:2]), scene.cursor, Z4[2], Z3[2]


@lesson.scene("Player 3 turns")
def _(scene):
    path = path_of(scene.scenario)
    turn, now = turns(path)[2], path[scene.cursor - 1]
    assert 0 < scene.cursor - turn <= 5
    assert gain(1, *now) > 0 > gain(2, *now)
    assert now[2] > 0.5
    return turn, horse.beliefs(*path[turn - 1])[1], Z2[2], Z3[2], horse.PLAYER_3_TURNS


@lesson.scene("Player 2 gives up")
def _(scene):
    path = path_of(scene.scenario)
    turn = turns(path)[1]
    assert 0 < scene.cursor - turn <= 5
    assert turn == first_period(path[:, 2] < horse.PLAYER_2_TURNS - 1e-9)
    return (
        turn,
        horse.PLAYER_2_TURNS,
        Z5[1],
        Z4[1],
        path[turn - 1, 1],
        first_period(path[:, 1] == 0),
    )


@lesson.scene("At rest in the perfect set")
def _(scene):
    path = path_of(scene.scenario)
    assert is_in(horse.sets()[0], path[scene.cursor - 1])
    return horse.period_of_rest(path), path[-1]


@lesson.scene("Start beside the other equilibrium")
def _(scene):
    path = path_of(scene.scenario)
    arrival = first_period([is_in(horse.sets()[1], play) for play in path])
    assert (scene.scenario.so_far, scene.cursor) == (True, arrival)
    assert path[arrival, 1] < path[arrival - 1, 1]
    return path[0], path[arrival - 1], arrival


@lesson.scene("The long way round")
def _(scene):
    path, least = path_of(scene.scenario), horse.least_r_of_player_2()
    assert (
        scene.scenario.population
        == lesson["Start beside the other equilibrium"].scenario.population
    )
    assert turns(path)[0] == first_period(path[:, 1] < least)
    assert is_in(horse.sets()[0], path[scene.cursor - 1])
    return turns(path)[0], least


@lesson.scene("Every start ends there")
def _(scene):
    step = scene.scenario.setting(STEP)
    ends = api.basins(scene.scenario.rule, settings={"step": step})
    starts = ends.set_index("attractor").starts
    assert starts["perfect"] == starts.sum() == (round(1 / step) + 1) ** 3
    most = [int(word) for word in " ".join(ends.attrs["notes"]).split() if word.isdigit()]
    return step, starts.sum(), most


@lesson.scene("Take away the “what if”")
def _(scene):
    assert scene.scenario.population == lesson["The long way round"].scenario.population
    end = path_of(scene.scenario)[scene.cursor - 1]
    assert is_in(horse.sets()[1], end)
    return end


@lesson.scene("Not every rule gets there")
def _(scene):
    assert scene.scenario.rules[1] == "reinforcement"
    path = path_of(scene.scenario, 1)
    assert not horse.is_nash(*path[scene.cursor - 1])
    assert (np.diff(np.abs(np.diff(path, axis=0)).sum(axis=1)[::50]) < 0).all()
    return scene.cursor, path[scene.cursor - 1]


@lesson.scene("What to remember")
def _(scene):
    start = 1, 1, 0.5
    assert max(gain(1, *start), gain(2, *start)) < 0
    return path_of(scene.scenario.with_start_profile(horse_profile(*start)))[:2]
