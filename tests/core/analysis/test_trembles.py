from fractions import Fraction

import pytest

from core.analysis.trembles import joined_ends, shrink_trembles
from tests.games import HORSE


def test_the_line_keeps_to_the_closed_form_where_it_meets_an_interval():
    shrinking = shrink_trembles(HORSE, (Fraction(1),) * 3)
    (widest,) = shrinking.found[0].components
    assert widest.low[3] < widest.high[3]
    for at, (pair,) in enumerate(shrinking.joins):
        wanted = [(1 - 3 * size) / (1 - size) for size in shrinking.sizes[at : at + 2]]
        assert joined_ends(*pair, 3) == pytest.approx(wanted)
