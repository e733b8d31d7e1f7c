"""Selten's (1975) perfection of one equilibrium, from its gains as polynomials in the trembles.

Where a gain's leading terms are negative, so is the gain under small trembles. Those whose leading
terms cancel can be kept at zero, by the implicit function theorem, if their slopes are independent.
And if no trembles keep the leading terms from being positive, the equilibrium is not perfect.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import prod

import numpy as np

from core.solve.budget import Budget
from core.solve.exact_values import shares_at
from core.solve.polynomials import ONE, ZERO, Monomial, Polynomial
from core.solve.refinement.play import DOUBT, STEPS, Play
from core.solve.refinement.sequential import best_choice, comparisons, routes
from core.solve.refinement.trembles import Trembles, possible_leaders, search_trembles
from core.solve.subgames import paid_at

_MOST_TRIED = 20
_INDEPENDENT = 1e-6  # the least singular value of slopes of length 1, far above their rounding


@dataclass(frozen=True, eq=False)
class _Gain:
    """Of one action over a played one. It must not be positive."""

    at: int
    terms: dict[Monomial, Polynomial]  # by the trembles in them
    leaders: list[Monomial]

    def leading(self, trembles: Trembles) -> Polynomial:
        parts = (self.terms[each].terms.items() for each in trembles.leading(self.leaders))
        return Polynomial(term for part in parts for term in part)


class Gains:
    """The variables are the trembles and, by their rows, the probabilities of the played actions.

    With `all_tremble`, those are fixed instead, and the played actions tremble too. That settles
    more ties that depend on each other, but says nothing about other points of the set.
    """

    def __init__(self, play: Play, budget: Budget, all_tremble: bool = False) -> None:
        self._play, self._game, self._budget = play, play.game, budget
        self._trembling = range(len(play.profile)) if all_tremble else play.unplayed
        self._shares = [
            share for rows in self._game.rows for share in self._shares_of(rows, all_tremble)
        ]
        self._values: dict[tuple[int, int], Polynomial] = {}
        self._gains = [gain for at in self._game.choice_sets for gain in self._close_gains(at)]

    @property
    def sets(self) -> list[int]:
        """Those at which the trembles can make a played action worse than another."""
        positive = (g.at for g in self._gains if max(self._condition(g).values()) > [ZERO])
        return list(dict.fromkeys(positive))

    def search(self) -> Iterator[Trembles | None]:
        """Trembles that prove perfection, or None for an open case. Nothing at all disproves it."""
        conditions = [self._condition(gain) for gain in self._gains]
        for found in islice(search_trembles(conditions, self._budget), _MOST_TRIED):
            yield found if found and self._ties_can_be_kept(found) else None

    def hold_at(self, other: Play, trembles: Trembles) -> bool:
        """Whether no leading terms are positive, but for those that any Nash equilibrium meets."""
        point = self._point(other, trembles)
        return all(
            self._value(gain.leading(trembles), point) <= 0
            for gain in self._gains
            if gain.leaders != [()] or gain.at in self._play.off_path
        )

    def _shares_of(self, rows: range, all_tremble: bool) -> list[Polynomial]:
        profile = self._play.profile
        shares = [Polynomial.line(row, ZERO, ONE) for row in rows]
        if all_tremble:
            left = Polynomial([((), ONE), *(((row,), -ONE) for row in rows)])
            meant = (self._times(Polynomial.constant(profile[row]), left) for row in rows)
            return [own + tremble for own, tremble in zip(meant, shares, strict=True)]
        first = next(row for row in rows if profile[row])
        rest = (((row,), -ONE) for row in rows if row != first)
        shares[first - rows.start] = Polynomial([((), ONE), *rest])
        return shares

    def _close_gains(self, at: int) -> Iterator[_Gain]:
        """Those at the set which are not negative under every belief."""
        game, play = self._game, self._play
        bounds = zip(*best_choice(play, play.unplayed, at).values(), strict=True)
        for pair, under_beliefs in zip(comparisons(game.rows[at], play.unplayed), bounds):  # noqa: B905
            if max(under_beliefs) < 0:
                continue
            terms = defaultdict(list)
            for monomial, factor in self._gain(at, *pair).terms.items():
                trembles = tuple(row for row in monomial if row in self._trembling)
                terms[trembles].append((monomial, factor))
            if terms:
                parts = {trembles: Polynomial(own) for trembles, own in terms.items()}
                yield _Gain(at, parts, possible_leaders(parts))

    def _gain(self, at: int, action: int, played: int) -> Polynomial:
        game, player = self._game, self._game.infosets[at].player
        terms: list[tuple[Monomial, Fraction]] = []
        for rows, nodes in routes(game)[at].items():
            for node in nodes:
                children = game.nodes[node].children
                gain = self._worth(children[action], player) - self._worth(children[played], player)
                for factor in (
                    Polynomial.constant(game.chance_to[node]),
                    *(self._shares[r] for r in rows),
                ):
                    gain = self._times(gain, factor)
                terms += gain.terms.items()
        return Polynomial(terms)

    def _worth(self, top: int, player: int) -> Polynomial:
        game, values = self._game, self._values
        if (top, player) in values:
            return values[top, player]
        for index in range(game.last_below[top], top - 1, -1):
            node = game.nodes[index]
            if (index, player) in values:
                continue
            if not node.children:
                values[index, player] = Polynomial.constant(paid_at(game)[index][player])
                continue
            if node.infoset is None:
                shares = list(map(Polynomial.constant, shares_at(game, (), index)))
            else:
                shares = [self._shares[row] for row in game.rows[node.infoset]]
            parts = map(self._times, shares, (values[child, player] for child in node.children))
            values[index, player] = Polynomial(t for part in parts for t in part.terms.items())
        return values[top, player]

    def _times(self, one: Polynomial, other: Polynomial) -> Polynomial:
        self._budget.spend(4 * STEPS * (1 + len(one.terms) * len(other.terms)))
        return one * other

    def _point(self, play: Play, trembles: Trembles) -> list[Fraction]:
        shares = enumerate(play.profile)
        return [trembles.size((row,)) if row in self._trembling else p for row, p in shares]

    def _value(self, polynomial: Polynomial, point: list[Fraction]) -> Fraction:
        return self._total(_terms_at(polynomial, point).values())

    def _total(self, terms: Collection[Fraction]) -> Fraction:
        self._budget.spend(4 * STEPS * len(terms))
        total = sum(terms, ZERO)
        return total if self._play.is_exact or abs(total) > DOUBT * sum(map(abs, terms)) else ZERO

    def _condition(self, gain: _Gain) -> dict[Monomial, list[Fraction]]:
        point = self._point(self._play, Trembles())
        return {each: [self._value(gain.terms[each], point)] for each in gain.leaders}

    def _ties_can_be_kept(self, trembles: Trembles) -> bool:
        point = self._point(self._play, trembles)
        ties = {}
        for gain in self._gains:
            if not self._value(leading := gain.leading(trembles), point):
                whole = {m: f for part in gain.terms.values() for m, f in part.terms.items()}
                unit = whole[min(whole)]
                ties[frozenset((m, factor / unit) for m, factor in whole.items())] = leading
        if self._play.is_exact and all(len(w) == len(own.terms) for w, own in ties.items()):
            return True  # they have no further terms, so they are kept as they are
        slopes = np.zeros((len(ties), len(point)))
        for own, leading in zip(slopes, ties.values(), strict=True):
            terms = _terms_at(leading, point)
            exact = {
                r: self._total([t for m, t in terms.items() if r in m]) for r in leading.axes()
            }
            steepest = max(map(abs, exact.values())) or ONE
            own[list(exact)] = [float(slope / steepest) for slope in exact.values()]
        return not ties or int(np.linalg.matrix_rank(slopes, _INDEPENDENT)) == len(ties)


def _terms_at(polynomial: Polynomial, point: list[Fraction]) -> dict[Monomial, Fraction]:
    return {m: prod((point[row] for row in m), start=f) for m, f in polynomial.terms.items()}
