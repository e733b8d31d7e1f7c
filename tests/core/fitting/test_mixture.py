"""Kinds of learner: the likelihood, EM, recovery of known kinds, and the commands."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.stats import betabinom, dirichlet_multinomial

from benchmarks.kinds import EVEN, placings, study_of
from core import api, workers
from core.data.generate import KIND, Design, generate
from core.data.loading import load_experiment
from core.errors import InputError
from core.fitting.dimensions import ANCHOR
from core.fitting.mixture.doubt import mean_shares
from core.fitting.mixture.em import best_of_each_set, em
from core.fitting.mixture.kinds import find_kinds, find_kinds_in_each
from core.fitting.mixture.people import subject_play
from core.fitting.mixture.predicting import mixed_play
from core.fitting.mixture.training import count_loss, kind_model
from core.fitting.models import fixed
from core.fitting.study import Study
from core.game.library import load_game
from core.jobs import Cancelled, Task
from main import main
from tests.games import HORSE

TWO = ("impulse-response", "reinforcement")
SMALL = replace(EVEN, settings=(("step", 0.04),), groups=6, subjects=2, periods=15)
TINY = replace(SMALL, groups=3, periods=5)


@pytest.fixture(scope="module")
def mixture():
    return find_kinds(study_of(SMALL, 0), TWO)


@pytest.fixture
def made(tmp_path):
    def made(words):
        assert main(["generate", *words.split(), "--output", str(tmp_path / "made.csv")]) == 0
        return tmp_path / "made.csv"

    return made


@pytest.mark.parametrize("game", ["horse", "rock-paper-scissors"])
def test_the_likelihood_is_scipys_dirichlet_multinomial(game):
    game = load_game(game)
    data = generate(game, Design("reinforcement", groups=1, subjects=2, periods=4, plays=20), 0)
    profile = game.shares(np.arange(1.0, game.action_count + 1))
    loss = count_loss(Study(data, data.treatments[0])).of(fixed(profile))
    point = np.array([[0.7], [0.5]])
    dispersion, noise = loss.values(point)[:, 0]
    prior = ((1 - noise) * profile + noise * game.uniform()) * (1 / dispersion - 1)
    counts = np.rint(20 * data.groups[0].choices[1:])
    expected = [
        dirichlet_multinomial.logpmf(counts[:, rows, slot], prior[rows], 20).sum()
        for rows in game.rows
        for slot in range(2)
    ]
    assert loss.plays == 20
    assert_allclose(-loss(point)[:-1, 0], expected)


def test_em_finds_the_likeliest_share():
    logs = np.random.default_rng(0).normal(size=(2, 200, 1))
    *ones, two = best_of_each_set(list(-logs), np.ones(200), [])
    best = minimize_scalar(
        lambda s: -np.log([s, 1 - s] @ np.exp(logs[..., 0])).sum(), bounds=(0, 1)
    )
    assert_allclose([one.losses.sum() for one in ones], -logs.sum(axis=(1, 2)))
    assert two.shares[0] == pytest.approx(best.x, abs=1e-3)
    assert two.losses.sum() == pytest.approx(best.fun)


def test_a_model_that_was_left_out_gets_to_try_the_place_of_a_kind():
    """The second model is fair for everyone, or the best for the last five alone."""
    first, second = np.repeat([[0.0, 9], [9, 0]], 5, axis=0).T
    fair, own = np.repeat([[1.0, 90], [6, 2]], 5, axis=0).T
    lures = 90 - 200 * np.eye(10)[:, :5] + 110 * np.eye(10)[:, 5:]  # spoil the leaning start
    tables = [first[:, None] + 2, np.column_stack([fair, own, lures]), second[:, None] + 3]
    (known,) = em(tables, np.ones((1, 10)), np.array([[second, 0 * first, first]]) / 9)
    found = next(
        one for one in best_of_each_set(tables, np.ones(10), [known]) if one.kinds == [0, 1]
    )
    assert found.points[1] == 1
    assert found.losses.sum() < known.losses.sum()


def test_probabilities_carry_the_doubt_between_models_that_fit_alike():
    study = study_of(replace(TINY, rule="reinforcement", others=(), periods=8), 100)
    models = "reinforcement", "habit"
    bics = np.array([find_kinds(study, [model]).sizes[0].bic for model in models])
    odds, found = np.exp((bics.min() - bics) / 2), find_kinds(study, models, count=1)
    assert [kind.model for kind in found.found] == [models[bics.argmin()]]
    assert len(found.possible) == 2
    assert_allclose(found.probabilities - odds / odds.sum(), 0, atol=0.02)
    assert_allclose(subject_play(found, 0).probabilities[-1], found.probabilities[0])
    assert any("by BIC" in note for note in found.notes)


def test_single_choices_of_slow_learners_who_start_apart_place_nobody_for_sure():
    study = study_of(replace(SMALL, plays=1, periods=20), 0)
    found = find_kinds(study, ("reinforcement", "habit"))
    assert found.study.is_anchored
    assert found.alike == ((0, 1),)
    assert found.summary.startswith("One kind is enough")
    assert found.probabilities.max() < 0.9
    assert_allclose(subject_play(found, 0).probabilities[-1], found.probabilities[0])


@pytest.mark.parametrize("odds", [1, 0.1])
def test_the_mean_shares_of_alike_models_have_their_closed_form(odds):
    """Each of three subjects is twice as likely under the first model. The third is apart."""
    logs = np.log([[2, 1, 1e-99]] * 3 + [[1e-99, 1e-99, 1]])
    linked = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]], dtype=bool)
    # The first alone, the second alone, or a uniform part s of it with the likelihood (1 + s)³.
    part = odds * (8 + 49 / 20) / (odds * (8 + 15 / 4) + 1)
    found = mean_shares(logs, np.array([0.75, 0, 0.25]), linked, -np.log([odds, 1, 1]))
    assert_allclose(found, [0.75 * part, 0.75 * (1 - part), 0.25], atol=0.015)


def test_an_anchors_interval_holds_all_anchors_that_predict_alike_or_none(mixture):
    study, least = mixture.study, 1 / SMALL.periods
    plain = count_loss(study)
    loss = plain.of(kind_model(study, "reinforcement", plain, plain.sizes))
    points = np.full((len(loss.dimensions), 50), 0.5)
    points[loss.dimensions.index(ANCHOR)] = np.linspace(0, 1, 50)
    alike = loss(points)[:, loss.estimates(points)["anchor"] <= least]
    assert alike.shape[1] > 2
    assert_allclose(alike - alike[:, :1], 0, atol=1e-9)
    anchors = [e for kind in mixture.kinds for e in kind.estimates if e.name == "anchor"]
    assert any(e.low == 0 for e in anchors)
    assert all(e.high >= least and (e.low == 0 or e.low > least) for e in anchors)


def test_known_kinds_are_found(mixture):
    claimed, right = placings(mixture)
    assert right.mean() >= 0.9
    assert abs(claimed.mean() - right.mean()) < 0.08
    assert [size.is_behind for size in mixture.sizes] == [True, False]
    assert mixture.sizes[1].bic < mixture.sizes[0].bic
    assert all(kind.low < 0.5 < kind.high for kind in mixture.kinds)
    assert dict(mixture.kinds[0].settings)["step"] == pytest.approx(0.04, rel=0.15)
    assert not mixture.alike


def test_one_kind_gives_one_kind_and_its_twin_is_named():
    study = study_of(replace(SMALL, rule="reinforcement", others=(), groups=4), 0)
    found = find_kinds(study, ("reinforcement", "stochastic-reinforcement", "uniform"))
    assert [kind.share for kind in found.kinds] == [1, 0, 0]
    assert found.alike == ((0, 1),)
    assert "Reinforcement and Stochastic reinforcement cannot be told apart" in found.summary
    assert "enough: Reinforcement (or Stochastic reinforcement)." in found.summary


def test_those_who_never_learn_lean_to_habit_and_not_to_a_rule_that_can_stand_still():
    still = Design("replicator", (("rate", 0.0),), groups=6, periods=12, plays=20)
    assert find_kinds(study_of(still, 0)).probabilities[:, 2].mean() > 0.5


def test_a_subjects_play_gives_their_probabilities_by_bayes_rule(mixture):
    for subject in (0, 9, 35):
        play, odds = subject_play(mixture, subject), []
        (row, _) = np.flatnonzero(~np.isnan(play.observed[0]))
        assert np.isnan(play.predicted[:, 0]).all()
        for kind, own in zip(mixture.kinds, play.predicted[:, 1:, row], strict=True):
            weight = 1 / next(e.value for e in kind.estimates if e.name == "dispersion") - 1
            counts = np.rint(100 * play.observed[1:, row])
            odds.append(betabinom.pmf(counts, 100, weight * own, weight * (1 - own)).prod())
        odds = np.multiply(odds, [kind.share for kind in mixture.kinds])
        assert_allclose(mixture.probabilities[subject], odds / odds.sum(), rtol=1e-5)
        assert_allclose(play.probabilities[-1], odds / odds.sum(), rtol=1e-5)


def test_a_prediction_learns_the_kind_from_earlier_periods_only():
    def predicted(study):
        plain = count_loss(study)
        losses = [plain.of(kind_model(study, name, plain, plain.sizes)) for name in TWO]
        return mixed_play(losses, [np.full(4, 0.5)] * 2, np.array([0.3, 0.7]), 0)

    study = study_of(TINY, 0)
    groups = [replace(group, choices=group.choices.copy()) for group in study.groups]
    for group in groups:
        group.choices[3] = 1 - group.choices[3]
    changed = replace(study, experiment=replace(study.experiment, groups=tuple(groups)))
    gaps = abs(predicted(study) - predicted(changed)).max(axis=(1, 2))
    assert gaps[:4].max() == 0 < gaps[4]


def test_the_mixture_ranks_above_its_kinds_on_mixed_data(made):
    data = made(f"--rule {' '.join(TWO)} --set step=0.04 --groups 6 --subjects 2 --periods 15")
    scores = api.rank(data, models=["mixture", *TWO]).set_index("model").score
    assert scores.idxmin() == "mixture"


@pytest.mark.parametrize(
    ("game", "design", "models"),
    [
        ("horse", "--groups 1 --as-played", "mean markov nash"),
        ("horse", "--groups 2", "levels repeat uniform"),
        ("eleven-twenty", "--groups 2", "nearby qre"),
    ],
)
def test_any_model_can_be_a_kind(made, game, design, models):
    data = made(f"--game {game} --rule reinforcement replicator --periods 4 {design}")
    asked = {"game": game, "models": models.split(), "kinds": len(models.split())}
    by_subject = api.mixture(data, **asked).groupby(["group", "subject"]).probability
    assert_allclose(by_subject.sum(), 1)
    assert (by_subject.size() == asked["kinds"]).all()


def test_the_numbers_are_the_same_on_any_number_of_cores(monkeypatch):
    def results(cores):
        monkeypatch.setattr(workers, "usable_cores", lambda: cores)
        found = find_kinds_in_each([study_of(TINY, 0), study_of(TINY, 1)], ["habit", "qre"], 2)
        return [(one.probabilities.tolist(), one.sizes) for one in found]

    monkeypatch.setattr(workers, "WORTH_A_POOL", 0)
    assert results(1) == results(2)


def test_it_shows_progress_and_can_be_cancelled():
    task = Task(lambda: setattr(task, "cancelled", task.done > 0.2))
    with pytest.raises(Cancelled):
        task.run(lambda: find_kinds(study_of(TINY, 0), TWO))
    assert task.done < 0.5


def test_mixed_data_has_the_shares_asked_for_and_loads_with_its_kinds(made):
    path = made("--rule mixed=0.25 ewa replicator=1/4 --groups 4 --periods 2")
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines()))
    kinds = [kind for *_, kind in {(row["group"], row["subject"], row[KIND]) for row in rows}]
    assert [kinds.count(rule) for rule in ("mixed", "ewa", "replicator")] == [9, 18, 9]
    data = load_experiment([path], HORSE)
    assert data.synthetic
    assert (KIND, "ewa") in data.levels()


@pytest.mark.parametrize(
    "rules", ["mixed=0.7 ewa=0.7", "mixed=1 ewa", "mixed=0.5", "ewa ewa", "ewa=x mixed", "no ewa"]
)
def test_shares_that_make_no_mixture_are_refused(rules):
    with pytest.raises(InputError, match="rule"):
        api.generate(rules.split())


def test_a_model_that_does_not_apply_is_named():
    with pytest.raises(InputError, match="Impulse balance cannot be a kind"):
        find_kinds(study_of(TINY, 0), ["habit", "impulse-balance"])
