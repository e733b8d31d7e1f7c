from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from core.data.generate import Design, generate
from core.data.loading import load_experiment
from core.errors import InputError
from core.fitting.planning import Plan, Power, Tally, share_interval, tell_apart
from core.game.library import load_game
from core.jobs import last
from core.tables.planning import power_table
from main import main
from tests.games import HORSE

SMALL = Design("impulse-response", (("step", 0.05),), groups=6, subjects=1, periods=12)
EASY = Plan(SMALL, "reinforcement", (("propensity", 5),), studies=3)
NUMBERED = 'NFG 1 R "Numbers" { "2" "1" } { { "1" "0" } { "=a" "-b" } } "" 1 0 0 1 0 2 3 0'


def test_unlike_rules_are_told_apart_in_both_directions_and_the_result_grows():
    parts = list(tell_apart(HORSE, EASY))
    assert [sum(t.studies for t in part.tallies) for part in parts] == list(range(7))
    assert parts[-1].tallies == (Tally(SMALL.rule, 3, 3, 3), Tally(EASY.rival, 3, 3, 3))
    assert parts[2].verdict == "So far: 2 of 6 studies."


def test_pure_noise_favours_no_rule_for_being_true():
    """Both directions then see the same data, so what one wins the other loses."""
    power = last(tell_apart(HORSE, replace(EASY, design=replace(SMALL, noise=1.0), studies=4)))
    one, other = power.tallies
    assert one.first + other.first <= 4
    assert (one.clearly, one.misled) == (other.misled, other.clearly)
    assert power.verdict.startswith("No.")


def test_too_few_groups_give_no_verdict():
    power = last(tell_apart(HORSE, replace(EASY, design=replace(SMALL, groups=4), studies=1)))
    assert power.verdict.startswith("Too few groups")
    assert [row[3] for row in power_table(power).rows] == ["–", "–"]
    for plan in (replace(EASY, design=replace(SMALL, groups=1)), replace(EASY, rival=SMALL.rule)):
        with pytest.raises(InputError, match="two"):
            last(tell_apart(HORSE, plan))


@pytest.mark.parametrize(
    ("clear", "start"),
    [((20, 20), "Yes."), ((20, 17), "Not settled."), ((20, 5), "No. If Reinf"), ((0, 5), "No. Wh")],
)
def test_the_verdict_rests_on_the_intervals(clear, start):
    plan = replace(EASY, studies=20)
    tallies = [Tally(d.rule, 20, 20, n) for d, n in zip(plan.designs, clear, strict=True)]
    assert Power(plan, tuple(tallies)).verdict.startswith(start)


@pytest.mark.parametrize(("count", "total"), [(0, 1), (3, 7), (20, 20), (811, 1000)])
def test_the_interval_is_wilsons(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert share_interval(count, total) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize(
    ("name", "plays"),
    [
        *(("horse", plays) for plays in (1, 7, 100)),
        *(("rock-paper-scissors", plays) for plays in (1, 4, 100)),
        *(("poker", 3), ("numbered", 3), ("numbered", 1)),
    ],
)
def test_the_printed_data_loads_back_equal_and_synthetic(name, plays, tmp_path, capsys):
    if name == "numbered":
        (name := tmp_path / "numbered.nfg").write_text(NUMBERED)
    options = f"--rule mixed --groups 11 --subjects 4 --periods 5 --plays {plays} --seed 3"
    assert main(["generate", "--game", str(name), *options.split()]) == 0
    (path := tmp_path / "made.csv").write_text(capsys.readouterr().out)
    game = load_game(name)
    made = generate(game, Design("mixed", (), 11, 4, 5, plays=plays), 3)
    loaded = load_experiment([path], game)
    assert loaded.synthetic
    for own, read in zip(made.groups, loaded.groups, strict=True):
        assert (own.treatment, own.label) == (read.treatment, read.label)
        assert np.array_equal(own.choices, read.choices)
        assert np.array_equal(own.seats, read.seats)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--groups 0", "groups: 0 is outside"),
        ("--noise nan", "noise: nan is outside"),
        ("--periods 1000000", "over the limit"),
        ("--set nothing=1", "no parameter"),
        ("--game rock-paper-scissors --plays 3", "mixture of 3 actions"),
    ],
)
def test_a_bad_design_gets_one_message_and_no_rows(options, cause, capsys):
    assert main(["generate", "--rule", "mixed", *options.split()]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out
