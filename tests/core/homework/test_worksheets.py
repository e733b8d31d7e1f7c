from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from core.errors import InputError
from core.game.library import load_game
from core.rules.registry import rules_for
from core.solve.equilibria import find_equilibria
from core.teaching.homework import equilibria
from core.teaching.homework.assignment import (
    Assignment,
    answer_key,
    offers,
    parse_names,
    worksheets,
)
from core.teaching.writing import Section
from tests.games import HORSE, HORSE_RULES, POKER, game, simultaneous_text
from tests.number_games import WEAKEST_LINK, number_game
from tests.student import check_against_key, formula_of, number, table_with, words_of

FAST = (
    *(("step", 0.25), ("propensity", 2), ("values", 1), ("temperature", 0.5), ("discount", 0.5)),
    *(("lambda", 3), ("moving", 0.6), ("onward", 0.5), ("rate", 1)),
)
AUCTION = load_game("all-pay-auction")


def check(assignment):
    for sheet, working in zip(worksheets(assignment), answer_key(assignment)[1:], strict=True):
        check_against_key(sheet, working, assignment.game)


def starts(sheets):
    return [table_with(sheet.blocks, "Period 1") for sheet in sheets]


def key_to(tree, task):
    return answer_key(Assignment(tree, "reinforcement", tasks=(task,), students=1))[0]


@pytest.mark.parametrize("rule", HORSE_RULES)
def test_a_student_with_only_the_sheet_gets_the_key_in_a_tree(rule):
    check(Assignment(HORSE, rule, students=1, periods=3))
    check(Assignment(game(POKER), rule, FAST, students=1, periods=3))


@pytest.mark.parametrize("rule", rules_for(AUCTION))
def test_a_student_with_only_the_sheet_gets_the_key_in_a_game_of_numbers(rule):
    check(Assignment(AUCTION, rule, FAST, students=1))


@pytest.mark.parametrize("onward", [0, 1])
def test_direction_learners_move_single_numbers_over_the_whole_grid(onward):
    settings = (("onward", onward),)
    assignment = Assignment(load_game("cournot"), "direction-learning", settings, students=2)
    assert "only the numbers" not in words_of(worksheets(assignment)[0])
    check(assignment)


def test_another_sheet_does_not_give_the_key():
    assignment = Assignment(HORSE, "ewa", students=2)
    with pytest.raises(AssertionError):
        check_against_key(worksheets(assignment)[0], answer_key(assignment)[2], HORSE)


def test_slow_learning_is_asked_to_enough_decimals_to_show():
    assignment = Assignment(HORSE, "reinforcement", (("propensity", 10_000),), students=1)
    check(assignment)
    answers = table_with(answer_key(assignment)[0].blocks, "Period 2").rows[1:]
    assert any(number(row[2]) != number(row[-1]) for row in answers)


def test_starts_differ_follow_the_seed_and_stay_when_a_student_joins():
    assignment = Assignment(load_game("chicken"), "impulse-response", students=90, periods=1)
    found = starts(worksheets(assignment))
    assert len(set(found)) == 90  # there are only 81 in tenths
    assert all(len(row[2]) <= len("0.05") for table in found for row in table.rows[1:])
    assert starts(worksheets(replace(assignment, names=("A", "B", "C")))) == found[:3]
    assert starts(worksheets(replace(assignment, students=3, seed=1))) != found[:3]


def test_the_key_says_when_the_starts_run_out():
    assignment = Assignment(load_game("chicken"), "impulse-response", (("step", 1),), students=5)
    assert words_of(answer_key(assignment)[0]).count("The starts ran out") == 1
    check(assignment)


def test_the_horses_key_has_the_papers_two_sets():
    rows = table_with(key_to(HORSE, "equilibria").blocks, "Set 1").rows
    right = {tuple(row[column] for row in rows if row[1] == "R") for column in (2, 3)}
    assert right == {("1", "1", "0 to 1/4"), ("0", "1/3 to 1", "1")}


def test_the_mixed_equilibrium_of_a_table_is_the_closed_form_and_is_worked():
    paid = {("a", "a"): (5, 1), ("a", "b"): (0, 3), ("b", "a"): (2, 4), ("b", "b"): (1, 0)}
    key = key_to(game(simultaneous_text("ab", paid.get)), "equilibria")
    assert "No equilibrium is in pure strategies." in words_of(key)
    mixed = [Fraction(row[2]) for row in table_with(key.blocks, "Action").rows[1::2]]
    assert mixed == [Fraction(4, 4 + 2), Fraction(1, 1 + 3)]
    assert "Set equal" in [block.title for block in key.blocks if isinstance(block, Section)]


