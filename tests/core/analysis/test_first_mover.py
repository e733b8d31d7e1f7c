from fractions import Fraction

import numpy as np
import pytest

from core.analysis.first_mover import describe_ranges, reply_to, study_first_mover
from core.errors import InputError
from tests.core.solve.small_games import build
from tests.games import HORSE, HORSE_R_FIRST, POKER, game, rock_paper_scissors


def ranges(tree, counts=None):
    study = study_first_mover(tree, counts)
    return list(map(str, study.efficient)), list(map(str, study.acceptable))


def test_the_horse_is_held_efficient_below_two_thirds_and_costs_nobody_up_to_a_half():
    expected = ["0 ≤ p < 2/3"], ["0 ≤ p ≤ 1/2"]
    assert ranges(HORSE) == expected
    assert ranges(game(HORSE_R_FIRST), "R") == expected


def test_the_horses_replies_follow_the_closed_form():
    runs = study_first_mover(HORSE, None).runs
    assert [len(run) > 1 for run in runs] == [False, True, False, True, False]
    assert [runs[at][0].probability for at in (0, 2, 4)] == [0, Fraction(2, 3), 1]
    for replies in runs[1]:
        p = float(replies.probability)
        assert replies.unique
        assert replies.profile[1::2].tolist() == [p, 0, 1]
        assert replies.payoffs == pytest.approx([3 + p, 2 + 2 * p, 2 - 2 * p])
    for replies in runs[3]:
        p = float(replies.probability)
        assert replies.profile[1::2] == pytest.approx([p, 3 - 2 / p, 1 / 4])


def test_at_two_thirds_player_3_is_indifferent():
    replies = reply_to(HORSE, None, Fraction(2, 3))
    assert not replies.unique
    assert not replies.efficient
    assert np.hstack([replies.low, replies.high])[0] == pytest.approx([11 / 12, 11 / 3])


def test_an_edit_moves_the_bound():
    # With x at z2, player 3 gains x (1 - p) - p from R, and earns 1 at p = 1 - 1/x.
    assert ranges(HORSE.with_payoff(1, 2, Fraction(7, 3))) == (["0 ≤ p < 7/10"], ["0 ≤ p ≤ 4/7"])
    study = study_first_mover(HORSE.with_payoff(1, 2, Fraction(2001, 1000)), None)
    assert float(study.efficient[0].high) == pytest.approx(2001 / 3001, abs=1e-6)


def test_a_prisoners_dilemma_needs_a_willing_loser():
    tree = build(("1a", ("2a", [3, 3], [0, 4]), ("2a", [4, 0], [1, 1])))
    assert ranges(tree) == (["p = 0"], [])
    assert "Someone then gets less" in describe_ranges(study_first_mover(tree, None))


@pytest.mark.parametrize(
    ("tree", "why"),
    [
        (game(POKER), "no first mover"),
        (game(rock_paper_scissors()), "two actions"),
        (build(("1a", [1], [2])), "Nobody chooses"),
        (build(("1a", [0], ("1a", [4], [1]))), "twice"),
        (build(("1a", ("1b", ("1c", [1], [2]), [0]), ("1d", ("1e", [1], [3]), [0]))), "has more"),
    ],
)
def test_an_unsuitable_game_is_told_why(tree, why):
    with pytest.raises(InputError, match=why):
        study_first_mover(tree, None)
