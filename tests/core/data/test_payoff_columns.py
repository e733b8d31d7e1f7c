"""Finding the payoff column, and a column for each player."""

from dataclasses import replace

import pytest

from core.data.mapping.mapping import Mapping, mapping_text
from core.data.mapping.payoff_columns import without_payoffs
from core.data.mapping.preview import Draft, complete
from core.game.library import load_game
from tests import treatments
from tests.treatments import dilemma_rows, guard_game, other_dilemma

run = treatments.run
DILEMMA, IN_DILEMMA = load_game("prisoners-dilemma"), ("--game", "prisoners-dilemma")
MATCHES = """Period,id1,choice1,payoff1,id2,choice2,payoff2
1,a,Defect,7,b,Cooperate,0
2,b,Cooperate,3,a,Cooperate,3
3,a,Cooperate,0,b,Defect,7
"""
ROLES = """round,subject,role,guard_move,visitor_move,{},{}
1,a,1,Check,,50,0
1,b,2,,Sneak,0,0
2,a,1,Rest,,4,0
2,b,2,,Pay,0,4
3,a,1,Rest,,0,0
3,b,2,,Sneak,0,6
"""


def drafted(path, game=DILEMMA):
    return complete(Draft((path,), game))


@pytest.mark.parametrize(
    "title",
    ["player.payoff", "Profit", "points", "Earnings (ECU)", "Gewinn", "Auszahlung", "round_payoff"],
)
def test_the_titles_of_labs_are_proposed_and_checked(write, title):
    draft = drafted(write(dilemma_rows(other_dilemma, title)))
    assert draft.mapping.sources("payoff") == (title,)
    assert draft.imported.other_payoffs.count == 48


@pytest.mark.parametrize(
    "title",
    ["TotalProfit", "participant.payoff", "cum_points", "OtherProfit", "FinalProfit", "payoff1"],
)
def test_totals_and_the_payoffs_of_others_are_not(write, title):
    draft = drafted(write(dilemma_rows(other_dilemma, title)))
    assert not draft.mapping.payoff_fields
    assert not any("Payoff" in note for note in draft.imported.experiment.notes)


def test_a_column_that_was_never_filled_in_gives_way(write):
    text = dilemma_rows(lambda _, period, payoff: f"0,{payoff}", "Profit,Earnings")
    draft = drafted(write(text))
    assert 'column "Earnings": 48 rows agree' in draft.imported.notes[-1]
    picked = replace(draft, mapping=draft.mapping.with_sources("payoff", ("Profit",)))
    assert (
        '"Profit": it holds only zeros, and was not checked' in complete(picked).imported.notes[-1]
    )


def test_a_guess_stops_no_command_and_is_noted_by_each(run, write):
    data = write(dilemma_rows(other_dilemma))
    saved = write(mapping_text(without_payoffs(drafted(data).mapping)), "old.json")
    for more in ((), ("--mapping", saved)):
        converted = run("convert", data, *IN_DILEMMA, *more)
        assert "contradicts the game" in converted.err
        assert "profit" in converted.rows[0]
    assert "checked only with --game" in run("convert", data).err
    assert not run("convert", data, *IN_DILEMMA, "--payoffs", "checked").rows
    asked = "analyse", write(converted.out, "out.csv"), *IN_DILEMMA, "--table", "outcomes"
    assert run(*asked).rows
    assert "contradicts the game" in run(*asked).err
    assert "its payoffs were taken" in run(*asked, "--payoffs", "implied").err
    assert "Payoff" not in run(*asked, "--payoffs", "other-units").err


def test_a_column_that_was_declined_is_not_guessed_later(run, write):
    converted = run("convert", write(dilemma_rows(other_dilemma)), "--column", "payoff=")
    assert "profit in the file" in converted.rows[0]
    asked = "analyse", write(converted.out, "out.csv"), *IN_DILEMMA, "--table", "outcomes"
    assert "Payoff" not in converted.err + run(*asked).err


def test_a_formulas_parameter_is_checked_however_many_amounts_there_are(run, write):
    lines = ["subsession.round_number,participant.code,player.contribution,player.payoff"]
    for period in range(20):
        given = [period, 0, 7, period * period % 17]
        paid = [20 - own + 0.75 * sum(given) for own in given]
        lines += [f"{period + 1},p{at},{given[at]},{paid[at]}" for at in range(4)]
    assert "share is 0.75" in run("convert", write("\n".join(lines)), "--game", "public-goods").err


def test_a_row_for_each_match_has_a_payoff_for_each_player(run, write):
    draft = drafted(data := write(MATCHES))
    assert draft.imported.other_payoffs.implied == ["Defect gets 7 against Cooperate"]
    saved = write(mapping_text(replace(draft.mapping, payoffs="implied")), "saved.json")
    rows = run("convert", data, "--mapping", saved, *IN_DILEMMA).rows
    assert [row["subject"] + row["payoff"] for row in rows] == ["a7", "b0", "b3", "a3", "a0", "b7"]
    guessed = run("convert", data, *IN_DILEMMA)
    assert "contradicts the game" in guessed.err
    assert [row["own payoff"] for row in guessed.rows] == [row["payoff"] for row in rows]


@pytest.mark.parametrize("titles", [("p1_payoff", "p2_payoff"), ("ProfitGuard", "ProfitVisitor")])
def test_each_role_gets_the_payoff_of_its_own_column(run, write, titles):
    data, game = write(ROLES.format(*titles)), write(guard_game(5), "g.nfg")
    differ = drafted(data, load_game(game)).imported.other_payoffs
    assert differ.implied == ["Guard gets 50 after Check/Sneak"]
    columns = "--column", f"payoff:Guard={titles[0]}", f"payoff:2={titles[1]}"
    assert "50, where the game pays 5" in run("convert", data, "--game", game, *columns).err
    rows = run("convert", data, "--game", game, "--payoffs", "implied", *columns).rows
    assert [row["payoff"] for row in rows] == ["50", "0", "4", "4", "0", "6"]


def test_players_payoffs_go_with_one_choice_column_too(run, write):
    text = "period,subject,role,choice,a,b\n1,x,1,Check,5,0\n1,y,2,Sneak,5,0\n"
    asked = "convert", write(text), "--game", write(guard_game(5), "g.nfg"), "--column"
    assert "2 rows agree" in run(*asked, "payoff:1=a", "payoff:2=b").err
    assert "names no player" in run(*asked, "payoff:Thief=a").err
    assert "are the same payoff" in run(*asked, "payoff:1=a", "payoff:Guard=b").err
    assert "needs a role" in run(*asked, "payoff:1=a", "role=").err


def test_one_payoff_is_not_proposed_for_strategies_of_both_roles(write):
    text = "period,subject,match,guard,visitor,Profit\n1,x,1,Check,Pay,5\n1,y,1,Rest,Sneak,0\n"
    columns = {"choice:1": ("guard",), "choice:2": ("visitor",)}
    game = load_game(write(guard_game(5), "g.nfg"))
    draft = complete(Draft((write(text),), game, mapping=Mapping(columns=columns)))
    assert draft.imported.experiment
    assert not draft.mapping.payoff_fields


def test_another_game_is_asked_about_anew(write):
    draft = drafted(write(dilemma_rows(other_dilemma)))
    draft = complete(replace(draft, mapping=replace(draft.mapping, payoffs="other-units")))
    assert draft.imported.experiment
    doubled = DILEMMA.with_payoff(0, 0, 4).with_payoff(0, 1, 4)
    assert complete(draft.with_game(doubled)).imported.other_payoffs
