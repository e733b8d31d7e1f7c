"""Cognitive hierarchy (Camerer, Ho and Chong 2004): a level answers the mix of those below it."""

import numpy as np

from core.arrays import Floats
from core.game.tree import Game
from core.solve.levels import best_replies

MOST_TAU = 10.0
_LEVELS = 45  # the Poisson weight beyond them is under 1e-15 for any allowed tau


def cognitive_hierarchy(game: Game, tau: Floats) -> Floats:
    """The population's play, of shape (actions, taus). Levels are Poisson with mean tau."""
    weight = total = np.ones_like(tau)
    mix = game.uniform()[:, None] * total
    for level in range(1, _LEVELS):
        weight = weight * tau / level
        if weight.max() < 1e-17:
            break
        mix = mix + weight * best_replies(game, mix / total, "ex_ante")
        total = total + weight
    play: Floats = mix / total
    return play
