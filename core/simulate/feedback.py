"""Turning a period's matches into what each subject saw.

Values and payoffs are counted from each player's base (see `core.game.ties`), so that a huge
constant costs them no digits. `reward` gives what a rule needs that cares about their level.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.game.sweeps import Sweeps
from core.game.ties import ROUNDING, Ties, ValueKind, ties_of
from core.game.tree import Game
from core.rules.steps import one_step
from core.simulate.player_facts import Stakes, check_watched, stakes_of


@dataclass(frozen=True, eq=False)
class Block:
    """The information sets that have the same number of actions. A rule gets them as one array."""

    rows: Ints  # (actions by name, sets)
    sets: Ints
    tie: Floats  # without outliers; (sets, 1, 1), like the floor
    floor: Floats | None  # the value that is no reward
    players: Ints  # (sets, 1, 1)


@lru_cache(maxsize=4)
def blocks_of(game: Game) -> list[Block]:
    def size(index: int) -> int:
        return len(game.rows[index])

    blocks = []
    ties = ties_of(game)
    floors = np.minimum(ties.table.min(axis=1), -ties.base) + 0.0
    for _, alike in groupby(sorted(range(len(game.infosets)), key=size), key=size):
        sets = list(alike)
        rows = [[game.rows[index][at] for at in game.infosets[index].by_name] for index in sets]
        players = [game.infosets[index].player for index in sets]
        floor, tie = floors[players, None, None], ties.least()[players, None, None]
        owners, own_floor = np.array(players)[:, None, None], floor if floor.any() else None
        blocks.append(Block(np.array(rows).T, np.array(sets), tie, own_floor, owners))
    return blocks


def places_of(blocks: list[Block]) -> Ints:
    """The loop keeps the blocks one after another; this gives back a profile's order."""
    return np.argsort(np.concatenate([block.rows.ravel() for block in blocks]))


def joined(blocks: list[NDArray[Any]]) -> NDArray[Any]:
    """Shape (actions x slots, runs)."""
    if len(blocks) == 1:
        return blocks[0].reshape(-1, blocks[0].shape[3])
    return np.concatenate([block.reshape(-1, block.shape[3]) for block in blocks])


class Seats:
    """Where a block's subjects sat, and what follows from that alone.

    While a matching stays the same, one of these serves every period.
    """

    def __init__(self, values: Sweeps, block: Block, cells: Ints, matches: int) -> None:
        """`cells` has the shape of a rule's state, less the runs."""
        self._values, self._matches = values, matches
        self.block, self.cells = block, cells

    @cached_property
    def stakes(self) -> Stakes:
        return stakes_of(self._values.game)

    @cached_property
    def base(self) -> Floats | None:
        base = _ties_for(self._values).base
        return base[self.block.players[None]] if base.any() else None

    @cached_property
    def payoff_range(self) -> Floats:
        return self.stakes.payoff_range[self.block.players[None]]

    @cached_property
    def maximin(self) -> Floats:
        return self.stakes.maximin[self.block.players[None]]

    @cached_property
    def other_sets(self) -> Floats:
        return self.stakes.other_sets[self.block.players[None]]

    @cached_property
    def payoff_cells(self) -> Ints:
        """Each subject's place among the (players x matches)."""
        return _player_cells(self._values, self._matches).take(self.cells[:1])

    @cached_property
    def other_cells(self) -> Ints:
        """The other players' places among the (actions x matches); negative ones only fill."""
        row, match = np.divmod(self.cells[0], self._matches)
        rows = self.stakes.other_rows[:, self._values.row_player[row]]
        cells: Ints = rows * self._matches + match
        return cells


@lru_cache(maxsize=16)
def _player_cells(values: Sweeps, matches: int) -> Ints:
    """For each of the (actions x matches), its place among the (players x matches)."""
    return np.add.outer(values.row_player * matches, np.arange(matches)).ravel()


@lru_cache(maxsize=4)
def _ties_for(values: Sweeps) -> Ties:
    """An evaluator is quicker to look up than its game, and this is asked every period."""
    return ties_of(values.game)


