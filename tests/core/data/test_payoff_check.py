from itertools import product

import numpy as np
import pytest

from core.data.loading import load_experiment, read_experiment
from core.data.mapping.mapping import Mapping, mapping_text
from core.data.payoff_check import PayoffsDiffer
from core.game.library import load_game
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Work
from core.scenario.scenario import Scenario
from tests import treatments
from tests.games import HORSE
from tests.treatments import FINES, guard_game, guard_rows

run = treatments.run
_COLUMNS = {f: (f,) for f in ("treatment", "group", "period", "subject", "role", "choice")}


@pytest.fixture
def opened(write):
    def opened(text, game=None, payoffs="checked"):
        game = game or load_game(write(guard_game(5), "game.nfg"))
        return load_experiment([write(text)], game, payoffs=payoffs)

    return opened


def test_a_contradiction_names_its_rows_and_offers_the_games(run, write):
    text = guard_rows(FINES, paid=True)
    asked = "analyse", write(text), "--game", write(guard_game(5), "g.nfg"), "--table", "theories"
    lines = [at for at, line in enumerate(text.splitlines(), 1) if line.endswith(",50")]
    error = run(*asked).err
    assert f'line {lines[0]}, column "payoff": 50, where the game pays 5.' in error
    assert f"{len(lines)} rows" in error
    assert 'in "large", Guard gets 50 after Check/Sneak' in error
    for answer, right in (("implied", [5 / 6, 50 / 51]), ("other-units", [5 / 6, 5 / 6])):
        rows = [row for row in run(*asked, "--payoffs", answer).rows if row["play"] == "Nash"]
        assert [float(row["Visitor: Pay"]) for row in rows] == pytest.approx(right)


def test_convert_and_a_saved_mapping_say_both(run, write):
    data = write(guard_rows(FINES, paid=True).replace("payoff", "Profit"))
    asked = "convert", data, "--game", write(guard_game(5), "g.nfg")
    assert run(*asked).rows
    asked += ("--column", "payoff=Profit")
    assert 'column "Profit": 50, where the game pays 5' in run(*asked).err
    for answer, title in (("implied", "payoff"), ("other-units", "payoff in other units")):
        saved = write(mapping_text(Mapping(columns=_COLUMNS, payoffs=answer)), "saved.json")
        printed = run(*asked, "--payoffs", answer).rows
        assert title in printed[0]
        assert run(*asked, "--mapping", saved).rows == printed


def test_payoffs_that_no_game_gives_are_not_implied(opened):
    text = guard_rows(["small"], paid=True).replace("Pay,3", "Pay,8", 1)
    with pytest.raises(PayoffsDiffer, match=r"1 row .* No other payoffs"):
        opened(text, payoffs="implied")


@pytest.mark.parametrize(("cell", "agrees"), [("0.33", 1), ('"0,3"', 1), ("NA", 1), ("0.35", 0)])
def test_rounding_and_missing_cells_are_allowed(opened, write, cell, agrees):
    game = load_game(write(guard_game("1/3"), "third.nfg"))
    text = f"period,subject,role,choice,payoff\n1,a,1,Check,{cell}\n1,b,2,Sneak,0\n"
    text += "2,a,1,Rest,4\n2,b,2,Pay,4\n"
    assert bool(opened(text, game, "implied").games) != agrees


def paid_rows(checked, rested):
    rows = f'1,a,1,Check,"{checked}"\n1,b,2,Sneak,0\n2,a,1,Rest,"{rested}"\n2,b,2,Pay,4\n'
    return f"period,subject,role,choice,payoff\n{rows}"


@pytest.mark.parametrize(
    ("cell", "other", "amount"),
    [
        *((cell, "4", 12500.5) for cell in ("12,500.5", "12.500,5", "12\u202f500,5", "12'500.50")),
        *((cell, "4", -7.5) for cell in ("-$7.50", "−7,5 €", "EUR -7.5", "-7.5 points")),
        ("1,250", "4.5", 1250),
        ("1,250", "4,5", 1.25),
        ("1.250", "4,5", 1250),
        ("1.250", "1,000,000", 1.25),
    ],
)
def test_amounts_are_read_as_spreadsheets_show_them(opened, cell, other, amount):
    ((_, game),) = opened(paid_rows(cell, other), payoffs="implied").games
    assert game.payoff_table[0, 0] == amount


