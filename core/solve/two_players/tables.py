"""Every equilibrium of a small two-player game with perfect recall, degenerate or not.

The equilibria are a union of polytopes, whose corners pair a vertex of one player's best-reply
polytope with a vertex of the other's (Avis, Rosenberg, Savani and von Stengel 2010).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import gcd
from operator import mul

import numpy as np

from core.game.tree import NO_MOVE
from core.solve.budget import Budget, OverBudgetError
from core.solve.components import Component, Perfection
from core.solve.corners import Corners, complete_list, in_order
from core.solve.dominating_mixture import is_support_dominated
from core.solve.polytopes import Vector, extreme_rays, lowest_terms
from core.solve.strategic_form import Mixture, Mixtures, StrategicForm, Table, linked

MAX_FEWER, MAX_MORE = 32, 128  # strategies of the player who has fewer, and of the other
MAX_FREE = 15  # probabilities that one of them sets; a tree has far more strategies than these
_MAX_STEPS = 60_000_000
_STEPS_PER_CORNER = 5000

_Matrix = list[Vector]  # a player's payoffs: a row for each own strategy


def is_small_two_player(form: StrategicForm) -> bool:
    fewer, *more = sorted(form.shape)
    small = len(more) == 1 and fewer <= MAX_FEWER and more[0] <= MAX_MORE
    free = min(sum(len(form.game.rows[at]) - 1 for at in form.sets_of(axis)) for axis in (0, 1))
    return small and free <= MAX_FREE and form.recalls


def two_player_equilibria(form: StrategicForm, table: Table) -> list[Component] | None:
    """Gives up, with None, if the polytopes prove to have too many corners."""
    search = _Search(table)
    try:
        groups = linked(search.corners())
        if chooses_once(form):
            found = [Corners(form, own).component(search.perfection(own)) for own in groups]
        else:
            found = complete_list(form, groups, search.uses_every_best_reply)
    except OverBudgetError:
        return None
    return in_order(form.game, found)


class _Search:
    def __init__(self, table: Table) -> None:
        self.payoffs = (_positive(table[0]), _positive(table[1].T))
        self._budget = Budget(_MAX_STEPS)
        self._dominated: dict[tuple[int, frozenset[int]], bool] = {}

    def corners(self) -> Iterator[Mixtures]:
        # Only the polytope of fewer dimensions is listed; each vertex picks a face of the other.
        first = int(len(self.payoffs[1]) < len(self.payoffs[0]))
        own, other = self.payoffs[first], self.payoffs[1 - first]
        for vertex in _vertices(other, range(len(own)), set(), self._budget):
            self._budget.spend(len(own) * len(other))
            replies = sorted(_best_replies(other, vertex))
            for partner in _vertices(own, replies, _support([vertex]), self._budget):
                self._budget.spend(_STEPS_PER_CORNER)
                yield (partner, vertex) if first else (vertex, partner)

    def uses_every_best_reply(self, group: list[Mixtures]) -> bool:
        """An isolated equilibrium that does is regular, and so survives all small trembles."""
        return all(
            _support(pair[axis] for pair in group)
            == _best_replies(self.payoffs[axis], group[0][1 - axis])
            for axis in (0, 1)
        )

    def perfection(self, group: list[Mixtures]) -> Perfection:
        """Perfect is undominated. That depends on the support, and is lost only as it grows."""
        pairs = sorted(group, key=lambda pair: sum(map(len, pair)))
        if all(self._is_dominated(0, [one]) or self._is_dominated(1, [two]) for one, two in pairs):
            return "no"
        for axis in (0, 1):
            partners = defaultdict(list)
            for pair in group:
                partners[pair[1 - axis]].append(pair[axis])
            for mixtures in partners.values():
                if self._is_dominated(axis, mixtures):
                    return "partly"
        return "yes"

    def _is_dominated(self, axis: int, mixtures: list[Mixture]) -> bool:
        """Of any blend that uses them all."""
        support = frozenset(_support(mixtures))
        if (axis, support) not in self._dominated:
            table = np.array(self.payoffs[axis], dtype=object)
            self._dominated[axis, support] = is_support_dominated(table, [*support], self._budget)
        return self._dominated[axis, support]


def _vertices(
    payoffs: _Matrix, among: Iterable[int], best: set[int], budget: Budget
) -> list[Mixture]:
    """The extreme mixtures of the columns `among` to which all the rows `best` are best replies."""
    columns = list(among)
    # The last coordinate is the best reply's payoff.
    gaps = [(*(-row[column] for column in columns), 1) for row in payoffs]
    others = dict.fromkeys(gap for at, gap in enumerate(gaps) if at not in best)
    # The rows that pay most go first: they cut away most.
    rays = extreme_rays(
        len(columns) + 1, [gaps[at] for at in sorted(best)], sorted(others, key=sum), budget
    )
    weights = [lowest_terms(ray[:-1]) for ray in rays if any(ray[:-1])]
    return [tuple((c, w) for c, w in zip(columns, ray, strict=True) if w) for ray in weights]


def _best_replies(payoffs: _Matrix, against: Mixture) -> set[int]:
    columns, weights = zip(*against, strict=True)
    values = [sum(map(mul, weights, map(row.__getitem__, columns))) for row in payoffs]
    most = max(values)
    return {at for at, value in enumerate(values) if value == most}


def _support(mixtures: Iterable[Mixture]) -> set[int]:
    return {strategy for mixture in mixtures for strategy, _ in mixture}


def _positive(payoffs: Table) -> _Matrix:
    """The same preferences in small positive numbers."""
    raised = payoffs - payoffs.min()
    return [tuple(row) for row in raised // (gcd(*raised.flat) or 1) + 1]


def chooses_once(form: StrategicForm) -> bool:
    """Whether no play asks a player twice, so that their own trembles never matter to them."""
    chosen = {NO_MOVE: False}
    for rows, before in zip(form.game.rows, form.before, strict=True):
        if len(rows) > 1 and chosen[before]:
            return False
        chosen |= dict.fromkeys(rows, len(rows) > 1 or chosen[before])
    return True
