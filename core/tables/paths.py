"""Simulated play, period by period."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from core.analysis.marks import Mark
from core.arrays import Floats
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.jobs import checkpoint
from core.scenario.pinning import OtherRuns
from core.simulate.engine import Engine
from core.simulate.paths import Measure, Paths, Simulated, kinds_of, weighted_mean
from core.tables.profiles import ACTION, KEYS, keys_of, mean_records, profile_table, set_records
from core.tables.table import Record, Table

_VALUES: dict[Measure, str] = {
    "probabilities": "probability",
    "payoffs": "payoff",
    "outcomes": "probability",
}


def mean_path_table(game: AnyGame, engine: Engine, periods: int) -> Table:
    """The engine runs as the rows are read, so a path of any length needs little memory."""

    def means() -> Iterator[tuple[int, Floats]]:
        for stretch in engine.run(periods):
            for period, mean in zip(stretch.periods, stretch.play.mean(axis=(2, 3)), strict=True):
                yield period + 1, mean
            checkpoint(stretch.after.period / periods)

    return profile_table(game, "period", means())


def kind_path_table(game: AnyGame, engine: Engine, periods: int, names: Sequence[str]) -> Table:
    """Of a mixed population: the mean of all, and of each kind in the roles that have it."""
    keys, kinds = keys_of(game, range(game.action_count)), kinds_of(engine)
    weights = dict(zip(("all", *names), (np.ones_like(kinds[0]), *kinds), strict=True))

    def records() -> Iterator[Record]:
        for stretch in engine.run(periods):
            for period, play in zip(stretch.periods, stretch.play.mean(axis=3), strict=True):
                for name, members in weights.items():
                    when: Record = {"period": period + 1, "kind": name}
                    mean = weighted_mean(play, members.astype(float))
                    for row in np.flatnonzero(members.any(axis=1)).tolist():
                        yield {**when, **keys[row], "probability": mean[row]}
            checkpoint(stretch.after.period / periods)

    return Table.of_records(("period", "kind", *ACTION, "probability"), records())


def path_numbers(
    simulated: Simulated,
    others: OtherRuns | None,
    rows: Sequence[int],
    measure: Measure = "probabilities",
    sets: Sequence[Mark] = (),
    until: int | None = None,
) -> Table:
    """With `until`, only the mean lines, and only that far."""
    keys, value = keys_of(simulated.simulation.game, rows, measure), _VALUES[measure]
    if measure == "outcomes" and not isinstance(simulated.simulation.game, Game):
        value = "mean"
    runs = [("simulated", paths, until is None) for paths in simulated.paths]
    for paths in simulated.paths if until is None else ():
        runs += [
            (f"kind: {kind.title}", replace(kind, rule=paths.rule), True) for kind in paths.kinds
        ]
    if others:
        for rule in simulated.simulation.rules:
            old = enumerate((paths for paths in others.old if paths.rule == rule), 1)
            runs += [(f"before intervening {at}", paths, False) for at, paths in old]
        runs += [(f"pinned {at}", paths, False) for at, paths in enumerate(others.pinned, 1)]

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
    return Table.of_records(
        ("series", "rule", "period", *KEYS[measure], value, "low", "high"),
        chain(*(records(*run) for run in runs), set_records(sets, keys, measure)),
        expected_rows=lines * len(keys) * simulated.simulation.periods,
    )


def class_numbers(
    game: AnyGame, observed: Floats | None, predicted: Mapping[str, Floats], rows: Sequence[int]
) -> Table:
    """A class's mean play and each rule's prediction, all of the shape (periods, actions)."""
    paths = [("predicted", rule, path) for rule, path in predicted.items()]
    if observed is not None:
        paths.insert(0, ("class", "", observed))
    keys, records = keys_of(game, rows), list[Record]()
    for series, rule, path in paths:
        records += mean_records(
            {"series": series, "rule": rule}, range(1, len(path) + 1), path, keys
        )
    return Table.of_records(("series", "rule", "period", *ACTION, "probability"), records)
