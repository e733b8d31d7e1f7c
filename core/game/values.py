"""What a batch of profiles is worth. Profiles have shape (actions, batch).

| Method        | Rows    | Meaning                                                              |
|---------------|---------|----------------------------------------------------------------------|
| `outcomes`    | leaves  | The probability of ending there.                                     |
| `payoffs`     | players | Expected payoff. `luck`, one uniform draw a chance node, fixes chance. |
| `ex_ante`     | actions | The player's payoff in the whole game when taking the action there.  |
| `conditional` | actions | The same, given that the set is reached. A one-node set always has it; |
|               |         | at an unreached set of several nodes it is 0 for every action.       |
"""

from functools import lru_cache

import numpy as np

from core.arrays import Floats
from core.game.polynomials import Polynomials
from core.game.sweeps import Sweeps
from core.game.tree import Game

TIE = 1e-12  # of their scale: values that differ by no more are equal. `ties` gives the scale.

_SMALL_GAME_NODES = 64


@lru_cache(maxsize=4)
def evaluator(game: Game) -> Sweeps:
    return Polynomials(game) if len(game.nodes) <= _SMALL_GAME_NODES else Sweeps(game)


def node_flow(game: Game, outcomes: Floats) -> Floats:
    """The share of play that passes each node, from the share that ends at each leaf."""
    flow = [0.0] * len(game.nodes)
    for leaf, share in zip(game.leaves, outcomes.tolist(), strict=True):
        flow[leaf] = share
    for node in range(len(flow) - 1, 0, -1):
        flow[game.arrivals[node][0]] += flow[node]
    return np.array(flow)
