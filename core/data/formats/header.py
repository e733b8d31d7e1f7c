"""Finding the header of a table whose columns may have any names."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.data.formats.qualtrics import is_import_id
from core.errors import InputError

LINES_SEARCHED = 102
_LETTER = re.compile(r"[^\W\d_]")


def likeliest_header(rows: Sequence[Sequence[str]]) -> tuple[int, int | None]:
    """The first row with the most different names that have cells below them: how many, which."""
    for row in rows:  # Qualtrics' titles may repeat, unlike the two rows below them
        if (ids := sum(map(is_import_id, row))) > 1:
            return ids, next(at for at, above in enumerate(rows) if sum(map(bool, above)) >= ids)
    most, header = 1, None
    for at, below in pairwise(at for at, row in enumerate(rows) if any(row)):
        names = set(filter(_LETTER.search, rows[at][: len(rows[below])]))
        if len(names) > most:
            most, header = len(names), at
    return most, header


def check_above(rows: Sequence[Sequence[str]], columns: int, name: str) -> None:
    """A title may stand above the header, but a row of data would be lost there."""
    for number, row in enumerate(rows, 1):
        cells = [cell for cell in row if cell.strip()]
        if len(cells) == columns and sum(cell.strip().isdigit() for cell in cells) >= 2:
            raise InputError(
                f"{name}, line {number}: this looks like data, but the header is below it, "
                f"on line {len(rows) + 1}."
            )
