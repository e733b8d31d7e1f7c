"""The rows that a mapping's filters keep, and why the others go."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Bools
from core.data.formats.lab_files import column_of
from core.data.identifying import identifies
from core.data.labels import merged, sameness
from core.data.mapping.mapping import Filter, Mapping, PersonalFilter
from core.data.personal import digest, is_digest
from core.data.sheet import Sheet
from core.errors import InputError, listed, quoted


def passing(table: Sheet, filters: Sequence[Filter]) -> Bools:
    kept = np.ones(len(table.lines), dtype=bool)
    for title, keep in dict.fromkeys((each.column.casefold(), each.keep) for each in filters):
        alike = [f for f in filters if (f.column.casefold(), f.keep) == (title, keep)]
        column, values = column_of(table, alike[0].column), {sameness(f.value) for f in alike}
        if digests := {f.value for f in alike if is_digest(f.value)}:
            values |= {sameness(label) for label in column.labels if digest(label) in digests}
        kept &= column.where((sameness(label) in values) == keep for label in column.labels)
    return kept


def left_out_by(table: Sheet, filters: Sequence[Filter]) -> tuple[tuple[str, int], ...]:
    """Why rows are left out, and how many. Each counts for the first column that rules it out."""
    kept, left_out = np.ones(len(table.lines), dtype=bool), []
    for title, keep in dict.fromkeys((each.column.casefold(), each.keep) for each in filters):
        alike = [f for f in filters if (f.column.casefold(), f.keep) == (title, keep)]
        values = [f.value or "empty" for f in alike]
        reason = f"where {alike[0].column} is {'not ' if keep else ''}{' or '.join(values)}"
        gone = kept & ~passing(table, alike)
        kept &= ~gone
        if gone.any():
            left_out.append((reason, int(gone.sum())))
    return tuple(left_out)


def in_words(filters: Sequence[Filter]) -> str:
    values: dict[tuple[str, bool], list[str]] = {}
    for each in filters:
        values.setdefault((each.column, each.keep), []).append(each.value)
    return listed(
        [
            f"{column} is {'' if keep else 'not '}{listed(own, 'or')}"
            for (column, keep), own in values.items()
        ]
    )


def no_row_error(table: Sheet, mapping: Mapping) -> InputError:
    """Names the first column whose filters alone leave no row, or else all the filters."""
    for title in dict.fromkeys(each.column.casefold() for each in mapping.filters):
        alike = [each for each in mapping.filters if each.column.casefold() == title]
        if passing(table, alike).any():
            continue
        cause = f"there is no row where {in_words(alike)}."
        column = column_of(table, alike[0].column)
        is_personal = isinstance(alike[0], PersonalFilter) or identifies(title, column)
        if mapping.keep_personal or not is_personal:
            values = [quoted(x) if x else "empty cells" for x in merged([column]).labels]
            cause += f" The column has {listed(values, most=12)}."
        return InputError(f"{table.name}: {cause}")
    return InputError(f"{table.name}: there is no row where {in_words(mapping.filters)}.")
