"""The payoff column beside what a game pays for the recorded choices."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.data.choices import PLAYS_A_PERIOD
from core.data.experiment import Experiment, Group
from core.data.matches import matches_of
from core.game.formula.game import NumberGame
from core.game.formula.values import number_values
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.jobs import checkpoint

MOST_DECIMALS = 6
_SINGLE_PRECISION = 1e-6  # relative: Stata keeps numbers so
_RARE = 21  # luck takes the mean of a period's plays beyond the bound once in e ** this


@dataclass(frozen=True, eq=False)
class Compared:
    rows: Ints  # of the data
    expected: Floats  # what the game pays there on average, in the column's unit
    is_possible: Bools
    is_expected: Bools  # so that it takes no luck


@dataclass(frozen=True, eq=False)
class RecordedPayoffs:
    """Of one treatment."""

    groups: list[Group]
    one_role: bool
    paid: Floats  # for every row of the data; NaN where there is no number
    decimals: int  # the most in the column

    @classmethod
    def by_treatment(cls, experiment: Experiment, paid: Floats) -> "dict[str, RecordedPayoffs]":
        known = paid[~np.isnan(paid)]
        exact = (d for d in range(MOST_DECIMALS) if np.allclose(known, known.round(d), 1e-7, 0))
        own: dict[str, list[Group]] = {name: [] for name in experiment.treatments}
        for group in experiment.groups:
            seated = group.opponents or group
            own[group.treatment] += [] if seated.seats is None else [seated]
        shared = experiment.one_role, paid, next(exact, MOST_DECIMALS)
        return {name: cls(groups, *shared) for name, groups in own.items()}

    @cached_property
    def plays(self) -> int:
        """In a period."""
        has_frequencies = any((group.choices % 1 > 0).any() for group in self.groups)
        return PLAYS_A_PERIOD if has_frequencies else 1

    def scale_for(self, game: AnyGame) -> int:
        """`plays` if the column is likelier their sum than their mean or one of them."""

        def misfit(scale: int) -> tuple[int, float]:
            found = self.compare(game, scale)
            gaps = abs(self.paid[found.rows] - found.expected)
            return int((~found.is_possible).sum()), gaps.sum()

        return min((1, self.plays), key=misfit) if self.plays > 1 else 1

    def compare(self, game: AnyGame, scale: int = 1) -> Compared:
        parts = [(np.zeros(0, np.intp), np.zeros(0), np.zeros(0, bool))]
        if isinstance(game, NumberGame):
            parts += [(*each, np.zeros(len(each[0]), bool)) for each in self._of_numbers(game)]
        else:
            for rows, player, shares in self.outcomes(game):
                pays = scale * game.payoff_table[player]
                parts.append((rows, pays @ shares, self._by_luck(rows, pays, shares, scale)))
        rows, expected, by_luck = map(np.concatenate, zip(*parts, strict=True))
        is_expected = abs(self.paid[rows] - expected) <= self.rounding(rows)
        return Compared(rows, expected, is_expected | by_luck, is_expected)

    def rounding(self, rows: Ints) -> Floats:
        return 0.5 * 10.0**-self.decimals + _SINGLE_PRECISION * abs(self.paid[rows])

    def _by_luck(self, rows: Ints, pays: Floats, shares: Floats, scale: int) -> Bools:
        """Whether it is one play's payoff, or a likely mean of many by Bernstein's inequality."""
        paid, slack, is_reached = self.paid[rows], self.rounding(rows), shares > 0
        is_one = np.asarray((is_reached & (abs(pays[:, None] - paid) <= slack)).any(axis=0))
        if self.plays == 1:
            return is_one
        gaps = np.where(is_reached, pays[:, None] - pays @ shares, 0)
        spread = np.sqrt(2 * _RARE * (shares * gaps**2).sum(axis=0) / self.plays)
        bound = spread + 2 * _RARE * abs(gaps).max(axis=0) / (3 * self.plays)
        is_mean: Bools = abs(paid - pays @ shares) <= bound + slack
        return is_mean | is_one if scale == 1 else is_mean

    def outcomes(self, game: Game) -> Iterator[tuple[Ints, int, Floats]]:
        """Some rows that hold a payoff, whose it is, and each leaf's share: (leaves, rows)."""
        for group in self.groups:
            assert group.seats is not None
            matches = matches_of(game, group, self.one_role, every=True)
            for some, shares in matches.outcomes():
                period = matches.period[some]
                for at, infoset in enumerate(game.infosets):
                    slot = group.seats[period, infoset.player, matches.place[some]]
                    rows = group.rows[period, 0 if self.one_role else at, slot]
                    kept = (slot >= 0) & self.has_number(rows) & (shares.sum(axis=0) > 0)
                    yield rows[kept], infoset.player, shares[:, kept]
                checkpoint()

    def _of_numbers(self, game: NumberGame) -> Iterator[tuple[Ints, Floats]]:
        values = number_values(game)
        for group in self.groups:
            if group.seats is not None and not group.everyone:
                period, place = np.nonzero((group.seats >= 0).all(axis=1))
                slots = group.seats[period, :, place].T
                chosen = group.choices.argmax(axis=1)[period, slots]
                rows = group.rows[period, 0, slots]
                kept = self.has_number(rows)
                met = (
                    values.statistic.cases_met(chosen)
                    if group.cases is None
                    else group.cases[period, slots]
                )
                yield rows[kept], values.table[chosen, met][kept]
                checkpoint()

    def has_number(self, rows: Ints) -> Bools:
        """A stand-in for an opponent has a row after those of the data."""
        is_own = (rows >= 0) & (rows < len(self.paid))
        return np.asarray(is_own & ~np.isnan(self.paid.take(rows, mode="clip")))
