from dataclasses import replace
from fractions import Fraction
from math import exp, prod

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.errors import InputError
from core.jobs import last
from core.rules.attractions import AttractionRule
from core.rules.registry import RULES
from core.rules.reinforcement import PropensityRule
from core.scenario.pinning import pin_name, pin_of, simulate_other_runs, with_pin
from core.scenario.scenario import Scenario
from core.simulate.engine import Intervention
from core.simulate.paths import engine_for, simulate_paths
from core.simulate.population import Population
from core.teaching.by_hand.working import Question, work_out
from tests.games import (
    HORSE,
    HORSE_RULES,
    POKER,
    game,
    horse_profile,
    random_game,
    random_profile,
    simultaneous_text,
)

PARAMETERS = [Fraction(text) for text in ("0.1", "0.2", "0.5", "0.9")]


def number(text):
    return Fraction(text.replace("−", "-"))


def worth(shown):
    if not shown.operator:
        return number(shown.text)
    first, *rest = map(worth, shown.parts)
    if shown.operator == "exp":
        return Fraction(exp(first))
    if shown.operator == "/":
        return first / rest[0]
    return {"+": first + sum(rest), "−": first - sum(rest), "×": first * prod(rest)}[shown.operator]


def numbers_in(shown):
    return [n for part in shown.parts for n in numbers_in(part)] or [abs(number(shown.text))]


def horse(rule, *start, **settings):
    people = Population(tuple(horse_profile(*start)))
    return Scenario(HORSE, people, rule=rule, settings=tuple(settings.items()), runs=1)


def board(scenario, period, infoset, subject=0):
    question = Question(scenario.simulation, period, infoset, subject)
    return {section.title: section.lines for section in work_out(question).sections}


def check_board(sections):
    """Each line adds up as written, and uses only numbers that stand above it."""
    known = [0, 1]
    for title, lines in sections.items():
        from_the_tree = title.endswith("values") or title in ("Reached", "Beliefs", "Payoff")
        for line in lines:
            if line.sign:
                error = abs(worth(line.sum) - number(line.result))
                assert (error == 0) == (line.sign == "=")
                assert error <= 0.500001 * 10 ** -max(4, len(line.result.partition(".")[2]))
                for used in () if from_the_tree else numbers_in(line.sum):
                    # Only parameters, counts and a player's lowest payoff come from elsewhere.
                    assert used in (*PARAMETERS, *range(20)) or any(
                        abs(used - above) < 1e-4 for above in known
                    )
            elif line.sum and line.sum.operator in "<=>":
                values = [number(part.text) for part in line.sum.parts]
                assert len(set(values)) == (1 if line.sum.operator == "=" else len(values))
                assert values == sorted(values, reverse=line.sum.operator == ">")
            elif line.sum:
                known += numbers_in(line.sum)
            known += [abs(number(line.result))] if line.result else []


@pytest.mark.parametrize("rule", HORSE_RULES)
@pytest.mark.parametrize("seed", range(12))
def test_the_written_terms_give_the_engines_next_state(rule, seed):
    tree = random_game(seed, reverse=seed % 2)
    people = Population(tuple(random_profile(tree, seed)), "spread", (), seed % 3 / 2, 1 + seed % 3)
    made = (Intervention(3, 0, tuple(random_profile(tree, seed + 1)[tree.rows[0]])),)
    settings = (("propensity", 7.0), ("step", 0.1), ("values", float(seed % 4 == 0)))
    scenario = Scenario(tree, people, rule=rule, settings=settings, runs=2, interventions=made)
    engine = engine_for(tree, RULES[rule](dict(settings)), people, 0, 2)
    play = np.concatenate([stretch.play for stretch in engine.run_with(made, 10)])
    for period in (1, 3, 9):
        for infoset, rows in enumerate(tree.rows):
            subject = (period + infoset) % people.subjects
            sections = board(scenario, period, infoset, subject)
            check_board(sections)
            after = [float(worth(line.sum)) for line in sections["Next period"]]
            assert_allclose(after, play[period, rows, subject, 0], atol=1e-4)
            steps = [lines[0] for lines in sections.values() if "step from" in lines[0].remark]
            if rule == "impulse-response":
                names = tree.infosets[infoset].names
                gainer, loser = (p.name for p in steps[0].sum.parts) if steps else (None, None)
                moves = [0.1 * ((name == gainer) - (name == loser)) for name in names]
                assert_allclose(play[period - 1, rows, subject, 0] + moves, after, atol=1e-12)


