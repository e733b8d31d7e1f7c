"""A payoff column over each subject's periods: zeros that only mean "not paid", and totals."""

import numpy as np

from core.arrays import Floats, Ints
from core.data.columns import first_rows, ranks
from core.data.recorded_payoffs import Compared, RecordedPayoffs
from core.game.kinds import AnyGame


class Payments:
    """Of one treatment."""

    def __init__(self, recorded: RecordedPayoffs, game: AnyGame) -> None:
        players = np.array([infoset.player for infoset in game.infosets])
        parts = [np.zeros((5, 0), np.intp)]
        for at, group in enumerate(recorded.groups):
            period, infoset, slot = np.nonzero(recorded.has_number(group.rows))
            player = players[infoset]
            own = group.rows[period, infoset, slot], period, player, group.people[player, slot]
            parts.append(np.stack([*own, np.full_like(slot, at)]))
        self._rows, self._period, self._player, person, self._group = np.hstack(parts)
        self._subject, self._paid = ranks(self._group, person), recorded.paid
        self._is_paid = recorded.paid[self._rows] != 0
        turns = ranks(self._subject, self._period)
        first = first_rows(turns)
        self._periods = np.bincount(self._subject[first])
        self._paid_periods = np.bincount(
            self._subject[first], np.bincount(turns, self._is_paid) > 0
        )

    @property
    def pays_once(self) -> bool:
        """Whether no subject was paid in more than one of several periods."""
        return bool(self._paid_periods.max(initial=0) == 1 < self._periods.max(initial=0))

    @property
    def never_fall(self) -> bool:
        """Whether, over several periods, each subject's amount stays or grows, as a total does."""
        order = np.lexsort((self._period, self._subject))
        falls = np.diff(self._paid[self._rows[order]]) < 0
        is_own = np.diff(self._subject[order]) == 0
        return bool(not (falls & is_own).any() and self._periods.max(initial=0) > 2)

    def surely_unpaid(self) -> Ints:
        """The rows beside the one paid period, or of a player who never has anything else."""
        return self._rows[~self._is_paid] if self.pays_once else self._throughout(self._player)

    def perhaps_unpaid(self) -> Ints:
        """The zeros beside a few paid periods, or of whole periods or groups, as in a trial."""
        if (2 * self._paid_periods <= self._periods).all():
            return np.compress(~self._is_paid, self._rows)
        return np.union1d(self._throughout(self._period), self._throughout(self._group))

    def _throughout(self, keys: Ints) -> Ints:
        rows: Ints = self._rows[np.bincount(keys, self._is_paid)[keys] == 0]
        return rows

    def pays_other_periods(self, found: Compared) -> bool:
        """Whether each payment is what the game paid that subject in some period."""
        subject = np.zeros(len(self._paid), np.intp)
        subject[self._rows] = self._subject

        def pairs(rows: Ints, amounts: Floats) -> set[tuple[int, float]]:
            return set(zip(subject[rows].tolist(), amounts.round(2).tolist(), strict=True))

        paid = found.rows[self._paid[found.rows] != 0]
        return pairs(paid, self._paid[paid]) <= pairs(found.rows, found.expected)
