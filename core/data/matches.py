"""A group's complete matches, and where they ended."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.data.chance import agreeing_leaves
from core.data.experiment import Group
from core.data.outcomes import batches, lack_a_plan, leaf_shares
from core.game.action_sets import ActionSets
from core.game.tree import Game, as_tree
from core.jobs import checkpoint
from core.simulate.as_played import AsPlayed
from core.simulate.everyone import Everyone
from core.simulate.matching import seat_cells


@dataclass(frozen=True, eq=False)
class GroupMatches:
    game: ActionSets
    group: Group
    period: Ints
    place: Ints  # on the last axis of the group's seats
    cells: Ints  # (actions, matches), as `seat_cells` gives them
    profiles: Floats  # (actions, matches); NaN at a set without a row

    @property
    def _tree(self) -> Game:
        return as_tree(self.game, "Finding where a match ended")

    def in_batches(self) -> Iterator[tuple[slice, Floats, Bools | bool]]:
        """Some matches, their profiles, and the leaves that agree with chance's known moves."""
        chance = self.group.chance
        agreeing = agreeing_leaves(self._tree, chance.draws) if chance else None
        for some in batches(self._tree, len(self.period)):
            drawn: Bools | bool = True
            if chance and agreeing is not None:
                drawn = agreeing[:, chance.codes[self.period[some], self.place[some]]]
            yield some, self.profiles[:, some], drawn

    def outcomes(self) -> Iterator[tuple[slice, Floats]]:
        """Some matches, and the share of each leaf in them: (leaves, matches)."""
        for some, profiles, drawn in self.in_batches():
            yield some, leaf_shares(self._tree, profiles, self.group.as_played, drawn)


def matches_of(game: ActionSets, group: Group, one_role: bool, every: bool = False) -> GroupMatches:
    """Those with a counted record, or `every` one."""
    assert group.seats is not None
    cells = seat_cells(game, group.seats, group.choices.shape[2], one_role)
    wanted = cells >= 0
    if not every:
        periods = np.arange(group.periods)[:, None, None]
        wanted &= group.counted.reshape(group.periods, -1)[periods, cells]
    period, place = np.nonzero(wanted.any(axis=1))
    seated = cells[period, :, place].T
    profiles = np.where(
        seated < 0, np.nan, group.choices.reshape(group.periods, -1)[period, seated]
    )
    if group.everyone:
        matching = Everyone(game, group.seats, group.people, [0], one_role)
        ends = np.searchsorted(period, range(group.periods + 1))
        for now, some in enumerate(map(slice, ends, ends[1:])):
            played = matching.profiles(now, group.choices[now, ..., None])
            profiles[:, some] = played[:, place[some], 0]
            checkpoint()
    return GroupMatches(game, group, period, place, seated, profiles)


def is_partly_recorded(game: ActionSets, group: Group, one_role: bool) -> bool:
    """Whether a match is more or less than a whole profile: it lacks a move, or has chance's."""
    if group.seats is None or group.everyone or one_role:
        return False
    return bool(group.chance or np.isnan(matches_of(game, group, False, every=True).profiles).any())


def without_lost_rows(game: Game, group: Group, one_role: bool) -> tuple[Group, int]:
    """Less the matches that lack part of a whole strategy, and how many those were.

    A row that is only lost must not pass for a sign of what chance drew.
    """
    if group.seats is None or not is_partly_recorded(game, group, one_role):
        return group, 0
    matches, seats, count = matches_of(game, group, False, every=True), group.seats.copy(), 0
    for some, profiles, drawn in matches.in_batches():
        lost = lack_a_plan(game, profiles, group.as_played, drawn)
        seats[matches.period[some][lost], :, matches.place[some][lost]] = -1
        count += int(lost.sum())
    return replace(group, seats=seats), count


def payoffs_of(game: Game, group: Group) -> Floats:
    """What each match paid, with the shape of the group's seats."""
    assert group.seats is not None
    matches, payoffs = matches_of(game, group, False, every=True), np.zeros(group.seats.shape)
    for some, shares in matches.outcomes():
        payoffs[matches.period[some], :, matches.place[some]] = (game.payoff_table @ shares).T
    return payoffs


def as_played(game: Game, group: Group) -> AsPlayed:
    assert group.seats is not None
    matching = AsPlayed(game, group.seats, group.choices, group.people, [0])
    for period, payoffs in enumerate(payoffs_of(game, group)):
        matching.record(period, payoffs)
    return matching
