"""Equilibria that are found by taking turns at best replies. It needs perfect recall."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

import numpy as np

from core.arrays import Floats
from core.game.ties import ties_of
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.regret import are_equilibria
from core.solve.strategic_form import movers_of

ROUNDS = 30
_MOST_STARTS = 17
_MAX_WORK = 100_000  # starts, times the tree's nodes and its movers
_TREMBLE = 1e-10  # so that every set has beliefs


def reply_equilibria(game: Game, floors: tuple[Fraction, ...]) -> Floats:
    """Shape (actions, found). Each player in turn drops the actions that are not best."""
    movers = movers_of(game)
    room = min(_MOST_STARTS, 1 + _MAX_WORK // len(game.nodes) // max(1, len(movers)))
    meant = np.array(list(islice(_starts(game), room))).T
    least = np.array([[float(floors[player])] for player in game.row_player]).reshape(-1, 1)
    left = 1 - game.set_totals(least)
    found = [] if any(floors) else [meant[:, are_equilibria(game, meant)]]
    for _ in range(ROUNDS):
        before = meant
        for player in movers:
            best = ties_of(game).best(game.shares(least + left * meant + _TREMBLE))
            kept = best * meant
            reply = game.shares(np.where(game.set_totals(kept) > 0, kept, best))
            meant = np.where(np.equal(game.row_player, player)[:, None], reply, meant)
            checkpoint()
        rests = ((meant > 0) == (before > 0)).all(axis=0)
        if not any(floors):
            rests = are_equilibria(game, meant)
        found.append(least + left * meant[:, rests])
        if not (meant := meant[:, ~rests]).size:
            break
    return np.hstack(found)


def _starts(game: Game) -> Iterator[Floats]:
    """Even play, and then each player always taking the first action by name, or the last."""
    yield game.uniform()
    movers = movers_of(game)
    for ends in product((0, -1), repeat=len(movers)):
        end_of, start = dict(zip(movers, ends, strict=True)), np.zeros(game.action_count)
        for infoset, rows in zip(game.infosets, game.rows_by_name, strict=True):
            start[rows[end_of.get(infoset.player, 0)]] = 1.0
        yield start
