import numpy as np
import pytest
from PySide6.QtTest import QTest

from core.data.generate import generate
from gui.app import wait_until_idle
from tests.games import HORSE_RULES


@pytest.fixture
def dialog(window):
    window.commands["Plan a study…"].trigger()
    dialog = window.planning.dialog
    for name, value in (("groups", 5), ("subjects", 2), ("periods", 6)):
        dialog.design.fields[name].setValue(value)
    return dialog


def test_each_rule_shows_the_parameters_that_it_declares(dialog):
    for at, rule in enumerate(HORSE_RULES.values()):
        dialog.rule.rule.setCurrentIndex(at)
        shown = {name for name, field in dialog.rule.fields.items() if field.isVisible()}
        assert shown == {parameter.name for parameter in rule.parameters}


def test_a_refused_value_gives_way(dialog):
    for text in ("0,05", "7"):
        field = dialog.rule.fields["step"].field
        field.selectAll()
        QTest.keyClicks(field, text)
        field.editingFinished.emit()
    assert "outside its range" in dialog.error.message.text()
    assert dialog.plan.design.settings == (("step", 0.05),)


def test_the_data_is_the_same_when_opened_saved_in_a_scenario_or_as_csv(window, dialog, tmp_path):
    dialog.seed.setValue(4)
    made = generate(dialog.game, dialog.plan.design, 4)

    def check():
        wait_until_idle(window)
        experiment = window.store.scenario.experiment
        assert "(synthetic data)" in window.windowTitle()
        for own, read in zip(made.groups, experiment.groups, strict=True):
            assert np.array_equal(own.choices, read.choices)
            assert np.array_equal(own.seats, read.seats)

    window.planning.save_to(tmp_path / "made.csv")
    dialog.load.click()
    check()
    window.documents.save_to(tmp_path / "work.json")
    window.writer.wait()
    for name in ("work.json", "made.csv"):
        window.commands["Close data"].trigger()
        window.documents.open([tmp_path / name])
        check()


def test_a_result_comes_and_goes_with_its_design(window, dialog):
    dialog.studies.setValue(1)
    dialog.ask.click()
    wait_until_idle(window)
    assert [row[1] for row in dialog.table.table.rows] == ["1", "1"]
    dialog.design.fields["groups"].setValue(1)
    assert dialog.table.isHidden()
    dialog.ask.click()
    wait_until_idle(window)
    assert "two groups" in dialog.error.message.text()


def test_stopping_and_closing_end_the_work(window, dialog):
    dialog.studies.setValue(1000)
    for stop in (dialog.ask.click, dialog.reject):
        dialog.ask.click()
        assert "plan" in window.runner.running
        stop()
        assert "plan" not in window.runner.running
