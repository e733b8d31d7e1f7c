"""Facts about each player that some rules use."""

from functools import cached_property, lru_cache

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.game.ties import ties_of
from core.game.tree import Game
from core.solve.maximin import pure_maximin

_MOST_WATCHED = 20_000_000


def check_watched(numbers: int) -> None:
    if numbers > _MOST_WATCHED:
        raise InputError(
            f"This rule has every subject watch all the others' moves, which takes {numbers:,} "
            f"numbers here, over the limit of {_MOST_WATCHED:,}."
        )


class Stakes:
    """Each is worked out when a rule first asks."""

    def __init__(self, game: Game) -> None:
        self._game = game

    @cached_property
    def payoff_range(self) -> Floats:
        spans = np.ptp(ties_of(self._game).table, axis=1)
        return np.where(spans > 0, spans, 1.0)

    @cached_property
    def maximin(self) -> Floats:
        """Counted from the base, as the values that it is set against are."""
        return pure_maximin(ties_of(self._game).centred.game)

    @cached_property
    def other_sets(self) -> Floats:
        own = np.array(list(map(len, self._game.player_infosets)), dtype=float)
        others: Floats = np.maximum(own.sum() - own, 1.0)
        return others

    @cached_property
    def other_rows(self) -> Ints:
        """Shape (the most that any has, players). Sets go in order, actions by name; -1 fills."""
        game = self._game
        check_watched(len(game.players) * game.action_count)
        named = np.array(
            [game.rows[i][at] for i, s in enumerate(game.infosets) for at in s.by_name]
        )
        owners = np.array(game.row_player)
        lists = [named[owners != player] for player in range(len(game.players))]
        rows = np.full((max(1, *map(len, lists)), len(lists)), -1)
        for player, own in enumerate(lists):
            rows[: len(own), player] = own
        return rows


stakes_of = lru_cache(maxsize=4)(Stakes)
