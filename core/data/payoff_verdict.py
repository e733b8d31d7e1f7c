"""Which recorded payoffs contradict the treatments' games, and what would explain them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.data.experiment import Experiment
from core.data.implied_payoffs import implied_game, is_interactive
from core.data.payments import Payments
from core.data.recorded_payoffs import Compared, RecordedPayoffs
from core.game.kinds import AnyGame, as_any_game

_FINE_ROUNDING = 100  # a column must span this many roundings, or they would hide a bent line


@dataclass(frozen=True, eq=False)
class TreatmentVerdict:
    recorded: RecordedPayoffs
    game: AnyGame
    unpaid: int = 0  # rows that were set aside
    is_total: bool = False  # then all were

    @cached_property
    def scale(self) -> int:
        return self.recorded.scale_for(self.game)

    @cached_property
    def found(self) -> Compared:
        return self.recorded.compare(self.game, self.scale)

    @property
    def agrees(self) -> bool:
        return bool(self.found.is_possible.all())

    @cached_property
    def implied(self) -> AnyGame | None:
        return self.game if self.agrees else implied_game(self.recorded, self.game, self.scale)

    def without(self, rows: Ints) -> "TreatmentVerdict":
        if not (count := int(np.isin(self.found.rows, rows).sum())):
            return self
        paid = self.recorded.paid.copy()
        paid[rows] = np.nan
        return replace(self, recorded=replace(self.recorded, paid=paid), unpaid=self.unpaid + count)


@dataclass(frozen=True, eq=False)
class Verdict:
    paid: Floats  # for every row of the data
    treatments: dict[str, TreatmentVerdict]

    @classmethod
    def of(cls, experiment: Experiment, paid: Floats) -> "Verdict":
        treatments = {}
        for name, recorded in RecordedPayoffs.by_treatment(experiment, paid).items():
            game = as_any_game(experiment.played_in(name).game, "A payoff")
            treatments[name] = _of_periods(TreatmentVerdict(recorded, game))
        return cls(paid, treatments)

    @cached_property
    def found(self) -> Compared:
        parts = (vars(each.found).values() for each in self.treatments.values())
        return Compared(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def wrong(self) -> int:
        return int((~self.found.is_possible).sum())

    @property
    def unpaid(self) -> int:
        return sum(each.unpaid for each in self.treatments.values())

    def implied_games(self) -> dict[str, AnyGame]:
        """One for every treatment, or none."""
        games = {}
        for name, each in self.treatments.items():
            if each.implied is None:
                return {}
            games[name] = each.implied
        return games

    def units(self) -> tuple[float, float] | None:
        """The factor and the fee that turn the game's payoff into every row's, if some do."""
        expected, paid = self.found.expected, self.paid[self.found.rows]
        slack = next(iter(self.treatments.values())).recorded.rounding(self.found.rows)
        if np.ptp(paid) < _FINE_ROUNDING * slack.max():
            slack = np.full_like(slack, 1e-6 * abs(paid).max())
        points = len(np.unique(expected.round(9)))
        lines = []
        if not np.ptp(paid):
            return None
        if points > 1:
            lines += [
                (expected @ paid / (expected @ expected), 0.0),
                (1.0, (paid - expected).mean()),
            ]
        if points > 2:  # some line goes through any two
            lines.append(tuple(np.polyfit(expected, paid, 1)))
        for digits in range(1, 8):
            for factor, fee in ((float(f"{x:.{digits}g}") for x in line) for line in lines):
                if factor > 0 and (abs(factor * expected + fee - paid) <= slack).all():
                    return factor, fee
        return None


def _of_periods(whole: TreatmentVerdict) -> TreatmentVerdict:
    """Less the rows that hold no period's payoff. None is set aside if the game explains all."""
    if whole.agrees:
        return whole
    payments = Payments(whole.recorded, whole.game)
    rest = whole.without(payments.surely_unpaid())
    if payments.pays_once:  # which is often booked in the last period, whichever was drawn
        is_own = rest.agrees or (not payments.pays_other_periods(whole.found) and rest.implied)
        return rest if is_own else rest.without(rest.found.rows)
    # A treatment's parameter would imply a game in which everything pays the same.
    if payments.never_fall and not (rest.agrees or (rest.implied and is_interactive(rest.implied))):
        return replace(rest.without(rest.found.rows), is_total=True)
    return rest if rest.implied else rest.without(payments.perhaps_unpaid())
