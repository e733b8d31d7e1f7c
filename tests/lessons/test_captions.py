from fractions import Fraction as F
from importlib import import_module

import pytest

from core.scenario.lesson import shipped_lessons
from tests.lessons.captions import Captions, check, numbers_in, shipped


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("They get 3, 2 and 2.", [3, 2, 2]),
        ("At (1, 1, 1/4), or $\\frac{2}{3}$ and ½", [1, 1, F(1, 4), F(2, 3), F(1, 2)]),
        ("**62%** of 1,030,301, and $7.5\\%$", [F(62, 100), 1030301, F(75, 1000)]),
        ("A quarter, two thirds, one half, half", [F(1, 4), F(2, 3), F(1, 2), F(1, 2)]),
        ("one in twenty, 10 times in 11, 11 of 18", [F(1, 20), F(10, 11), 11, 18]),
        ("Twelve games, twice, but no one", [12, 2]),
        ("She loses -1 or −0.5 in the 11-20 game", [-1, F(-1, 2), 11, 20]),
        ("It pays player 1 a 4 in period 50: $4p_3$", [4, 50, 4]),
        ("**19.** That is no list", [19]),
        ("Players 1, 2 and 3 at z5, level-2, $p_{12}$, F5, Selten (1975)\n1. Ask\n2. Wait", []),
    ],
)
def test_every_number_is_found_and_no_label(text, values):
    assert [number.value for number in numbers_in(text)] == values


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("0.51", [0.5149], [0.516]),
        ("17%", [0.174], [0.176]),
        ("pays 3", [3], [3.1]),
        ("about 3", [3.4], [3.6]),
        ("a third", [1 / 3], [0.33]),
        ("about half", [0.54], [0.56]),
        ("over twice", [2.7], [1.9]),
        ("over twice", [2], [3.1]),
        ("under 20%", [0.195], [0.201]),
        ("2/3 and 1/3", [[F(2, 3), F(1, 3)]], [F(1, 3), F(2, 3)]),
        ("4 and 4", [4, 4], [4]),
        ("4", [4], [4, 4]),
        ("4", [4], [float("nan")]),
    ],
)
def test_a_wrong_swapped_or_unchecked_number_fails(text, right, wrong):
    check(text, right)
    with pytest.raises(AssertionError):
        check(text, wrong)


def test_a_scene_without_an_entry_fails():
    lesson = Captions("04-trembles")
    with pytest.raises(AssertionError, match="no entry"):
        lesson.test()(lesson.scenes[0])


@pytest.mark.parametrize("name", [path.stem for _, path in shipped_lessons()])
def test_every_shipped_lesson_has_a_test_of_its_numbers(name):
    tests = import_module(f"tests.lessons.test_{name.replace('-', '_')}")
    (mark,) = tests.test_scene.pytestmark
    assert mark.args == ("scene", shipped(name).scenes)
