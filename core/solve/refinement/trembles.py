"""The search for trembles under which given conditions hold as the trembles vanish.

An action trembles with probability size * e^order. A product of trembles is a monomial, and as e
goes to 0 only the monomials of least order count in a sum: they *lead*. For each way to choose the
leading ones, the orders are a linear program, and so are the monomials' sizes.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from math import prod

from core.solve.budget import Budget
from core.solve.polynomials import ONE, Monomial
from core.solve.polytopes import Vector, as_whole, extreme_rays, lowest_terms

# Each monomial's factor in several sums. Over the leading monomials, no sum may be positive.
Condition = Mapping[Monomial, Sequence[Fraction]]
_Choice = tuple[Condition, tuple[Monomial, ...]]  # with the monomials that are to lead

_MOST_MONOMIALS = 8  # beyond so many, not every choice of the leading ones is tried


@dataclass(frozen=True)
class Trembles:
    """By row. What is left out is 1."""

    orders: Mapping[int, int] = field(default_factory=dict)
    sizes: Mapping[int, Fraction] = field(default_factory=dict)

    def size(self, monomial: Monomial) -> Fraction:
        return prod((self.sizes.get(row, ONE) for row in monomial), start=ONE)

    def leading(self, monomials: Collection[Monomial]) -> list[Monomial]:
        orders = {each: sum(self.orders.get(row, 1) for row in each) for each in monomials}
        least = min(orders.values())
        return [each for each, order in orders.items() if order == least]

    def meet(self, condition: Condition) -> bool:
        terms = ([self.size(m) * f for f in condition[m]] for m in self.leading(condition))
        return all(sum(column) <= 0 for column in zip(*terms, strict=True))


def possible_leaders(monomials: Collection[Monomial]) -> list[Monomial]:
    """A multiple of another monomial never leads."""
    kept: list[Monomial] = []
    for each in sorted(monomials, key=len):
        if not any(map(set(each).issuperset, kept)):
            kept.append(each)
    return kept


def search_trembles(conditions: Collection[Condition], budget: Budget) -> Iterator[Trembles | None]:
    """Trembles that meet every condition, and None for each case that is left open.

    If it yields nothing at all, it is proved that there are no such trembles.
    """
    if all(map(Trembles().meet, conditions)):
        yield Trembles()
    binding = [each for each in conditions if any(f > 0 for own in each.values() for f in own)]
    choices = []
    for condition in sorted(binding, key=len):
        choices.append(list(_choices(condition, budget)))
        if not choices[-1] and len(condition) <= _MOST_MONOMIALS:
            return
    choices.sort(key=len)
    waiting: list[list[_Choice]] = [[]]
    while waiting:
        chosen = waiting.pop()
        orders = _orders(chosen, budget)
        if orders is None or not _sizes_may_exist(chosen, budget):
            continue
        if len(chosen) < len(choices):
            waiting += [[*chosen, choice] for choice in choices[len(chosen)]]
        else:
            sizes = _sizes(chosen, budget)
            yield None if sizes is None else Trembles(orders, sizes)
    if any(len(condition) > _MOST_MONOMIALS for condition in binding):
        yield None


def _choices(condition: Condition, budget: Budget) -> Iterator[_Choice]:
    count = len(condition)
    for size in range(1, count + 1) if count <= _MOST_MONOMIALS else (1, 2, count):
        for leaders in combinations(condition, size):
            if _sizes_may_exist([(condition, leaders)], budget):
                yield condition, leaders


def _orders(chosen: list[_Choice], budget: Budget) -> dict[int, int] | None:
    rows = sorted({row for condition, _ in chosen for each in condition for row in each})
    level, later = list[Vector](), list[Vector]()
    for condition, leaders in chosen:
        for each in condition:
            gap = tuple((row in each) - (row in leaders[0]) for row in rows)
            (level if each in leaders else later).append(gap)
    found = _positive_solution(len(rows), level, later, budget)
    if found is None or not all(sum(map(int.__mul__, gap, found)) for gap in later):
        return None
    return dict(zip(rows, found, strict=True))


def _reduced(chosen: list[_Choice]) -> list[Condition]:
    """The leading terms, without the factors that they share."""
    found: list[Condition] = []
    for condition, leaders in chosen:
        shared = set(leaders[0]).intersection(*leaders)
        found.append({tuple(r for r in m if r not in shared): condition[m] for m in leaders})
    return found


def _sizes_may_exist(chosen: list[_Choice], budget: Budget) -> bool:
    """Whether they would, if each monomial's size could be set on its own."""
    terms = _reduced(chosen)
    return _solve(terms, {m: m for condition in terms for m in condition}, budget) is not None


def _sizes(chosen: list[_Choice], budget: Budget) -> dict[int, Fraction] | None:
    """Solves for at most one tremble of each monomial, so that the problem stays linear."""
    terms = _reduced(chosen)
    monomials = list(dict.fromkeys(each for condition in terms for each in condition))
    uses = Counter(row for each in monomials for row in each)
    rows = sorted(uses, key=uses.__getitem__)
    for first in range(len(rows) + 1):
        unknowns: dict[Monomial, Monomial] = dict.fromkeys(monomials, ())
        for row in rows[first:] + rows[:first]:
            having = [each for each in monomials if row in each]
            if not any(unknowns[each] for each in having):
                unknowns |= dict.fromkeys(having, (row,))
        if (found := _solve(terms, unknowns, budget)) is not None:
            unit = found.pop((), 1)
            return {row: Fraction(size, unit) for (row,), size in found.items()}
    return None


def _solve(
    terms: list[Condition], unknowns: Mapping[Monomial, Monomial], budget: Budget
) -> dict[Monomial, int] | None:
    """Positive values that meet the conditions, with each monomial replaced by its unknown."""
    columns = list(dict.fromkeys(unknowns.values()))
    at_least = []
    for condition in terms:
        for factors in zip(*condition.values(), strict=True):
            row = dict.fromkeys(columns, 0)
            for monomial, factor in zip(condition, as_whole(factors), strict=True):
                row[unknowns[monomial]] -= factor
            at_least.append(lowest_terms(list(row.values())))
    found = _positive_solution(len(columns), [], at_least, budget)
    return None if found is None else dict(zip(columns, found, strict=True))


def _positive_solution(
    size: int, equal: list[Vector], at_least: list[Vector], budget: Budget
) -> Vector | None:
    """The sum of the cone's edges, which meets strictly every inequality that can be so met."""
    budget.spend(400 + 20 * size * (size + len(equal) + len(at_least)))
    rays = extreme_rays(size, equal, at_least, budget)
    found = lowest_terms([sum(ray[at] for ray in rays) for at in range(size)])
    return found if all(found) else None
