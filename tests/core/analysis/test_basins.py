import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from core.errors import InputError
from core.geometry.basins import ATTRACTORS, classify, count_basins
from core.rules.registry import make_rules
from core.simulate.basins import NEVER, follow, settle
from core.simulate.basins_grid import Grid
from core.solve.equilibria import Equilibria, find_equilibria
from main import main
from tests import games
from tests.games import HORSE


def rule(name="impulse-response", **settings):
    return make_rules([name], settings)[0]


def two_by_two(*cells):
    payoffs = dict(zip(itertools.product("ab", repeat=2), cells, strict=True))
    return games.game(games.simultaneous_text("ab", payoffs.get))


def counted(tree, learner, count, periods=250):
    starts = count_basins(tree, learner, count, periods).starts
    return {name: number for name, number in zip(ATTRACTORS, starts, strict=True) if number}


def kinds(found, *profiles):
    return [ATTRACTORS[kind] for kind in classify(found, np.array(profiles, float).T)[0]]


def test_ex_ante_values_give_the_imperfect_set_a_basin(capsys):
    assert main(["basins", "--rule", "impulse-response", "--set", "values=ex-ante"]) == 0
    assert "perfect,862328\nimperfect,167973\nother,0\nmoving,0\n" in capsys.readouterr().out


def test_how_long_the_horse_takes():
    grid = Grid(HORSE, 100)
    _, steps = settle(grid, rule())
    assert round(100 * (steps < 160).mean()) == 29
    assert steps[grid.numbers(np.full((6, 1), 50.0))] == 174  # period 175 is the first at rest


@pytest.mark.parametrize("name", ["impulse-response", "mixed"])
def test_an_unreached_move_has_an_impulse_only_by_conditional_value(name):
    start = np.array(games.horse_profile(0, 0.5, 1))[:, None]
    assert follow(HORSE, rule(name), start, 2)[0][3, 0] == 0.49
    assert follow(HORSE, rule(name, values="ex-ante"), start, 2)[0][3, 0] == 0.5


@pytest.mark.parametrize("values", ["conditional", "ex-ante"])
@pytest.mark.parametrize("text", [games.HORSE_R_FIRST, None])
def test_the_table_agrees_with_equation_one_in_fractions(text, values):
    n, expected = 8, Counter()
    for start in itertools.product(range(n + 1), repeat=3):
        point, before = start, None
        while point != before:
            a, b, c = (Fraction(steps, n) for steps in point)
            reach = a if values == "ex-ante" else 1
            gains = (b + c - 4 * b * c, reach * (1 - 4 * c), 2 - 3 * a + a * b)
            moved = (p + (g > 0) - (g < 0) for p, g in zip(point, gains, strict=True))
            before, point = point, tuple(min(max(p, 0), n) for p in moved)
        expected["perfect" if a == 1 else "imperfect"] += 1
    tree = games.game(text) if text else HORSE
    assert counted(tree, rule(step=f"1/{n}", values=values), n) == expected


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_grid_numbers_each_mixture_once(count):
    tree = games.game(games.simultaneous_text("abcd", lambda _: (0, 0)))
    grid = Grid(tree, count)
    mixtures = [m for m in itertools.product(range(count + 1), repeat=4) if sum(m) == count]
    steps = grid.steps(np.arange(grid.size))
    assert sorted(map(tuple, steps.T.tolist())) == [a + b for a in mixtures for b in mixtures]
    assert grid.numbers(steps).tolist() == list(range(grid.size))


@pytest.mark.parametrize("seed", range(12))
def test_pointer_doubling_agrees_with_playing_each_start(seed):
    tree, learner = games.random_game(seed), rule(step=0.5)
    if tree.action_count > 14 or not tree.infosets:
        tree = two_by_two(*np.random.default_rng(seed).integers(0, 3, (4, 2)).tolist())
    grid = Grid(tree, 2)
    ends, steps = settle(grid, learner)
    last_play, steps_played = follow(tree, learner, grid.steps(np.arange(grid.size)) / 2, 100)
    rests = steps != NEVER
    assert steps.tolist() == steps_played.tolist()
    assert np.array_equal(grid.steps(ends[rests]) / 2, last_play[:, rests])


def test_matching_pennies_cycles_around_its_equilibrium():
    pennies = two_by_two((1, -1), (-1, 1), (-1, 1), (1, -1))
    assert counted(pennies, rule(step=0.1), 10) == {"perfect": 1, "moving": 120}


def test_reinforcement_rests_only_where_it_starts_pure():
    dilemma = two_by_two((3, 3), (1, 4), (4, 1), (2, 2))
    assert counted(dilemma, rule("reinforcement"), 4) == {"perfect": 1, "other": 3, "moving": 21}


def test_a_partly_perfect_set_is_judged_point_by_point():
    # Player 1 is indifferent. For player 2, b is weakly dominated, and ties only against a.
    found = find_equilibria(two_by_two((0, 1), (0, 1), (0, 1), (0, 0)))
    assert [component.perfect for component in found.components] == ["partly"]
    points = [(1, 0, 1, 0), (0.3, 0.7, 1, 0), (1, 0, 0.9, 0.1), (0, 1, 0, 1)]
    assert kinds(found, *points) == ["perfect", "perfect", "imperfect", "other"]


def test_an_equilibrium_without_a_verdict_stays_undecided():
    coordination = games.game(games.simultaneous_text("abc", lambda c: [int(c[0] == c[1])] * 2))
    points = [(1, 0, 0, 1, 0, 0), (1, 0, 0, 0, 1, 0), (1 / 3,) * 6]
    unsolved = Equilibria(coordination, (), complete=False)
    assert kinds(unsolved, *points) == ["undecided", "other", "perfect"]


def test_a_rest_point_is_no_equilibrium_if_two_changes_together_pay():
    tree = games.game(
        'EFG 2 R "" { "A" "B" } p "" 1 1 "" { "out" "in" } 0 t "" 1 "" { 1 0 } '
        'p "" 1 2 "" { "bad" "good" } 0 t "" 2 "" { 0 0 } t "" 3 "" { 2 0 }'
    )
    for found in (find_equilibria(tree), Equilibria(tree, (), complete=False)):
        assert kinds(found, (1, 0, 1, 0)) == ["other"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("stochastic-reinforcement", "draws its actions"),
        ("impulse-response --step 0.001", "over 5,000,000 starts"),
        ("impulse-response --step 0.3", "whole steps"),
        ("reinforcement --periods 100000", "fewer periods"),
        ("reinforcement --set step=0.1", "no parameter"),
        ("guessing", "is not"),
    ],
)
def test_refusals(capsys, arguments, message):
    assert main(["basins", "--rule", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_game_without_moves_is_refused():
    with pytest.raises(InputError, match="No player has a move"):
        counted(games.game('EFG 2 R "" { "A" } t "" 1 "" { 1 }'), rule(), 100)
