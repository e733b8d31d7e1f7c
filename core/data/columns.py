"""Cutting, relabelling and joining columns. Every label of a result is used, and used once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Ints
from core.data.sheet import Column, Sheet


def constant(label: str, rows: int) -> Column:
    return Column([label], np.zeros(rows, dtype=np.intp))


def taken(column: Column, rows: Ints | Bools) -> Column:
    codes = column.codes[rows]
    used = np.bincount(codes, minlength=len(column.labels)) > 0
    labels = [column.labels[at] for at in np.flatnonzero(used).tolist()]
    return Column(labels, (np.cumsum(used) - 1)[codes])


def relabelled(codes: Ints, labels: Iterable[str]) -> Column:
    """`labels` has a text for each code, and may repeat one."""
    known: dict[str, int] = {}
    code = [known.setdefault(label, len(known)) for label in labels]
    return Column(list(known), np.array(code, dtype=np.intp)[codes])


def sheet_of(name: str, cells: Mapping[str, Sequence[str]]) -> Sheet:
    """As if from a file with these columns, and its header on line 1."""
    rows = np.arange(len(next(iter(cells.values()))))
    return Sheet(name, 1, {title: relabelled(rows, own) for title, own in cells.items()}, rows + 2)


def chained(columns: Sequence[Column]) -> Column:
    starts = np.cumsum([0, *(len(column.labels) for column in columns)])
    codes = [column.codes + start for column, start in zip(columns, starts, strict=False)]
    return relabelled(np.concatenate(codes), (text for c in columns for text in c.labels))


def ranks(*parts: Ints) -> Ints:
    """0, 1, 2, ... for the rows' distinct combinations, in the order of the parts.

    Only the first part may hold negative numbers.
    """
    keys = np.zeros(len(parts[0]), dtype=np.intp)
    for part in parts:
        keys = np.unique(keys * (part.max(initial=0) + 1) + part, return_inverse=True)[1]
    return keys


def count_of(*parts: Ints) -> int:
    """How many distinct combinations the rows have."""
    return int(ranks(*parts).max(initial=-1)) + 1


def first_rows(keys: Ints) -> Ints:
    """The first row of each rank."""
    return np.unique(keys, return_index=True)[1]


def distinct(column: Column, within: Ints) -> tuple[list[int], Ints]:
    """The first row of each pair of a label and a number, and each row's place among those.

    They are in the file's order, so that a message names the first bad line.
    """
    keys = within * len(column.labels) + column.codes
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    rows, place = np.unique(first, return_inverse=True)
    return rows.tolist(), place[inverse]


def count_within(keys: Ints) -> Ints:
    """0, 1, 2, ... within each run of equal sorted keys."""
    return np.arange(len(keys)) - np.searchsorted(keys, keys)


def joined(columns: Sequence[Column], between: str) -> Column:
    """Empty where a part is."""
    if len(columns) == 1:
        return columns[0]
    keys = ranks(*(column.codes for column in columns))
    first = first_rows(keys)
    parts = zip(*([c.labels[at] for at in c.codes[first].tolist()] for c in columns), strict=True)
    return relabelled(keys, (between.join(texts) if all(texts) else "" for texts in parts))


def rows_of(table: Sheet, rows: Ints | Bools) -> Sheet:
    columns = {title: taken(column, rows) for title, column in table.columns.items()}
    return replace(table, columns=columns, lines=table.lines[rows])


def whole_column(tables: Sequence[Sheet], title: str) -> Column:
    """Of the tables one after another. It is empty in a table that lacks it."""
    return chained([t.columns.get(title) or constant("", len(t.lines)) for t in tables])


def stacked(tables: Sequence[Sheet]) -> Sheet:
    """Parts of one file, in the order of its lines."""
    lines = np.concatenate([table.lines for table in tables])
    order, columns = np.argsort(lines, kind="stable"), {}
    for title in dict.fromkeys(title for table in tables for title in table.columns):
        whole = whole_column(tables, title)
        columns[title] = Column(whole.labels, whole.codes[order])
    return replace(tables[0], columns=columns, lines=lines[order])
