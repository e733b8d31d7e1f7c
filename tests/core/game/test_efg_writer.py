from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.game.nfg import parse_nfg
from core.game.writing import efg_text
from tests import games


@pytest.mark.parametrize("seed", range(25))
def test_a_random_game_reads_back_the_same(seed):
    game = games.random_game(seed)
    assert games.game(efg_text(game)) == game


def test_a_strategic_form_reads_back_the_same():
    game = parse_nfg('NFG 1 R "t" { "a" "b" } { 2 3 } 1 2 3 4 5 6 1 2 9 10 11 0.5', "t.nfg")
    assert games.game(efg_text(game)) == game


@given(st.text('a"\\\n\r {},λ'))
def test_any_text_reads_back_the_same(text):
    game = replace(games.HORSE, title=text, comment=text, players=(text, "", text))
    assert games.game(efg_text(game)) == game


@pytest.mark.parametrize("payoff", ["1e99", "-1.25e-99", "-22/7", f"{'9' * 60}.{'1' * 60}e99"])
def test_extreme_payoffs_stay_exact(payoff):
    game = games.HORSE.with_payoff(1, 2, Fraction(payoff))
    assert games.game(efg_text(game)).leaf_payoffs[1][2] == Fraction(payoff)


def test_a_number_that_would_not_read_back_is_refused():
    with pytest.raises(InputError, match="too many digits"):
        efg_text(games.HORSE.with_payoff(0, 0, Fraction(1, 3**200)))
