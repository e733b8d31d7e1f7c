from itertools import pairwise

import numpy as np
import pytest

from core.solve.levels import Cycle, find_levels
from tests import games
from tests.games import HORSE, conditional, game, random_game, simultaneous_text

# p1, p2, p3, and then z1 to z5
TABLE_3 = [
    [0.5, 0.5, 0.5, 0.25, 0.25, 0.125, 0.125, 0.25],
    [0.5, 0, 1, 0, 0.5, 0, 0.5, 0],
    [1, 0, 1, 0, 0, 0, 1, 0],
    [1, 0, 0, 0, 0, 1, 0, 0],
    [0.5, 1, 0, 0.5, 0, 0, 0, 0.5],
    [1, 1, 1, 0, 0, 0, 0, 1],
    [0, 0, 0.5, 0.5, 0.5, 0, 0, 0],
]
TABLE_3 += [*TABLE_3[2:], TABLE_3[2]]


def test_table_3():
    levels = find_levels(HORSE, 12)
    assert np.vstack([levels.profiles[1::2], levels.outcomes]).T.tolist() == TABLE_3
    assert [levels.cycle.step(k) for k in range(13)] == [None, None, *[1, 2, 3, 4, 5] * 2, 1]


def test_the_order_of_actions_does_not_matter():
    levels = find_levels(game(games.HORSE_R_FIRST), 12)
    assert levels.profiles[::2].T.tolist() == [row[:3] for row in TABLE_3]


@pytest.mark.parametrize("highest", [0, 1, 6, 7])
def test_the_cycle_is_found_beyond_the_levels_asked_for(highest):
    levels = find_levels(HORSE, highest)
    assert levels.cycle == Cycle(2, 5)
    assert levels.profiles.shape == (6, highest + 1)


def test_a_search_that_ends_early_claims_no_cycle():
    assert find_levels(HORSE, 3, search=6).summary.startswith("No level up to 6 repeats")


def test_undercutting_unravels_and_settles():
    def pays(claims):
        a, b = map(int, claims)
        return min(a, b) + 2 * np.sign(b - a), min(a, b) + 2 * np.sign(a - b)

    levels = find_levels(game(simultaneous_text("23456789", pays)), 12)
    assert levels.cycle.length == 1
    assert levels.profiles[[0, 8], -1].tolist() == [1, 1]
    assert "settle" in levels.summary


def test_each_level_of_a_random_game_splits_evenly_over_the_best_replies():
    for seed in range(60):
        tree = random_game(seed)
        profiles = find_levels(tree, 8).profiles.T
        for below, level in pairwise(profiles):
            values = np.array(conditional(tree, below), dtype=float)
            for rows in tree.rows:
                best = values[rows] > values[rows].max() - 1e-10
                assert level[rows] == pytest.approx(best / best.sum()), seed
