import numpy as np
import pytest
from scipy.optimize import nnls

from core.errors import InputError
from core.fitting.level_fit import fit_levels
from core.solve.levels import find_levels
from tests.games import HORSE, VOLUNTEERS, game, horse_profile, random_game, random_profile


def fit(tree, *groups, seed=0):
    return fit_levels(tree, np.array(groups), seed)


def test_table_4s_check_value():
    found = fit(HORSE, 150 * horse_profile(0.5, 0.325, 0.675))
    assert found.weights == pytest.approx([0.65, 0.35, 0, 0], abs=1e-12)
    assert found.identified
    assert np.isnan(found.low).all()
    assert "An interval needs" in found.note


def test_random_fits_are_as_close_as_scipys():
    for seed in range(60):
        tree = random_game(seed)
        observed, levels = random_profile(tree, seed), find_levels(tree, 3).profiles
        found = fit(tree, observed)
        weights, _ = nnls(np.vstack([levels, np.full(4, 1e5)]), np.append(observed, 1e5))
        assert levels @ found.weights == pytest.approx(levels @ weights, abs=1e-6)
        assert found.weights.min() >= 0
        assert found.weights.sum() == pytest.approx(1)


def test_levels_that_play_alike_give_their_weight_to_the_lowest():
    # Levels 1 and 3 stay and level 2 helps, so level 0 is also an even mix of them.
    found = fit(game(VOLUNTEERS), horse_profile(0.3, 0.3, 0.3))
    assert found.weights == pytest.approx([0.6, 0.4, 0, 0])
    assert not found.identified
    assert "not identified" in found.note


def test_the_interval_is_that_of_a_mean_of_groups_in_any_order():
    shares = np.random.default_rng(1).uniform(0.3, 0.7, 60)
    groups = [horse_profile(0.5, share / 2, 1 - share / 2) for share in shares]
    found, margin = fit(HORSE, *groups), 1.96 * shares.std() / 60**0.5
    assert found.weights[0] == pytest.approx(shares.mean())
    assert found.low[0] == pytest.approx(shares.mean() - margin, abs=0.003)
    assert found.high[0] == pytest.approx(shares.mean() + margin, abs=0.003)
    assert fit(HORSE, *groups[::-1]).low == pytest.approx(found.low, abs=1e-12)
    assert fit(HORSE, *groups, seed=1).low[0] != found.low[0]


def test_sets_and_groups_without_choices_are_left_out():
    seen = horse_profile(0.5, 0.325, 0.675) * [1, 1, 1, 1, 0, 0]
    found = fit(HORSE, seen, 0 * seen, seen, seen)
    assert found.weights == pytest.approx([0.65, 0.35, 0, 0])
    assert found.groups == 3
    with pytest.raises(InputError, match="no choices"):
        fit(HORSE, 0 * seen)
