"""Impulse balance (Selten and Chmura 2008): the play at which expected impulses cancel."""

from math import sqrt

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.maximin import pure_maximin
from core.game.table import table_leaves
from core.game.tree import Game


def impulse_balance(game: Game) -> Floats:
    leaves = table_leaves(game)
    if leaves is None or leaves.shape != (2, 2):
        raise InputError("Impulse balance is defined only for 2 × 2 games.")
    payoffs = game.payoff_table[:, leaves]
    # A gain above what the player can make sure of counts half.
    row, column = payoffs - np.maximum(payoffs - pure_maximin(game)[:, None, None], 0) / 2
    for left, right in ((0, 1), (1, 0)):  # named so that Up answers Left
        to_up, to_down = row[0, left] - row[1, left], row[1, right] - row[0, right]
        to_right, to_left = column[0, right] - column[0, left], column[1, left] - column[1, right]
        if min(to_up, to_down, to_right, to_left) > 0:
            c, d = to_up / to_down, to_right / to_left
            up, profile = sqrt(c) / (sqrt(c) + sqrt(d)), np.empty(4)
            profile[:2] = up, 1 - up
            profile[2 + left] = 1 / (1 + sqrt(c * d))
            profile[2 + right] = 1 - profile[2 + left]
            return profile
    raise InputError("Impulse balance needs a 2 × 2 game whose best responses go round in a cycle.")
