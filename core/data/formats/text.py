"""Text with commas, semicolons, tabs or bars between its cells."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import numpy as np

from core.arrays import Ints
from core.data.formats.header import LINES_SEARCHED, check_above, likeliest_header
from core.data.sheet import (
    FIELDS,
    MAX_MEGABYTES,
    MAX_ROWS,
    Column,
    NeedsMapping,
    Sheet,
    check_fields,
    check_rows,
    distinct_titles,
    tidy,
)
from core.errors import InputError, quoted
from core.files import DEFAULT_ENCODING, bytes_read, open_text
from core.jobs import checkpoint

_SEPARATORS = ",;\t|"
_MAX_LINE_CHARACTERS = 2_000_000  # oTree's wide export has a title for each field and round
_CELLS_A_PIECE = 40_000  # held as text, before each distinct one is kept once
_LEAST_ROWS_A_PIECE = 100  # each column of a piece has a cost of its own
_CHARACTERS_A_COUNT = 500_000
_SPARE_COLUMNS = 2  # to catch rows that are longer than the header
_SEPARATOR_IN_CELL = "Does a cell hold the separator, as a decimal comma would?"
_ROW_NAMES = "Do the rows begin with R's row names? Then write the file with row.names = FALSE."


def read_text(
    path: Path, name: str, encoding: str = DEFAULT_ENCODING, any_header: bool = False
) -> Sheet:
    """`name` stands for the file in messages. With `any_header`, titles stay as they are."""
    import pandas as pd  # slow to load, and the window starts without it

    with open_text(path, MAX_MEGABYTES, encoding) as file:
        header_line, separator, titles = (_any_header if any_header else _find_header)(file, name)
        cells = _Cells(name, separator, titles, header_line + 1)
        size = max(path.stat().st_size, 1)
        if size > MAX_ROWS * len(titles):  # a cell takes a byte at least
            _count_lines(file, name, separator)
        try:
            with pd.read_csv(
                file,
                sep=separator,
                names=range(len(titles) + _SPARE_COLUMNS),
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=max(_LEAST_ROWS_A_PIECE, _CELLS_A_PIECE // len(titles)),
            ) as pieces:
                for piece in pieces:
                    if not isinstance(piece.index, pd.RangeIndex):  # pandas' use of extra cells
                        raise cells.too_many(cells.next_line)
                    cells.add([pd.factorize(column) for column in piece.to_numpy().T])
                    checkpoint(min(bytes_read(file) / size, 1.0))
        except pd.errors.ParserError as error:
            place = re.search(r"(line|row) (\d+)", str(error))
            line = header_line + (int(place[2]) + (place[1] == "row") if place else 1)
            if "Expected" in str(error):
                raise cells.too_many(line) from None
            raise InputError(f"{name}, line {line}: a quotation mark is never closed.") from None
    return cells.table(header_line)


def _count_lines(file: TextIO, name: str, separator: str) -> None:
    """Refuses a file that is too long, in a small part of the time that reading it would take."""
    start, count, blanks = file.tell(), 0, f' \t"{separator}'.encode()
    while text := file.read(_CHARACTERS_A_COUNT) + file.readline(_MAX_LINE_CHARACTERS):
        count += len(text.encode(errors="replace").translate(None, blanks).split())
        check_rows(count, name)
        checkpoint()
    file.seek(start)


def _find_header(file: TextIO, name: str) -> tuple[int, str, list[str]]:
    """The first line that names two of the fields, and the separator by which it does."""
    first = None
    above: list[str] = []
    for number in range(1, LINES_SEARCHED):
        line = file.readline(_MAX_LINE_CHARACTERS).removeprefix("\ufeff")
        for separator in _SEPARATORS:
            titles = [cell.lower() for cell in _split(line, separator)]
            if len(set(titles) & set(FIELDS)) >= 2:
                check_above([text.split(separator) for text in above], len(titles), name)
                check_fields(titles, name, number)
                return number, separator, titles
        above.append(line)
        if first is None and line.strip():
            first = f"line {number} is {quoted(line.strip())}"
    if first is None:
        raise InputError(f"{name}: the file is empty.")
    raise NeedsMapping(
        f'{name}: no header names the columns "period", "subject", "role" and "choice", '
        f"separated by commas, semicolons or tabs; {first}."
    )


def _any_header(file: TextIO, name: str) -> tuple[int, str, list[str]]:
    lines = [file.readline(_MAX_LINE_CHARACTERS) for _ in range(LINES_SEARCHED)]
    lines[0] = lines[0].removeprefix("\ufeff")
    found = {s: likeliest_header([_split(line, s) for line in lines]) for s in _SEPARATORS}
    separator = max(found, key=lambda each: found[each][0])
    if (at := found[separator][1]) is None:
        raise InputError(
            f"{name}: no header has rows below it, separated by commas, semicolons or tabs."
        )
    titles = _split(lines[at], separator)
    check_above([line.split(separator) for line in lines[:at]], len(titles), name)
    file.seek(0)
    for _ in range(at + 1):
        file.readline(_MAX_LINE_CHARACTERS)
    return at + 1, separator, titles


def _split(line: str, separator: str) -> list[str]:
    try:
        return [*map(tidy, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))]
    except csv.Error:  # one endless cell
        return []


class _Cells:
    """Gathers a file's pieces."""

    def __init__(self, name: str, separator: str, titles: list[str], first_line: int) -> None:
        while not titles[-1]:
            titles = titles[:-1]
        self.name, self.titles, self.next_line = name, titles, first_line
        self.separator = separator
        self.known: list[dict[str, int]] = [{} for _ in titles]
        self.codes: list[list[Ints]] = [[] for _ in titles]
        self.lines: list[Ints] = []
        self.count = 0

    def too_many(self, line: int, hint: str = _SEPARATOR_IN_CELL) -> InputError:
        return InputError(
            f"{self.name}, line {line}: the row has more cells than the header's "
            f"{len(self.titles)}. {hint}"
        )

    def add(self, piece: list[tuple[Ints, Iterable[str]]]) -> None:
        columns = [Column(list(labels), codes) for codes, labels in piece]
        filled = np.array([c.where(bool(label.strip()) for label in c.labels) for c in columns])
        heights = np.ones(filled.shape[1], dtype=np.intp)
        for column in columns:
            heights += np.array([label.count("\n") for label in column.labels], int)[column.codes]
        lines = self.next_line + np.cumsum(heights) - heights
        self.next_line += int(heights.sum())
        if (long := filled[len(self.titles) :].any(axis=0)).any():
            named = long.all() and len(columns[0].labels) == len(lines) > 1
            raise self.too_many(int(lines[long][0]), _ROW_NAMES if named else _SEPARATOR_IN_CELL)
        if (heights > 1).any():
            self._check_quotes(columns, lines)
        kept = filled.any(axis=0)
        self.count += int(kept.sum())
        check_rows(self.count, self.name)
        self.lines.append(lines[kept])
        for known, codes, column in zip(self.known, self.codes, columns, strict=False):
            used, rows = np.unique(column.codes[kept], return_inverse=True)
            code = [known.setdefault(tidy(column.labels[at]), len(known)) for at in used.tolist()]
            codes.append(np.array(code, dtype=np.intp)[rows])

    def _check_quotes(self, columns: list[Column], lines: Ints) -> None:
        """Two stray quotation marks would turn the rows between them into one cell."""
        least = len(self.titles) - 1
        for column in columns:
            holds_rows = column.where(
                any(line.count(self.separator) >= least for line in label.split("\n")[1:])
                for label in column.labels
            )
            if holds_rows.any():
                raise InputError(
                    f"{self.name}, line {lines[holds_rows][0]}: a quotation mark opens a cell "
                    "that runs over the rows below. Remove it, or close it on this line."
                )

    def table(self, header_line: int) -> Sheet:
        if not self.count:
            raise InputError(f"{self.name}: there are no rows below the header.")
        parts = zip(distinct_titles(self.titles), self.known, self.codes, strict=True)
        columns = {title: Column(list(known), np.concatenate(c)) for title, known, c in parts}
        return Sheet(self.name, header_line, columns, np.concatenate(self.lines))
