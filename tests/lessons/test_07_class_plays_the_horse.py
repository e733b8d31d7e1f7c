from numpy.testing import assert_array_equal

from core.host.rehearsal import USUAL_STUDENTS
from core.teaching.classroom.data import class_experiment
from core.teaching.classroom.setup import ClassSetup
from tests.classes import Hall
from tests.lessons import horse
from tests.lessons.captions import Captions
from tests.lessons.horse import Z2, Z3, Z4, Z5, L, R, gain, outcomes, payoffs

lesson = Captions("07-class-plays-the-horse")
test_scene = lesson.test()
lesson.no_numbers("Will you play an equilibrium?", "The game", "Did you learn?")

SETUP = lesson["Play"].scenario.classroom.setup


def test_the_scenes_after_play_hold_a_rehearsal_of_its_class():
    assert ClassSetup() == SETUP
    rehearsed = class_experiment(Hall(students=USUAL_STUDENTS, rehearsal=True).rehearse().room)
    after = lesson.scenes[lesson.scenes.index(lesson["Play"]) + 1 :]
    (held,) = {scene.scenario.experiment for scene in after}
    assert held.is_rehearsal
    for own, again in zip(held.groups, rehearsed.groups, strict=True):
        assert_array_equal(own.choices, again.choices)


@lesson.scene("How you play")
def _(scene):
    assert (SETUP.matching, SETUP.pay) == ("strangers", "average")
    return SETUP.plays, SETUP.periods, SETUP.seconds


@lesson.scene("Check that you have it")
def _(scene):
    play = 0.5, 0.5, R
    _, z2, _, z4, z5 = outcomes(*play)
    return play[0], payoffs(*play)[0], z2, Z2[0], z4, Z4[0], z5, Z5[0]


@lesson.scene("Play")
def _(scene):
    assert (scene.scenario.view, scene.scenario.classroom.results) == ("classroom", "held")


@lesson.scene("What theory predicts")
def _(scene):
    return [len(horse.sets())]


@lesson.scene("Where did the plays end?")
def _(scene):
    assert [horse.ends_of(each) for each in horse.sets()] == [{5}, {2}]


@lesson.scene("What did each role choose?")
def _(scene):
    return [horse.least_r_of_player_2()]


@lesson.scene("Is going down a mistake?")
def _(scene):
    return Z5[1], Z4[1], Z3[1], horse.PLAYER_2_TURNS


@lesson.scene("Mean play against theory")
def _(scene):
    return [horse.PLAYER_2_TURNS]


@lesson.scene("Did it pay?")
def _(scene):
    return [payoffs(*each.points[1::2, 0]) for each in horse.sets()]


@lesson.scene("What to remember")
def _(scene):
    play = 0.8, L, R
    left, right = horse.beliefs(*play)
    assert gain(3, *play) < 0
    return play[0], Z3[2], right, Z2[2], left
