from math import nan

import numpy as np
import pytest

from core import api
from core.errors import InputError
from core.scenario.scenario import Scenario
from core.settings import setting_of


@pytest.mark.parametrize("value", [100, 100.0, np.int64(100), np.float64(100)])
def test_a_whole_number_of_any_type_can_count(value):
    assert api.simulate("replicator", periods=value).period.max() == 100


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("periods", 2**70, "periods: 1180591620717411303424 is outside its range, 1 to 1,000,000."),
        ("periods", 0, "periods: 0 is outside its range, 1 to 1,000,000."),
        ("periods", 2.5, 'periods: "2.5" is not a whole number.'),
        ("population.spread", nan, "spread: nan is outside its range, 0 to 1."),
        ("population.spread", "a", 'spread: "a" is not a number.'),
    ],
)
def test_a_refusal_shows_the_value_and_its_real_fault(path, value, message):
    with pytest.raises(InputError) as refusal:
        setting_of(Scenario, path).check(value)
    assert str(refusal.value) == message
