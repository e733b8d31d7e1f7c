"""The most that each player can make sure of with a pure strategy."""

from itertools import product
from math import prod

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.tree import NO_MOVE, Game

_MOST_STRATEGIES = 10_000


def pure_maximin(game: Game) -> Floats:
    """Whatever the others and chance do."""
    return np.array([_secured(game, player) for player in range(len(game.players))])


def _secured(game: Game, player: int) -> float:
    last = game.last_moves(player)
    if any(len(set(last[list(game.members[at])])) > 1 for at in game.player_infosets[player]):
        return _secured_without_recall(game, player)
    worst = np.full(game.action_count + 1, np.inf)  # after each row, and last before any
    np.minimum.at(worst, last[list(game.leaves)], game.payoff_table[player])
    for index in reversed(game.player_infosets[player]):
        before = last[list(game.members[index])]
        worst[before] = np.minimum(worst[before], worst[game.rows[index]].max())
    return float(min(worst[NO_MOVE], game.payoff_table[player].max()))


def _secured_without_recall(game: Game, player: int) -> float:
    """Their choices cannot be settled from the last one back, so every strategy is tried."""
    choices = [game.rows[at] for at in game.player_infosets[player]]
    if prod(map(len, choices)) > _MOST_STRATEGIES:
        raise InputError(
            f"{game.player_names[player]} forgets an earlier move and has over "
            f"{_MOST_STRATEGIES:,} strategies, which is too many to find the maximin."
        )
    strategies = np.array(list(product(*choices)))
    worst = np.full(len(strategies), np.inf)
    for leaf, payoff in zip(game.leaves, game.payoff_table[player], strict=True):
        own = {row for row in game.rows_to(leaf) if game.row_player[row] == player}
        allows = np.isin(strategies, list(own)).sum(axis=1) == len(own)
        worst[allows] = np.minimum(worst[allows], payoff)
    return float(worst.max())
