from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.data.generate import KIND, Design, generate
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Work
from core.scenario.replaying import why_no_replay
from core.scenario.scenario import Scenario
from core.simulate.mixed_population import Learners
from gui.views.shared.parameters import ParametersPanel
from tests.games import HORSE
from tests.gui.gestures import click, enter, pick, settle
from tests.gui.test_access import faults

RULES = ("impulse-response", "reinforcement")


@pytest.fixture
def view(window):
    design = Design(RULES[1], (("step", 0.1),), groups=2, periods=7, others=((RULES[0], 1 / 3),))
    scenario = Scenario.of(HORSE).with_experiment(generate(HORSE, design, 0))
    window.store.set(replace(scenario.with_view_settings("fit", anchor="off"), view="kinds"))
    settle(window)
    return window.view


def test_the_kinds_are_found_when_asked_for_and_lead_to_a_person_and_a_replay(
    window, view, tmp_path
):
    assert view.mixture is None
    view.models["habit"].trigger()
    click(view.start)
    assert "67% Reinforcement and 33% Impulse response" in view.headline.text()
    assert view.badge.isVisible()
    assert view.shares.table.synthetic
    assert [row[-1] for row in view.sizes.table.cells] == ["behind", "taken"]

    click(view.chart, view.chart.at(17.5, 0.5).toPoint())
    QTest.keyClick(view.chart, Qt.Key.Key_Up)
    settle(window)
    assert view.chart.subject == view.chart.order[16]
    who = view.mixture.subjects[view.chart.subject]
    group, ((player, slot),) = view.mixture.study.groups[who.group], who.seats
    assert (
        window.store.scenario.experiment.factors[KIND].labels[group.rows[0, player, slot]]
        == RULES[0]
    )
    assert "Impulse response" in view.person.heading.text()
    observed = view.person.choices.figure.lines[0].y
    assert_allclose(observed, group.choices[:, 2 * player + 1, slot])
    exported = [row for row in view.numbers().cells if row[0] == "observed" and "R" in row]
    assert [row[-2:] for row in exported] == [(own, "synthetic") for own in observed]
    height = view.chart.height()
    for page in view.switch.values():
        click(page)
        assert not faults(window)
        assert view.chart.height() == height
    steps = [row[4] for row in view.own.table.cells if row[2:4] == ("Impulse response", "step")]
    assert len(steps) == 18
    assert steps[view.mixture.subjects.index(who)] == pytest.approx(0.1, rel=0.3)
    (path := tmp_path / "kinds.json").write_bytes(work_bytes(Work(window.store.scenario)))
    assert read_work(path).scenario.kinds == window.store.scenario.kinds

    habit = replace(view.mixture.kinds[0], model="habit", title="Habit")
    assert "stand still" in why_no_replay(replace(view.mixture, kinds=(habit,)))
    click(view.replay)
    scenario = window.store.scenario
    assert (scenario.view, scenario.rule, scenario.population.subjects) == ("paths", RULES[1], 20)
    assert scenario.population.others == (Learners(RULES[0], 7, (("step", 0.1),)),)
    firsts = np.hstack([group.choices[0] for group in scenario.experiment.groups])
    assert_allclose(scenario.population.start, firsts.mean(axis=1))


def test_a_model_that_does_not_suit_the_game_is_named(window, view):
    window.store.edit_view("kinds", models=("impulse-balance",), started=True)
    settle(window)
    assert "Impulse balance cannot be a kind here" in view.explanation.text()
    assert view.numbers() is None


def test_the_panel_mixes_a_population_and_the_views_show_each_kind(window):
    panel = window.findChild(ParametersPanel)
    assert panel.others.add.isHidden()
    panel.fold.click()
    panel.others.add.click()
    pick(panel.others.rule, "Mixed")
    enter(panel.others.settings["step"].field, "0.25")
    scenario = window.store.scenario
    assert scenario.population.others == (Learners("mixed", 1, (("step", 0.25),)),)
    assert not scenario.settings
    titles = [plot.figure.title for plot in window.view.grid.plots]
    assert titles == ["The whole mix", "Impulse response (3 of 6)", "Mixed (3 of 6)"]
    assert not faults(window)
    window.store.edit(view="hand")
    settle(window)
    assert "subject 1: mixed from" in window.view.heading.text()
    pick(window.view.subject, "Subject 2 (IR)")
    assert "subject 2: impulse response from" in window.view.heading.text()
    panel.others.remove.click()
    assert not window.store.scenario.population.others
