"""Turning a period's matches into what each subject saw.

Values and payoffs are counted from each player's base (see `Values`), so that a huge
constant costs them no digits. `reward` gives what a rule needs that cares about their level.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.game.batched import Values, values_of
from core.game.ties import ValueKind
from core.rules.steps import one_step

_MOST_WATCHED = 20_000_000


@dataclass(frozen=True, eq=False)
class Block:
    """The information sets that have the same number of actions. A rule gets them as one array."""

    rows: Ints  # (actions by name, sets)
    sets: Ints
    tie: Floats  # without outliers; (sets, 1, 1), like the floor
    floor: Floats | None  # the value that is no reward
    players: Ints  # (sets, 1, 1)


@lru_cache(maxsize=4)
def blocks_of(game: ActionSets) -> list[Block]:
    def size(index: int) -> int:
        return len(game.rows[index])

    blocks = []
    values = values_of(game)
    floors = np.minimum(values.lowest, -values.base) + 0.0
    for _, alike in groupby(sorted(range(len(game.infosets)), key=size), key=size):
        sets = list(alike)
        rows = [game.rows_by_name[index] for index in sets]
        players = [game.infosets[index].player for index in sets]
        floor, tie = floors[players, None, None], values.tie[players, None, None]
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


def other_rows(game: ActionSets) -> Ints:
    """Shape (the most that any has, players): the rows of the others, by name; -1 fills."""
    _check_watched(len(game.players) * game.action_count)
    named = np.array(game.name_order)
    lists = [named[np.array(game.row_player) != player] for player in range(len(game.players))]
    rows = np.full((max(1, *map(len, lists)), len(lists)), -1)
    for player, own in enumerate(lists):
        rows[: len(own), player] = own
    return rows


def _check_watched(numbers: int) -> None:
    if numbers > _MOST_WATCHED:
        raise InputError(
            f"This rule has every subject watch all the others' moves, which takes {numbers:,} "
            f"numbers here, over the limit of {_MOST_WATCHED:,}."
        )


@lru_cache(maxsize=4)
def _others_of(values: Values) -> tuple[Ints, Floats]:
    """Their rows, and the number of their information sets. Found by `values`, a quicker key."""
    own = np.array(list(map(len, values.game.player_infosets)), dtype=float)
    return other_rows(values.game), np.maximum(own.sum() - own, 1.0)


class Seats:
    """Where a block's subjects sat, and what follows from that alone.

    While a matching stays the same, one of these serves every period.
    """

    def __init__(self, values: Values, block: Block, cells: Ints, matches: int) -> None:
        """`cells` has the shape of a rule's state, less the runs."""
        self._values, self._matches = values, matches
        self.block, self.cells = block, cells

    @cached_property
    def base(self) -> Floats:
        return self._values.base[self.block.players[None]]

    @cached_property
    def payoff_range(self) -> Floats:
        spans = self._values.highest - self._values.lowest
        return np.where(spans > 0, spans, 1.0)[self.block.players[None]]

    @cached_property
    def maximin(self) -> Floats:
        return self._values.maximin[self.block.players[None]]

    @cached_property
    def other_sets(self) -> Floats:
        return _others_of(self._values)[1][self.block.players[None]]

    @cached_property
    def _player_and_match(self) -> tuple[Ints, Ints]:
        row, match = np.divmod(self.cells[0], self._matches)
        return np.array(self._values.game.row_player)[row], match

    @cached_property
    def payoff_cells(self) -> Ints:
        """Each subject's place among the (players x matches)."""
        player, match = self._player_and_match
        return (player * self._matches + match)[None]

    @cached_property
    def other_cells(self) -> Ints:
        """The other players' places among the (actions x matches); negative ones only fill."""
        (player, match), (rows, _) = self._player_and_match, _others_of(self._values)
        _check_watched(len(rows) * player.size)
        cells: Ints = rows[:, player] * self._matches + match
        return cells


class Matches:
    """One period's matches. A value is computed when a rule first asks for it."""

    def __init__(self, values: Values, profile: Floats, luck: Floats | None) -> None:
        """`profile` is (actions, matches, runs), and values are (actions x matches, runs)."""
        self._values, self._luck, self._runs = values, luck, profile.shape[2]
        self._profile = profile.reshape(len(profile), -1)
        self._known: dict[str, Floats] = {}

    def one(self, match: int) -> tuple[Floats, Floats | None]:
        """What was played in a match of the first run, and the draw at each chance node."""
        column = match * self._runs
        luck = None if self._luck is None else self._luck[:, column]
        return self._profile[:, column].astype(float), luck

    def values(self, kind: ValueKind) -> Floats:
        if kind not in self._known:
            self._known[kind] = getattr(self._values, kind)(self._profile).reshape(-1, self._runs)
        return self._known[kind]

    def rounding(self, kind: ValueKind) -> Floats | None:
        rounding = self._values.rounding(kind, self._profile)
        return None if rounding is None else rounding.reshape(-1, self._runs)

    def played(self) -> Floats:
        """With one more action, which is never played."""
        never = np.zeros((1, self._profile.shape[1]))
        return np.concatenate((self._profile, never)).reshape(-1, self._runs)

    def payoffs(self) -> Floats:
        """Shape (players x matches, runs). Unlike the values, these are the game's own."""
        if "payoffs" not in self._known:
            paid = self._values.payoffs(self._profile, self._luck)
            self._known["payoffs"] = paid.reshape(-1, self._runs)
        return self._known["payoffs"]


class Seen:
    """The `Feedback` for one block."""

    def __init__(self, matches: Matches, seats: Seats, own: Floats) -> None:
        self._matches = matches
        self._seats = seats
        self._asked_for: ValueKind = "ex_ante"
        self.own = own

    @property
    def tie(self) -> Floats:
        """For the values that were last asked for. Only those near the best can widen it."""
        cells, least = self._seats.cells, self._seats.block.tie
        if (rounding := self._matches.rounding(self._asked_for)) is None:
            return least
        values, error = self._values(self._asked_for), rounding.take(cells, 0)
        near = np.where(values + error >= np.maximum.reduce(values - error), error, 0.0)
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
        cells, played = self._seats.other_cells, self._matches.played()
        _check_watched(cells.size * played.shape[1])
        return played.take(cells, 0)

    def _values(self, kind: ValueKind) -> Floats:
        self._asked_for = kind
        return self._matches.values(kind).take(self._seats.cells, 0)

    def conditional(self) -> Floats:
        return self._values("conditional")

    def ex_ante(self) -> Floats:
        return self._values("ex_ante")

    def payoff(self) -> Floats:
        return self._matches.payoffs().take(self._seats.payoff_cells, 0) - self._seats.base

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
