import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from core.commands.run import run_command
from core.errors import InputError
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Work
from core.tables.csv import csv_bytes
from gui import theme
from tests.experiments import HEADER, as_csv, horse_rows
from tests.gui.conftest import FEW_MODELS as MODELS
from tests.gui.gestures import click, drop, has_colour, pick
from tests.gui.test_access import faults

ROWS = list(horse_rows(groups=5))


pytestmark = pytest.mark.usefixtures("few_models")


@pytest.fixture
def path(write):
    return write(as_csv(ROWS, HEADER))


@pytest.fixture
def view(window, path):
    window.commands["Fit"].trigger()
    assert window.view.open_button.isVisible()
    drop(window.view, path)
    return window.view


@pytest.fixture
def printed(capsys):
    def printed(command, *words):
        run_command(command, list(map(str, words)))
        rows = list(csv.reader(io.StringIO(capsys.readouterr().out)))
        return [tuple(map(number_or_text, row[1:])) for row in rows if row[0] == "A"]

    return printed


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def choose(view, model):
    click(view.chart, view.chart.row_rect(view.chart.models.index(model)).center().toPoint())


def records(view):
    return list(csv.DictReader(io.StringIO(csv_bytes(view.numbers()).decode("utf-8-sig"))))


def test_opening_it_draws_the_commands_ranking(view, path, printed):
    expected = printed("rank", path, "--model", *MODELS)
    saved = [
        (r["model"], *(float(r[k]) for k in ("score", "low", "high")), r["verdict"])
        for r in records(view)
    ]
    assert saved == expected
    assert view.chart.models == [*(row[0] for row in expected), "impulse-balance"]
    assert view.headline.text() == f"{view.ranking.scored[0].title} predicts best"
    area, (low, high) = view.chart.area, view.chart.ranges[0]
    at, best = next((at, s) for at, s in enumerate(view.ranking.scored) if s.model in MODELS)
    x = area.left() + (best.score - low) / (high - low) * area.width()
    dot = QPoint(round(x), round(view.chart.row_rect(at).center().y()))
    assert has_colour(view.chart, dot, theme.PLAYERS[0] if best.is_level else theme.MUTED)
    choose(view, "impulse-balance")
    assert "only for 2 × 2 games" in view.details.message.text()


def test_estimates_are_the_commands_and_replay_with_the_same_msd(view, window, path, printed):
    first = view.ranking
    choose(view, "replicator")
    click(view.details.pages["estimates"])
    for method, title in (("likelihood", "Likelihood"), ("msd", "Replay MSD")):
        pick(view.details.method, title)
        expected = printed("fit", path, "--model", "replicator", "--method", method)
        assert [row[:4] for row in view.details.estimates.table.rows] == [r[1:] for r in expected]
    assert not faults(window)
    click(view.details.uses["data"])
    compared = window.views["data"].compared
    assert (window.view, compared.comparison.rules[-1]) == (window.views["data"], "replicator")
    assert compared.mean_msd[-1] == pytest.approx(view.details.fitted.loss)
    window.commands["Fit"].trigger()
    assert view.ranking is first


def test_the_overlay_and_the_parts_agree_with_the_data(view):
    choose(view, "reinforcement")
    lines = view.details.plot.figure.lines
    later = [r[6] / 100 for r in ROWS if r[0] == "A" and r[4] == 3 and 2 <= r[2] <= 10]
    assert [line.dashed for line in lines] == [False] * 3 + [True] * 3
    assert lines[2].y[0] == pytest.approx(np.mean(later))
    predicted = [float(r["probability"]) for r in records(view) if r["series"] == "predicted"]
    assert_allclose(predicted, np.array([line.y for line in lines[3:]]).T.ravel())
    score = next(s.score for s in view.ranking.scored if s.model == "reinforcement")
    for page, count in (("groups", 5), ("subjects", 45)):
        click(view.details.pages[page])
        scores = [row[-2] for row in view.details.scores.table.rows]
        choices = [21 + int(row[0]) for row in view.details.scores.table.rows]
        assert (len(scores), np.average(scores, weights=choices)) == (count, pytest.approx(score))
        assert_allclose(view.details.pairs.points[0], scores)
        assert not view.details.pairs.area.isEmpty()
        assert not faults(view.window())


def test_keys_pick_models_and_a_treatment_is_ranked_once(view, window):
    first = view.ranking
    for key, at in ((Qt.Key.Key_Down, 0), (Qt.Key.Key_Down, 1), (Qt.Key.Key_Up, 0)):
        QTest.keyClick(view.chart, key)
        assert window.store.scenario.fit.model == first.scored[at].model
    pick(view.treatment, "B")
    assert view.ranking.study.treatment == "B"
    pick(view.treatment, "A")
    assert view.ranking is first
    pick(view.start, "Uniform play")
    assert "equal probabilities" in view.notes.text()
    assert "fitted anchor" in view.notes.text()
    pick(view.anchor, "Off")
    assert "no anchor" in view.notes.text()


def test_an_audience_reads_why_a_model_is_left_out(view, window):
    window.presenter.begin(None)
    assert view.left_out.isVisible()
    assert view.left_out.text().endswith("is defined only for 2 × 2 games.")


def test_a_stopped_ranking_says_so_and_is_not_kept(view, window):
    window.store.set(window.store.scenario.with_selection(treatment="B"))
    window.escape()
    assert "stopped" in view.verdict.text()
    assert view.ranking is None
    pick(view.treatment, "A")
    pick(view.treatment, "B")
    assert (view.ranking.study.treatment, view.ranking.waiting) == ("B", ())
    window.store.edit(seed=1)
    window.commands["Close data"].trigger()
    assert "rank_models" not in window.runner.running


def test_one_synthetic_group_is_marked_and_ranked_by_its_subjects(view, window, write):
    rows = [("synthetic", *row[1:]) for row in ROWS if row[:2] == ("A", 1)]
    drop(view, write(as_csv([(*r[:5], r[6]) for r in rows], HEADER.replace("match,", ""))))
    assert view.badge.isVisible()
    assert {one.model for one in view.ranking.scored} >= {"reinforcement", "replicator"}
    assert "predicts this group best" in view.headline.text()
    assert "Each of 9 subjects is held out" in view.notes.text()
    assert "holds for it alone" in view.notes.text()
    drop(view, write(as_csv(horse_rows(treatments="A", groups=1, subjects=1)), "three.csv"))
    assert "needs two" in view.verdict.text()
    assert view.numbers() is None


def test_the_settings_are_saved_and_checked(view, window, tmp_path):
    def read_back(scenario):
        (tmp_path / "a.json").write_bytes(work_bytes(Work(scenario)))
        return read_work(tmp_path / "a.json").scenario

    scenario = window.store.scenario.with_view_settings(
        "fit", model="nash", initial="mean", anchor="off"
    )
    assert read_back(scenario).fit == scenario.fit
    with pytest.raises(InputError, match=r"fit\.model"):
        read_back(replace(scenario, fit=replace(scenario.fit, model="oracle")))


def test_the_mixture_is_ranked_on_request(view):
    assert "mixture" not in view.chart.models
    view.store.edit_view("kinds", models=("habit", "uniform"))
    pick(view.mixture, "Ranked")
    assert "mixture" in [scored.model for scored in view.ranking.scored]
    assert "The mixture is of Habit and Uniform play" in view.notes.text()
