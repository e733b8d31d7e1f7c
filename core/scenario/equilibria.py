"""What the user has set in the Equilibria view."""

from dataclasses import dataclass
from fractions import Fraction

from core.settings import Index
from core.simulate.population import Profile


@dataclass(frozen=True)
class EquilibriaSettings:
    profile: Profile | None = None  # the one under study; uniform play until it is set
    per_player: bool = False
    trembles: tuple[Fraction, ...] = ()  # one for each player; none is no trembling
    picked_set: Index | None = 0  # shown on the tree in place of `profile`, and following edits

    def trembles_of(self, players: int) -> tuple[Fraction, ...]:
        return self.trembles or (Fraction(0),) * players
