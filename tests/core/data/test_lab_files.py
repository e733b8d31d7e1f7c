import tracemalloc

import pandas as pd
import pytest
from openpyxl import Workbook

from core.data.formats import workbooks
from core.data.formats.lab_files import read_lab_files
from core.data.loading import load_experiment
from core.data.mapping.preview import Draft, complete
from core.errors import InputError
from core.game.library import load_game

DILEMMA = load_game("prisoners-dilemma")
ROWS = [("period", "subject", "choice"), *((p, s, "Defect") for p in (1, 2) for s in "ab")]


def cells(path, table=""):
    (file,) = read_lab_files([path], "utf-8")
    found = file.table(table)
    return {
        title: [c[row] for row in range(len(found.lines))] for title, c in found.columns.items()
    }


def sheet(path, **more):
    book = Workbook()
    for row in ROWS:
        book.active.append(row)
    for place, value in more.items():
        book.active[place] = value
    book.save(path := path / "a.xlsx")
    return path


def test_ztree_text_loses_its_quotation_marks(write):
    texts = ["Text", '"L"', '""', "-", '"-"', r'"a \"b\" C:\\c"', '5"', "R"]
    rows = [f"221215_1449\t1\tsubjects\t{at or 'Subject'}\t{t}" for at, t in enumerate(texts)]
    found = cells(write("\r\n".join(rows), "a.xls"), "subjects")
    assert found["Text"] == ["L", "", "", "-", 'a "b" C:\\c', '5"', "R"]


@pytest.mark.parametrize("place", ["XFD20000", "D9000", "XFD7"])
def test_a_stray_cell_costs_little_and_is_named(place, tmp_path):
    path = sheet(tmp_path, **{place: "x"})
    assert cells(path) == {title: list(map(str, rest)) for title, *rest in zip(*ROWS, strict=True)}
    note = f"Cells outside the table left out ({place})."
    assert note in complete(Draft((path,), DILEMMA)).imported.notes
    tracemalloc.start()
    try:
        assert note in load_experiment([path], DILEMMA).notes
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_a_row_far_below_the_others_is_a_row(tmp_path):
    path = sheet(tmp_path, A70000=3, B70000="a", C70000="Cooperate", E3=0)
    found = cells(path)
    assert found["choice"] == ["Defect"] * 4 + ["Cooperate"]
    assert found["(column 5)"] == ["", "0", "", "", ""]
    with pytest.raises(InputError, match='line 70000, column "subject": the cell is empty'):
        load_experiment([sheet(tmp_path, A70000=3)], DILEMMA)


def test_cells_scattered_over_too_large_a_grid_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 30)
    with pytest.raises(InputError, match="over the limit of 30 cells"):
        cells(sheet(tmp_path, E10=1, F11=1, G12=1))


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_labels_stand_beside_plain_and_missing_values(tmp_path, version):
    frame = pd.DataFrame({"a": [None, 0.54, 7, 8, 9], "b": [7, 7, 8, 8, 9], "c": float("nan")})
    labels = {"a": {7: "L", 8: "R", 9: "R"}}
    path = tmp_path / "a.dta"
    frame.astype({"a": "float32"}).to_stata(
        path, write_index=False, value_labels=labels, version=version
    )
    assert cells(path) == {"a": ["", "0.54", "L", "R", "R"], "b": list("77889"), "c": [""] * 5}
