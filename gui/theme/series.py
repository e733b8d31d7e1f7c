"""The lines that stand for a game: their names, colours and markers."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from core.arrays import Floats
from core.game.numbers import counted_positions
from core.game.tree import Game
from core.simulate.paths import Measure
from gui import theme

MOST_DRAWN = 24


@dataclass(frozen=True)
class Series:
    row: int  # in the measure's array
    label: str
    hue: str  # in the theme that it was made in
    shape: int

    @property
    def colour(self) -> str:
        return theme.followed(self.hue)


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    count: int
    series: Callable[[int], Series]  # made on demand, since a large game has thousands
    order: tuple[int, ...] = ()  # in which lines get a place, where there is no room for all
    picked: str = "The first"  # says which those are

    @cached_property
    def drawn(self) -> tuple[Series, ...]:
        return self.at_most(MOST_DRAWN)

    def at_most(self, most: int) -> tuple[Series, ...]:
        return tuple(map(self.series, sorted((self.order or range(self.count))[:most])))

    @property
    def rows(self) -> list[int]:
        return [series.row for series in self.drawn]

    @property
    def every_row(self) -> list[int]:
        return [series.row for series in self.some(0, self.count)]

    def some(self, first: int, most: int) -> tuple[Series, ...]:
        return tuple(map(self.series, range(first, min(first + most, self.count))))

    @property
    def left_out(self) -> str:
        if self.count <= MOST_DRAWN:
            return ""
        return f"{self.picked} lines are drawn: {MOST_DRAWN} of {self.count:,}."


@lru_cache(maxsize=8)
def axis_of(game: Game, counts: str | None, measure: Measure) -> Axis:
    if measure == "probabilities":
        return _probabilities(game, counts)
    return _outcomes(game) if measure == "outcomes" else _payoffs(game)


@lru_cache(maxsize=8)
def data_axis(game: Game, counts: str | None, one_role: bool) -> Axis:
    """Data without roles is everyone's, though it is kept in the first player's rows."""
    axis = axis_of(game, counts, "probabilities")
    if not one_role:
        return axis
    own = [series for series in axis.some(0, axis.count) if game.row_player[series.row] == 0]
    named = [replace(s, label=s.label.replace(game.player_names[0], "Everyone", 1)) for s in own]
    return replace(axis, count=len(named), series=named.__getitem__, order=(), picked=Axis.picked)


def most_played_first(axis: Axis, game: Game, play: Floats) -> Axis:
    """`play` is (periods, actions). The players take turns, so that none is left out."""
    if axis.count <= MOST_DRAWN:
        return axis
    rows, use = axis.every_row, np.nansum(play, axis=0)
    taken, turn = Counter[int](), {}
    for line in sorted(range(axis.count), key=lambda line: -use[rows[line]]):
        player = game.row_player[rows[line]]
        turn[line], taken[player] = taken[player], taken[player] + 1
    return replace(axis, order=tuple(sorted(turn, key=turn.__getitem__)), picked="The most played")


def _outcomes(game: Game) -> Axis:
    def series(leaf: int) -> Series:
        colour = theme.OUTCOMES[leaf % len(theme.OUTCOMES)]
        return Series(leaf, game.leaf_names[leaf], colour, leaf)

    return Axis("Probability of each outcome", 0.0, 1.0, len(game.leaves), series)


def _payoffs(game: Game) -> Axis:
    def series(player: int) -> Series:
        return Series(player, game.player_names[player], theme.player_colour(player), player)

    low, high = float(game.payoff_table.min()), float(game.payoff_table.max())
    room = 0.0 if high - low > 1e-9 * abs(high) else max(abs(high), 1.0)
    return Axis("Expected payoff", low - room, high + room, len(game.players), series)


def _probabilities(game: Game, counts: str | None) -> Axis:
    """Of two actions only the counted one is drawn; the other is its mirror image."""
    drawn = [
        (infoset, rows, at)
        for infoset, rows in zip(game.infosets, game.rows, strict=True)
        for at in (range(len(rows)) if len(rows) > 2 else counted_positions(infoset, counts))
    ]
    actions = {infoset.names[at] for infoset, _, at in drawn}

    def place_in_player(index: int) -> int:
        return index - bisect_left(drawn, drawn[index][0].player, key=lambda d: d[0].player)

    def series(index: int) -> Series:
        infoset, rows, at = drawn[index]
        label = game.mover_name(game.row_infoset[rows[at]])
        if len(actions) > 1:
            label += f": {infoset.names[at]}"
        # A player's first line has their marker, and the others the next ones.
        shape = infoset.player + place_in_player(index)
        return Series(rows[at], label, theme.player_colour(infoset.player), shape)

    title = f"Probability of {min(actions)}" if len(actions) == 1 else "Probability"
    order = tuple(sorted(range(len(drawn)), key=place_in_player))
    return Axis(title, 0.0, 1.0, len(drawn), series, order, "Each player's first")
