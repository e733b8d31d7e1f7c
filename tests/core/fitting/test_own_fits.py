"""Each model fitted to each subject alone, and the sentence that comes from those fits."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import differential_evolution

from benchmarks.kinds import study_of
from core import api
from core.data.generate import Design
from core.fitting.mixture.own_fits import own_fits
from core.fitting.mixture.training import count_loss, kind_model
from core.game.library import load_game
from core.rules.registry import PAPER_RULES, RULES
from core.scenario.opening import open_play
from core.scenario.scenario import Scenario
from core.tables.csv import csv_bytes
from core.tables.play import record_table
from core.teaching.play.periods import play_session
from core.teaching.play.session import Session, Setup

STEPPING = Design("impulse-response", (("step", 0.04),), groups=4, subjects=2, periods=15)


def test_subjects_own_steps_are_near_their_true_one():
    steps = [
        fit.estimates[0] for (fit,) in own_fits(study_of(STEPPING, 0), [STEPPING.rule]).values()
    ]
    assert np.median([step.value for step in steps]) == pytest.approx(0.04, rel=0.15)
    assert np.mean([step.low <= 0.04 <= step.high for step in steps]) >= 0.75


def test_a_step_is_found_where_the_usual_one_predicts_worse_than_an_even_guess():
    design = replace(STEPPING, settings=(("step", 0.1),), periods=7)
    fits = own_fits(replace(study_of(design, 0), anchor="off"), [design.rule]).values()
    assert np.mean([0.05 < fit.estimates[0].value < 0.2 for (fit,) in fits]) >= 0.9


@pytest.mark.parametrize("plays", [1, 20])
def test_the_likelihood_is_near_that_of_a_search_for_one_subject(plays):
    design = Design("replicator", groups=1, subjects=1, periods=12, plays=plays)
    study = replace(study_of(design, 0), anchor="fitted", initial="mean")
    plain = count_loss(study)
    loss = plain.of(kind_model(study, design.rule, plain, plain.sizes))
    for who, (fit,) in own_fits(study, [design.rule]).items():
        row = plain.row_of(who.group, who.seats[0])
        best = differential_evolution(
            lambda points, row=row: loss(points)[row],
            [(0, 1)] * len(loss.dimensions),
            rng=0,
            tol=1e-4,
            polish=False,
            vectorized=True,
            updating="deferred",
        )
        assert fit.log_likelihood == pytest.approx(-best.fun, abs=0.1)
        assert fit.by_period.sum() + loss.orderings[row] == pytest.approx(fit.log_likelihood)


def test_the_rule_that_a_subject_is_told_leads_the_table_of_their_saved_play(tmp_path):
    """Defecting pays more whatever the other does, so even steps toward it are impulse response."""
    game = load_game("prisoners-dilemma")
    session = Session.begin(game, Setup(periods=12))
    for period in range(12):
        session = session.with_choice((80 - 5 * period, 20 + 5 * period))
    played = play_session(game, session)
    (path := tmp_path / "play.csv").write_bytes(csv_bytes(record_table(played, None)))
    table = api.mixture(path, game="prisoners-dilemma", models=PAPER_RULES, table="subjects")
    found = table.set_index(["parameter", "model"]).estimate
    assert found["step", "impulse-response"] == pytest.approx(0.05)
    best = RULES[found["log-likelihood"].idxmax()].title
    sentence = open_play(Scenario.of(game), played).notice
    assert f"resembled {best}" in sentence.replace("the rules ", "")
