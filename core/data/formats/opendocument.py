"""OpenDocument workbooks, as tables of text.

odfdo is handed one row at a time, since a whole document takes it a kilobyte for each cell.
python-calamine lays out a sheet's whole grid, which takes gigabytes if a stray cell lies far out.
"""

import zipfile
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, repeat, starmap
from pathlib import Path
from typing import IO, TYPE_CHECKING

from core.data.formats.workbooks import MAX_CELLS, tables_of
from core.data.sheet import Sheet, check_rows, check_size, reading
from core.errors import InputError
from core.jobs import checkpoint

if TYPE_CHECKING:
    from odfdo import Cell, Row

_MAX_COLUMNS = 16_384
_Runs = list[tuple[list[object], int]]  # a row, and how often it stands there


def read_opendocument(path: Path, name: str) -> dict[str, Sheet]:
    with reading(path, name, "an OpenDocument workbook"), zipfile.ZipFile(path) as archive:
        check_size(archive.getinfo("content.xml").file_size, f"{name}, unpacked")
        with archive.open("content.xml") as content:
            sheets = [
                (title, chain.from_iterable(starmap(repeat, runs)), sum(n for _, n in runs))
                for title, runs in _sheets(content, name)
            ]
        return tables_of(sheets, name)


def _sheets(content: IO[bytes], name: str) -> Iterator[tuple[str, _Runs]]:
    from lxml.etree import iterparse
    from odfdo import Element, Row, Table

    runs: _Runs = []
    lines = empty = cells = 0  # `empty` rows wait for a filled one, since a million may end a sheet
    for _, parsed in iterparse(content, tag=("{*}table", "{*}table-row")):
        element = Element.from_tag(parsed)
        if isinstance(element, Table):
            yield element.name or "", runs
            runs, lines, empty, cells = [], 0, 0, 0
        elif isinstance(element, Row):
            row, times = _values(element, name), element.repeated or 1
            parsed.clear()
            if not row:
                empty += times
                continue
            runs += [([], empty), (row, times)]
            lines, empty, cells = lines + empty + times, 0, cells + len(row) * times
            check_rows(lines - 1, name)
            if cells > MAX_CELLS:
                raise InputError(f"{name}: the sheet is over the limit of {MAX_CELLS:,} cells.")
            checkpoint()


def _values(row: "Row", name: str) -> list[object]:
    """Up to its last filled cell."""
    from odfdo import Cell

    values: list[object] = []
    end = 0
    for cell in (child for child in row.children if isinstance(child, Cell)):
        start, end = end, end + (cell.repeated or 1)
        if (value := _value(cell)) == "":
            continue
        if end > _MAX_COLUMNS:
            raise InputError(f"{name}: a sheet is over the limit of {_MAX_COLUMNS:,} columns.")
        values += [None] * (start - len(values)) + [value] * (end - start)
    return values


def _value(cell: "Cell") -> object:
    """An error such as #DIV/0! has no value, and would pass for an empty cell without its text."""
    if (value := cell.value) is None or value == "":
        return "\n".join(line.inner_text for line in cell.get_elements("text:p"))
    return float(value) if isinstance(value, Decimal) else value