class Matches:
    """One period's matches. A value is computed when a rule first asks for it."""

    __slots__ = (
        "_conditional",
        "_ex_ante",
        "_luck",
        "_payoff",
        "_profile",
        "_runs",
        "_values",
        "ties",
    )

    def __init__(self, values: Sweeps, profile: Floats, luck: Floats | None) -> None:
        """`profile` is (actions, matches, runs), and values are (actions x matches, runs)."""
        self.ties = _ties_for(values)
        self._values = values
        self._runs = profile.shape[2]
        self._profile = profile.reshape(len(profile), -1)
        self._luck = luck
        self._conditional: Floats | None = None
        self._ex_ante: Floats | None = None
        self._payoff: Floats | None = None

    def one(self, match: int) -> tuple[Floats, Floats | None]:
        """What was played in a match of the first run, and the draw at each chance node."""
        column = match * self._runs
        return self._profile[:, column].astype(float), None if self._luck is None else self._luck[
            :, column
        ]

    def conditional(self) -> Floats:
        if self._conditional is None:
            self._conditional = self.ties.centred.conditional(self._profile).reshape(-1, self._runs)
        return self._conditional

    def ex_ante(self) -> Floats:
        if self._ex_ante is None:
            self._ex_ante = self.ties.centred.ex_ante(self._profile).reshape(-1, self._runs)
        return self._ex_ante

    def doubts(self, kind: ValueKind) -> Floats:
        """How far rounding in outliers may have moved each value."""
        doubts: Floats = ROUNDING * getattr(self.ties.outliers, kind)(self._profile)
        return doubts.reshape(-1, self._runs)

    def played(self) -> Floats:
        """With one more action, which is never played."""
        never = np.zeros((1, self._profile.shape[1]))
        return np.concatenate((self._profile, never)).reshape(-1, self._runs)

    def payoffs(self) -> Floats:
        """Shape (players x matches, runs). Unlike the values, these are the game's own."""
        if self._payoff is None:
            self._payoff = self._values.payoffs(self._profile, self._luck).reshape(-1, self._runs)
        return self._payoff


class Seen:
    """The `Feedback` for one block."""

    __slots__ = ("_asked_for", "_matches", "_seats", "own")

    def __init__(self, matches: Matches, seats: Seats, own: Floats) -> None:
        self._matches = matches
        self._seats = seats
        self._asked_for: ValueKind = "ex_ante"
        self.own = own

    @property
    def tie(self) -> Floats:
        """For the values that were last asked for. Only those near the best can widen it."""
        matches, cells, least = self._matches, self._seats.cells, self._seats.block.tie
        if matches.ties.outliers is None:
            return least
        values = getattr(matches, self._asked_for)().take(cells, 0)
        doubt = matches.doubts(self._asked_for).take(cells, 0)
        near = np.where(values + doubt >= np.maximum.reduce(values - doubt), doubt, 0.0)
        tie: Floats = least + 2 * np.maximum.reduce(near)
        return tie

    @property
    def payoff_range(self) -> Floats:
        return self._seats.payoff_range

    @property
    def maximin(self) -> Floats:
        return self._seats.maximin

    @property
    def other_sets(self) -> Floats:
        return self._seats.other_sets

    def others(self) -> Floats:
        seats, played = self._seats, self._matches.played()
        check_watched(len(seats.stakes.other_rows) * seats.cells[0].size * played.shape[1])
        return played.take(seats.other_cells, 0)

    def conditional(self) -> Floats:
        self._asked_for = "conditional"
        return self._matches.conditional().take(self._seats.cells, 0)

    def ex_ante(self) -> Floats:
        self._asked_for = "ex_ante"
        return self._matches.ex_ante().take(self._seats.cells, 0)

    def payoff(self) -> Floats:
        paid, base = self._matches.payoffs().take(self._seats.payoff_cells, 0), self._seats.base
        return paid if base is None else paid - base

    def earnings(self) -> Floats:
        return self.own * self.reward(self.payoff())

    def reward(self, values: Floats) -> Floats:
        if (floor := self._seats.block.floor) is None:
            return values
        # Rounding can leave a value a hair under the lowest payoff.
        return np.maximum(values - floor, 0.0)

    def note(self, title: str, values: Floats, of_others: bool = False) -> Floats:
        return values

    def step(self, title: str, steps: Floats, score: Floats, tie: Floats | float) -> Floats:
        return one_step(steps, score, tie)
