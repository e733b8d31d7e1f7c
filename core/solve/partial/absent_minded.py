"""Best replies where a play can face the same choice twice.

A payoff is then a polynomial in the probabilities of such a choice, and may peak at a mixture
(Piccione and Rubinstein 1997). Between two actions, its peaks are among the roots of its slope.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, islice, product
from math import prod

import numpy as np

from core.arrays import Floats
from core.game.ties import ties_of
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import checkpoint

_MAX_STARTS = 256
_MAX_WORK = 2_000_000  # nodes valued in one best reply
_MAX_SWEEPS = 200
_ROUNDING = 1e-13  # of the payoffs in play
_SIMPLE = 1000  # the largest denominator of a fraction that a peak is rounded to


def repeated_choices(game: Game, player: int) -> list[int]:
    return [at for at in game.sets_met_twice if at in _choices(game, player)]


def _choices(game: Game, player: int) -> list[int]:
    return [at for at in game.player_infosets[player] if len(game.rows[at]) > 1]


def is_reply_exact(game: Game, player: int) -> bool:
    """Whether the player repeats at most one choice, of two actions, and all plans are tried."""
    repeated = repeated_choices(game, player)
    plans = prod(len(game.rows[at]) for at in _choices(game, player))
    is_simple = [len(game.rows[at]) for at in repeated] in ([], [2])
    return is_simple and plans <= _most_starts(game, repeated)


def _most_starts(game: Game, repeated: list[int]) -> int:
    each = len(game.nodes) * max((_passes(game, at) for at in repeated), default=1)
    return max(2, min(_MAX_STARTS, _MAX_WORK // each))


def _passes(game: Game, infoset: int) -> int:
    """The most often that one play meets the set."""
    met, members = Counter[int](), set(game.members[infoset])
    for index, (parent, _) in enumerate(game.arrivals):
        met[index] = met[parent] + (index in members)
    return max(met.values())


def best_replies(game: Game, player: int, profile: Floats, floor: Fraction) -> tuple[Floats, bool]:
    """The best of the peaks, and whether the profile already pays as much."""
    ties = ties_of(game)
    payoffs = ties.table[player]
    profiles, paid = peaks(game, player, profile, payoffs, floor)
    enough = paid.max() - ties.least()[player]
    now = payoffs @ evaluator(game).outcomes(profile[:, None])
    return profiles[:, paid >= enough], bool(now[0] >= enough)


def peaks(
    game: Game, player: int, profile: Floats, payoffs: Floats, floor: Fraction = Fraction(0)
) -> tuple[Floats, Floats]:
    """Profiles that differ for this player only and hold a best reply, and what each pays.

    Unless `is_reply_exact`, they are only those that a climb from each pure plan gets to.
    """
    sets, repeated = _choices(game, player), repeated_choices(game, player)
    climb = _Climb(game, payoffs, float(floor), repeated)
    found = []
    plans = product(*(game.rows_by_name[at] for at in sets))
    for plan in islice(plans, _most_starts(game, repeated)):
        start = profile.copy()
        for at, row in zip(sets, plan, strict=True):
            start[game.rows[at]] = float(floor)
            start[row] = float(1 - (len(game.rows[at]) - 1) * floor)
        found.append(climb.run(start))
    profiles = np.hstack(found)
    return profiles, payoffs @ evaluator(game).outcomes(profiles)


class _Climb:
    def __init__(self, game: Game, payoffs: Floats, floor: float, repeated: list[int]) -> None:
        self._game, self._payoffs, self._floor = game, payoffs, floor
        self._lines = [
            (pair, _passes(game, at))
            for at in repeated
            for pair in combinations(game.rows_by_name[at], 2)
        ]
        self._work = _MAX_WORK  # once it is spent, each start gets only one line

    def run(self, start: Floats) -> Floats:
        """Moves probability between two actions at a time. The best comes first."""
        tried, lines = start[:, None], self._lines
        for _ in range(_MAX_SWEEPS):
            before = tried[:, 0]
            for pair, degree in lines:
                tried = self._along(tried[:, 0], pair, degree)
                self._work -= len(self._game.nodes) * degree + 1000
                if self._work < 0:
                    return tried
            if len(lines) < 2 or np.abs(tried[:, 0] - before).max() < _ROUNDING:
                break
        return tried

    def _along(self, profile: Floats, pair: tuple[int, int], degree: int) -> Floats:
        from numpy.polynomial import chebyshev

        one, other = pair
        both = profile[one] + profile[other]
        half = both / 2 - self._floor

        def giving(shares: Floats) -> Floats:
            profiles = np.repeat(profile[:, None], len(shares), axis=1)
            profiles[one], profiles[other] = shares, both - shares
            return profiles

        def paid(shares: Floats) -> Floats:
            return self._payoffs @ evaluator(self._game).outcomes(giving(shares))

        checkpoint()
        nodes = chebyshev.chebpts1(degree + 1)
        curve = chebyshev.chebfit(nodes, paid(both / 2 + half * nodes), degree)
        slope = chebyshev.chebder(chebyshev.chebtrim(curve, _ROUNDING * np.abs(curve).max()))
        turns = [x.real for x in chebyshev.chebroots(slope) if abs(x.imag) < 1e-4 and abs(x) < 1]
        inner = [_rounded(both / 2 + half * x) for x in turns]
        shares = np.unique([self._floor, both - self._floor, *inner])
        return giving(shares[np.argsort(-paid(shares), kind="stable")])


def _rounded(share: float) -> float:
    simple = float(Fraction(share).limit_denominator(_SIMPLE))
    return simple if abs(simple - share) < 10 * _ROUNDING else share
