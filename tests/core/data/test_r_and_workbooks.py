"""R's files, Excel 97 and OpenDocument give the tables that the same cells give as text."""

import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest
import rdata
import xlwt

from core.data.formats import r_data
from core.data.formats.lab_files import read_lab_files
from core.data.loading import load_experiment
from core.errors import InputError
from core.files import WrongEncoding
from tests.experiments import HEADER, as_csv, horse_rows
from tests.games import HORSE

ROWS = horse_rows(periods=2, subjects=2)


def cells(path, encoding="utf-8"):
    (file,) = read_lab_files([path], encoding)
    return {
        name: {title: [own[at] for at in range(len(t.lines))] for title, own in t.columns.items()}
        for name, t in file.tables.items()
    }


def write_xls(path, rows, stray=False):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for line, row in enumerate(rows):
        for at, value in enumerate(row):
            sheet.write(line, at, value)
    if stray:
        sheet.write(65535, 255, "x")
    book.save(path)
    return book


def ods_cell(value, times=1):
    start = f'<t:table-cell t:number-columns-repeated="{times}"'
    if value == "":
        return f"{start}/>"
    if isinstance(value, str):
        return f'{start} o:value-type="string"><x:p>{value}</x:p></t:table-cell>'
    return f'{start} o:value-type="float" o:value="{value}"><x:p>shown</x:p></t:table-cell>'


def ods_row(content, times=1):
    return f'<t:table-row t:number-rows-repeated="{times}">{content}</t:table-row>'


def write_ods(path, rows, stray=False, more=""):
    body = "".join(ods_row("".join(map(ods_cell, row))) for row in rows) + more
    body += ods_row(ods_cell("", 16384), 1_000_000)
    body += ods_row(ods_cell("", 16383) + ods_cell("x")) if stray else ""
    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in zip("otx", ("office", "table", "text"), strict=True)
    )
    sheet = (
        f'<o:body><o:spreadsheet><t:table t:name="Data">{body}</t:table></o:spreadsheet></o:body>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml", f"<o:document-content {spaces}>{sheet}</o:document-content>"
        )


def assert_same_choices(path, write):
    found, wanted = (load_experiment([each], HORSE) for each in (path, write(as_csv(ROWS))))
    for one, other in zip(found.groups, wanted.groups, strict=True):
        np.testing.assert_array_equal(one.choices, other.choices)
        np.testing.assert_array_equal(one.seats, other.seats)
    return found


@pytest.mark.parametrize(("suffix", "save"), [("xls", write_xls), ("ods", write_ods)])
def test_a_workbook_with_a_title_and_a_far_cell(tmp_path, write, suffix, save):
    path = tmp_path / f"a.{suffix}"
    save(path, [["Session 1"], [], HEADER.split(","), *ROWS], stray=True)
    assert any("outside the table" in note for note in assert_same_choices(path, write).notes)


def test_an_error_in_excel_97_is_no_number(tmp_path):
    book = write_xls(path := tmp_path / "a.xls", [["id", "choice"], [1], [2, True], [3, 0.25]])
    book.get_sheet(0).row(1).set_cell_error(1, 42)
    book.save(path)
    assert cells(path)["Data"]["choice"] == ["#N/A", "True", "0.25"]


def test_opendocument_repeats_cells_and_rows_and_leaves_comments_out(tmp_path):
    noted = "<t:table-cell><o:annotation><x:p>odd</x:p></o:annotation><x:p>a<x:s/>b</x:p>"
    more = ods_row(f"{ods_cell(1.5, 2)}{noted}</t:table-cell>", 2)
    write_ods(path := tmp_path / "a.ods", [["x", "y", "z"]], more=more)
    assert cells(path) == {"Data": {"x": ["1.5"] * 2, "y": ["1.5"] * 2, "z": ["a b"] * 2}}


def test_opendocument_shows_an_error_and_counts_the_cells_under_a_merged_one(tmp_path):
    error = '<t:table-cell o:value-type="string" o:string-value=""><x:p>#DIV/0!</x:p>'
    more = ods_row(f"{ods_cell(0)}<t:covered-table-cell/>{error}</t:table-cell>")
    write_ods(path := tmp_path / "a.ods", [["x", "y", "z"]], more=more)
    assert cells(path) == {"Data": {"x": ["0"], "y": [""], "z": ["#DIV/0!"]}}


@pytest.mark.parametrize(
    ("columns", "rows", "limit"), [(2, 10**9, "rows"), (10**9, 1, "columns"), (999, 10**6, "cells")]
)
def test_repeats_past_a_limit_are_refused_unread(tmp_path, columns, rows, limit):
    write_ods(path := tmp_path / "a.ods", [["x", "y"]], more=ods_row(ods_cell(1, columns), rows))
    with pytest.raises(InputError, match=f"over the limit of .* {limit}"):
        cells(path)


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
def test_an_r_frame_opens_as_its_text_does(tmp_path, write, compression):
    frame = pd.DataFrame(ROWS, columns=HEADER.split(","))
    rdata.write_rds(path := tmp_path / "a.rds", frame, compression=compression)
    assert_same_choices(path, write)


def test_a_workspace_has_a_table_for_each_frame(tmp_path):
    frame = pd.DataFrame(
        {
            "move": pd.Categorical(["R", None, "L"], categories=["R", "M", "L"]),
            "round": pd.array([1, 2, None], dtype="Int32"),
            "share": [0.1 + 0.2, np.nan, 1e6],
            "sure": pd.array([True, None, False], dtype="boolean"),
            "town": pd.array(["Köln", None, "NA"], dtype="string"),
        }
    )
    wanted = {
        "move": ["R", "", "L"],
        "round": ["1", "2", ""],
        "share": ["0.3", "", "1000000"],
        "sure": ["TRUE", "", "FALSE"],
        "town": ["Köln", "", "NA"],
    }
    objects = {"first": frame, "seed": np.array([1.0]), "more": {"pilot": frame}}
    rdata.write_rda(path := tmp_path / "a.RData", objects)
    assert cells(path) == {"first": wanted, "more$pilot": wanted}


def test_unmarked_text_of_old_r_needs_its_encoding(tmp_path):
    path, frame = tmp_path / "a.rds", pd.DataFrame({"town": ["Köln"]})
    rdata.write_rds(path, frame, compression=None, encoding="cp1252", format_version=2)
    assert cells(path) == {"": {"town": ["Köln"]}}
    marked = path.read_bytes()
    path.write_bytes(marked.replace(b"\x40\x09\0\0\0\x04K", b"\0\x09\0\0\0\x04K"))
    with pytest.raises(WrongEncoding):
        cells(path)
    assert cells(path, "cp1252") == {"": {"town": ["Köln"]}}


def test_r_files_without_a_frame_or_past_the_limit(tmp_path, monkeypatch):
    rdata.write_rds(path := tmp_path / "a.rds", np.arange(3.0))
    with pytest.raises(InputError, match="no data frame"):
        cells(path)
    monkeypatch.setattr(r_data, "MAX_MEGABYTES", 1)
    path.write_bytes(gzip.compress(bytes(1_000_001)))
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        cells(path)


@pytest.mark.parametrize("suffix", ["rda", "rds", "ods", "xls"])
def test_a_damaged_file_is_refused(tmp_path, suffix):
    (path := tmp_path / f"a.{suffix}").write_bytes(b"\xd0\xcf\x11\xe0 and no more")
    with pytest.raises(InputError, match="cannot be read as"):
        cells(path)
