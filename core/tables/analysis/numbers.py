"""The numbers of the pictures of an analysis."""

from collections.abc import Iterator
from itertools import chain

from core.tables.analysis.findings import Finding, Picture
from core.tables.table import Record, Table, marked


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