def test_a_large_table_asks_only_for_pure_equilibria_and_lists_them_all():
    paid = np.random.default_rng(0).integers(0, 4, (7, 7, 2))
    table = game(simultaneous_text(range(7), paid.__getitem__))
    assert "Only pure" in offers(Assignment(table, "ewa"))["equilibria"].why
    key = key_to(table, "equilibria")
    listed = {(int(a), int(b)) for a, b, _ in table_with(key.blocks, "Payoffs").rows[1:]}
    assert listed == {
        (a, b)
        for a, b in product(range(7), repeat=2)
        if paid[a, b, 0] == paid[:, b, 0].max() and paid[a, b, 1] == paid[a, :, 1].max()
    }
    assert "complete" not in words_of(key)


def test_a_list_that_is_not_proved_complete_is_not_asked_for(monkeypatch):
    partial = replace(find_equilibria(HORSE), complete=False)
    monkeypatch.setattr(equilibria, "find_equilibria", lambda _: partial)
    assignment = Assignment(HORSE, "ewa", tasks=("equilibria",), students=1)
    assert "not proved complete" in offers(assignment)["equilibria"].why
    assert "mixed" not in words_of(worksheets(assignment)[0])
    assert "all the Nash equilibria" not in words_of(answer_key(assignment)[0])


def test_the_symmetric_equilibria_follow_from_the_printed_formula():
    key = key_to(load_game("bertrand"), "equilibria")
    pays, grid = formula_of(key), range(2, 101)
    found = [str(x) for x in grid if pays(x, [x]) >= max(pays(own, [x]) for own in grid)]
    assert f"just if it is {' or '.join(found)}." in words_of(key)


def test_a_tree_with_a_tie_is_not_said_to_have_one_solution():
    def result(tree):
        return next(each for each in key_to(tree, "tree").blocks if isinstance(each, Section)).lead

    tree = load_game("entry-deterrence")
    assert "the only subgame perfect" in result(tree)
    for leaf in range(len(tree.leaves)):
        tree = tree.with_payoff(leaf, 1, Fraction(0))
    assert "This is a subgame perfect" in result(tree)
    assert "others are right too" in words_of(key_to(tree, "tree"))


@pytest.mark.parametrize(
    ("played", "task", "why"),
    [
        (HORSE, "tree", "no subgame but itself"),
        (load_game("chicken"), "tree", "no tree"),
        (load_game("chicken"), "dominance", "No strategy is strictly dominated"),
        (load_game("absent-minded-driver"), "equilibria", "forgets"),
        (number_game(WEAKEST_LINK, players=40), "periods", "40 players"),
        (game(simultaneous_text(range(11), lambda _: (0, 0))), "periods", "121 outcomes"),
    ],
)
def test_a_task_that_does_not_suit_says_why_and_is_not_made(played, task, why):
    assignment = Assignment(played, "impulse-matching", tasks=(task,))
    offer = offers(assignment)[task]
    assert not offer.suits
    assert why in offer.why
    with pytest.raises(InputError, match=why):
        worksheets(assignment)


def test_numbers_that_a_drawing_would_round_are_printed_exactly():
    tree = HORSE.with_payoff(1, 0, Fraction(1000, 7))
    sheet = worksheets(Assignment(tree, "replicator", students=1))[0]
    assert ("Player 1: L → Player 3: R", "1000/7, 2, 2") in table_with(sheet.blocks, "Play").rows


def test_a_move_whose_name_does_not_place_it_is_placed_on_the_sheet():
    text = POKER.replace('"High"', '"A card that is really very high"').replace('"high"', '""')
    sheet = worksheets(Assignment(game(text), "replicator", students=1))[0]
    places = dict(table_with(sheet.blocks, "Comes after").rows[1:])
    assert places["Bob"] == "A card that is really very high, Raise; or Low, Raise"
    assert set(places) == {row[0] for row in starts([sheet])[0].rows[1:]} - {""}


def test_names_come_one_a_line_and_too_many_are_refused():
    assert parse_names("Núñez,\tAna\r\n\r\n <b>=1\0 \n") == ("Núñez, Ana", "<b>=1")
    with pytest.raises(InputError, match="501 names"):
        parse_names("A\n" * 501)
    with pytest.raises(InputError, match="one name a line"):
        parse_names("Ann, " * 30)
