"""What the tree shows of a profile: values, best responses, beliefs, and what is never reached."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.beliefs import CLOSE, NodeValues, following_belief
from core.arrays import Bools, Floats
from core.game.ties import ties_of
from core.game.tree import Game
from core.game.values import evaluator, node_flow
from core.jobs import checkpoint

MOST_NODES = 2000  # beyond this, explaining each position of a cursor would be felt


@dataclass(frozen=True, eq=False)
class Incentives:
    values: Floats  # (actions,) conditional; NaN at a set of several nodes without a belief
    best: Bools  # (actions,)
    beliefs: Floats  # (nodes,) within a set of several nodes that has a belief, and NaN elsewhere
    reached: Bools  # (information sets,)
    free: tuple[int, ...] = ()  # the sets at which no belief follows from play
    is_ex_ante: bool = False  # then the values are those in the whole game


def incentives(game: Game, profile: Floats, held: Mapping[int, Floats] | None = None) -> Incentives:
    """`held` has beliefs by information set. They count only where none follows from play."""
    values = evaluator(game).conditional(profile[:, None])[:, 0].copy()
    flow = node_flow(game, evaluator(game).outcomes(profile[:, None])[:, 0])
    beliefs = np.full(len(flow), np.nan)
    best = ties_of(game).best(profile[:, None], share=CLOSE)[:, 0]
    at_nodes, reached, free = NodeValues(game, profile), [], []
    for index, (rows, members) in enumerate(zip(game.rows, game.members, strict=True)):
        reach = flow[list(members)]
        reached.append(reach.sum() > 0)
        if len(members) > 1 and reached[-1]:
            beliefs[list(members)] = reach / reach.sum()
        elif len(members) > 1:
            checkpoint()
            if (belief := following_belief(game, profile, index)) is None:
                free.append(index)
                belief = held.get(index) if held else None
            if belief is None:
                values[rows], best[rows] = np.nan, False
            else:
                beliefs[list(members)] = belief
                values[rows], best[rows] = at_nodes.under(index, belief)
    return Incentives(values, best, beliefs, np.array(reached, dtype=bool), tuple(free))


def ex_ante_incentives(game: Game, profile: Floats) -> Incentives:
    values = evaluator(game).ex_ante(profile[:, None])[:, 0]
    best = ties_of(game).best(profile[:, None], "ex_ante", CLOSE)[:, 0]
    beliefs = np.full(len(game.nodes), np.nan)  # these values need none
    seen = incentives(game, profile)
    return replace(seen, values=values, best=best, beliefs=beliefs, is_ex_ante=True)
