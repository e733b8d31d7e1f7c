"""Level-k: level 0 is uniform unless it is given, and each level best-responds to the one below.

In a cognitive hierarchy (Camerer, Ho and Chong 2004), a level answers the mix of those below it.
"""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from core.arrays import Floats, read_only
from core.game.formula.values import number_values
from core.game.kinds import AnyGame
from core.game.ties import ValueKind, ties_of
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import checkpoint

DEFAULT_MAX_LEVEL = 12
MAX_LEVEL = 1000
MOST_TAU = 10.0
_LEVELS = 45  # the Poisson weight beyond them is under 1e-15 for any allowed tau


@dataclass(frozen=True)
class Cycle:
    start: int  # the first level that comes back
    length: int  # 1 where the levels settle

    def step(self, level: int) -> int | None:
        """The level's place in the cycle, from 1."""
        return (level - self.start) % self.length + 1 if level >= self.start else None


@dataclass(frozen=True, eq=False)
class Levels:
    game: AnyGame
    profiles: Floats  # (actions, levels), from level 0
    outcomes: Floats  # (leaves, levels), when everyone is of that level; or the mean number
    values: Floats  # (actions, levels): conditional, against that level
    cycle: Cycle | None
    searched: int  # the highest level that was looked at

    @property
    def summary(self) -> str:
        if self.cycle is None:
            return f"No level up to {self.searched:,} repeats an earlier one."
        start, length = self.cycle.start, self.cycle.length
        if length == 1:
            return f"The levels settle: from level {start:,} on, all play alike."
        return f"The levels never settle: from level {start:,} they repeat in a cycle of {length}."


def find_levels(
    game: AnyGame, highest: int, search: int = MAX_LEVEL, zero: Floats | None = None
) -> Levels:
    """Levels 0 to `highest`. The cycle is sought up to level `search`, if that is higher."""
    profiles, last = [game.uniform() if zero is None else zero], max(highest, search)
    seen, cycle = {_key(profiles[0]): 0}, None
    reply = profiles[0]
    for level in range(1, last + 1):
        reply = best_replies(game, reply[:, None], "conditional")[:, 0]
        first = seen.setdefault(_key(reply), level)
        if first < level:
            cycle = Cycle(first, level - first)
            break
        if level <= highest:
            profiles.append(reply)
        checkpoint()
    outcomes, values = [], []
    for profile in profiles:
        if isinstance(game, Game):
            outcomes.append(evaluator(game).outcomes(profile[:, None])[:, 0])
            values.append(evaluator(game).conditional(profile[:, None])[:, 0])
        else:
            outcomes.append(game.numbers[None] @ profile)
            values.append(number_values(game).conditional(profile[:, None])[:, 0])
        checkpoint()
    order = list(range(len(profiles)))
    while cycle and len(order) <= highest:
        order.append(order[-cycle.length])
    play, ends, worth = (read_only(np.array(x)[order].T) for x in (profiles, outcomes, values))
    return Levels(game, play, ends, worth, cycle, last)


def _key(profile: Floats) -> bytes:
    return blake2b(profile.round(12).tobytes()).digest()


def best_replies(game: AnyGame, profiles: Floats, kind: ValueKind) -> Floats:
    """For profiles of shape (actions, batch). The best actions at each set share evenly."""
    if isinstance(game, Game):
        return game.shares(ties_of(game).best(profiles, kind).astype(float))
    worth = number_values(game).conditional(profiles)
    return game.shares((worth >= worth.max(axis=0) - number_values(game).tie).astype(float))


def cognitive_hierarchy(game: AnyGame, tau: Floats, zero: Floats | None = None) -> Floats:
    """The population's play, of shape (actions, taus). Levels are Poisson with mean tau."""
    weight = total = np.ones_like(tau)
    mix = (game.uniform() if zero is None else zero)[:, None] * total
    for level in range(1, _LEVELS):
        weight = weight * tau / level
        if weight.max() < 1e-17:
            break
        mix = mix + weight * best_replies(game, mix / total, "ex_ante")
        total = total + weight
        checkpoint()
    return mix / total
