"""The engine's period for one drawing subject a role, with what they see looked up in a table.

A drawn play is one of a few pure profiles, so each of those is evaluated only once.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import prod

import numpy as np

from core.arrays import Floats, Ints
from core.game.polynomials import Polynomials
from core.game.tree import Game
from core.game.values import evaluator
from core.rules.rule import Rule, State
from core.simulate.feedback import Block, Matches, Seats, Seen, blocks_of
from core.simulate.randomness import places_drawn

_MOST_PROFILES = 1024


class _SeenDrawn(Seen):
    """What is seen in all the pure profiles, narrowed to the one that each run drew."""

    __slots__ = ("_every", "_every_earning", "numbers")
    numbers: Ints

    def __init__(self, matches: Matches, seats: Seats, own: Floats) -> None:
        self._matches, self._seats, self._asked_for = matches, seats, "ex_ante"
        self._every = Seen(matches, seats, own)
        self._every_earning = self._every.earnings()

    @property
    def own(self) -> Floats:  # type: ignore[override]
        return self._every.own.take(self.numbers, -1)

    @property
    def tie(self) -> Floats:
        tie = super().tie
        return tie if self._matches.ties.outliers is None else tie.take(self.numbers, -1)

    def earnings(self) -> Floats:
        return self._every_earning.take(self.numbers, -1)

    def payoff(self) -> Floats:
        return super().payoff().take(self.numbers, -1)

    def conditional(self) -> Floats:
        return super().conditional().take(self.numbers, -1)

    def ex_ante(self) -> Floats:
        return super().ex_ante().take(self.numbers, -1)

    def others(self) -> Floats:
        return super().others().take(self.numbers, -1)


class PureProfiles:
    """A profile's number has a digit for each information set: the action's place by name."""

    def __init__(self, game: Game) -> None:
        self._values, self._blocks = evaluator(game), blocks_of(game)
        choices = [rows for block in self._blocks for rows in block.rows.T]
        taken = np.array(list(product(*choices)))
        self._profiles = np.zeros((game.action_count, 1, len(taken)))
        self._profiles[taken.T, 0, np.arange(len(taken))] = 1.0
        self._matches = Matches(self._values, self._profiles, None)
        weights = iter(len(taken) // np.cumprod([len(rows) for rows in choices]))
        self._weights = [np.fromiter(weights, int, len(block.sets)) for block in self._blocks]

    def play(
        self, rule: Rule, before: Sequence[State], draws: Floats
    ) -> tuple[Floats, tuple[State, ...], Matches]:
        """A period for each row of `draws`: their play, the next states and the last matches."""
        states, blocks, weights = list(before), range(len(before)), self._weights
        seen = list(map(self._seen_by, self._blocks))
        own = [draws[:, block.sets, 0] for block in self._blocks]
        held: list[list[Floats]] = [[] for _ in blocks]
        numbers = np.zeros(draws.shape[-1], int)
        for period in range(len(draws)):
            for at in blocks:
                held[at].append(mixture := rule.play(states[at]))
                digits = weights[at].dot(places_drawn(mixture[:, :, 0], own[at][period]))
                numbers = numbers + digits if at else digits
            for at in blocks:
                seen[at].numbers = numbers
                states[at] = rule.update(states[at], seen[at])
        shape = (len(draws), -1, len(numbers))
        parts = [np.concatenate(block).reshape(shape) for block in held]
        play = np.concatenate(parts, axis=1) if len(parts) > 1 else parts[0]
        return play, tuple(states), Matches(self._values, self._profiles[..., numbers], None)

    def _seen_by(self, block: Block) -> _SeenDrawn:
        seats = Seats(self._values, block, block.rows[..., None], 1)
        return _SeenDrawn(self._matches, seats, self._profiles[block.rows])


@lru_cache(maxsize=4)
def pure_profiles(game: Game) -> PureProfiles | None:
    """None if they are too many, or if chance draws too."""
    values = evaluator(game)
    if values.chance_count or not isinstance(values, Polynomials):
        return None
    return PureProfiles(game) if prod(map(len, game.rows)) <= _MOST_PROFILES else None
