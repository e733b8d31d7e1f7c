"""A paper's published numbers, in the same shapes as the tables of loaded data."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import nan
from typing import Any

import numpy as np

from core.analysis.observed import periods_title
from core.analysis.play_shares import SHARES
from core.analysis.published import Published, published_for
from core.analysis.request import TableName
from core.analysis.significance import wilcoxon_normal_p
from core.arrays import Floats
from core.errors import InputError
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.rules.registry import PAPER_RULES
from core.tables.analysis import contrasts, direction, distributions, models, rule_fits, theories
from core.tables.analysis.catalogue import TABLES
from core.tables.analysis.findings import Finding, Panel, Trace, finding, joined
from core.tables.table import Row

Records = Sequence[dict[str, Any]]
_SOURCES: dict[TableName, TableName] = {"rules": "msd"}  # computed from another printed table
_AS_IN_PRINT = (
    "p is by the paper's method, the normal approximation with continuity correction. "
    "Your own data gets the exact p."
)


def is_published(game: AnyGame, table: TableName) -> bool:
    if table in theories.SHOWN:
        return theories.series_of(game) is not None
    paper = published_for(game)
    return paper is not None and _SOURCES.get(table, table) in paper.tables


def published_table(
    game: AnyGame,
    table: TableName,
    treatment: str | None,
    conditions: bool = True,
    counts: str | None = None,
) -> Finding:
    """Without `conditions`, only the rows for whole treatments."""
    if table in theories.SHOWN and is_published(game, table):
        return theories.as_published(game, table, counts)
    if not isinstance(game, Game) or (paper := published_for(game)) is None:
        raise InputError("No published numbers belong to a game with these moves and payoffs.")
    if not is_published(game, table):
        raise InputError(f"The paper prints no numbers for {TABLES[table].title.lower()}.")
    printed = paper.tables[_SOURCES.get(table, table)]
    records = [row for row in printed.rows if conditions or not row.get("condition")]
    if table == "treatments":
        own = [row for row in records if treatment in (None, row["treatment"], row["other"])]
        found = _treatments(game, paper, own)
    else:
        parts = []
        for name in paper.treatments if treatment is None else (treatment,):
            own = [row for row in records if row["treatment"] == name]
            parts.append((name, (("treatment", name),), _READERS[table](game, paper, own)))
        found = joined("", parts)
    computed = table in _SOURCES
    source = f"{'Computed from' if computed else 'From'} {paper.citation}, {printed.place}"
    notes = (f"{source}{f', {treatment}' if treatment else ''}.", printed.note, *found.table.notes)
    return found.with_table(
        title=f"{'From the paper' if computed else 'Published'}: {TABLES[table].title.lower()}",
        notes=tuple(filter(None, notes)),
        context=(("source", f"{paper.citation}, {printed.place}"), *found.table.context),
    )


def _column(records: Records, key: str) -> Floats:
    return np.array([row[key] for row in records], dtype=float)


def _outcomes(game: Game, paper: Published, records: Records) -> Finding:
    shares = np.full(len(game.leaves), nan)
    rows: list[Row] = []
    for row in records:
        leaf = paper.leaves[row["outcome"]]
        rows.append((game.leaf_names[leaf], periods_title(row["periods"]), row["share"]))
        if row["periods"] == "all":
            shares[leaf] = row["share"]
    panel = Panel("", game.leaf_names, (Trace("", shares),))
    columns = ("outcome", "periods", "share")
    # No number gains digits that the paper does not have.
    return finding(columns, rows, "Share of plays", panel).with_table(short=frozenset(columns))


def _strategies(game: Game, _: Published, records: Records) -> Finding:
    split = any(row["condition"] for row in records)
    rows: list[Row] = []
    traces = []
    for row in records:
        name = f"{game.player_names[row['player'] - 1]}: {row['action']}"
        rows.append((name, *([row["condition"] or "overall"] if split else []), *row["cumulative"]))
        if not row["condition"]:
            traces.append(Trace(name, np.array(row["cumulative"]), row["player"] - 1))
    columns = ("choice", *(["condition"] if split else []), *distributions.BOUND_COLUMNS)
    panel = Panel("", distributions.BOUND_NAMES, tuple(traces))
    return finding(columns, rows, distributions.CUMULATIVE, panel, lines=True)


def _shares(game: Game, _: Published, records: Records) -> Finding:
    shares = np.array([records[0].get(name) for name in SHARES], dtype=float)
    rows = [(name, records[0][name]) for name in SHARES if records[0].get(name) is not None]
    found = finding(("play", "share"), rows, "Share", Panel("", SHARES, (Trace("", shares),)))
    return found.with_table(digits=2)


def _direction(game: Game, _: Published, records: Records) -> Finding:
    players = [
        (player, game.player_names[player], np.array([row[key] for key in direction.COLUMNS[1:]]))
        for row in records
        for player in [row["player"] - 1]
    ]
    rows = [(name, *counts.tolist()) for _, name, counts in players]
    return finding(direction.COLUMNS, rows, direction.MEASURE, direction.fit_panel(players))


def _lambda(game: Game, _: Published, records: Records) -> Finding:
    value, spread = _column(records, "lambda"), _column(records, "sd")
    names = tuple(models.range_name(row["periods"]) for row in records)
    panel = Panel("", names, (Trace("", value, interval=(value - spread, value + spread)),))
    rows = zip(names, value.tolist(), spread.tolist(), strict=True)
    found = finding(("periods", "lambda", "s.d."), rows, "Lambda ± s.d.", panel, is_share=False)
    return found.with_table(digits=2, short=frozenset({"s.d."}))


def _levels(game: Game, _: Published, records: Records) -> Finding:
    weights = _column(records, "weights")
    names = tuple(models.range_name(row["periods"]) for row in records)
    traces = tuple(Trace(f"level {k}", column) for k, column in enumerate(weights.T))
    found = finding(
        ("periods", *(trace.label for trace in traces)),
        ((name, *row) for name, row in zip(names, weights.tolist(), strict=True)),
        models.WEIGHT,
        Panel("", names, traces),
    )
    return found.with_table(digits=2)


def _msds(records: Records) -> Floats:
    return np.array([[row[rule] for rule in PAPER_RULES] for row in records])


def _msd(game: Game, _: Published, records: Records) -> Finding:
    values = _msds(records)
    least = values.argmin(axis=1)[:, None] == np.arange(len(PAPER_RULES))
    note = "Means and counts are computed; a tie goes to its first rule, as in print."
    return rule_fits.msd_finding([row["group"] for row in records], values, least, note)


def _rules(game: Game, _: Published, records: Records) -> Finding:
    values = _msds(records).astype(float)
    found = rule_fits.rules_finding(values, _AS_IN_PRINT)
    rows = tuple(
        (*counts, exact, wilcoxon_normal_p(*pair), "Wilcoxon, normal")
        for (*counts, exact, _), pair in zip(
            found.table.rows, combinations(values.T, 2), strict=True
        )
    )
    columns = (*found.table.columns[:-2], "exact p", "p", "test")
    return found.with_table(columns=columns, rows=rows)


def _treatments(game: Game, paper: Published, records: Records) -> Finding:
    def name(row: dict[str, Any]) -> str:
        return str(row["share"] or game.leaf_names[paper.leaves[row["outcome"]]])

    def mean(row: dict[str, Any], treatment: str) -> float:
        for other in paper.tables["shares" if row["share"] else "outcomes"].rows:
            alike = (other.get("outcome"), other.get("periods", "all")) == (row["outcome"], "all")
            if alike and other["treatment"] == treatment:
                return float(other[row["share"] or "share"])
        return nan

    rows = [
        (*pair, name(row), *(mean(row, treatment) for treatment in pair), row["p"])
        for row in records
        for pair in [(row["treatment"], row["other"])]
    ]
    measures = {name(row): row for row in records}
    traces = tuple(
        Trace(treatment, np.array([mean(row, treatment) for row in measures.values()]))
        for treatment in paper.treatments
    )
    columns = ("treatment", "against", "measure", "mean 1", "mean 2", "p")
    found = finding(columns, rows, contrasts.MEASURE, Panel("", tuple(measures), traces))
    return found.with_table(short=frozenset({"mean 1", "mean 2"}))


_READERS: dict[TableName, Callable[[Game, Published, Records], Finding]] = {
    "outcomes": _outcomes,
    "strategies": _strategies,
    "shares": _shares,
    "direction": _direction,
    "lambda": _lambda,
    "levels": _levels,
    "msd": _msd,
    "rules": _rules,
}
