"""The lines that stand for a game: their names, colours and markers."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np

from core.arrays import Floats
from core.game.action_sets import ActionSets
from core.game.profiles import shown_rows
from core.game.tree import Game
from core.simulate.paths import Measure
from gui import theme
from gui.theme.drawing import CIRCLE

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


def dot(colour: str) -> Series:
    """For round markers that belong to no line."""
    return Series(0, "", colour, CIRCLE)


@dataclass(frozen=True, eq=False)
class Axis:
    title: str
    low: float
    high: float
    lines: tuple[Series, ...]
    order: tuple[int, ...] = ()  # in which lines get a place, where there is no room for all
    picked: str = "The first"  # says which those are

    @property
    def count(self) -> int:
        return len(self.lines)

    @cached_property
    def drawn(self) -> tuple[Series, ...]:
        return self.at_most(MOST_DRAWN)

    def at_most(self, most: int) -> tuple[Series, ...]:
        return tuple(self.lines[at] for at in sorted((self.order or range(self.count))[:most]))

    @property
    def rows(self) -> list[int]:
        return [series.row for series in self.drawn]

    @property
    def every_row(self) -> list[int]:
        return [series.row for series in self.lines]

    def some(self, first: int, most: int) -> tuple[Series, ...]:
        return self.lines[first : first + most]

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
def data_axis(game: ActionSets, counts: str | None, one_role: bool) -> Axis:
    """Data without roles is everyone's, though it is kept in the first player's rows."""
    axis = _probabilities(game, counts)
    if not one_role:
        return axis
    own = [series for series in axis.lines if game.row_player[series.row] == 0]
    named = [replace(s, label=s.label.replace(game.player_names[0], "Everyone", 1)) for s in own]
    return Axis(axis.title, axis.low, axis.high, tuple(named))


def most_played_first(axis: Axis, game: ActionSets, play: Floats) -> Axis:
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
    lines = tuple(
        Series(leaf, name, theme.OUTCOMES[leaf % len(theme.OUTCOMES)], leaf)
        for leaf, name in enumerate(game.leaf_names)
    )
    return Axis("Probability of each outcome", 0.0, 1.0, lines)


def _payoffs(game: Game) -> Axis:
    lines = tuple(
        Series(player, name, theme.player_colour(player), player)
        for player, name in enumerate(game.player_names)
    )
    low, high = float(game.payoff_table.min()), float(game.payoff_table.max())
    room = 0.0 if high - low > 1e-9 * abs(high) else max(abs(high), 1.0)
    return Axis("Expected payoff", low - room, high + room, lines)


def mean_axis(title: str, low: float, high: float) -> Axis:
    """For one line over all the players of a game of numbers."""
    room = 0.0 if high - low > 1e-6 * abs(high) else max(abs(high), 1.0)
    return Axis(title, low - room, high + room, (Series(0, "Mean", theme.player_colour(0), 0),))


def _probabilities(game: ActionSets, counts: str | None) -> Axis:
    """Of two actions only the counted one is drawn; the other is its mirror image."""
    rows = shown_rows(game, counts)
    actions = {game.row_names[row] for row in rows}
    lines, turns = [], []
    for player, own in groupby(rows, game.row_player.__getitem__):
        for turn, row in enumerate(own):
            mover = game.mover_name(game.row_infoset[row])
            label = game.action_title(row) if len(actions) > 1 else mover
            # A player's first line has their marker, and the others the next ones.
            lines.append(Series(row, label, theme.player_colour(player), player + turn))
            turns.append(turn)
    title = f"Probability of {min(actions)}" if len(actions) == 1 else "Probability"
    order = tuple(sorted(range(len(rows)), key=turns.__getitem__))
    return Axis(title, 0.0, 1.0, tuple(lines), order, "Each player's first")
