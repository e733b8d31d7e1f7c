"""Payoff columns that differ from the game, and how the difference is told."""

from itertools import cycle

import pytest

from core.data.loading import load_experiment
from core.data.payoff_check import PayoffsDiffer, current_notes
from core.game.library import load_game
from core.scenario.scenario import Scenario
from core.tables.report import Report, report_html
from core.tables.report_commands import Commands
from tests.treatments import dilemma_rows, guard_game, guard_rows, other_dilemma

DILEMMA = load_game("prisoners-dilemma")


@pytest.fixture
def opened(write):
    def opened(paid, payoffs="checked", **more):
        path = write(dilemma_rows(paid, "payoff", **more))
        return load_experiment([path], DILEMMA, payoffs=payoffs)

    return opened


@pytest.fixture
def refusal(opened):
    def refusal(paid, **more):
        with pytest.raises(PayoffsDiffer) as raised:
            opened(paid, **more)
        return raised.value

    return refusal


@pytest.mark.parametrize("paid_periods", [{3}, {0, 4}, {2, 3, 4, 5}])
def test_periods_that_were_not_paid_contradict_nothing(opened, refusal, paid_periods):
    note = opened(lambda _, period, payoff: payoff * (period in paid_periods)).notes[-1]
    assert "agree with the game" in note
    assert "0 in unpaid rows" in note
    differ = refusal(lambda _, t, payoff: other_dilemma(_, t, payoff) * (t in paid_periods))
    assert differ.count == 8 * len(paid_periods)
    assert "Defect gets 50 against Cooperate" in differ.offer


@pytest.mark.parametrize("amounts", [(3, 3, 5, 5), (14, 22, 9, 17)])
def test_a_payment_in_the_last_period_may_be_for_others(write, amounts):
    rows = ["1,a,1,Cooperate,0", "1,b,1,Cooperate,0", "1,c,2,Defect,0", "1,d,2,Cooperate,0"]
    rows += ["2,a,1,Defect,0", "2,b,1,Cooperate,0", "2,c,2,Cooperate,0", "2,d,2,Defect,0"]
    rows += [f"3,{'abcd'[at]},{at // 2},Defect,{paid}" for at, paid in enumerate(amounts)]
    path = write("\n".join(["period,subject,match,choice,payoff", *rows]))
    assert "so it was not checked" in load_experiment([path], DILEMMA).notes[-1]


def test_a_treatment_of_zeros_leaves_the_others_checked(opened):
    data = opened(lambda name, _, payoff: payoff * (name == "B"), treatments="AB")
    assert "48 rows agree" in data.notes[-1]
    assert "48 were not checked" in data.notes[-1]


@pytest.mark.parametrize("paid", [lambda *_: 3, lambda _, period, payoff: 10 * period + payoff])
def test_a_parameter_or_a_running_total_is_not_checked(opened, paid):
    assert "like a total, so it was not checked" in opened(paid).notes[-1]


def test_a_total_in_every_row_is_not_checked(opened):
    totals = cycle((17, 9, 21, 14))  # the subjects come in turn
    assert "like a total, so it was not checked" in opened(lambda *_: next(totals)).notes[-1]


def test_a_zero_that_a_game_explains_is_a_payoff(refusal):
    differ = refusal(lambda _, period, payoff: payoff * (payoff != 1))
    assert differ.implied == ["Defect gets 0 against Defect"]


def test_a_player_with_only_zeros_is_not_said_to_get_nothing(write):
    lines = guard_rows(["large"], paid=True).splitlines()
    text = "\n".join(x.rpartition(",")[0] + ",0" if ",b," in x else x for x in lines)
    with pytest.raises(PayoffsDiffer) as raised:
        load_experiment([write(text)], load_game(write(guard_game(5), "g.nfg")))
    assert raised.value.implied == ["Guard gets 50 after Check/Sneak"]


@pytest.mark.parametrize(
    ("factor", "fee", "words"),
    [(10, 0, "times 10,"), (1, 2.5, "plus 2.5,"), (0.25, -1, "times 0.25 less 1,")],
)
def test_other_units_and_a_fee_are_named(refusal, factor, fee, words):
    differ = refusal(lambda _, period, payoff: factor * payoff + fee)
    assert f"Every row holds the game's payoff {words}" in str(differ)


@pytest.mark.parametrize("paid", [{5: 6}, {0: 5, 1: 4, 3: 2, 5: 0}, {0: 12, 1: 25, 3: 32, 5: 50}])
def test_other_payoffs_are_not_taken_for_other_units(refusal, paid):
    assert not refusal(lambda _, period, payoff: paid.get(payoff, payoff)).units


def test_a_symmetric_game_is_told_once_and_whole(refusal):
    differ = refusal(other_dilemma, treatments=("low", "high", "same"))
    rest = (
        "against Cooperate, Cooperate gets 12 against Defect, Defect gets 50 against Cooperate "
        "and Defect gets 25 against Defect"
    )
    assert differ.implied == [
        f'in "low" and "same", Cooperate gets 32 {rest}',
        f'in "high", Cooperate gets 48 {rest}',
    ]
    assert "faulty" not in differ.finding


def test_the_note_on_many_implied_games_stays_short(opened):
    data = opened(lambda name, _, payoff: payoff + int(name), "implied", treatments="123456")
    assert [game.payoff_table[0, 0] for _, game in data.games] == [4, 5, 6, 7, 8, 9]
    assert len(data.notes[0]) < 200


def test_a_column_that_ignores_the_other_player_is_doubted(refusal):
    assert (
        "may be faulty" in refusal(lambda _, period, payoff: 3 if payoff in (3, 0) else 5).finding
    )


def test_a_report_speaks_of_the_games_that_it_uses(opened):
    def page(scenario):
        return report_html(Report(scenario, Commands(scenario), []))

    data = opened(other_dilemma, "implied", treatments=("low", "high"))
    scenario = Scenario.of(DILEMMA).with_experiment(data)
    assert "96 rows agree with the treatments" in page(scenario)
    rows = dilemma_rows(other_dilemma, treatments=("low", "high"))
    shared, edited = scenario.with_own_games(False), scenario.with_payoff(0, 0, 33)
    for changed, cell in ((shared, ",48\n"), (edited, ",32\n")):
        assert f"shown here in {rows.count(cell)} of 96 rows" in page(changed)
        assert "gets 48" not in page(changed)
        assert "agree" not in " ".join(current_notes(changed.experiment))
    assert "96 rows agree" in page(edited.with_payoff(0, 0, 32))
