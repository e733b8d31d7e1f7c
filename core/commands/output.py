"""Tables on stdout, and progress on stderr."""

import csv
import sys
from typing import TextIO

from core.commands.tables import Rows
from core.tables.table import as_text, for_spreadsheet


def write_csv(table: Rows, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(as_text, table.columns))
    writer.writerows(map(for_spreadsheet, row) for row in table.rows)


class ProgressLine:
    """A percentage that rewrites itself, shown only in a terminal."""

    def __init__(self) -> None:
        self._shown: int | None = None

    def __call__(self, done: float) -> None:
        percent = int(100 * done)
        if percent != self._shown and sys.stderr.isatty():
            self._shown = percent
            # The cursor goes back to the line's start, so that the next row overwrites this.
            print(f"{percent:3d}%", end="\r", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown is not None:
            print("    ", end="\r", file=sys.stderr, flush=True)
