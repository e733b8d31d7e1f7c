"""The numbers of the pictures of an analysis, and of mixtures of levels."""

from collections.abc import Iterator, Sequence
from itertools import chain

from core.data.experiment import is_synthetic
from core.tables.analysis.findings import Finding, Picture
from core.tables.levels import Mixture
from core.tables.plotted.numbers import Numbers, Record, marked


def picture_numbers(own: Finding | None, published: Finding | None) -> Numbers:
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

    return Numbers(
        ("source", "measure", "panel", "series", "category", "dot", "value", "low", "high"),
        chain(
            records(own.picture, {"source": "data", **marked(synthetic)}) if own else (),
            records(published.picture, {"source": "paper"}) if published else (),
        ),
        synthetic,
    )


def mixture_numbers(mixtures: Sequence[Mixture]) -> Numbers:
    records = (
        {
            "source": "data" if mixture.fit else "paper",
            "treatment": mixture.treatment,
            "periods": mixture.periods,
            "level": level,
            "share": share,
            **marked(is_synthetic(mixture.treatment)),
        }
        for mixture in mixtures
        for level, share in enumerate(mixture.weights)
    )
    synthetic = any(is_synthetic(mixture.treatment) for mixture in mixtures)
    return Numbers(("source", "treatment", "periods", "level", "share"), records, synthetic)
