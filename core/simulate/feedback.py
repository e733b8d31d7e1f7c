"""Turning a period's matches into what each subject saw.

Values and payoffs are counted from each player's base (see `Values`), so that a huge
constant costs them no digits. `reward` gives what a rule needs that cares about their level.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.game.batched import Values, values_of
from core.game.numbers import numbers_of
from core.game.ties import ValueKind
from core.rules.directions import directions, neighbours
from core.rules.steps import one_step

_MOST_WATCHED = 20_000_000


class Block:
    """Information sets that have the same number of actions. A rule gets them as one array.

    What it knows of each set's player has the shape (1, sets, 1, 1).
    """

    def __init__(self, game: ActionSets, sets: Sequence[int]) -> None:
        self.game, self.values, self.sets = game, values_of(game), np.array(sets)
        self.rows = np.array([game.rows_by_name[index] for index in sets]).T  # (actions, sets)
        self.row_player = np.array(game.row_player)
        self.players: Ints = self.row_player[self.rows[:1, :, None, None]]
        self.base: Floats = self.values.base[self.players]
        self.tie: Floats = self.values.tie[self.players[0]]  # without outliers
        lowest = self.values.lowest[self.players]
        span = self.values.highest[self.players] - lowest
        self.payoff_range = np.where(span > 0, span, 1.0)
        floor = np.minimum(lowest, -self.base) + 0.0  # the value that is no reward
        self.floor: Floats | None = floor if floor.any() else None
        own_sets = np.array(list(map(len, game.player_infosets)))[self.players]
        self.other_sets = np.maximum(len(game.infosets) - own_sets, 1.0)

    @cached_property
    def numbers(self) -> Floats:
        """Shape (actions, sets, 1, 1)."""
        labelled = np.array([numbers_of(self.game.infosets[at].actions) for at in self.sets]).T
        positions = self.rows - self.game.first_rows[self.sets]
        return np.take_along_axis(labelled, positions, 0)[..., None, None]

    @cached_property
    def neighbours(self) -> tuple[Ints, Ints]:
        return neighbours(self.numbers)

    @cached_property
    def other_rows(self) -> Ints:
        """Shape (the most that any has, players): the rows of the others, by name; -1 fills."""
        players, named = range(len(self.game.players)), np.array(self.game.name_order)
        _check_watched(len(players) * self.game.action_count)
        lists = [named[self.row_player != player] for player in players]
        rows = np.full((max(1, *map(len, lists)), len(lists)), -1)
        for player, own in enumerate(lists):
            rows[: len(own), player] = own
        return rows


@lru_cache(maxsize=4)
def blocks_of(game: ActionSets) -> list[Block]:
    sizes = np.array(list(map(len, game.rows)))
    return [Block(game, np.flatnonzero(sizes == size).tolist()) for size in sorted(set(sizes))]


def joined(blocks: list[NDArray[Any]]) -> NDArray[Any]:
    """Shape (actions x slots, runs)."""
    if len(blocks) == 1:
        return blocks[0].reshape(-1, blocks[0].shape[3])
    return np.concatenate([block.reshape(-1, block.shape[3]) for block in blocks])


def _check_watched(numbers: int) -> None:
    if numbers > _MOST_WATCHED:
        raise InputError(
            f"This rule has every subject watch all the others' moves, which takes {numbers:,} "
            f"numbers here, over the limit of {_MOST_WATCHED:,}."
        )


class Matches:
    """One period's matches. A value is computed when a rule first asks for it."""

    def __init__(self, values: Values, profile: Floats, luck: Floats | None) -> None:
        """`profile` is (actions, matches, runs), and values are (actions x matches, runs)."""
        self._values, self._luck, self._runs = values, luck, profile.shape[2]
        self.count = profile.shape[1]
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

    def others(self, block: Block, player: Ints, match: Ints) -> Floats:
        """What the others played, for subjects who were these players in these matches."""
        never = np.zeros((1, self._profile.shape[1]))  # for the -1 that fills `other_rows`
        played = np.concatenate((self._profile, never)).reshape(-1, self._runs)
        _check_watched(len(block.other_rows) * player.size * self._runs)
        cells: Ints = block.other_rows.take(player[0], 1) * self.count + match
        return played.take(cells, 0)

    def payoffs(self) -> Floats:
        """Shape (players x matches, runs). Unlike the values, these are the game's own."""
        if "payoffs" not in self._known:
            paid = self._values.payoffs(self._profile, self._luck)
            self._known["payoffs"] = paid.reshape(-1, self._runs)
        return self._known["payoffs"]


class Seen:
    """The `Feedback` for one block."""

    def __init__(
        self, matches: Matches, block: Block, cells: Ints, own: Floats, one_role: bool = False
    ) -> None:
        """`cells`, of shape (actions, sets, slots), are places among the (actions x matches)."""
        self._one_role = one_role
        self._matches, self._block, self._cells = matches, block, cells
        self.payoff_range, self.other_sets = block.payoff_range, block.other_sets
        self._asked_for: ValueKind = "ex_ante"
        self.own = own

    @property
    def tie(self) -> Floats:
        """For the values that were last asked for. Only those near the best can widen it."""
        cells, least = self._cells, self._block.tie
        if (rounding := self._matches.rounding(self._asked_for)) is None:
            return least
        values, error = self._values(self._asked_for), rounding.take(cells, 0)
        near = np.where(values + error >= np.maximum.reduce(values - error), error, 0.0)
        tie: Floats = least + 2 * np.maximum.reduce(near)
        return tie

    @property
    def maximin(self) -> Floats:
        return self._block.values.maximin[self._block.players]

    @property
    def numbers(self) -> Floats:
        return self._block.numbers

    @property
    def neighbours(self) -> tuple[Ints, Ints]:
        return self._block.neighbours

    def _seats(self) -> tuple[Ints, Ints]:
        """Which player each subject was, and in which match."""
        row, match = np.divmod(self._cells[:1], self._matches.count)
        return self._block.row_player[row], match

    def others(self) -> Floats:
        played = self._matches.others(self._block, *self._seats())
        if not self._one_role:
            return played
        # Without roles, who sat where is an accident of the labels, so each seat shows their mean.
        by_seat = played.reshape(-1, len(self._block.rows), *played.shape[1:])
        return np.broadcast_to(by_seat.mean(axis=0), by_seat.shape).reshape(played.shape)

    def _values(self, kind: ValueKind) -> Floats:
        self._asked_for = kind
        return self._matches.values(kind).take(self._cells, 0)

    def conditional(self) -> Floats:
        return self._values("conditional")

    def ex_ante(self) -> Floats:
        return self._values("ex_ante")

    def payoff(self) -> Floats:
        player, match = self._seats()
        paid = self._matches.payoffs().take(player * self._matches.count + match, 0)
        from_base: Floats = paid - self._block.base
        return from_base

    def earnings(self) -> Floats:
        return self.own * self.reward(self.payoff())

    def reward(self, values: Floats) -> Floats:
        if (floor := self._block.floor) is None:
            return values
        # Rounding can leave a value a hair under the lowest payoff.
        return np.maximum(values - floor, 0.0)

    def note(self, title: str, values: Floats, of_others: bool = False) -> Floats:
        return values

    def step(self, title: str, steps: Floats, score: Floats, tie: Floats | float) -> Floats:
        return one_step(steps, score, tie)

    def directions(self, values: Floats) -> tuple[Floats, Floats]:
        return directions(values >= np.maximum.reduce(values) - self.tie, self.numbers)
