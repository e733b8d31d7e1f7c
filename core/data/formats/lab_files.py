"""Any file that a lab's software wrote, as named tables of text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from core.data.columns import constant, stacked
from core.data.formats import ztree
from core.data.formats.excel97 import read_excel97
from core.data.formats.opendocument import read_opendocument
from core.data.formats.qualtrics import without_extra_headers
from core.data.formats.r_data import read_r_data
from core.data.formats.stata import read_stata
from core.data.formats.text import read_text
from core.data.formats.workbooks import read_workbook
from core.data.sheet import (
    MAX_MEGABYTES,
    REQUIRED,
    Column,
    NeedsMapping,
    Sheet,
    check_fields,
    check_rows,
)
from core.errors import InputError, listed, quoted
from core.files import bytes_read, open_text
from core.jobs import checkpoint, tracked

FILE = "file"  # a column that every table can be asked for
_BINARY = {
    ".xlsx": read_workbook,
    ".xlsm": read_workbook,
    ".ods": read_opendocument,
    ".dta": read_stata,
}
_R_SUFFIXES = (".rda", ".rdata", ".rds")
PATTERNS = " ".join(f"*{end}" for end in (".csv", ".tsv", ".txt", ".xls", *_BINARY, *_R_SUFFIXES))
_EXCEL_97 = "\xd0\xcf\x11\xe0"  # known by how it begins, since z-Tree calls its text .xls too
_UNREAD = {  # by how the file begins
    "PK\x03\x04.*opendocument": "an OpenDocument file. If it is a workbook, end its name in .ods.",
    "PK\x03\x04": "a zip archive. Unpack it, or if it is a workbook, end its name in .xlsx.",
    "\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ": "a compressed file. Unpack it, or if it is R's, name it .rda.",
    '(\xef\xbb\xbf)?{"selten_lab_class"': "a class's record, which needs no import. Just open it.",
    r"\$FL[23]": "an SPSS file. Save it as CSV or as a Stata file.",
}
_OTREE_WIDE = re.compile(r"(\w+)\.([0-9]{1,6})\.((?:player|group|subsession)\..+)")


@dataclass(frozen=True, eq=False)
class LabFile:
    name: str
    tables: dict[str, Sheet]  # the only table of a plain file has no name

    def table(self, name: str) -> Sheet:
        for title, table in self.tables.items():
            if title.casefold() == name.casefold():
                return table
        if len(self.tables) == 1 and (not name or "" in self.tables):
            return next(iter(self.tables.values()))
        names = listed([quoted(title) for title in self.tables], most=12)
        has = "one table only" if "" in self.tables else names
        raise InputError(f"{self.name}: there is no table {quoted(name)}. The file has {has}.")


def title_in(table: Sheet, wanted: str) -> str | None:
    """The table's own spelling of a column's title."""
    if wanted in table.columns:
        return wanted
    return next((t for t in table.columns if t.casefold() == wanted.casefold()), None)


def column_of(table: Sheet, wanted: str) -> Column:
    if (title := title_in(table, wanted)) is not None:
        return table.columns[title]
    if wanted == FILE:
        return constant(table.stem, len(table.lines))
    titles = listed([quoted(title) for title in table.columns], most=20)
    raise InputError(f"{table.name}: there is no column {quoted(wanted)}. The table has {titles}.")


def is_from_ztree(table: Sheet) -> bool:
    return tuple(table.columns)[:3] == ztree.LEADING


def names_of(paths: Sequence[Path]) -> list[str]:
    """For messages: with its folder, where two files have one name."""
    uses = Counter(path.name for path in paths)
    return [p.name if uses[p.name] == 1 else f"{p.resolve().parent.name}/{p.name}" for p in paths]


def read_lab_files(paths: Sequence[Path], encoding: str) -> tuple[LabFile, ...]:
    files, paths = [], list(dict.fromkeys(paths))
    for path, name in tracked(list(zip(paths, names_of(paths), strict=True))):
        tables = _read_tables(path, name, encoding)
        if len(tables) == 1:
            tables = dict(_otree_apps(*tables.values())) or tables
        files.append(LabFile(name, tables))
    return tuple(files)


def read_own_format(path: Path, name: str, encoding: str) -> Sheet:
    """A file that needs no mapping, as text, a workbook, or a file of Stata or R."""
    if not _binary_reader(path, encoding):
        if _is_ztree(path, encoding):
            raise NeedsMapping(f"{name}: this is a z-Tree file.")
        return without_extra_headers(read_text(path, name, encoding))
    tables = _read_tables(path, name, encoding)
    fitting = [
        table
        for table in tables.values()
        if all(title_in(table, field) for field in REQUIRED) and not is_from_ztree(table)
    ]
    if len(fitting) != 1:
        count = "more than one table" if fitting else "no table"
        raise NeedsMapping(f"{name}: {count} has the columns {listed(list(REQUIRED))}.")
    (table,) = fitting
    check_fields([t.lower().split(" (column")[0] for t in table.columns], name, table.header_line)
    return replace(table, columns={t.lower(): c for t, c in table.columns.items()})


def _start_of(path: Path) -> str:
    with open_text(path, MAX_MEGABYTES, "latin-1") as file:  # as bytes
        return file.read(100)


def _binary_reader(path: Path, encoding: str) -> Callable[[Path, str], dict[str, Sheet]] | None:
    if path.suffix.lower() in _R_SUFFIXES:
        return partial(read_r_data, encoding=encoding)
    if reader := _BINARY.get(path.suffix.lower()):
        return reader
    return read_excel97 if _start_of(path).startswith(_EXCEL_97) else None


def _is_ztree(path: Path, encoding: str) -> bool:
    start = _start_of(path)
    for signature, cause in _UNREAD.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{path.name}: this is {cause}")
    with open_text(path, MAX_MEGABYTES, encoding) as file:
        return ztree.is_ztree(file.readline(1000).split("\t"))


def _read_tables(path: Path, name: str, encoding: str) -> dict[str, Sheet]:
    if reader := _binary_reader(path, encoding):
        return {title: without_extra_headers(own) for title, own in reader(path, name).items()}
    if not _is_ztree(path, encoding):
        return {"": without_extra_headers(read_text(path, name, encoding, any_header=True))}
    with open_text(path, MAX_MEGABYTES, encoding) as file:
        size = path.stat().st_size

        def rows() -> Iterator[list[str]]:
            for number, line in enumerate(file):
                if number % 1000 == 0:
                    checkpoint(min(bytes_read(file) / size, 1.0))
                yield line.rstrip("\n").split("\t")

        return ztree.split_tables(rows(), name)


def _otree_apps(table: Sheet) -> Iterator[tuple[str, Sheet]]:
    """oTree's wide export, unfolded: for each app, a row for each participant and round."""
    shared, apps = {}, dict[str, dict[str, dict[str, Column]]]()
    for title, column in table.columns.items():
        if found := _OTREE_WIDE.fullmatch(title):
            apps.setdefault(found[1], {}).setdefault(found[2], {})[found[3]] = column
        else:
            shared[title] = column
    for app, rounds in apps.items():
        check_rows(len(rounds) * len(table.lines), table.name)
        parts = []
        for number, own in rounds.items():
            own["subsession.round_number"] = constant(number, len(table.lines))
            parts.append(replace(table, columns=own | shared))
        yield app, stacked(parts)
