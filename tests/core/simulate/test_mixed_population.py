from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import api
from core.errors import InputError
from core.jobs import last
from core.rules.registry import rules_for
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Work
from core.scenario.pinning import pin_name, pin_of, simulate_other_runs, with_pin
from core.scenario.scenario import Scenario
from core.simulate.engine import Intervention
from core.simulate.mixed_population import Learners, deal_kinds, describe_learners
from core.simulate.paths import simulate_paths
from core.teaching.by_hand.working import Question, work_out
from tests.games import HORSE, POKER, game, simultaneous_text
from tests.number_games import WEAKEST_LINK, number_game

LINK = number_game(WEAKEST_LINK, 3)
PAYS = np.array([[4, 0], [3, 2]])
HUNT = game(simultaneous_text("01", lambda c: [PAYS[int(a), int(b)] for a, b in (c, c[::-1])]))


def paths_of(scenario):
    return last(simulate_paths(scenario.simulation)).paths[0]


@pytest.mark.parametrize("played", [HORSE, game(POKER), LINK], ids=["horse", "poker", "numbers"])
def test_a_mix_of_one_kind_is_the_plain_rule(played):
    even = (1 / len(played.rows[0]),) * len(played.rows[0])
    base = replace(
        Scenario.of(played), periods=8, runs=3, interventions=(Intervention(4, 0, even),)
    )
    base = base.with_population(subjects=2, mode="spread")
    settings = (("propensity", 5.0), ("step", 0.05))
    for rule in rules_for(played):
        plain = replace(base, rule=rule, settings=settings)
        everyone = Learners(rule, base.population.slots(played), settings)
        for mix in (plain.with_others([replace(everyone, count=1)]), base.with_others([everyone])):
            for measure, curves in paths_of(plain).curves.items():
                assert_allclose(paths_of(mix).curves[measure].mean, curves.mean, atol=1e-12)


def test_partners_of_two_kinds_follow_a_hand_calculation():
    scenario = replace(Scenario.of(HUNT), rule="reinforcement", periods=12)
    scenario = scenario.with_setting("propensity", 10).with_population(start=(0.9, 0.1, 0.5, 0.5))
    scenario = scenario.with_others([Learners("impulse-response", 1, (("step", 0.1),), player=1)])
    propensities, second, expected = np.array([9.0, 1.0]), np.array([0.5, 0.5]), []
    for _ in range(12):
        first = propensities / propensities.sum()
        expected.append([*first, *second, first @ PAYS @ second, second @ PAYS @ first])
        propensities = propensities + first * (PAYS @ second)
        second = (second + 0.1 * np.sign(PAYS @ first - (PAYS @ first)[::-1])).clip(0, 1)
    whole, expected = paths_of(scenario), np.array(expected).T
    assert_allclose(whole.curves["probabilities"].mean, expected[:4], atol=1e-12)
    reinforcer, impulsive = (kind.curves["payoffs"].mean for kind in whole.kinds)
    assert_allclose([reinforcer[0], impulsive[1]], expected[4:])
    assert np.isnan([reinforcer[1], impulsive[0]]).all()
    rules = [work_out(Question(scenario.simulation, 3, infoset)).rule for infoset in (0, 1)]
    assert rules == ["reinforcement", "impulse-response"]


def test_only_the_kind_that_draws_its_actions_draws():
    scenario = replace(Scenario.of(HUNT), rule="reinforcement", periods=2, runs=1)
    scenario = scenario.with_others([Learners("stochastic-reinforcement", player=1)])
    after = paths_of(scenario).curves["probabilities"].mean[0, 1]
    # Half of what each action pays against the one that was drawn.
    assert min(abs(after - (50 + a / 2) / (100 + (a + b) / 2)) for a, b in PAYS.T) < 1e-12


@pytest.mark.parametrize("played", [HORSE, LINK], ids=["horse", "numbers"])
def test_the_kinds_means_are_those_of_their_subjects_and_make_up_the_whole(played):
    scenario = replace(Scenario.of(played), periods=9).with_population(subjects=3, mode="spread")
    scenario = scenario.with_others([Learners("replicator", 2)])
    whole, slots = paths_of(scenario), scenario.population.slots(played)
    theirs = deal_kinds(played, scenario.population.others, slots)[list(played.row_player)] == 1
    own = whole.curves["probabilities"].subjects[theirs].reshape(len(theirs), 2, -1)
    assert_allclose(whole.kinds[1].curves["probabilities"].mean, own.mean(axis=1))
    for measure, curves in whole.curves.items():
        crowd, few = (kind.curves[measure].mean for kind in whole.kinds)
        assert_allclose(((slots - 2) * crowd + 2 * few) / slots, curves.mean)