@pytest.mark.parametrize("cell", ["1,250", "1.250"])
def test_only_the_game_can_settle_a_mark_that_no_cell_does(opened, write, cell):
    for fine in (1250, 1.25):
        game = load_game(write(guard_game(fine), "fine.nfg"))
        assert "4 rows agree" in opened(paid_rows(cell, 4), game).notes[-1]
    with pytest.raises(PayoffsDiffer, match=f"line 2.*{cell} may have a decimal mark or a thous"):
        opened(paid_rows(cell, 4), payoffs="implied")


def test_a_cell_with_digits_is_not_skipped_in_silence(opened):
    assert 'skipped: "5 or 6"' in opened(paid_rows("5 or 6", 4)).notes[0]


@pytest.mark.parametrize(
    ("column", "holds"), [(["average", "random"], "no number"), (["0", "0.0"], "only zeros")]
)
def test_a_column_of_words_or_of_zeros_is_said_not_to_be_checked(opened, column, holds):
    text = "period,subject,role,choice,payoff\n1,a,1,Check,{}\n1,b,2,Pay,{}\n".format(*column)
    assert f"it holds {holds}, and was not checked" in opened(text).notes[-1]


def horse_text(pay, game=HORSE):
    random, lines = np.random.default_rng(0), ["period,subject,role,choice,payoff"]
    for period in range(1, 41):
        counts = random.integers(0, 101, 3)
        plays = [random.permutation(100) < count for count in counts]
        leaves = [leaf_of(game, moves) for moves in zip(*plays, strict=True)]
        paid = pay(game.payoff_table[:, leaves])
        lines += [f"{period},s{p},{p + 1},{counts[p]},{paid[p]:.2f}" for p in range(3)]
    return "\n".join(lines)


def leaf_of(game, moves):
    node = game.nodes[at := 0]
    while node.children:
        node = game.nodes[at := node.children[int(moves[game.infosets[node.infoset].player])]]
    return game.leaves.index(at)


@pytest.mark.parametrize("pay", [lambda p: p.mean(1), lambda p: p.sum(1), lambda p: p[:, 0]])
def test_a_period_of_100_plays_pays_their_mean_their_sum_or_one_of_them(opened, pay):
    assert "120 rows agree" in opened(horse_text(pay), HORSE).notes[-1]
    with pytest.raises(PayoffsDiffer):
        opened(horse_text(pay, HORSE.with_payoff(0, 0, 9)), HORSE)


def test_any_outcome_that_chance_left_open_agrees(opened, write):
    tree = 'EFG 2 R "" { "A" }\np "" 1 1 "" { "Risk" "Safe" } 0\n'
    tree += 'c "" 1 "" { "Up" 1/2 "Down" 1/2 } 0\nt "" 1 "" { 9 }\nt "" 2 "" { 1 }\nt "" 3 "" { 4 }'
    game, head = load_game(write(tree, "risk.efg")), "period,subject,role,choice,payoff,chance\n"
    assert (
        "3 rows agree"
        in opened(f"{head}1,a,1,Risk,9,\n2,a,1,Risk,1,\n3,a,1,Risk,5,", game).notes[-1]
    )
    for wrong in ("Risk,4,", "Risk,9,Down"):
        with pytest.raises(PayoffsDiffer):
            opened(f"{head}1,a,1,{wrong}", game)


@pytest.mark.parametrize("named", [True, False])
def test_without_roles_the_implied_game_is_symmetric(opened, named):
    game = load_game("prisoners-dilemma")
    text = "period,subject,choice,payoff,other_choice\n1,a,Cooperate,-7,Defect\n"
    data = opened(text + "1,b,Defect,5,Cooperate\n" * named, game, "implied")
    assert data.games[0][1].leaf_payoffs[1:3] == ((-7, 5), (5, -7))


def test_a_formulas_parameters_are_implied_for_each_treatment(opened):
    random, lines = np.random.default_rng(0), ["treatment,period,subject,choice,payoff"]
    for share, period in product((0.4, 0.75), range(3)):
        given = random.integers(21, size=4)
        paid = 20 - given + share * given.sum()
        lines += [f"s{share},{period},{at},{given[at]},{paid[at]:.1f}" for at in range(4)]
    data = opened("\n".join(lines), load_game("public-goods"), "implied")
    assert [dict(game.parameters)["share"] for _, game in data.games] == [0.4, 0.75]


def test_data_inside_a_scenario_is_not_stopped(opened, tmp_path):
    loaded = opened(guard_rows(FINES, paid=True), payoffs="other-units")
    data = read_experiment(loaded.tables, loaded.game, None)
    path = tmp_path / "work.selten"
    path.write_bytes(work_bytes(Work(Scenario.of(data.game).with_experiment(data))))
    assert read_work(path).scenario.experiment.treatments == tuple(FINES)
