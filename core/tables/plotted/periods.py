"""The numbers of the plots against periods, and of a played period."""

from collections.abc import Iterator, Sequence
from itertools import chain

from core.analysis.comparison import Compared, Overlay
from core.analysis.marks import Mark
from core.data.experiment import is_synthetic
from core.scenario.pinning import Faint
from core.simulate.paths import Measure, Paths, Simulated
from core.tables.plotted.numbers import ACTION, KEYS, Numbers, Record, keys_of, marked, set_records
from core.teaching.play.periods import Played

_VALUES: dict[Measure, str] = {
    "probabilities": "probability",
    "payoffs": "payoff",
    "outcomes": "probability",
}


def path_numbers(
    simulated: Simulated,
    faint: Faint | None,
    rows: Sequence[int],
    measure: Measure = "probabilities",
    sets: Sequence[Mark] = (),
    until: int | None = None,
) -> Numbers:
    """With `until`, only the mean lines, and only that far."""
    keys, value = keys_of(simulated.simulation.game, rows, measure), _VALUES[measure]
    runs = [("simulated", paths, until is None) for paths in simulated.paths]
    if faint:
        for rule in simulated.simulation.rules:
            old = enumerate((paths for paths in faint.old if paths.rule == rule), 1)
            runs += [(f"before intervening {at}", paths, False) for at, paths in old]
        runs += [(f"pinned {at}", paths, False) for at, paths in enumerate(faint.pinned, 1)]

    def records(series: str, paths: Paths, whole: bool) -> Iterator[Record]:
        curves = paths.curves[measure]
        for at in range(paths.length)[:until]:
            when: Record = {"series": series, "rule": paths.rule, "period": at + 1}
            for row, key in keys.items():
                record = {**when, **key, value: curves.mean[row, at]}
                if whole and curves.band:
                    record.update(low=curves.band[0][row, at], high=curves.band[1][row, at])
                yield record
                if whole and curves.subjects is not None:
                    for subject, own in enumerate(curves.subjects[row, :, at].tolist(), 1):
                        yield {**when, "series": f"subject {subject}", **key, value: own}

    crowds = (paths.curves[measure].subjects for paths in simulated.paths)
    lines = len(runs) + sum(crowd.shape[1] for crowd in crowds if crowd is not None)
    return Numbers(
        ("series", "rule", "period", *KEYS[measure], value, "low", "high"),
        chain(*(records(*run) for run in runs), set_records(sets, keys, measure)),
        expected=lines * len(keys) * simulated.simulation.periods,
    )


def overlay_numbers(
    compared: Compared, overlays: Sequence[Overlay], rules: Sequence[str], rows: Sequence[int]
) -> Numbers:
    comparison = compared.comparison
    keys, synthetic = keys_of(comparison.experiment.game, rows), is_synthetic(comparison.treatment)
    whose: Record = {"treatment": comparison.treatment}
    whose["condition"] = ": ".join(comparison.level or ())

    def records(overlay: Overlay) -> Iterator[Record]:
        lines = [("observed", "", overlay.observed)]
        lines += [("simulated", r, overlay.simulated[r]) for r in rules if r in overlay.simulated]
        for series, rule, means in lines:
            line = {"series": series, "rule": rule, "group": overlay.group or "", **whose}
            for period, mean in zip(overlay.middles, means, strict=True):
                for row, key in keys.items():
                    point = {"period": period, **key, "probability": mean[row]}
                    yield {**line, **point, **marked(synthetic)}

    return Numbers(
        ("series", "rule", "treatment", "condition", "group", "period", *ACTION, "probability"),
        chain.from_iterable(map(records, overlays)),
        synthetic,
        (1 + len(rules)) * len(keys) * sum(len(overlay.middles) for overlay in overlays),
    )


def feedback_numbers(played: Played, number: int, role: int) -> Numbers:
    game, period = played.game, played.periods[number - 1]
    bots = played.session.setup.has_bots(game)
    records: list[Record] = [
        {
            "period": number,
            "player": role + 1,
            "outcome": game.leaf_names[leaf],
            "plays": plays,
            "sampled": int(leaf == period.sampled_leaf(role)),
            "points": float(period.points[role]),
            "total": float(period.totals[role]),
            "against": "synthetic bots" if bots else "yourself",
        }
        for leaf, plays in enumerate(period.histogram(role))
    ]
    return Numbers(tuple(records[0]), records)
