"""Replaying recorded matchings: subjects meet as they did, and learn from simulated choices."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.analysis.group_batch import Lineup, line_up
from core.analysis.msd import Observed, Scoring
from core.arrays import Floats
from core.data.experiment import Experiment, Group
from core.jobs import Job, Progress, part
from core.rules.rule import Rule
from core.workers import all_of

_RUNS_FOR_THREADS = 20  # with fewer, steps are so short that threads get in each other's way


@dataclass(frozen=True, eq=False)
class Fit:
    means: Floats  # (blocks, actions): the simulated path of each role
    msd: float


def replay(
    experiment: Experiment, groups: Sequence[Group], rule: Rule, scoring: Scoring, seed: int
) -> Job[dict[Group, Fit]]:
    """The fit of each group that has matches. It never depends on the other groups given."""
    groups = [group for group in groups if group.seats is not None]
    runs = scoring.runs if rule.draws_actions else 1
    jobs, found = [], []
    for lineup in line_up(experiment, groups, scoring.initial, runs):
        jobs.append(_fits(lineup, rule, scoring, runs, seed))
        yield Progress(0.0)
    if runs < _RUNS_FOR_THREADS:
        for at, job in enumerate(jobs):
            found.append((yield from part(job, at / len(jobs), (at + 1) / len(jobs))))
    else:  # the longest go first, so that the threads end together
        found = (yield from part(all_of(jobs[::-1]), 0.0, 1.0))[::-1]
    yield Progress(1.0, {group: fit for fits in found for group, fit in fits.items()})


def _fits(
    lineup: Lineup, rule: Rule, scoring: Scoring, runs: int, seed: int
) -> Job[dict[Group, Fit]]:
    engine = lineup.engine(rule, runs, seed)
    plays = ((stretch.periods, stretch.held) for stretch in engine.run(lineup.periods))
    totals = yield from part(lineup.totals(plays, scoring.block, runs, engine.place), 0.0, 1.0)
    fits = {}
    for group, slots in lineup.slots.items():
        observed = Observed(engine.game, group, scoring.block)
        own = totals[: len(observed.totals), engine.place, slots]
        fits[group] = Fit(observed.role_means(own), float(observed.msd_by_run(own, scoring).mean()))
        yield Progress(1.0)
    yield Progress(1.0, fits)
