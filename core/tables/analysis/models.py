"""Quantal response and level-k, fitted to each range of periods that the paper looks at."""

from dataclasses import replace

import numpy as np

from core.analysis.observed import action_counts, periods_title
from core.arrays import Floats
from core.fitting.level_fit import FITTED_LEVELS, fit_levels
from core.fitting.qre_fit import fit_lambda
from core.jobs import Job, Progress, part
from core.solve.qre import trace_branch
from core.tables.analysis.findings import Finding, Panel, Request, Row, Sample, Trace, finding

WEIGHT = "Weight in the mixture"
_INTERVAL = "Low and high bound 95% of the fits to resampled groups."


def range_name(periods: str) -> str:
    return periods_title(periods).replace("periods", "").replace("period", "").strip()


def _counts(request: Request, sample: Sample, parts: tuple[str, ...]) -> Job[dict[str, Floats]]:
    """For the range asked. All periods come with their `parts`, unless a part is the whole."""
    found: dict[str, Floats] = {}
    for periods in (request.periods, *(parts if request.periods == "all" else ())):
        counts = action_counts(request.experiment, sample.treatment, sample.level, periods)
        if len(counts) and not np.array_equal(counts, found.get("all", [])):
            found[range_name(periods)] = counts
        yield Progress(0.0)
    yield Progress(1.0, found)


def lambdas(request: Request, sample: Sample) -> Job[Finding]:
    ranges = yield from part(_counts(request, sample, ("first", "first-ten", "last-ten")), 0, 0)
    branch = yield from part(trace_branch(request.experiment.game), 0.0, 0.2)
    fits, share = [], 0.8 / len(ranges)
    for at, counts in enumerate(ranges.values()):
        job, start = fit_lambda(branch, counts, request.seed), 0.2 + at * share
        fits.append((yield from part(job, start, start + share)))
    rows: list[Row] = [
        (name, fit.estimate, fit.low, fit.high, fit.log_likelihood, fit.groups)
        for name, fit in zip(ranges, fits, strict=True)
    ]
    estimate, low, high = np.array([row[1:4] for row in rows], dtype=float).T
    found = finding(
        ("periods", "lambda", "low", "high", "log L", "n"),
        rows,
        "Lambda, with its 95% interval",
        Panel("", tuple(ranges), (Trace("", estimate, interval=(low, high)),)),
        f"Maximum likelihood in strategic form, from n groups. {_INTERVAL}",
        *(fit.note for fit in fits),
        is_share=False,
    )
    yield Progress(1.0, found)


def levels(request: Request, sample: Sample) -> Job[Finding]:
    ranges = yield from part(_counts(request, sample, ("first-fifty", "last-fifty")), 0, 0)
    fits, share = [], 1 / len(ranges)
    for at, counts in enumerate(ranges.values()):
        job = fit_levels(request.experiment.game, counts, request.seed)
        fits.append((yield from part(job, at * share, (at + 1) * share)))
    values = np.array([[fit.weights, fit.low, fit.high] for fit in fits])
    rows: list[Row] = [
        (name, k, *values[at, :, k].tolist(), fits[at].groups)
        for at, name in enumerate(ranges)
        for k in range(FITTED_LEVELS)
    ]
    traces = tuple(
        Trace(f"level {k}", weight, interval=(low, high))
        for k, (weight, low, high) in enumerate(values.T)
    )
    found = finding(
        ("periods", "level", "weight", "low", "high", "n"),
        rows,
        WEIGHT,
        Panel("", tuple(ranges), traces),
        f"Least squares on the mean play of n groups. {_INTERVAL}",
        *(fit.note for fit in fits),
    )
    breaks = frozenset(range(0, len(rows), FITTED_LEVELS))
    yield Progress(1.0, replace(found, table=replace(found.table, breaks=breaks)))
