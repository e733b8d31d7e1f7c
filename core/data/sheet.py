"""A file's cells as columns of text, with the line that each row came from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Bools, Ints
from core.errors import InputError, listed

FIELDS = ("treatment", "group", "period", "subject", "role", "match", "choice", "infoset")
REQUIRED = ("period", "subject", "choice")
MAX_MEGABYTES = 500
MAX_ROWS = 5_000_000


class NeedsMapping(InputError):
    """The file is not in the data format, but a mapping may make it so."""


class CellError(InputError):
    def __init__(self, place: str, row: int, column: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")
        self.row, self.column, self.cause = row, column, cause


@dataclass(frozen=True, eq=False)
class Column:
    """Each distinct text once, so that it is read once however many rows hold it."""

    labels: list[str]
    codes: Ints

    def __getitem__(self, row: int) -> str:
        return self.labels[int(self.codes[row])]

    @property
    def filled(self) -> Bools:
        """For each row, whether its cell holds something."""
        return self.where(map(bool, self.labels))

    def where(self, tests: Iterable[bool]) -> Bools:
        """For each row, the test of its label."""
        return np.fromiter(tests, bool, len(self.labels))[self.codes]


@dataclass(frozen=True)
class Origin:
    """How a table was made of the file whose name it bears."""

    mapping: str = ""  # as a saved mapping's file holds it; empty if the file opened as it is
    left_out: tuple[tuple[str, int], ...] = ()  # a reason, such as "without a choice", and its rows
    encoding: str = ""  # of a file that opened as it is


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    header_line: int
    columns: dict[str, Column]  # by title, which is in lower case in the data format
    lines: Ints
    notes: tuple[str, ...] = ()  # what an import left out
    titles: dict[str, str] = field(default_factory=dict)  # the file's own, of imported fields
    origin: Origin = Origin()

    @property
    def stem(self) -> str:
        return self.name.rsplit(".", 1)[0]

    def noting_left_out(self, reason: str, rows: int) -> Self:
        left_out = (*self.origin.left_out, (reason, rows)) if rows else self.origin.left_out
        return replace(self, origin=replace(self.origin, left_out=left_out))

    def error(self, row: int, column: str, cause: str) -> CellError:
        title = self.titles.get(column) or column
        place = f'{self.name}, line {self.lines[row]}, column "{title}"'
        return CellError(place, row, column, cause)


def names_listed(tables: Sequence[Sheet]) -> str:
    return listed([table.name for table in tables], most=3)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


@contextmanager
def reading(path: Path, name: str, kind: str) -> Iterator[None]:
    """For a file that a library reads."""
    try:
        check_size(path.stat().st_size, name)
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file fails anywhere inside the libraries
        cause = " ".join(str(error).split())[:160].rstrip(".") or type(error).__name__
        raise InputError(f"{name}: cannot be read as {kind}: {cause}.") from None


def letters_of(title: str) -> str:
    """With its digits, and in lower case: what titles are recognised by."""
    return re.sub(r"[\W_]", "", title.casefold())


def check_size(size: int, name: str) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise InputError(f"{name}: the file is over the limit of {MAX_MEGABYTES} MB.")


def check_rows(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{name}: the file is over the limit of {MAX_ROWS:,} rows.")


def check_fields(titles: Sequence[str], name: str, line: int) -> None:
    for title in FIELDS:
        if titles.count(title) > 1:
            raise NeedsMapping(f'{name}, line {line}: two columns are called "{title}".')


def distinct_titles(titles: Sequence[str]) -> list[str]:
    """An empty or repeated title gets its column's number."""
    names: dict[str, str] = {}
    for at, title in enumerate(titles, 1):
        name = title if title and title.lower() not in names else f"{title} (column {at})".strip()
        while name.lower() in names:
            name += "'"
        names[name.lower()] = name
    return list(names.values())