def test_a_mix_is_saved_and_pinned(tmp_path):
    scenario = replace(Scenario.of(HORSE), periods=9)
    scenario = scenario.with_others([Learners("mixed", 2, (("step", 0.25),), 2)], spare=1)
    pinned = with_pin(scenario, pin_of(scenario, 1))
    (path := tmp_path / "mix.json").write_bytes(work_bytes(Work(pinned)))
    assert read_work(path).scenario == pinned
    assert "with 2 as" in pin_name(pinned.with_others([]), pinned.pinned[0])
    (again,) = simulate_other_runs(HORSE, 9, pinned.pinned, ()).pinned
    assert_allclose(again.curves["payoffs"].mean, paths_of(scenario).curves["payoffs"].mean)
    assert not scenario.with_game(HUNT).population.others  # it has no third player


def test_the_command_gives_the_whole_and_each_kind():
    frame = api.simulate(
        "reinforcement", subjects=4, periods=2, others="impulse-response=1,step=0.25"
    )
    frame = frame[frame.period == 2].pivot(
        index=["player", "action"], columns="kind", values="probability"
    )
    assert set(frame["2 impulse-response"]) <= {0.25, 0.5, 0.75}
    assert_allclose(frame["all"], 0.75 * frame["1 reinforcement"] + frame["2 impulse-response"] / 4)


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ("ewa=3", "only 2"),
        ("ewa", "is not like"),
        ("ewa=1.5", "whole"),
        ("ewa=1,player=4", "1 to 3"),
        ("ewa=1,step=1", "no parameter"),
    ],
)
def test_a_mix_that_cannot_be_is_refused(others, cause):
    with pytest.raises(InputError, match=cause):
        api.simulate("reinforcement", subjects=2, others=others)


def test_a_role_without_a_name_goes_by_its_number_in_a_mix():
    nameless = replace(HORSE, players=("", "", ""))
    text = describe_learners(nameless, Learners("replicator", 2, player=1))
    assert text == "2 as Player 2 by replicator (rate 0.2)"


def test_a_learner_among_fixed_players_goes_to_the_best_reply_to_their_own_start():
    """Against 0.9 the first action pays 3.6 against 2.9, and against the common start it loses."""
    scenario = replace(Scenario.of(HUNT), periods=8).with_setting("step", 0.1)
    fixed = Learners("fixed-play", 1, player=1, start=(0.0, 1.0, 0.9, 0.1), model="Habit")
    whole = paths_of(scenario.with_others([fixed]))
    rising = np.minimum(0.5 + 0.1 * np.arange(8), 1)
    assert_allclose(whole.curves["probabilities"].mean[[0, 2]], [rising, [0.9] * 8])
    assert whole.title == "Mix of impulse response and habit"
    assert [kind.title for kind in whole.kinds] == ["Impulse response (1 of 2)", "Habit (1 of 2)"]


def test_a_fitted_start_is_saved_and_is_dropped_with_its_game(tmp_path):
    fixed = Learners("fixed-play", 1, start=(0.0, 1.0, 0.9, 0.1), model="Habit")
    scenario = Scenario.of(HUNT).with_others([fixed], spare=1)
    (path := tmp_path / "mix.json").write_bytes(work_bytes(Work(scenario)))
    assert read_work(path).scenario.population == scenario.population
    assert scenario.with_game(HORSE).population.others == (Learners("fixed-play"),)
    path.write_bytes(work_bytes(Work(scenario.with_others([replace(fixed, start=(1.0, 0.0))]))))
    with pytest.raises(InputError, match=r"others\[0\].start"):
        read_work(path)


def test_fixed_play_at_the_command_line_keeps_the_start():
    table = api.simulate(rule="replicator", subjects=2, periods=5, others=["fixed-play=1"])
    moves = table.groupby("kind").probability.agg(np.ptp)
    assert moves["2 fixed-play"] == 0 < moves["1 replicator"]