def test_the_horses_first_period_as_on_paper():
    sections = board(horse("reinforcement", 0.5, 0.5, 0.5), 1, 0)
    assert [line.result for line in sections["Ex-ante values"]] == ["1.5", "1.5"]
    assert [line.result for line in sections["New propensities"]] == ["50.75", "50.75"]
    beliefs = board(horse("impulse-response", 0.5, 0.5, 0.5), 1, 2)["Beliefs"]
    assert [(line.name, line.result) for line in beliefs] == [
        ("after L", "0.6667"),
        ("after R, L", "0.3333"),
    ]


def test_rounding_neither_hides_nor_makes_a_tie():
    tie = board(horse("impulse-response", 0.5, 0.5, 0.25), 1, 1)["Impulse"][0]
    near = board(horse("impulse-response", 0.5, 0.5, 0.250001, step=1e-6), 1, 1)["Impulse"][0]
    assert (tie.sum.operator, [part.text for part in tie.sum.parts]) == ("=", ["1", "1"])
    assert (near.sum.operator, [part.text for part in near.sum.parts]) == (">", ["1.000004", "1"])


def test_a_long_sum_says_what_it_leaves_out():
    tree = game(simultaneous_text("abcde", lambda acts: [ord(max(acts)) - 96] * 3, players=3))
    sections = board(replace(Scenario.of(tree), rule="reinforcement"), 2, 1)
    check_board(sections)
    assert sections["Ex-ante values"][0].sum.parts[-1].name == "21 more terms"


def test_a_new_rule_gets_its_arithmetic_unasked(monkeypatch):
    class Forgetful(PropensityRule):
        name = "forgetful"

        def update(self, state, seen):
            kept = state[0] * 0.9
            kept += np.exp(seen.conditional())
            return (kept,)

    monkeypatch.setitem(RULES, "forgetful", Forgetful)
    line = board(horse("forgetful", 0.5, 0.5, 0.5), 1, 1)["Next period"][1]
    assert float(worth(line.sum)) == pytest.approx((45 + np.e) / (90 + np.e + np.e**2), abs=1e-4)


@pytest.mark.parametrize(
    ("rule", "start", "row", "typed", "said"),
    [
        ("impulse-response", (0.5, 0.5, 0.5), 3, "0,49", "Right"),
        ("impulse-response", (0.5, 0.5, 0.5), 3, "49 %", "Right"),
        ("reinforcement", (0.5, 0.5, 0.5), 3, "49.9%", "Right"),
        ("reinforcement", (0.5, 0.5, 0.5), 3, "49.85%", "No single slip"),
        ("impulse-response", (0.5, 0.5, 0.5), 3, "0.51", "wrong direction"),
        ("impulse-response", (0.5, 0.5, 0.5), 3, "0.5", "stayed"),
        ("impulse-response", (0.5, 0.5, 0.5), 3, "0.4", "by 0.1 and not by one step of 0.01"),
        ("impulse-response", (0.5, 0.5, 0.5), 1, "0.51", "moved on a tie"),
        ("impulse-response", (0.5, 1, 0), 3, "1.01", "past a bound"),
        ("impulse-response", (0, 0.5, 0.5), 3, "0.5", "used ex-ante values"),
        # Player 2's values are 1.5 and 1 ex ante, and 2 and 1 if conditional.
        ("reinforcement", (0.5, 0.5, 0.5), 3, f"{50.5 / 101.25:.6f}", "Right"),
        ("reinforcement", (0.5, 0.5, 0.5), 3, f"{51 / 102.5:.6f}", "weight of own play"),
        ("reinforcement", (0.5, 0.5, 0.5), 3, f"{50.5 / 101.5:.6f}", "used conditional values"),
        ("reinforcement", (0.5, 0.5, 0.5), 3, f"{50.5 / 100.5:.6f}", "let only one action gain"),
        ("reinforcement", (0.5, 0.5, 0.5), 3, "0.5", "left it as it was"),
        ("reinforcement", (0.5, 0.5, 0.5), 3, "0.9", "No single slip"),
        ("payoff-matching", (0.5, 0.5, 0.5), 3, f"{50.5 / 101.25:.6f}", "once too often"),
    ],
)
def test_a_prediction_is_marked_with_its_slip(rule, start, row, typed, said):
    question = Question(horse(rule, *start).simulation, 1, 0, guesses=((row, typed),))
    (marked,) = work_out(question).marks
    assert said in marked.comment
    assert marked.right == (said == "Right")


