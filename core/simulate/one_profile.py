"""The engine's period for one free subject a role, unrolled so that a path follows a slider."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.arrays import Floats
from core.game.polynomials import Polynomials
from core.game.tree import Game
from core.game.values import evaluator
from core.rules.rule import Rule, State
from core.simulate.feedback import Matches, Seats, Seen, blocks_of, joined, places_of
from core.simulate.unrolling import Shape, Unrolled, unrolled


def play_unrolled(
    game: Game, rule: Rule, states: Sequence[State], most: int
) -> tuple[Floats, tuple[State, ...]] | None:
    """Some periods' play as a `Stretch` holds it, and the next states. None leaves it to arrays."""
    is_fitted = any(isinstance(setting, np.ndarray) for setting in rule.settings.values())
    if is_fitted or not isinstance(evaluator(game), Polynomials):
        return None
    parts = [part for state in states for part in state]
    shapes = tuple(part.shape for part in parts)
    if (loop := _loop(game, type(rule), tuple(rule.settings.items()), shapes)) is None:
        return None
    held, parts = loop.play(parts, most)
    return held[..., None], _by_block(parts, len(states))


@lru_cache(maxsize=32)
def _loop(
    game: Game, kind: type[Rule], settings: tuple[tuple[str, float], ...], shapes: tuple[Shape, ...]
) -> Unrolled | None:
    rule, values, blocks = kind(dict(settings)), evaluator(game), blocks_of(game)

    def period(parts: list[Floats]) -> tuple[Floats, list[Floats]]:
        states, after = _by_block(parts, len(blocks)), list[Floats]()
        played = list(map(rule.play, states))
        matches = Matches(values, joined(played)[places_of(blocks), None], None)
        for block, state, own in zip(blocks, states, played, strict=True):
            seats = Seats(values, block, block.rows[..., None], 1)
            after += rule.update(state, Seen(matches, seats, own))
        return joined(played), after

    return unrolled(period, shapes)


def _by_block(parts: list[Floats], blocks: int) -> tuple[State, ...]:
    each = len(parts) // blocks
    return tuple(tuple(parts[at : at + each]) for at in range(0, len(parts), each))
