from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.game.efg import parse_efg
from core.game.library import GAMES, load_game
from core.game.nfg import parse_nfg
from core.game.writing import efg_text
from core.solve.reduced_form import nfg_text
from tests.games import game, random_game, worth

NAMED = r"""NFG 1 R "A \"title\"" { "" "" } { { "a" "a" "" } { "x" "y" } } "Why"
{ { "win" 1/3, -2.5 } { "" 0 7 } } 1 2 0 2 1 1"""
FILES = [path.read_text(encoding="utf-8") for path in sorted(GAMES.glob("*.?fg"))] + [NAMED]
PIECES = ['"', "{", "}", " ", "0", "9" * 30, "/", "/\u0660", "-", "e", "p", "c", "t", "\\", "\0"]


def as_table(tree):
    return parse_nfg(nfg_text(tree), "test.nfg")


@pytest.mark.parametrize("text", [text for text in FILES if text.startswith("NFG")], ids=len)
def test_a_table_reads_back_the_same(text):
    table = parse_nfg(text, "test.nfg")
    assert as_table(table) == table


def test_plans_that_differ_only_where_they_never_lead_are_one_strategy():
    table = as_table(load_game("selten-2"))
    assert [own.actions for own in table.infosets] == [("L, l", "L, r", "R"), ("L", "R")]
    assert table.leaf_payoffs == ((2, 0), (0, 2), (0, 3), (0, 2), (1, 1), (1, 1))


@pytest.mark.parametrize("seed", range(40))
def test_the_cells_are_what_the_pure_profiles_of_a_random_tree_pay(seed):
    tree = random_game(seed)
    pure = product(*(np.eye(len(rows)) for rows in tree.rows))
    expected = {tuple(worth(tree, np.concatenate(parts)).round(9)) for parts in pure}
    assert set(map(tuple, as_table(tree).payoff_table.T.round(9))) == expected


def test_a_table_that_would_explode_is_refused_before_any_work():
    moves = "".join(f'p "" 1 {at} "" {{ "l" "r" }} 0 t "" 0 t "" 0 ' for at in range(1, 101))
    tree = game('EFG 2 R "" { "A" } c "" 1 "" {' + ' "" 1/100' * 100 + "} 0 " + moves)
    with pytest.raises(InputError, match="over a billion strategies"):
        nfg_text(tree)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.sampled_from(FILES),
    st.lists(
        st.tuples(st.integers(0, 400), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3
    ),
)
def test_a_mangled_file_is_refused_or_is_a_game_that_reads_back(text, changes):
    parse, tree = parse_nfg if text.startswith("NFG") else parse_efg, None
    for from_end, cut, piece in changes:
        at = max(len(text) - from_end, 0)
        text = text[:at] + piece + text[at + cut :]
    with suppress(InputError):
        tree = parse(text, "test")
    assert tree is None or game(efg_text(tree)) == tree


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('t "" 1 "" { 1/\u0660 }', "expected a payoff"),
        ('t "" 1 "" {' + " 1" * 30_000, "list of payoffs is over the limit"),
        ('p "" 1 1 "" {' + ' ""' * 30_000, "list of actions is over the limit"),
        ('c "" 1 "" {' + "".join(f' "" 1/{10**50 + n}' for n in range(99)) + "}", "many digits"),
    ],
    ids=["digits", "payoffs", "actions", "fractions"],
)
def test_what_would_crash_or_crawl_is_refused(body, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        game('EFG 2 R "" { "A" }\n' + body)
