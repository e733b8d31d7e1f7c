"""The share of a group's plays that ended at each leaf."""

from functools import lru_cache

import numpy as np

from core.arrays import Floats, Ints, ratio
from core.data.experiment import Experiment, Group
from core.data.matches import matches_of
from core.game.tree import Game


def outcome_totals(experiment: Experiment, group: Group) -> Floats:
    """Shape (periods, leaves), summed over the counted matches. All 0 if they are not known."""
    game = experiment.tree
    totals = np.zeros((group.periods, len(game.leaves)))
    if group.seats is not None:
        matches = matches_of(game, group, experiment.one_role)
        for some, shares in matches.outcomes():
            np.add.at(totals, matches.period[some], shares.T)
    if not experiment.one_role:
        return totals
    kinds = _same_but_for_seats(game)  # who sat where means nothing
    by_kind = np.zeros((kinds.max() + 1, group.periods))
    np.add.at(by_kind, kinds, totals.T)
    evened: Floats = by_kind[kinds].T / np.bincount(kinds)[kinds]
    return evened


def outcomes_by_period(experiment: Experiment, group: Group) -> Floats:
    """Shape (periods, leaves); NaN in a period without a counted match."""
    totals = outcome_totals(experiment, group)
    return ratio(totals, totals.sum(axis=1, keepdims=True))


def mean_outcomes(experiment: Experiment, group: Group) -> Floats:
    """Shape (leaves,), with the same weight for each match; NaN without any."""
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
