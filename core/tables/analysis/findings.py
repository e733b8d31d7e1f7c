"""What an analysis gives: a table and a picture."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

from core.analysis.observed import Level
from core.arrays import Floats
from core.data.experiment import Group
from core.tables.table import Cell, Record, Row, Table, marked

Keys = tuple[tuple[str, Cell], ...]  # the columns that say whose rows these are, with their values


@dataclass(frozen=True, eq=False)
class Sample:
    """The groups of one treatment, or of one level of a factor within it."""

    treatment: str
    level: Level
    groups: Sequence[Group]

    @property
    def name(self) -> str:
        level = f", {self.level[0]}: {self.level[1]}" if self.level else ""
        return treatment_title(self.treatment) + level


def treatment_title(name: str) -> str:
    """z-Tree only numbers them."""
    return f"treatment {name}" if name.isdigit() else name


@dataclass(frozen=True, eq=False)
class Trace:
    """A value for each category of a panel; NaN where there is none."""

    label: str
    values: Floats
    player: int | None = None
    interval: tuple[Floats, Floats] | None = None
    groups: Floats | None = None  # (groups, categories): the values behind a mean
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    categories: tuple[str, ...]
    traces: tuple[Trace, ...]


@dataclass(frozen=True, eq=False)
class Picture:
    measure: str
    panels: tuple[Panel, ...]  # side by side, on one scale
    lines: bool = False  # otherwise bars
    is_share: bool = True
    needless_notes: tuple[str, ...] = ()  # of the table, where the picture is shown alone

    @property
    def places(self) -> int:
        return sum(len(panel.categories) for panel in self.panels)


@dataclass(frozen=True, eq=False)
class Finding:
    table: Table
    picture: Picture

    @property
    def picture_notes(self) -> list[str]:
        return [note for note in self.table.notes if note not in self.picture.needless_notes]

    def with_table(self, **changes: Any) -> Self:
        return replace(self, table=replace(self.table, **changes))


def finding(
    columns: Sequence[str],
    rows: Iterable[Row],
    measure: str,
    panel: Panel,
    *notes: str,
    lines: bool = False,
    is_share: bool = True,
) -> Finding:
    """Of one sample. `joined` gives it its title."""
    table = Table("", tuple(columns), tuple(rows), tuple(filter(None, notes)))
    return Finding(table, Picture(measure, (panel,), lines, is_share))


def joined(title: str, parts: Sequence[tuple[str, Keys, Finding]]) -> Finding:
    """The parts, each with its name, one below another. Keys that all share become the context."""
    keys = [own for _, own, _ in parts]
    shared = len(parts) == 1
    rows: list[Row] = []
    marked, breaks = set(), set()
    for _, own, part in parts:
        lead = () if shared else tuple(value for _, value in own)
        marked |= {(len(rows) + row, len(lead) + at) for row, at in part.table.marked}
        breaks |= {len(rows) + row for row in (0, *part.table.breaks)}
        rows += [(*lead, *row) for row in part.table.rows]
    first = parts[0][2]
    table = replace(
        first.table,
        title=title,
        columns=(*(() if shared else (name for name, _ in keys[0])), *first.table.columns),
        rows=tuple(rows),
        notes=tuple(dict.fromkeys(note for *_, part in parts for note in part.table.notes)),
        marked=frozenset(marked),
        breaks=frozenset(breaks - {0}),
        context=keys[0] if shared else (),
    )
    panels = [
        replace(panel, title=", ".join(filter(None, (panel.title, name))))
        for name, _, part in parts
        for panel in part.picture.panels
    ]
    return Finding(table, replace(first.picture, panels=tuple(panels)))


def picture_numbers(own: Finding | None, published: Finding | None) -> Table:
    synthetic = bool(own and own.table.synthetic)

    def records(picture: Picture, whose: Record) -> Iterator[Record]:
        for panel in picture.panels:
            for trace in panel.traces:
                line = {"measure": picture.measure, "panel": panel.title, "series": trace.label}
                for at, category in enumerate(panel.categories):
                    place = {**whose, **line, "category": category}
                    record = {**place, "value": trace.values[at]}
                    if trace.interval:
                        record.update(low=trace.interval[0][at], high=trace.interval[1][at])
                    yield record
                    if trace.groups is not None:
                        for dot, value in enumerate(trace.groups[:, at].tolist(), 1):
                            yield {**place, "dot": dot, "value": value}

    return Table.of_records(
        ("source", "measure", "panel", "series", "category", "dot", "value", "low", "high"),
        chain(
            records(own.picture, {"source": "data", **marked(synthetic)}) if own else (),
            records(published.picture, {"source": "paper"}) if published else (),
        ),
        synthetic,
    )
