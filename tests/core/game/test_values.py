from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.errors import InputError
from core.game.polynomials import Polynomials
from core.game.profiles import find_counted, profile_from, with_probability
from core.game.sweeps import Sweeps
from core.game.values import evaluator, node_flow
from tests import games
from tests.games import HORSE, horse_profile


@pytest.mark.parametrize("method", [Sweeps, Polynomials])
@pytest.mark.parametrize("seed", range(30))
def test_values_agree_with_a_plain_walk_of_the_tree(method, seed):
    tree = games.random_game(seed)
    profiles = np.array([games.random_profile(tree, draw) for draw in range(3)]).T
    values = method(tree)
    for name, plain in (
        ("payoffs", games.worth),
        ("ex_ante", games.ex_ante),
        ("conditional", games.conditional),
        ("outcomes", lambda tree, p: [games.reach(tree, p, leaf) for leaf in tree.leaves]),
    ):
        expected = np.array([plain(tree, profile) for profile in profiles.T]).T
        assert_allclose(getattr(values, name)(profiles), expected, atol=1e-12, err_msg=name)


@pytest.mark.parametrize("kind", [float, bool])
@pytest.mark.parametrize("seed", range(8))
def test_a_long_batch_has_the_values_of_its_short_pieces(seed, kind):
    tree = games.random_game(seed)
    few = np.array([games.random_profile(tree, draw) for draw in range(5)]).T.astype(kind)
    values = Polynomials(tree)
    for value in (values.payoffs, values.ex_ante, values.conditional, values.outcomes):
        assert_allclose(value(np.tile(few, 1000)), np.tile(value(few), 1000), atol=1e-13)


def test_the_horses_gains_have_their_closed_forms():
    p1, p2, p3 = np.random.default_rng(0).random((3, 50))
    p1[:5] = 0
    profile = horse_profile(p1, p2, p3)
    ex_ante, conditional = evaluator(HORSE).ex_ante(profile), evaluator(HORSE).conditional(profile)
    gains = [p2 + p3 - 4 * p2 * p3, p1 * (1 - 4 * p3), 2 - 3 * p1 + p1 * p2]
    assert_allclose(ex_ante[1::2] - ex_ante[::2], gains, atol=1e-14)
    assert_allclose(conditional[3] - conditional[2], 1 - 4 * p3, atol=1e-14)


def test_an_unreached_set_of_several_nodes_leaves_its_player_indifferent():
    values = evaluator(HORSE).conditional(horse_profile(1, 1, 0.9)[:, None])[:, 0]
    assert values[4] == values[5]


def test_flow_is_the_reach_of_each_node():
    tree = games.random_game(3)
    profile = games.random_profile(tree, 0, pure_share=0)
    flow = node_flow(tree, evaluator(tree).outcomes(profile[:, None])[:, 0])
    assert_allclose(flow, [games.reach(tree, profile, node) for node in range(len(tree.nodes))])


def test_luck_picks_one_chance_move():
    always_fold = np.array([[1.0, 0, 1, 0, 1, 0]] * 2).T
    payoffs = evaluator(games.game(games.POKER)).payoffs(always_fold, np.array([[0.24, 0.26]]))
    assert payoffs[0].tolist() == [1, -1]


def test_numbers_name_every_action_but_the_first_unless_counted():
    numbers = [Fraction(7, 10), Fraction(0), Fraction(1)]
    assert profile_from(HORSE, numbers, None).tolist() == [0.3, 0.7, 1, 0, 0, 1]
    assert profile_from(HORSE, numbers, find_counted(HORSE, "l")).tolist() == [0.7, 0.3, 0, 1, 1, 0]
    with pytest.raises(InputError, match=r"sum to 1\.4"):
        profile_from(games.game(games.rock_paper_scissors()), [numbers[0]] * 4, None)


def test_setting_one_probability_keeps_the_others_in_proportion():
    tree = games.game(games.rock_paper_scissors())
    changed = with_probability(tree, np.array([0.5, 0.1, 0.4, 1, 0, 0]), 0, 0.75)
    assert_allclose(with_probability(tree, changed, 3, 0.5), [0.75, 0.05, 0.2, 0.5, 0.25, 0.25])
