import numpy as np
import pytest

from core.geometry import slices
from core.geometry.space import space_of, why_no_space
from tests import games
from tests.games import HORSE

SPACE = space_of(HORSE, None)
HALF_WAY_UP = slices.Plane(SPACE, 2, 0.5)


def test_best_responses_follow_the_closed_form():
    replies = slices.best_replies(slices.Plane(SPACE, 2, 0.6))
    assert len(replies.regions) == 4
    for region in replies.regions:
        a, b = region.middle
        assert region.replies == tuple(np.sign([b + 0.6 - 2.4 * b, -1, 2 - 3 * a + a * b]))
    first, second, (a, b) = replies.borders
    assert first[1] == pytest.approx(3 / 7)
    assert not second.size
    assert a.size
    assert a == pytest.approx(2 / (3 - b), abs=0.5 / len(replies.cells))


def test_arrows_are_the_rules_first_move():
    motion = slices.first_moves(HALF_WAY_UP, "impulse-response", ())
    (middle,) = np.flatnonzero((motion.at == 0.5).all(axis=0))
    assert motion.change[:, middle] == pytest.approx([0, -0.01, 0.01])


@pytest.mark.parametrize("held", range(3))
def test_a_map_from_the_table_is_the_simulated_one(held):
    plane, rule = (
        slices.Plane(SPACE, held, 0.71),
        ("impulse-response", (("step", 0.02), ("values", 1))),
    )
    looked_up = slices.looked_up_ends(plane, slices.end_table(HORSE, *rule))
    simulated = slices.simulated_ends(plane, *rule, 400)
    assert np.array_equal(looked_up.steps, simulated.steps)
    assert np.array_equal(looked_up.kinds, simulated.kinds)
    assert looked_up.basins[0].bounds.tolist() == [[1, 1], [1, 1], [0, 0.25]]


def test_an_axis_is_the_counted_action():
    space = space_of(games.game(games.HORSE_R_FIRST), "R")
    assert space.actions(1) == SPACE.actions(1) == ("L", "R")
    assert space.profiles(np.array([1, 0.25, 0])).tolist() == [1, 0, 0.25, 0.75, 0, 1]


def test_other_games_are_told_why():
    assert "3 actions" in why_no_space(games.game(games.simultaneous_text("abc", lambda _: (0, 0))))
    four = games.game(games.simultaneous_text("ab", lambda _: (0,) * 4, players=4))
    assert "4 choices" in why_no_space(four)
