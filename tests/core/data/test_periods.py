"""Periods are counted from 1, and a note says so where the file counts otherwise."""

import pytest

from core.analysis.request import Request
from core.api import analyse
from core.data.mapping.mapping import Filter, Mapping
from core.data.mapping.preview import Draft, complete
from core.tables.analysis import catalogue
from tests.experiments import as_csv, horse_rows
from tests.games import HORSE

ROWS = horse_rows(treatments=("A",), groups=1, periods=12)
TWICE = [*ROWS, *((row[0], 2, row[2] + 12, *row[3:]) for row in ROWS)]
SAID = {
    "the file's periods 2 to 12 are shown as 1 to 11.": [r for r in ROWS if r[2] > 1],
    "the file's periods 0 to 11 are shown as 1 to 12.": [(*r[:2], r[2] - 1, *r[3:]) for r in ROWS],
    "the file's 11 periods from 1 to 12 are shown as 1 to 11.": [r for r in ROWS if r[2] != 5],
    "the file's period 7 is shown as 1.": [r for r in ROWS if r[2] == 7],
    'in group "2", for one, the file\'s periods 13 to 24 are shown as 1 to 12.': TWICE,
}


def about_periods(notes):
    return [note.partition(": ")[2] for note in notes if note.startswith("Periods are counted")]


@pytest.mark.parametrize("said", SAID)
def test_a_command_says_once_how_the_periods_are_counted(write, said):
    table = analyse(write(as_csv(SAID[said])), table="early-late")
    assert about_periods(table.attrs["notes"]) == [said]


def test_periods_from_1_need_no_note(write):
    table = analyse(write(as_csv(horse_rows())), table="early-late")
    assert not about_periods(table.attrs["notes"])


def test_the_import_and_the_table_say_it_after_a_filter(write):
    mapping = Mapping(filters=(Filter("period", "1", keep=False),))
    imported = complete(Draft((write(as_csv(ROWS)),), HORSE, None, mapping)).imported
    table = catalogue.analyse(Request(imported.experiment, "early-late", "A")).table
    said = ["the file's periods 2 to 12 are shown as 1 to 11."]
    assert about_periods(imported.notes) == about_periods(table.notes) == said
    assert [row[1] for row in table.rows] == ["1–10", "11", "11 from the end", "10–1 from the end"]
