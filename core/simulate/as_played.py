"""Recorded matches that lack the moves which were never made, and what stands in for those."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.game.action_sets import ActionSets
from core.game.batched import Values, values_of
from core.simulate.feedback import Matches
from core.simulate.matching import seat_cells


class AsPlayed:
    """A matching in which a subject learns only at the sets where they moved.

    Against recorded choices, each subject fills the gaps from their own past, so a match is
    evaluated once for each player: a *view* is one player's side of one match.
    """

    def __init__(
        self, game: ActionSets, seats: Ints, choices: Floats, people: Ints, edges: Sequence[int]
    ) -> None:
        """`seats` is -1 for a player without a move, and `choices` is NaN where none was made.

        `people`, of shape (players, slots), numbers the subjects, and is -1 in an unused slot.
        A group's slots begin at its entry of `edges`.
        """
        self._game, self._seats, self._choices = game, seats, choices
        self._values, self._people, self._edges = values_of(game), people, list(edges)
        periods, players, matches = seats.shape
        self._owns = np.equal.outer(game.row_player, range(players))[..., None]
        self._uniform = game.uniform()[:, None, None]
        # By person, then the others' moves and their own, then action. The last is nobody.
        self._totals = np.zeros((people.max() + 2, 2, game.action_count))
        self._counts = np.zeros_like(self._totals)
        self.views = np.empty((periods, game.action_count, players * matches))
        self._payoffs = np.zeros((periods, players, players * matches))
        # A group that has nobody in a role takes its unused slots, which stay at the start.
        present = people[list(game.row_player)] >= 0
        sizes = np.diff([*edges, people.shape[1]])
        self._group = np.repeat(np.arange(len(sizes)), sizes)
        weights = present | ~np.logical_or.reduceat(present, edges, axis=1)[:, self._group]
        self._weights = weights / np.add.reduceat(weights, edges, axis=1)[:, self._group]

    def seats(self, periods: range) -> Ints:
        return self._seats[periods.start : periods.stop]

    def cells(self, periods: range, by_view: bool) -> Ints:
        """As `seat_cells`, for matches or for views, and -1 where nobody learns."""
        cells = seat_cells(self._game, self.seats(periods), self._choices.shape[2], False)
        choices = self._choices[periods.start : periods.stop].reshape(len(cells), -1)
        cells[np.isnan(choices[np.arange(len(cells))[:, None, None], cells])] = -1
        if not by_view:
            return cells
        return np.where(self._owns, cells[:, :, None], -1).reshape(*cells.shape[:2], -1)

    def record(self, period: int, payoffs: Floats) -> None:
        """Takes in the next period, whose matches paid `payoffs`, of shape (players, matches)."""
        seats = self._seats[period]
        cells = self.cells(range(period, period + 1), by_view=False)[0][:, None]
        moved = cells >= 0
        played = np.where(moved, self._choices[period].ravel()[cells], 0.0)
        person = np.where(seats < 0, -1, np.take_along_axis(self._people, seats, 1))
        past = person, self._owns.astype(np.intp), np.arange(len(cells))[:, None, None]
        counts = self._counts[past]
        usual = np.where(counts > 0, self._totals[past] / np.maximum(counts, 1), self._uniform)
        self.views[period] = np.where(moved, played, usual).reshape(len(cells), -1)
        self._payoffs[period] = np.tile(payoffs, len(seats))
        np.add.at(self._totals, past, played)
        np.add.at(self._counts, past, moved)

    def observed(self, period: int) -> Matches:
        return _PaidMatches(self._values, self.views[period], self._payoffs[period])

    def replayed(self, period: int, play: Floats, luck: Floats | None) -> Matches:
        """`play` is (actions, slots, runs). A missing partner is the mean of the group's role."""
        seats = self._seats[period]
        slot, row = seats[list(self._game.row_player)], np.arange(len(play))[:, None]
        means = np.add.reduceat(play * self._weights[..., None], self._edges, axis=1)
        group = self._group[seats.max(axis=0)]
        profiles = np.where(slot[..., None] < 0, means[:, group], play[row, slot])
        return Matches(self._values, profiles, luck)


class _PaidMatches(Matches):
    """The record shows what was earned, where the profile would average over chance."""

    def __init__(self, values: Values, profiles: Floats, payoffs: Floats) -> None:
        super().__init__(values, profiles[..., None], None)
        self._paid = payoffs.reshape(-1, 1)

    def payoffs(self) -> Floats:
        return self._paid
