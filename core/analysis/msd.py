"""Block means, and the mean squared deviation between observed and simulated ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from core.arrays import Floats, ratio
from core.data.experiment import Group
from core.game.action_sets import ActionSets
from core.settings import about, one_of
from core.simulate.engine import MAX_PERIODS, Runs

Initial = Literal["observed", "mean", "uniform"]
Unit = Literal["role", "subject"]
OverBlocks = Literal["mean", "sum"]
Start = Annotated[
    Initial | None,
    one_of(
        "Start",
        "Where subjects begin. By default it is their first choice, or the role's mean where every "
        "first choice is a single action.",
        {
            None: "As suits the data",
            "observed": "Each subject's first choice",
            "mean": "The role's mean first choice",
            "uniform": "Uniform play",
        },
    ),
]


@dataclass(frozen=True)
class Scoring:
    initial: Start = None
    block: Annotated[int, about("Block", "The periods in one mean.", 1, MAX_PERIODS, "periods")] = (
        10
    )
    per: Annotated[
        Unit, one_of("Per", "Whose means are compared.", {"role": "role", "subject": "subject"})
    ] = "role"
    over_blocks: Annotated[
        OverBlocks,
        one_of(
            "Over blocks", "How the blocks are combined.", {"mean": "averaged", "sum": "summed"}
        ),
    ] = "mean"
    runs: Runs = 1000

    def label(self, groups: Iterable[Group], one_role: bool) -> str:
        """What the MSD is of in these groups, which may have fewer periods than a block."""
        per = "group" if one_role and self.per == "role" else self.per
        verb = "averaged" if self.over_blocks == "mean" else "summed"
        scored = (np.asarray(group.counted.any(axis=(1, 2)), dtype=float) for group in groups)
        totals = (block_totals(own, self.block) for own in scored)
        blocks = [own[own > 0] for own in totals]
        sizes = {int(size) for own in blocks for size in own}
        low, high = min(sizes, default=self.block), max(sizes, default=self.block)
        if blocks and all(len(own) <= 1 for own in blocks):
            periods = f"all {high} periods" if low == high else f"all {low} to {high} periods"
            means = "the means of the one period" if high == 1 else f"the means over {periods}"
            return f"MSD of {means}, per {per}"
        short = f", of which the shortest has {low}" if low < high else ""
        return f"MSD of {high}-period means per {per}, {verb} over blocks{short}"


def block_totals(values: Floats, block: int) -> Floats:
    """Sums along the first axis. A last, shorter block has the periods that are left."""
    return np.add.reduceat(values, np.arange(0, len(values), block), axis=0)


def mean_where_known(values: Floats, axis: int) -> Floats:
    return ratio(np.nansum(values, axis=axis), np.sum(~np.isnan(values), axis=axis))


class Observed:
    """A group's counted choices, by block. Totals have shape (blocks, actions, slots, runs)."""

    def __init__(self, game: ActionSets, group: Group, block: int) -> None:
        self.game = game
        self.records = block_totals(group.counted.astype(float), block)[..., None]
        self.totals = block_totals(np.where(group.counted, group.choices, 0.0), block)[..., None]

    def role_means(self, totals: Floats) -> Floats:
        """Shape (blocks, actions), averaged over the runs."""
        return ratio(totals.sum(axis=(2, 3)) / totals.shape[3], self.records.sum(axis=(2, 3)))

    def msd_by_run(self, simulated: Floats, scoring: Scoring) -> Floats:
        simulated, totals, records = simulated[: len(self.totals)], self.totals, self.records
        if scoring.per == "role":
            simulated, totals, records = (
                own.sum(axis=2, keepdims=True) for own in (simulated, totals, records)
            )
        gaps = simulated - totals
        weights = self._weights(records[..., 0], scoring.over_blocks)
        msd: Floats = np.einsum("bas,basr->r", weights, np.square(gaps, out=gaps))
        return msd

    def _weights(self, records: Floats, over_blocks: OverBlocks) -> Floats:
        """Of each squared gap in the totals. A unit's sets that have records weigh the same."""
        game = self.game
        known = np.minimum.reduceat(records, game.first_rows, axis=1) > 0
        sets = np.stack([known[:, list(own)].sum(axis=1) for own in game.player_infosets], axis=1)
        terms = np.count_nonzero(sets if over_blocks == "mean" else sets.any(axis=0))
        parts = 2 * np.square(records) * sets[:, list(game.row_player)]
        weights = np.where(known[:, list(game.row_infoset)], 100**2 / np.maximum(parts, 1), 0.0)
        return ratio(weights, np.array(terms))
