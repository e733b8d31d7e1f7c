"""What the user has set in the view By hand, and the runs that they have pinned."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from core.simulate.engine import MAX_PERIODS, Intervention, Runs
from core.simulate.population import Population, Slot
from core.simulate.randomness import SeedNumber

MAX_PINNED = 4


@dataclass(frozen=True)
class HandSettings:
    infoset: int = 0  # whose arithmetic is shown
    subject: Slot = 0
    predicting: bool = False
    guessed_in: Annotated[int, Meta(ge=0, le=MAX_PERIODS)] = (
        0  # the period, from 1, that the guesses go on from
    )
    guesses: tuple[tuple[int, str], ...] = ()  # a profile's row, and the number as typed
    revealed: bool = False
    to_first_miss: bool = False  # once revealed, show that player in place of `infoset`


@dataclass(frozen=True)
class Pinned:
    """What it takes to compute a run again."""

    rule: str
    population: Population
    settings: tuple[tuple[str, float], ...] = ()
    seed: SeedNumber = 0
    runs: Runs = 1
    interventions: tuple[Intervention, ...] = ()
    payoffs: tuple[tuple[int, int, str], ...] = ()  # edits: the leaf, the player, an exact number
