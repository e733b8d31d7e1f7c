"""Replaying recorded matchings: subjects meet as they did, and learn from simulated choices."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.analysis.group_batch import in_batches
from core.analysis.msd import Observed, Scoring
from core.arrays import Floats
from core.data.experiment import Experiment, Group
from core.jobs import tracked
from core.rules.rule import Rule


@dataclass(frozen=True, eq=False)
class Fit:
    means: Floats  # (blocks, actions): the simulated path of each role
    msd: float


def replay(
    experiment: Experiment, groups: Sequence[Group], rule: Rule, scoring: Scoring, seed: int
) -> dict[Group, Fit]:
    """The fit of each group that has matches. It never depends on the other groups given."""
    groups = [group for group in groups if group.seats is not None]
    runs = scoring.runs if rule.draws_actions else 1
    fits: dict[Group, Fit] = {}
    for batch in tracked(list(in_batches(experiment, groups, scoring.initial, runs))):
        engine = batch.engine(rule, runs, seed)
        plays = ((stretch.periods, stretch.play) for stretch in engine.run(batch.periods))
        totals = batch.totals(plays, scoring.block, runs)
        for group, slots in batch.slots.items():
            observed = Observed(experiment.game, group, scoring.block)
            own = totals[: len(observed.totals), :, slots]
            msd = float(observed.msd_by_run(own, scoring).mean())
            fits[group] = Fit(observed.role_means(own), msd)
    return fits
