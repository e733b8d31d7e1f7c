"""What the window saves or copies for a spreadsheet follows the computer's regional settings."""

import io
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication

from core.data.generate import generate
from core.game.formula.game import Grid, NumberGame
from core.tables.table import Table
from gui.app import wait_until_idle
from gui.widgets.table import TablePanel
from tests import games
from tests.gui.gestures import file_dialog

MARK = b"\xef\xbb\xbf"


@pytest.fixture(params=[("en_GB", ",", "."), ("de_DE", ";", ",")], ids=["point", "comma"])
def region(request):
    name, separator, decimal = request.param
    before = QLocale()
    QLocale.setDefault(QLocale(name))
    yield {"sep": separator, "decimal": decimal}
    QLocale.setDefault(before)


def test_tables_and_numbers_have_the_mark_and_the_regions_decimals(window, region, tmp_path):
    panel, path = TablePanel(), tmp_path / "table.csv"
    panel.setParent(window)
    rows = (("Müller; St. Gallen", 0.125, "1.5"), ("1/2", -2.5e-7, "10.25"))
    panel.show_table(Table("", ("who", "λ", "choice"), rows))
    panel.csv_button.click()
    file_dialog(panel).filesSelected.emit([str(path)])
    file_dialog(panel).close()
    panel.copy_button.click()
    window.exports.save_numbers(tmp_path / "numbers.csv")
    wait_until_idle(window)
    copied = io.StringIO(QApplication.clipboard().text())
    for read in (pd.read_csv(path, **region), pd.read_csv(copied, **region | {"sep": "\t"})):
        assert read.to_dict("list") == {
            "who": ["Müller; St. Gallen", "'1/2"],
            "λ": [0.125, -2.5e-7],
            "choice": [1.5, 10.25],
        }
    assert pd.read_csv(tmp_path / "numbers.csv", **region).probability[4] == 0.49
    assert all(path.read_bytes().startswith(MARK) for path in tmp_path.glob("*.csv"))


def test_saved_data_reads_back(window, region, tmp_path):
    dates = games.game(games.rock_paper_scissors(("1/2", "3-4", "Größe")))
    halves = NumberGame("Halves", 2, "own - others_min", Grid(0, 3, Fraction(1, 8)))
    for game in (dates, halves):
        window.store.set(window.store.scenario.with_experiment(None).with_game(game))
        window.planning.show()
        dialog, path = window.planning.dialog, tmp_path / "made.csv"
        for name, value in (("groups", 2), ("subjects", 2), ("periods", 4), ("plays", 1)):
            if name in dialog.design.fields:  # a choice of a number is always one play
                dialog.design.fields[name].setValue(value)
        made = generate(game, dialog.plan.design, dialog.plan.seed)
        window.planning.save_to(path)
        wait_until_idle(window)
        dialog.close()
        assert path.read_bytes().startswith(MARK)
        assert "choice" in pd.read_csv(path, **region)
        window.open([path])
        wait_until_idle(window)
        for own, read in zip(made.groups, window.store.scenario.experiment.groups, strict=True):
            assert np.array_equal(own.choices, read.choices)
