"""The numbers behind a plot, as one tidy table."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.analysis.marks import Mark
from core.commands.tables import action_keys
from core.game.tree import Game
from core.jobs import checkpoint
from core.simulate.paths import Measure
from core.tables.table import Cell, as_text, for_spreadsheet

Record = dict[str, Cell]  # a column that is left out stays empty
ACTION = ("player", "infoset", "action")
KEYS: dict[Measure, tuple[str, ...]] = {
    "probabilities": ACTION,
    "payoffs": ("player",),
    "outcomes": ("outcome",),
}
_ROWS_A_CHECK = 250


@dataclass(frozen=True)
class Numbers:
    columns: tuple[str, ...]
    records: Iterable[Record]  # may be made as they are read: once, and on a worker
    synthetic: bool = False  # some records hold `marked(True)`
    expected: int = 0  # about how many records, if they may be many


def marked(synthetic: bool) -> Record:
    return {"data": "synthetic"} if synthetic else {}


def keys_of(
    game: Game, rows: Sequence[int], measure: Measure = "probabilities"
) -> dict[int, Record]:
    """What names each of these rows of a measure's array, as the commands name it."""
    if measure == "payoffs":
        return {row: {"player": row + 1} for row in rows}
    if measure == "outcomes":
        return {row: {"outcome": game.leaf_names[row]} for row in rows}
    actions = action_keys(game)
    return {row: dict(zip(ACTION, actions[row], strict=True)) for row in rows}


def set_records(
    sets: Sequence[Mark], keys: dict[int, Record], measure: Measure = "probabilities"
) -> Iterator[Record]:
    for number, mark in enumerate(sets, 1):
        low, high = mark.spans[measure]
        name = f"{mark.kind.lower()} set {number}"
        for row, key in keys.items():
            yield {"series": name, **key, "low": low[row], "high": high[row]}


def csv_bytes(numbers: Numbers) -> bytes:
    """Empty if there is no record."""
    columns = (*numbers.columns, *marked(numbers.synthetic))
    file, records, count = io.BytesIO(), iter(numbers.records), 0
    text = io.TextIOWrapper(file, "utf-8", "replace", newline="")
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writerow({name: as_text(name) for name in columns})
    while batch := list(islice(records, _ROWS_A_CHECK)):
        writer.writerows({name: for_spreadsheet(cell) for name, cell in r.items()} for r in batch)
        count += len(batch)
        checkpoint(count / max(numbers.expected, count))
    text.flush()
    return file.getvalue() if count else b""
