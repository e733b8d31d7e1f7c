"""What the Python functions take as data, and lists inside their dicts."""

import numpy as np
import pandas as pd
import pytest

from core.api import InputError, analyse, compare, convert, generate
from tests.experiments import as_csv, horse_rows


@pytest.fixture
def path(write):
    return write(as_csv(horse_rows(treatments=("Köln",), groups=3, periods=4)))


@pytest.mark.parametrize("values", [[1, 3], ("1", "3"), np.array([1.0, 3.0]), range(1, 4, 2)])
def test_a_list_in_where_keeps_any_of_its_values(path, values):
    assert set(convert(path, where={"group": values}).group) == {"1", "3"}
    assert set(convert(path, where={"group!": values}).group) == {"2"}


def test_an_empty_list_does_not_keep_everything(path):
    with pytest.raises(InputError, match="empty"):
        convert(path, where={"group": []})


def test_a_list_of_columns_is_joined(path):
    joined = convert(path, column={"subject": ["role", "subject"]}).subject
    assert joined.tolist() == [f"{row.role}/{row.subject}" for row in convert(path).itertuples()]


def test_a_frame_gives_what_its_file_gives(path):
    expected, frame = compare(path, rule="mixed"), pd.read_csv(path)
    indexed = (frame.set_index(["period", "subject"], drop=drop) for drop in (True, False))
    for data in (convert(path), frame, frame.astype({"period": float}), frame[::-1], *indexed):
        assert compare(data, rule="mixed").equals(expected)
    parts = frame.query("group == 1"), frame.query("group > 1")
    assert compare(*parts, rule="mixed", encoding="cp1252").equals(expected)


def test_generated_data_stays_marked():
    table = analyse(generate("reinforcement", periods=3), table="outcomes")
    assert table.treatment.str.contains("synthetic").all()


def test_a_fault_in_a_frame_names_its_place(path):
    frame = convert(path)
    frame.loc[3, "choice"] = "sideways"
    with pytest.raises(InputError, match=r'^DataFrame 1, line 5, column "choice"'):
        compare(frame)


def test_other_data_is_refused_by_its_type(path):
    with pytest.raises(InputError, match="a file's path or a DataFrame, not list"):
        compare([path])
