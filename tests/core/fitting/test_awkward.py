"""Fits and rankings of data that is not as tidy as a generated study."""

import csv
from dataclasses import replace
from math import inf, nan

import numpy as np
import pytest

from core.data.loading import load_experiment
from core.errors import InputError
from core.fitting import estimates
from core.fitting.estimates import Estimate, fit_model
from core.fitting.ranking import rank_models
from core.fitting.study import Study
from core.jobs import last
from core.rules.registry import RULES
from main import main
from tests import games
from tests.core.fitting.test_fitting import CYCLE, study_of
from tests.core.rules.test_beyond_the_paper import table_game

PAYOFFS = np.array([[[10, 0], [9, 10]], [[8, 18], [9, 8]]])
SMALL = {"plays": 1, "groups": 5, "periods": 10}


@pytest.mark.parametrize("unit", [1e-4, 1e5])
def test_the_unit_of_payoffs_does_not_change_a_score(unit):
    study = study_of("ewa", CYCLE, **{**SMALL, "groups": 3})
    scaled = replace(study, experiment=replace(study.experiment, game=table_game(PAYOFFS * unit)))
    names = ["reinforcement", "impulse-matching", "fictitious-play", "self-tuning-ewa"]
    usual, other = (
        {one.model: one.score for one in last(rank_models(own, names)).scored}
        for own in (study, scaled)
    )
    assert other == pytest.approx(usual, abs=0.005)


def test_a_fit_to_huge_payoffs_is_a_setting_that_the_rule_allows():
    study = study_of("ewa", CYCLE, **{**SMALL, "groups": 2})
    study = replace(study, experiment=replace(study.experiment, game=table_game(PAYOFFS * 10**15)))
    for rule in ("reinforcement", "self-tuning-ewa"):
        parameter, fitted = RULES[rule].parameters[0], fit_model(study, rule, "likelihood")
        value = RULES[rule](dict(fitted.settings)).settings[parameter.name]
        assert parameter.low <= value <= parameter.high


def test_a_group_with_nothing_to_score_is_never_resampled():
    drawn = study_of("ewa").resamples(np.array([0, 3, 0, 0, 2, 0]), 200)
    assert (drawn[:, [1, 4]].sum(axis=1) == 2).all()
    assert drawn.sum() == 400


def test_an_estimate_is_the_best_point_that_any_search_found(monkeypatch):
    study = study_of("fictitious-play", **SMALL)
    thorough = fit_model(study, "fictitious-play", "likelihood")
    monkeypatch.setattr(estimates, "_STARTS", 0)  # the first search stops at its screen
    hasty = fit_model(study, "fictitious-play", "likelihood")
    assert hasty.loss == pytest.approx(thorough.loss, abs=1e-3)


@pytest.mark.parametrize(
    ("numbers", "outside"),
    [
        ((0.1, 0.2, 0.3), True),
        ((inf, 1, 2), True),
        ((0.2, 0.2, 0.3), False),
        ((inf, 1, inf), False),
        ((0.1, nan, nan), False),
    ],
)
def test_an_interval_that_leaves_out_its_estimate_says_so(numbers, outside):
    assert ("leaves out" in Estimate("phi", *numbers).caveat) == outside


def test_a_model_without_parameters_gives_its_score(write, capsys):
    # Matching pennies balances at a half, so always choosing "a" is 50 points off.
    text = games.simultaneous_text("ab", lambda own: [int(own[0] == own[1]), int(own[0] != own[1])])
    data, game = write("period,subject,role,choice\n1,1,1,a\n1,2,2,a"), write(text, "g.efg")
    options = ["--model", "impulse-balance", "--method", "msd"]
    assert main(["fit", str(data), "--game", str(game), *options]) == 0
    out, notes = capsys.readouterr()
    (row,) = csv.DictReader(out.splitlines())
    assert (row["parameter"], float(row["estimate"])) == ("msd", 50**2)
    assert "no free parameter" in notes


def test_a_loss_says_whether_it_counts_first_choices():
    study = study_of("ewa", CYCLE, **{**SMALL, "groups": 2})
    assert "with first" in fit_model(study, "impulse-balance", "likelihood").note
    assert "without first" in fit_model(study, "replicator", "likelihood").note


def three_actions_with_drop_outs(write, periods):
    random, rows = np.random.default_rng(0), ["group,period,subject,match,choice"]
    for group, period, subject in np.ndindex(3, periods, 4):
        if period < 2 or random.random() > 0.25:
            choice = random.choice(["rock", "paper", "scissors"])
            rows.append(f"{group},{period},{subject},{(subject + period) % 4 // 2},{choice}")
    game = games.game(games.rock_paper_scissors())
    experiment = load_experiment([write("\n".join(rows))], game, None, "utf-8")
    return Study(experiment, experiment.treatments[0]), len(rows) - 1


def test_without_roles_and_with_drop_outs_each_later_choice_is_scored_once(write):
    study, choices = three_actions_with_drop_outs(write, 6)
    ranking = last(rank_models(study))
    assert sum(subject.choices for subject in ranking.subjects) == choices - 12
    assert [name for name, _ in ranking.left_out] == ["impulse-balance"]
    scores = {one.model: one.score for one in ranking.scored}
    assert scores["nash"] == pytest.approx(np.log(3))
    assert np.isfinite(list(scores.values())).all()
    assert "fitted noise" in " ".join(ranking.notes)


def test_one_period_is_refused(write):
    study, _ = three_actions_with_drop_outs(write, 1)
    with pytest.raises(InputError, match="chose twice"):
        next(rank_models(study))
    with pytest.raises(InputError, match="chose twice"):
        fit_model(study, "ewa", "likelihood")
