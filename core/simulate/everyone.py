"""Everyone against everyone: each subject meets the mean of the others in their group.

So each subject has a match of their own, in which only their seat is taken.
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.game.action_sets import ActionSets
from core.game.tree import NO_MOVE, Game
from core.simulate.matching import home_rows
from core.solve.strategies import own_last_moves


def own_seats(present: Bools, one_role: bool) -> Ints:
    """From who takes part, (periods, players, slots), to seats. A slot's matches are neighbours."""
    periods, players, slots = present.shape
    sides = 1 if one_role else players
    seats = np.full((periods, players, slots, sides), -1)
    for side in range(sides):
        seats[:, side, :, side] = np.where(present[:, side], np.arange(slots), -1)
    return seats.reshape(periods, players, -1)


class Everyone:
    def __init__(
        self, game: ActionSets, seats: Ints, people: Ints, edges: Sequence[int], one_role: bool
    ) -> None:
        """`seats` is from `own_seats`, and a group's slots begin at its entry of `edges`.

        `people`, of shape (players, slots), numbers the subjects, and is -1 in an unused slot.
        A tree must have perfect recall.
        """
        by_set = own_last_moves(game) if isinstance(game, Game) else [NO_MOVE] * len(game.rows)
        before = np.take(by_set, game.row_infoset)
        self._game, self._seats, self._edges, self._before = game, seats, list(edges), before
        self._home = home_rows(game, one_role)
        players, slots = people.shape
        sides, row_player = seats.shape[2] // slots, np.array(game.row_player)
        self._slot, side = np.divmod(np.arange(seats.shape[2]), sides)
        self._group = np.searchsorted(edges, self._slot, side="right") - 1
        self._is_own = (row_player[:, None] == side)[..., None]
        taken = seats.max(axis=1).reshape(len(seats), slots, sides) >= 0
        self._present = taken.transpose(0, 2, 1)[:, row_player[self._home], :, None]
        # Nobody meets themselves: for each action and match, the subject's slot there, or -1.
        slot_of = np.full((players, people.max() + 2), -1)
        np.put_along_axis(slot_of, people, np.where(people < 0, -1, np.arange(slots)), axis=1)
        self._self = slot_of[:, people[side, self._slot]][row_player[self._home]]

    def seats(self, periods: range) -> Ints:
        return self._seats[periods.start : periods.stop]

    def profiles(self, period: int, play: Floats) -> Floats:
        """From (actions, slots, runs) to what is played in each match: (actions, matches, runs)."""
        play = np.where(self._present[period], play[self._home], 0.0)
        mean = self._mean_of_others(play)
        # At a later set of theirs, subjects weigh as often as their own moves lead there.
        if (earlier := self._before).max() != NO_MOVE:
            plans = play
            while (has_one := earlier != NO_MOVE).any():
                plans = plans * np.where(has_one[:, None, None], play[earlier], 1.0)
                earlier = np.where(has_one, self._before[earlier], NO_MOVE)
            weighted = self._mean_of_others(plans)
            mean = np.where(np.isnan(weighted), mean, weighted)
        return np.where(self._is_own, play[:, self._slot], np.nan_to_num(mean))

    def _mean_of_others(self, amounts: Floats) -> Floats:
        totals = np.add.reduceat(amounts, self._edges, axis=1)[:, self._group]
        if (self._self[~self._is_own[..., 0]] >= 0).any():
            own = amounts[np.arange(len(amounts))[:, None], self._self]
            totals -= np.where(self._self[..., None] < 0, 0.0, own)
        return self._game.shares(np.maximum(totals, 0.0))
