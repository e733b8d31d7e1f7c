"""Qualtrics writes the questions below the titles, and in text files a row of ids below those."""

import re
from dataclasses import replace

import numpy as np

from core.data.columns import rows_of
from core.data.sheet import Sheet
from core.errors import InputError, listed

_DATES = ("startdate", "enddate")


def is_import_id(cell: str) -> bool:
    return cell.startswith('{"ImportId"')


def without_extra_headers(table: Sheet) -> Sheet:
    """Any other table stays as it is."""
    if not (count := _extra_headers(table)):
        return table
    if count == len(table.lines):
        raise InputError(f"{table.name}: there are no rows below the header.")
    lines = listed([str(line) for line in table.lines[:count]])
    which = f"Lines {lines} are" if count > 1 else f"Line {lines} is"
    note = f"{which} part of Qualtrics' header, and left out."
    answers = rows_of(table, np.arange(count, len(table.lines)))
    return replace(answers, notes=(*table.notes, note))


def _extra_headers(table: Sheet) -> int:
    for row in range(min(len(table.lines), 2)):
        if any(is_import_id(column[row]) for column in table.columns.values()):
            return row + 1
    # A workbook has no ids. Its questions may be in any language, but they are no dates.
    dates = [column for title, column in table.columns.items() if title.casefold() in _DATES]
    if len(dates) < 2 or len(table.lines) < 2:
        return 0
    return int(all(re.fullmatch(r"\D{5,}", c[0]) and re.search(r"\d", c[1]) for c in dates))
