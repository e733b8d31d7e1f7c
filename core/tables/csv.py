"""A table for spreadsheets: as a file, on stdout and on the clipboard."""

import csv
import io
import re
from collections.abc import Callable
from functools import partial
from math import isnan
from typing import TextIO

from core.data.labels import as_text
from core.jobs import checkpoint
from core.tables.table import Cell, Table

_ROWS_A_CHECK = 250
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_LIKE_A_DATE = re.compile(r"[0-9]{1,2}[-/][0-9]{1,4}")


def _plain(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return as_text(cell)
    return "" if isnan(cell) else cell


def _for_excel(decimal_comma: bool, cell: Cell) -> Cell:
    if isinstance(cell, str):
        if _LIKE_A_DATE.fullmatch(cell):
            return f"'{cell}"
        if not _DECIMAL.fullmatch(cell):
            return as_text(cell)
    return str(_plain(cell)).replace(".", ",") if decimal_comma else _plain(cell)


def write_csv(
    table: Table, file: TextIO, delimiter: str = ",", written: Callable[[Cell], Cell] = _plain
) -> int:
    """Returns the number of rows."""
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    columns, rows = table.tidy()
    writer.writerow(map(written, columns))
    count = 0
    for count, row in enumerate(rows, 1):
        writer.writerow(map(written, row))
        if count % _ROWS_A_CHECK == 0:
            checkpoint(min(count / table.expected_rows, 1.0) if table.expected_rows else 0.0)
    return count


def csv_text(table: Table) -> str:
    """For other programs: the same on every computer."""
    text = io.StringIO()
    write_csv(table, text)
    return text.getvalue()


def csv_bytes(table: Table, decimal_comma: bool = False) -> bytes:
    """For a double click to open in Excel. Empty if there is no row.

    Excel takes a file for UTF-8 only after a byte-order mark. Where decimals have a comma, it
    expects semicolons between the cells.
    """
    file = io.BytesIO()
    with io.TextIOWrapper(file, "utf-8-sig", "replace", newline="") as text:
        delimiter = ";" if decimal_comma else ","
        count = write_csv(table, text, delimiter, partial(_for_excel, decimal_comma))
        text.flush()
        return file.getvalue() if count else b""


def tab_separated(table: Table, decimal_comma: bool = False) -> str:
    """With the notes below."""
    text = io.StringIO()
    write_csv(table, text, "\t", partial(_for_excel, decimal_comma))
    notes = "".join(f"{as_text(' '.join(note.split()))}\n" for note in table.notes)
    return f"{text.getvalue()}\n{notes}" if notes else text.getvalue()
