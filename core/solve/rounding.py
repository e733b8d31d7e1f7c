"""From floats back to the fractions that were rounded to them."""

from fractions import Fraction

from core.arrays import Floats
from core.game.tree import Game
from core.solve.polynomials import ONE, ZERO

_LARGEST_DENOMINATOR = 10**7  # that a float gives back
_ROUNDING = 1e-15


def simple_fraction(
    value: float, largest: int = _LARGEST_DENOMINATOR, rounding: float = _ROUNDING
) -> Fraction | None:
    """The fraction that rounds to the value, if its denominator is at most `largest`."""
    if value in (0, 1):  # as nearly all are where there are thousands of actions
        return ONE if value else ZERO
    found = Fraction(value).limit_denominator(largest)
    return found if abs(found - value) <= rounding * value else None


def exact_profile(game: Game, point: Floats) -> tuple[Fraction, ...]:
    """The fractions that were rounded to these floats, or else some that are as near."""
    shares = [simple_fraction(value) or Fraction(value) for value in point.tolist()]
    totals = [sum(shares[rows.start : rows.stop]) for rows in game.rows]
    return tuple(share / totals[at] for share, at in zip(shares, game.row_infoset, strict=True))
