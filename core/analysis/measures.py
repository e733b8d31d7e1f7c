"""One group's numbers, from which the tables take means and tests."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.analysis.msd import mean_where_known
from core.analysis.observed import counts_of
from core.analysis.pairings import means_seat_somebody_twice, pairings
from core.arrays import Floats, Ints, ratio
from core.data.experiment import Experiment, Group
from core.data.matches import matches_of
from core.data.outcomes import batches, leaf_weights
from core.game.formula.game import NumberGame
from core.game.profiles import shown_rows
from core.game.tree import Game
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
    mean = experiment.game.shares(counts_of(group))
    return mean[home_rows(experiment.game, experiment.one_role)]


def outcome_shares(experiment: Experiment, groups: Sequence[Group]) -> Floats:
    """Shape (groups, leaves); NaN for a group without matches.

    The one outcome of a game of numbers is the mean number, here and below.
    """
    game = experiment.game
    count = 1 if isinstance(game, NumberGame) else len(experiment.tree.leaves)
    shares = np.empty((len(groups), count))
    for at, group in enumerate(groups):
        shares[at] = mean_outcomes(experiment, group)
        checkpoint()
    return shares


def why_no_matches(groups: Sequence[Group]) -> str:
    return next((group.why_no_replay for group in groups if group.seats is None), "")


def mean_and_error(values: Floats) -> tuple[Floats, Floats]:
    """Over the groups, on the first axis. With one group the standard error is NaN."""
    mean, count = mean_where_known(values, 0), np.sum(~np.isnan(values), axis=0)
    return mean, np.sqrt(ratio(np.nansum(np.square(values - mean), axis=0), count * (count - 1)))


def outcome_totals(experiment: Experiment, group: Group) -> Floats:
    """Shape (periods, leaves), summed over the counted matches. All 0 if they are not known."""
    game = experiment.tree
    totals = np.zeros((group.periods, len(game.leaves)))
    if group.seats is not None:
        matches = matches_of(game, group, experiment.one_role)
        for some, shares in matches.outcomes():
            np.add.at(totals, matches.period[some], shares.T)
    if group.everyone and means_seat_somebody_twice(game, group, experiment.one_role):
        for period in range(group.periods):
            # Where they are too many to list, so are the people, and the means are close.
            if listed := pairings(game, group, experiment.one_role, period):
                profiles, weights = listed
                totals[period] = sum(
                    leaf_weights(game, profiles[:, some]) @ weights[some]
                    for some in batches(game, len(weights))
                )
            checkpoint()
    if not experiment.one_role:
        return totals
    kinds = _same_but_for_seats(game)  # who sat where means nothing
    by_kind = np.zeros((kinds.max() + 1, group.periods))
    np.add.at(by_kind, kinds, totals.T)
    return by_kind[kinds].T / np.bincount(kinds)[kinds]


def outcomes_by_period(experiment: Experiment, group: Group) -> Floats:
    """Shape (periods, leaves); NaN in a period without a counted match."""
    if isinstance(game := experiment.game, NumberGame):
        totals = group.choices.sum(axis=2, where=group.counted)
        return game.shares(totals, axis=1) @ game.numbers[:, None]
    totals = outcome_totals(experiment, group)
    return ratio(totals, totals.sum(axis=1, keepdims=True))


def mean_outcomes(experiment: Experiment, group: Group) -> Floats:
    """Shape (leaves,), with the same weight for each match; NaN without any."""
    if isinstance(game := experiment.game, NumberGame):
        return game.numbers[None] @ mean_play(experiment, group)
    totals = outcome_totals(experiment, group).sum(axis=0)
    return ratio(totals, np.asarray(totals.sum()))


@lru_cache(maxsize=4)
def _same_but_for_seats(game: Game) -> Ints:
    """Of a symmetric game: a number for each leaf, shared by those of the same choices and luck."""
    kinds: dict[tuple[tuple[bool, str], ...], int] = {}
    found = []
    for leaf in game.leaves:
        path = game.path_to(leaf)
        moves = sorted((bool(game.nodes[n].chance), game.move_names(n)[at]) for n, at in path)
        found.append(kinds.setdefault(tuple(moves), len(kinds)))
    return np.array(found)
