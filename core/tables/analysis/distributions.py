"""How play is spread: outcomes, strategies, kinds of play, and early against late."""

from collections.abc import Sequence

import numpy as np

from core.analysis.measures import CLOSE, mean_and_error, outcome_shares, shown_actions
from core.analysis.msd import mean_where_known
from core.analysis.observed import period_slice
from core.analysis.play_shares import SHARES, play_shares
from core.analysis.request import Request
from core.arrays import Floats, ratio
from core.errors import InputError
from core.tables.analysis.findings import Finding, Panel, Sample, Trace, finding
from core.tables.table import Row

BOUNDS = (0.0, 0.25, 0.33, 0.5, 0.75, 0.99, 1.0)
BOUND_NAMES = ("= 0", *(f"≤ {bound:g}".replace("0.", ".") for bound in BOUNDS[1:]))
BOUND_COLUMNS = tuple(f"p {name}" for name in BOUND_NAMES)
CUMULATIVE = "Cumulative share of choices"
_BLOCK, _BLOCKS = 10, 5
_MOST_PATHS = 100  # each is a column


def means_note(groups: int) -> str:
    if groups == 1:
        return "One group is too few for a standard error."
    return "Means of the groups, with standard errors."


def outcomes(request: Request, sample: Sample) -> Finding:
    shares = outcome_shares(request.experiment, sample.groups)
    evened = "Outcomes that differ only in who sat where are evened out."
    note = evened if request.experiment.one_role else ""
    names = request.experiment.tree.leaf_names
    return means_finding("outcome", names, shares, "Share of plays", note)


def shares(request: Request, sample: Sample) -> Finding:
    values, notes = play_shares(request.experiment, sample.groups)
    note = "Pure is a share of choices. Equilibrium and Pareto efficient are shares of matches."
    return means_finding("play", SHARES, values, "Share", note, *notes)


def means_finding(
    column: str, names: Sequence[str], values: Floats, measure: str, *notes: str
) -> Finding:
    mean, error = mean_and_error(values)
    trace = Trace("", mean, interval=(mean - error, mean + error))
    return finding(
        (column, "share", "s.e."),
        zip(names, mean.tolist(), error.tolist(), strict=True),
        measure,
        Panel("", tuple(names), (trace,)),
        means_note(len(values)),
        *notes,
    )


def strategies(request: Request, sample: Sample) -> Finding:
    shown = shown_actions(request.experiment, request.counts)
    rows, by_group = [row for row, _ in shown], []
    for group in sample.groups:
        choices, counted = group.choices[:, rows], group.counted[:, rows]
        below = [(counted & (choices <= bound + CLOSE)).sum(axis=(0, 2)) for bound in BOUNDS]
        by_group.append(ratio(np.array(below, dtype=float), counted.sum(axis=(0, 2))).T)
    means, players = mean_where_known(np.array(by_group), 0), request.experiment.game.row_player
    traces = tuple(Trace(name, means[at], players[row]) for at, (row, name) in enumerate(shown))
    return finding(
        ("choice", *BOUND_COLUMNS),
        ((trace.label, *trace.values.tolist()) for trace in traces),
        CUMULATIVE,
        Panel("", BOUND_NAMES, traces),
        "Means of the groups." if sample.groups[1:] else "",
        "Shares of the choices that gave the action at most the probability p.",
        lines=True,
    )


def early_late(request: Request, sample: Sample) -> Finding:
    shown = shown_actions(request.experiment, request.counts)
    if len(shown) > _MOST_PATHS:
        raise InputError(
            f"This game has {len(shown):,} paths, and the limit here is {_MOST_PATHS}."
        )
    rows, length, by_group, lengths = [row for row, _ in shown], _BLOCK * _BLOCKS, [], []
    span = period_slice(request.periods)
    for group in sample.groups:
        counted = group.counted[span][:, rows]
        totals = group.choices[span][:, rows].sum(axis=2, where=counted), counted.sum(axis=2)
        lengths.append(len(counted))
        by_group.append(ratio(*(_ends(total.astype(float), length) for total in totals)))
    values = np.array(by_group)
    means, groups = mean_where_known(values, 0), (~np.isnan(values)).any(axis=2).sum(axis=0)
    starts, first = range(0, length, _BLOCK), max(span.start or 0, 0)
    most = max(lengths)
    names = [_block_name(first + start + 1, first + min(start + _BLOCK, most)) for start in starts]
    names += [
        f"{_block_name(min(length - start, most), length - start - _BLOCK + 1)} from the end"
        for start in starts
    ]
    table: list[Row] = [
        ("late" if at >= _BLOCKS else "early", name, int(groups[at]), *means[at].tolist())
        for at, name in enumerate(names)
        if groups[at]
    ]
    ticks = [str(first + start + _BLOCK) for start in starts]
    ticks += ["", *(f"−{length - start - _BLOCK}" for start in starts[:-1]), "end"]
    apart, players = np.insert(means, _BLOCKS, np.nan, axis=0), request.experiment.game.row_player
    traces = tuple(Trace(name, apart[:, at], players[row]) for at, (row, name) in enumerate(shown))
    return finding(
        ("part", "block", "n", *(name for _, name in shown)),
        table,
        f"Mean probability, {'ten' if most >= _BLOCK else 'the'} periods up to each mark",
        Panel("", tuple(ticks), traces),
        _early_late_note(lengths),
        lines=True,
    )


def _block_name(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}–{last}"


def _early_late_note(lengths: list[int]) -> str:
    most, length = max(lengths), _BLOCK * _BLOCKS
    if most <= _BLOCK:
        periods = "one period" if most == 1 else f"at most {most} periods"
        return f"With {periods}, early and late are the same: the mean over n groups."
    blocks = "ten periods, or of those that are left" if min(lengths) < length else "ten periods"
    if most <= length:
        return (
            f"Means of {blocks}, over n groups. Both parts hold all periods: the early is counted "
            "from the start, and the late from the end."
        )
    overlap = " With under 100 periods, the two parts overlap." if min(lengths) < 2 * length else ""
    return f"Means of {blocks}, in the first and the last fifty, over n groups.{overlap}"


def _ends(by_period: Floats, length: int) -> Floats:
    """Totals of the blocks counted from the start, and then of those counted from the end."""
    nothing = np.zeros((length, by_period.shape[1]))
    early, late = (
        np.vstack([by_period, nothing])[:length],
        np.vstack([nothing, by_period])[-length:],
    )
    totals: Floats = np.vstack([early, late]).reshape(2 * _BLOCKS, _BLOCK, -1).sum(axis=1)
    return totals
