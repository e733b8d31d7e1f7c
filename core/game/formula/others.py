"""The statistic of the others' numbers on which a payoff depends, and its exact distribution.

A *case* is one value of it. Each kind has a `transform` of a mixture, such that the product of the
others' transforms gives the cases' probabilities. Arrays have the numbers or cases first.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.game.formula.game import NumberGame
from core.game.formula.syntax import MAX, MIN, OTHER, SUM, TIED

Transform = NDArray[Any]


class Statistic(Protocol):
    name: str
    cases: dict[str, Floats]  # the value of each of the formula's names for it
    size: int  # of the transform of one mixture

    def transform(self, mixtures: Floats) -> Transform: ...

    def probabilities(self, product: Transform) -> Floats: ...

    def cases_met(self, chosen: Ints) -> Ints:
        """For each player, on the first axis, from the place of each one's number on the grid."""


def statistic_of(game: NumberGame) -> Statistic:
    uses = game.formula.uses
    if uses(SUM) and game.player_count > 2:
        return _Sum(game)
    return _TiedExtreme(game) if uses(TIED) else _Extreme(game)


def _fast_length(least: int) -> int:
    """For a Fourier transform: a power of two, times at most 8."""
    unit = 1 << max(least.bit_length() - 3, 0)
    return -(-least // unit) * unit


class _Sum:
    """A convolution is a product of Fourier transforms."""

    name = SUM

    def __init__(self, game: NumberGame) -> None:
        self.cases = {SUM: game.grid.sums(game.player_count - 1)}
        self.size = _fast_length(len(self.cases[SUM]))

    def transform(self, mixtures: Floats) -> Transform:
        return np.fft.rfft(mixtures, self.size, axis=0)

    def probabilities(self, product: Transform) -> Floats:
        return np.fft.irfft(product, self.size, axis=0)[: len(self.cases[SUM])]

    def cases_met(self, chosen: Ints) -> Ints:
        sums: Ints = chosen.sum(axis=0) - chosen
        return sums


class _Extreme:
    """P(minimum >= x) is the product of each other's P(number >= x). A maximum is mirrored."""

    def __init__(self, game: NumberGame) -> None:
        uses = game.formula.uses
        self.name = next((name for name in (OTHER, SUM, MIN, MAX) if uses(name)), OTHER)
        self._inward = slice(None, None, -1 if uses(MAX) else 1)
        self._places = np.arange(game.grid.count)[self._inward]
        # With two players every statistic is the other's number.
        self.cases = dict.fromkeys((OTHER, SUM, MIN, MAX), game.numbers)
        self.size = game.grid.count

    def transform(self, mixtures: Floats) -> Transform:
        return np.add.accumulate(mixtures[self._inward][::-1])[::-1]

    def probabilities(self, product: Transform) -> Floats:
        exactly: Floats = product.copy()
        exactly[:-1] -= product[1:]
        return exactly[self._inward]

    def cases_met(self, chosen: Ints) -> Ints:
        places = self._places[chosen]
        least, second = np.partition(places, 1, axis=0)[:2]
        cases: Ints = self._places[np.where(places == least, second, least)]
        return cases


class _TiedExtreme:
    """A case is the extreme and how many are at it. At each number, that count is a sum."""

    def __init__(self, game: NumberGame) -> None:
        self._extreme, self._others = _Extreme(game), game.player_count - 1
        self._inward = slice(None, None, -1 if game.formula.uses(MAX) else 1)
        self._length = _fast_length(game.player_count)
        self._roots = np.fft.rfft([0.0, 1.0], self._length)
        tied = np.tile(np.arange(1.0, game.player_count), (game.grid.count, 1))
        tied[self._inward][-1] = self._others  # at the far end, fewer cannot happen
        self.name, self.size = self._extreme.name, game.grid.count * self._length
        numbers = game.numbers.repeat(self._others)
        self.cases = dict.fromkeys(self._extreme.cases, numbers) | {TIED: tied.ravel()}

    def transform(self, mixtures: Floats) -> Transform:
        at = mixtures[self._inward]
        beyond = self._extreme.transform(mixtures) - at
        transform = beyond[:, None] + at[:, None] * self._roots.reshape(-1, *[1] * (at.ndim - 1))
        return transform.reshape(-1, *at.shape[1:])

    def probabilities(self, product: Transform) -> Floats:
        by_number = product.reshape(-1, len(self._roots), *product.shape[1:])[self._inward]
        counts = np.fft.irfft(by_number, self._length, axis=1)[:, 1 : self._others + 1]
        return counts.reshape(-1, *product.shape[1:])

    def cases_met(self, chosen: Ints) -> Ints:
        extreme = self._extreme.cases_met(chosen)
        # The players of a match meet at most two extremes.
        low, high = extreme.min(axis=0), extreme.max(axis=0)
        there = np.where(extreme == low, (chosen == low).sum(axis=0), (chosen == high).sum(axis=0))
        cases: Ints = extreme * self._others + there - (chosen == extreme) - 1
        return cases
