from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.game.action_sets import distinct_names
from core.game.library import load_game
from core.game.symmetry import is_symmetric
from tests.games import HORSE, POKER, VOLUNTEERS, game, rock_paper_scissors, simultaneous_text

HEAD = 'EFG 2 R "t" { "A" "B" }\n'
MOVE = 'p "" 1 1 "" { "l" "r" } 0\n'
LEAF = 't "" 1 "" { 1 2 }\n'


def test_the_horse_is_the_papers():
    assert HORSE.leaf_names == ("z1", "z2", "z3", "z4", "z5")
    assert HORSE.leaf_payoffs == ((0, 0, 0), (3, 2, 2), (0, 0, 1), (4, 4, 0), (1, 1, 1))
    assert [len(members) for members in HORSE.members] == [1, 1, 2]


def test_numbers_stay_exact_and_inner_outcomes_add_up():
    tree = game(HEAD + 'p "" 1 1 "" { "l" "r" } 1 "" { 1/3, .5 }\nt "" 2 "" { -1e2 0.1 }\nt "" 0')
    assert tree.leaf_payoffs == (
        (Fraction(-299, 3), Fraction(3, 5)),
        (Fraction(1, 3), Fraction(1, 2)),
    )


def test_sets_are_numbered_by_first_appearance_and_labels_told_apart():
    tree = game(
        'EFG 2 D "say \\"hi\\"" { "" "" } p "" 2 9 "" { "x" "x" } 0 '
        'p "" 2 4 "" { "" "" } 0 t "" 0 t "" 0 t "" 0'
    )
    assert tree.title == 'say "hi"'
    assert tree.player_names == ("Player 1", "Player 2")
    assert [(s.number, s.names) for s in tree.infosets] == [
        (1, ("x (1)", "x (2)")),
        (2, ("1", "2")),
    ]


def test_a_name_made_distinct_never_meets_another_label():
    assert len(set(distinct_names(("a", "a", "a (1)")))) == 3


def test_a_rounded_third_is_a_third():
    tree = game(HEAD + 'c "" 1 "" { "a" .333333 "b" .333333 "c" .333333 } 0' + ' t "" 0' * 3)
    assert [move.probability for move in tree.nodes[0].chance] == [Fraction(1, 3)] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'line 1: .*must start with "EFG 2 R"'),
        (HEAD + MOVE + LEAF, "line 3: the file ends .* cut short"),
        (HEAD + MOVE + LEAF + 't "" 2 "" { 1 }', "line 4: .*each of 2 players, but has 1"),
        (HEAD + MOVE + LEAF + 't "" 1 "" { 1 3 }', "line 4: .*other payoffs here than on line 3"),
        (HEAD + MOVE + LEAF + 't "" 2', "line 4: .*without payoffs"),
        (HEAD + MOVE + LEAF * 3, "line 5: the tree is complete"),
        (HEAD + MOVE + 'p "" 1 1 "" { "l" } 0', "line 3: .*other moves here than on line 2"),
        (HEAD + 'p "" 3 1 "" { "l" } 0', "line 2: there is no player 3"),
        (HEAD + 'p "" 1 1 "" { } 0', "line 2: .*has no actions"),
        (HEAD + 'c "" 1 "" { "a" .5 "b" .4 } 0', "line 2: .*sum to 0.9"),
        (HEAD + 'c "" 1 "" { "a" 2 "b" -1 } 0', "line 2: .*negative"),
        (HEAD + 't "" 1 "" { 1/0 2 }', 'line 2: expected a payoff, but found "1/0"'),
        (HEAD + 't "" 1 "" { 1e99999999 2 }', "line 2: expected a payoff"),
        (HEAD + 't "oops 0', "line 2: a quotation mark is never closed"),
        (HEAD + MOVE * 501, "limit of 500 levels"),
        (HEAD + 'p "" 1 1 "" {' + ' ""' * 20_000 + "} 0" + ' t "" 0' * 20_000, "20,000 nodes"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_wrong_file_gets_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=f"^test.efg, .*{message.removeprefix('line ')}"):
        game(text)


@given(st.integers(0, len(POKER)), st.integers(0, 12), st.text('"{} 01/.-epct\\\n', max_size=4))
def test_a_mangled_file_is_refused_or_is_a_whole_game(at, cut, extra):
    with suppress(InputError):
        tree = game(POKER[:at] + extra + POKER[at + cut :])
        assert sum(len(node.children) for node in tree.nodes) == len(tree.nodes) - 1
        assert tree.payoff_table.shape == (len(tree.players), len(tree.leaves))


def test_files_as_saved(write, tmp_path):
    assert load_game(write("\ufeff" + POKER.replace("\n", "\r\n"), "p.efg")) == game(POKER)
    with pytest.raises(InputError, match=r"p\.efg, line 3: this is not UTF-8"):
        load_game(write(POKER.replace("high", "höch"), "p.efg", "latin-1"))
    with pytest.raises(InputError, match="cannot be read"):
        load_game(tmp_path / "absent.efg")
    with pytest.raises(InputError, match=r"no such game in the library \(.*horse"):
        load_game("pony")


def test_symmetry():
    assert is_symmetric(game(VOLUNTEERS))
    assert is_symmetric(game(rock_paper_scissors()))
    pennies = simultaneous_text("ht", lambda pair: (1, 0) if pair[0] == pair[1] else (0, 1))
    assert not any(map(is_symmetric, (game(pennies), HORSE, game(POKER))))
