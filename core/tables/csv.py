"""A table for spreadsheets: as a file, on stdout and on the clipboard."""

import csv
import io
from math import isnan
from typing import TextIO

from core.data.labels import as_text
from core.jobs import checkpoint
from core.tables.table import Cell, Table

_ROWS_A_CHECK = 250


def write_csv(table: Table, file: TextIO, delimiter: str = ",") -> int:
    """Returns the number of rows."""
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    columns, rows = table.tidy()
    writer.writerow(map(as_text, columns))
    count = 0
    for count, row in enumerate(rows, 1):
        writer.writerow(map(_for_spreadsheet, row))
        if count % _ROWS_A_CHECK == 0:
            checkpoint(min(count / table.expected_rows, 1.0) if table.expected_rows else 0.0)
    return count


def csv_text(table: Table, delimiter: str = ",") -> str:
    text = io.StringIO()
    write_csv(table, text, delimiter)
    return text.getvalue()


def csv_bytes(table: Table) -> bytes:
    """For large tables, which as text would take more memory. Empty if there is no row."""
    file = io.BytesIO()
    with io.TextIOWrapper(file, "utf-8", "replace", newline="") as text:
        count = write_csv(table, text)
        text.flush()
        return file.getvalue() if count else b""


def tab_separated(table: Table) -> str:
    """With the notes below."""
    text = csv_text(table, "\t")
    notes = "".join(f"{as_text(' '.join(note.split()))}\n" for note in table.notes)
    return f"{text}\n{notes}" if notes else text


def _for_spreadsheet(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return as_text(cell)
    return "" if isnan(cell) else cell