@pytest.mark.parametrize(
    ("rule", "guess", "said", "step"),
    [  # Player 3's ex-ante values are 1/2 and 5/4, and the conditional ones 1/3 and 4/3.
        ("self-tuning-ewa", 1 / (1 + exp(-0.75 / 2)), "weight of own play", "Payoff"),
        ("replicator", 0.5 * (1 + 0.2 * 0.5 / 2), "conditional values", "Ex-ante values"),
        ("impulse-matching", 1.25 / 1.75, "weight of own play", "Impulses"),
        ("fictitious-play", 0.8, "No single slip", ""),
    ],
)
def test_a_slip_points_at_the_first_step_that_it_spoils(rule, guess, said, step):
    asked = Question(horse(rule, 0.5, 0.5, 0.5).simulation, 1, 0, guesses=((5, f"{guess:.5f}"),))
    (marked,) = work_out(asked).marks
    assert (said in marked.comment, marked.section) == (True, step)


def means(scenario):
    return last(simulate_paths(scenario.simulation)).paths[0].curves["probabilities"].mean


@pytest.mark.parametrize("rule", HORSE_RULES)
def test_an_intervention_keeps_the_past_and_the_sum_of_propensities(rule):
    plain = horse(rule, 0.5, 0.5, 0.5)
    moved = plain.with_intervention(20, means(plain)[:, 19], 3, 0.9)
    assert_array_equal(means(moved)[:, :19], means(plain)[:, :19])
    assert_allclose(means(moved)[:, 19], [*means(plain)[:2, 19], 0.1, 0.9, *means(plain)[4:, 19]])
    engine = engine_for(HORSE, RULES[rule](), plain.population, 0, 1)
    before = list(engine.run(19))[-1].after
    old, new = (
        engine.state_of(at, 1, 0)[-1].ravel()
        for at in (before, engine.intervened(before, moved.interventions))
    )
    if issubclass(RULES[rule], AttractionRule):
        assert_array_equal(new, old)  # experience is kept
    else:
        assert_allclose(new, old.sum() * np.array([0.1, 0.9]))


def test_impulse_response_goes_on_as_from_a_new_start():
    plain = horse("impulse-response", 0.5, 0.5, 0.5)
    moved = means(plain.with_intervention(20, means(plain)[:, 19], 5, 0.1))
    assert_array_equal(moved[:, 19:], means(horse(plain.rule, *moved[1::2, 19]))[:, :-19])


def test_a_checkpoint_is_only_a_short_cut():
    made = (Intervention(30, 1, (0.25, 0.75)),)
    scenario = replace(
        Scenario.of(game(POKER)), rule="stochastic-reinforcement", interventions=made
    )
    checkpoint = last(simulate_paths(scenario.simulation)).paths[0].checkpoints[0]
    question = Question(scenario.simulation, checkpoint.period + 1, 1)
    assert work_out(question, checkpoint).sections == work_out(question).sections


def test_an_intervention_that_does_not_fit_is_refused():
    scenario = replace(Scenario.of(HORSE), interventions=(Intervention(2, 7, (0.5, 0.5)),))
    with pytest.raises(InputError, match="period 2 does not fit"):
        means(scenario)


def test_a_pinned_run_outlasts_edits():
    first = horse("mixed", 0.2, 0.3, 0.4, step=0.05).with_payoff(4, 1, Fraction(7, 3))
    later = with_pin(first, pin_of(first, 1)).with_setting("step", 0.1).with_payoffs_of(HORSE)
    (paths,) = simulate_other_runs(HORSE, later.periods, later.pinned, ()).pinned
    assert_array_equal(paths.curves["probabilities"].mean, means(first))
    assert pin_name(later, later.pinned[0]) == "Mixed, step 0.05, edited payoffs"
