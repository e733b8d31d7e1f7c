"""The most that each player can make sure of with a pure strategy."""

import numpy as np

from core.arrays import Floats
from core.game.tree import Game

_NO_MOVE = -1


def pure_maximin(game: Game) -> Floats:
    """Whatever the others and chance do. It is exact where the player has perfect recall."""
    return np.array([_secured(game, player) for player in range(len(game.players))])


def _secured(game: Game, player: int) -> float:
    last = [_NO_MOVE]  # for each node, the row of the player's last move on the way to it
    for parent, position in game.arrivals[1:]:
        index = game.nodes[parent].infoset
        own = index is not None and game.infosets[index].player == player
        last.append(game.rows[index or 0][position] if own else last[parent])
    worst = np.full(game.action_count + 1, np.inf)  # after each row, and last before any
    np.minimum.at(worst, [last[leaf] for leaf in game.leaves], game.payoff_table[player])
    for index in reversed(game.player_infosets[player]):
        before = [last[node] for node in game.members[index]]
        worst[before] = np.minimum(worst[before], worst[game.rows[index]].max())
    return float(min(worst[_NO_MOVE], game.payoff_table[player].max()))
