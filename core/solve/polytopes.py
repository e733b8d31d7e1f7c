"""Systems of linear inequalities in whole numbers, solved exactly however degenerate they are."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm
from operator import mul

from core.solve.budget import Budget

Vector = tuple[int, ...]
_Ray = tuple[Vector, int]  # with a bit for each constraint that it meets with equality


def extreme_rays(
    size: int, equal: Sequence[Vector], at_least: Sequence[Vector], budget: Budget
) -> list[Vector]:
    """The edges of the cone z >= 0, equal z = 0, at_least z >= 0, by double description."""
    every = (1 << size) - 1
    rays = [(tuple(int(at == j) for j in range(size)), every ^ (1 << at)) for at in range(size)]
    for at, row in enumerate((*equal, *at_least)):
        bit = 1 << (size + at)
        sides = [(sum(map(mul, row, vector)), vector, tight) for vector, tight in rays]
        budget.spend(len(rays) * size)
        kept = [(vector, tight | bit) for side, vector, tight in sides if not side]
        above, below = [s for s in sides if s[0] > 0], [s for s in sides if s[0] < 0]
        if at >= len(equal):
            kept += [(vector, tight) for _, vector, tight in above]
        if above and below:
            # Paid for in advance, so that a cut which cannot be finished is not begun.
            budget.spend(4 * size * len(rays) + len(above) * len(below))
            meeting = _rays_meeting(rays)
            for high, vector, tight in above:
                near = [s for s in below if (tight & s[2]).bit_count() >= size - 2]
                budget.spend(8 * size * len(near))
                for low, other, other_tight in near:
                    # Two rays span a face just when no third meets all that both do.
                    sharing = (1 << len(rays)) - 1
                    for constraint in _bits(tight & other_tight):
                        sharing &= meeting[constraint]
                    if sharing.bit_count() == 2:
                        cut = [high * b - low * a for a, b in zip(vector, other, strict=True)]
                        kept.append((lowest_terms(cut), tight & other_tight | bit))
        rays = kept
    return [vector for vector, _ in rays]


def _rays_meeting(rays: list[_Ray]) -> dict[int, int]:
    """For each constraint, a bit for each ray that meets it with equality."""
    meeting: dict[int, int] = defaultdict(int)
    for at, (_, tight) in enumerate(rays):
        for constraint in _bits(tight):
            meeting[constraint] |= 1 << at
    return meeting


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


def as_whole(fractions: Collection[Fraction]) -> Vector:
    """Times their least common denominator."""
    scale = lcm(*(each.denominator for each in fractions))
    return tuple(each.numerator * (scale // each.denominator) for each in fractions)


def lowest_terms(vector: Sequence[int]) -> Vector:
    divisor = gcd(*vector) or 1
    return tuple(entry // divisor for entry in vector)
