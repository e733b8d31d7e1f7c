"""One group's numbers, from which the tables take means and tests."""

from collections.abc import Sequence

import numpy as np

from core.analysis.msd import mean_where_known
from core.analysis.observed import counts_of
from core.analysis.outcomes import mean_outcomes
from core.arrays import Floats, ratio
from core.data.experiment import Experiment, Group
from core.game.numbers import shown_rows
from core.jobs import checkpoint
from core.simulate.matching import home_rows

CLOSE = 1e-9


def shown_actions(experiment: Experiment, counts: str | None) -> list[tuple[int, str]]:
    """The row and name of each action, but of two only the counted one."""
    game = experiment.game
    rows = shown_rows(game, counts)
    if experiment.one_role:
        return [(row, f"Everyone: {game.row_names[row]}") for row in rows if row in game.rows[0]]
    return [(row, game.action_title(row)) for row in rows]


def player_name(experiment: Experiment, player: int) -> str:
    return "Everyone" if experiment.one_role else experiment.game.player_names[player]


def mean_play(experiment: Experiment, group: Group) -> Floats:
    """Shape (actions,); NaN at a set without a record."""
    mean = ratio(counts_of(group), group.counted.sum(axis=(0, 2)))
    return mean[home_rows(experiment.game, experiment.one_role)]


def outcome_shares(experiment: Experiment, groups: Sequence[Group]) -> Floats:
    """Shape (groups, leaves); NaN for a group without matches."""
    shares = np.empty((len(groups), len(experiment.tree.leaves)))
    for at, group in enumerate(groups):
        shares[at] = mean_outcomes(experiment, group)
        checkpoint()
    return shares


def groups_why(groups: Sequence[Group]) -> str:
    return next((group.why_no_replay for group in groups if group.seats is None), "")


def mean_and_error(values: Floats) -> tuple[Floats, Floats]:
    """Over the groups, on the first axis. With one group the standard error is NaN."""
    mean, count = mean_where_known(values, 0), np.sum(~np.isnan(values), axis=0)
    return mean, np.sqrt(ratio(np.nansum(np.square(values - mean), axis=0), count * (count - 1)))
