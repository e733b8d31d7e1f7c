import pytest

from core.errors import InputError
from core.game.numbers import plain_payoff


@pytest.mark.parametrize(
    ("typed", "readings"),
    [("1.000", "1000 or as 1"), ("-2.500", "2500 or as 2.5"), ("1,000", "1000 or as 1")],
)
def test_a_payoff_that_may_be_thousands_is_asked_about(typed, readings):
    with pytest.raises(InputError, match=f"meant as {readings}[?]"):
        plain_payoff(typed)


@pytest.mark.parametrize("typed", ["1.125", "0.500", "1.5", "1.00", "1000.000"])
def test_a_plain_decimal_stays(typed):
    assert plain_payoff(typed) == typed
