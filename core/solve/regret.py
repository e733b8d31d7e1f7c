"""The most that any player could gain by playing otherwise, at any number of their sets."""

from collections.abc import Iterator
from itertools import islice, product
from math import prod

import numpy as np

from core.arrays import Bools, Floats
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import Job, Progress
from core.solve.binary_form import is_absent_minded
from core.solve.strategies import NO_MOVE, has_perfect_recall, own_last_moves

_ROUNDING = 1e-14  # of a player's largest payoff
_MAX_PLAN_NODES = 2_000_000  # strategies tried for a forgetful player, times the tree's nodes
_CELLS_A_BATCH = 100_000


def regret(game: Game, profiles: Floats) -> Floats:
    """Shape (batch,).

    Without perfect recall it tries single changes, and pure strategies up to a limit. It is a lower
    bound beyond that limit, and for an absent-minded player, whose best reply may be mixed.
    """
    most = np.zeros(profiles.shape[1])
    for _, gains in _gains(game, profiles):
        most = np.maximum(most, gains)
    return most


def is_regret_exact(game: Game) -> bool:
    if has_perfect_recall(game):
        return True
    plans = (prod(len(game.rows[at]) for at in sets) for sets in game.player_infosets)
    return not is_absent_minded(game) and max(plans) <= _MAX_PLAN_NODES // len(game.nodes)


def slack_of(game: Game, share: float) -> Floats:
    """For each player, a gain too small to count: `share` of their range, and rounding."""
    table = game.payoff_table
    slack: Floats = share * np.ptp(table, axis=1) + _ROUNDING * np.abs(table).max(axis=1)
    return slack


def are_equilibria(game: Game, profiles: Floats, share: float = 1e-9) -> Job[Bools]:
    """Whether nobody gains over `share` of their own payoffs' range: each has their own unit."""
    slack = slack_of(game, share)
    stable = np.ones(profiles.shape[1], dtype=bool)
    evaluator(game)  # a large tree's takes a step of its own to build
    yield Progress(0.0)
    for player, gains in _gains(game, profiles):
        stable &= gains <= slack[player]
        yield Progress(player / len(slack))
    yield Progress(1.0, stable)


def _gains(game: Game, profiles: Floats) -> Iterator[tuple[int, Floats]]:
    payoffs = evaluator(game).payoffs(profiles)
    best_reply = _by_backward_pass if has_perfect_recall(game) else _by_trial
    for player, sets in enumerate(game.player_infosets):
        if sets:
            yield player, best_reply(game, player, profiles) - payoffs[player]


def _by_backward_pass(game: Game, player: int, profiles: Floats) -> Floats:
    """The best reply's payoff, in time linear in the tree's size."""
    # What the plays pay in which each row is the player's last move; NO_MOVE is the extra row.
    worth = np.zeros((game.action_count + 1, profiles.shape[1]))
    paid = dict(zip(game.leaves, game.payoff_table[player], strict=True))
    ways = {0: (NO_MOVE, np.ones(profiles.shape[1]))}  # the last move, and others' part in reach
    for index, node in enumerate(game.nodes):
        last, reach = ways.pop(index)
        if node.infoset is not None:
            own = game.infosets[node.infoset].player == player
            for row, child in zip(game.rows[node.infoset], node.children, strict=True):
                ways[child] = (row, reach) if own else (last, reach * profiles[row])
        elif node.chance:
            for move, child in zip(node.chance, node.children, strict=True):
                ways[child] = (last, reach * float(move.probability))
        else:
            worth[last] += reach * paid[index]
    before = own_last_moves(game)
    for at in reversed(game.player_infosets[player]):
        worth[before[at]] += worth[game.rows[at]].max(axis=0)
    best: Floats = worth[NO_MOVE]
    return best


def _by_trial(game: Game, player: int, profiles: Floats) -> Floats:
    sets = [game.rows[at] for at in game.player_infosets[player]]
    own = [row for rows in sets for row in rows]
    plans = np.array(list(islice(product(*sets), _MAX_PLAN_NODES // len(game.nodes))))
    best: Floats = evaluator(game).ex_ante(profiles)[own].max(axis=0)
    batch = max(1, _CELLS_A_BATCH // (len(plans) * len(game.nodes)))
    for some in (slice(low, low + batch) for low in range(0, len(best), batch)):
        tried = np.repeat(profiles[:, None, some], len(plans), axis=1)
        tried[own] = 0.0
        tried[plans, np.arange(len(plans))[:, None]] = 1.0
        paid = evaluator(game).payoffs(tried.reshape(len(tried), -1))[player]
        best[some] = np.maximum(best[some], paid.reshape(len(plans), -1).max(axis=0))
    return best
