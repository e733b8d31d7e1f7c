"""What a heat map or a histogram shows: shares of the actions of one information set."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor

import numpy as np

from core.arrays import Floats
from core.game.action_sets import ActionSets
from gui import theme
from gui.plots.axes import Scale, Ticks, round_ticks, tick_text

_TOPS = (0.02, 0.05, 0.1, 0.2, 0.5)
_LONGEST_TICK, _USUAL_TICK = 14, 3  # letters


@dataclass(frozen=True, eq=False)
class Distribution:
    """Observed play is solid, and simulated play beside it is `dashed`."""

    label: str
    shares: Floats  # a profile; for a heat map, of shape (actions, points). NaN is no play.
    dashed: bool = False
    hue: str = ""  # a colour of the theme; the player's unless given
    band: tuple[Floats, Floats] | None = None  # of the mean, in a heat map


@dataclass(frozen=True)
class ActionAxis:
    """The actions at the places 0, 1, 2 and so on: by value if they are numbers."""

    game: ActionSets
    infoset: int = 0

    @cached_property
    def rows(self) -> list[int]:
        """Of a profile, for each place."""
        return [
            self.game.rows[self.infoset][at] for at in self.game.infosets[self.infoset].by_value
        ]

    @cached_property
    def names(self) -> list[str]:
        return [self.game.row_names[row] for row in self.rows]

    @cached_property
    def numbers(self) -> Floats | None:
        numbers = self.game.infosets[self.infoset].numbers
        return None if numbers is None else np.sort(numbers)

    @property
    def title(self) -> str:
        return "Action" if self.numbers is None else "Number"

    def colour(self, of: Distribution | None = None) -> str:
        own = theme.player_colour(self.game.infosets[self.infoset].player)
        return theme.followed(of.hue) if of and of.hue else own

    def mean(self, shares: Floats) -> Floats:
        """Of profiles. NaN if the actions are not numbers."""
        numbers = np.full(len(self.rows), np.nan) if self.numbers is None else self.numbers
        return np.asarray(numbers @ shares[self.rows])

    def place_of(self, values: Floats) -> Floats:
        if self.numbers is None:
            return np.full(np.shape(values), np.nan)
        return np.asarray(np.interp(values, self.numbers, np.arange(len(self.rows))))

    def nearest(self, place: float) -> int:
        return min(max(round(place), 0), len(self.rows) - 1)

    def scale(self, title: str | None = None) -> Scale:
        title, count = self.title if title is None else title, len(self.rows)
        return Scale(title, -0.5, count - 0.5, self._ticks, least=min(3, count))

    def _ticks(self, low: float, high: float, most: float) -> Ticks:
        """Every action if there is room, or else those with round numbers, or every so many."""
        places = range(max(ceil(low), 0), min(floor(high) + 1, len(self.rows)))
        longest = min(max(map(len, self.names)), _LONGEST_TICK)
        most = max(2.2 * most * _USUAL_TICK / max(longest, _USUAL_TICK), 2)
        shown = list(places[:: max(ceil(len(places) / most), 1)])
        if (numbers := self.numbers) is None:
            names = (self.names[at] for at in shown)
            cut = (f"{name[: longest - 1]}…" if name[longest:] else name for name in names)
            return list(zip(shown, cut, strict=True))
        if len(places) > most and np.allclose(np.diff(numbers), numbers[1] - numbers[0]):
            ends, are_whole = numbers[[places[0], places[-1]]], not (numbers % 1).any()
            wanted = np.round(round_ticks(ends[0], ends[1], 0.7 * most, are_whole), 9)
            found = np.flatnonzero(np.isin(numbers.round(9), wanted)).tolist()
            shown = found if len(found) > 1 else shown
        return [(at, tick_text(numbers[at])) for at in shown]


def top_share(*shares: Floats) -> float:
    """A round share that none of these passes."""
    most = max((np.fmax.reduce(each, axis=None, initial=0) for each in shares), default=1)
    return next((top for top in _TOPS if most <= top + 1e-9), 1.0)
