"""Random numbers addressed by period, so that a run can resume anywhere, in pieces of any size."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import prod
from typing import Annotated

import numpy as np

from core.arrays import Bools, Floats
from core.settings import about

MAX_SEED = 2**31 - 1
SeedNumber = Annotated[
    int, about("Seed", "The same seed gives the same starts, matches and draws.", 0, MAX_SEED)
]
Seed = tuple[int, ...]


class Purpose(IntEnum):
    START = 0
    MATCHING = 1
    PLAY = 2
    SAMPLE = 3


@dataclass(frozen=True)
class Party:
    """Neighbouring slots and matches with their own random numbers, whoever plays beside them."""

    seed: Seed
    slots: int
    matches: int


def uniforms(seed: Seed, purpose: Purpose, periods: range, shape: tuple[int, ...]) -> Floats:
    """Shape (periods, *shape). A period's numbers do not depend on the periods asked with it."""
    return _stream(seed, purpose, periods.start * prod(shape)).random((len(periods), *shape))


def _stream(seed: Seed, purpose: Purpose, skipped: int) -> "np.random.Generator":
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(int(purpose),)))
    return np.random.Generator(bits.advance(skipped))


class Draws:
    """The numbers that decide play, one period after another from `period` on."""

    def __init__(
        self, parties: Sequence[Party], sets: int, chances: int, runs: int, period: int
    ) -> None:
        self._parties, self._sets, self._chances, self._runs = parties, sets, chances, runs
        self._counts = [(sets * party.slots + chances * party.matches) * runs for party in parties]
        self._streams = [
            _stream(party.seed, Purpose.PLAY, period * count)
            for party, count in zip(parties, self._counts, strict=True)
        ]

    def next(self, periods: int) -> tuple[Floats, Floats]:
        """Shapes (periods, sets, slots, runs) and (periods, chance nodes, matches, runs)."""
        own, luck = [], []
        for party, count, stream in zip(self._parties, self._counts, self._streams, strict=True):
            drawn, edge = stream.random((periods, count)), self._sets * party.slots * self._runs
            own.append(drawn[:, :edge].reshape(periods, self._sets, party.slots, self._runs))
            luck.append(drawn[:, edge:].reshape(periods, self._chances, party.matches, self._runs))
        return np.concatenate(own, axis=2), np.concatenate(luck, axis=2)


def draw_actions(probabilities: Floats, draws: Floats) -> Bools:
    """True for the action that each uniform draw picks, of those on the first axis."""
    drawn = np.empty(probabilities.shape, dtype=bool)
    if len(drawn) == 2:  # the same as below, in two calls
        np.less(draws, probabilities[0], out=drawn[0])
        np.logical_not(drawn[0], out=drawn[1])
        return drawn
    np.less(draws, np.cumsum(probabilities, axis=0), out=drawn)
    drawn[-1] = True
    drawn[1:] &= ~drawn[:-1]
    return drawn
