"""Every equilibrium of a two-player tree whose strategic form is too large.

As in `tables`, each corner of one player's best-reply polyhedron picks a face of the other's.
Here the polyhedra are those of the sequence form, so no strategy is listed.
"""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import product
from operator import mul

from core.game.tree import NO_MOVE
from core.solve.budget import Budget, OverBudgetError
from core.solve.components import Component
from core.solve.corners import complete_list, in_order
from core.solve.polytopes import Vector, extreme_rays, lowest_terms
from core.solve.strategic_form import Mixture, Mixtures, linked
from core.solve.subgames import is_constant_sum
from core.solve.two_players.lemke import equilibrium_plans
from core.solve.two_players.sequence_form import SequenceForm, Sparse
from core.solve.two_players.tables import MAX_FREE

MAX_SEQUENCES = 150  # of both players together
_MAX_STEPS = 20_000_000
_STEPS_PER_CORNER = 5000


def tree_equilibria(form: SequenceForm) -> list[Component] | None:
    """Without trembles. Gives up, with None, if there prove to be too many corners."""
    free = min(_free_probabilities(form, axis) for axis in (0, 1))
    is_listable = free <= MAX_FREE or is_constant_sum(form.game)
    if not is_listable or sum(map(len, form.sequences)) > MAX_SEQUENCES:
        return None
    search, corners = _Search(form), []
    try:
        for corner in search.corners():
            search.budget.spend(_STEPS_PER_CORNER)
            corners.append(corner)
    except OverBudgetError:
        return None
    return in_order(form.game, complete_list(form, linked(corners), search.uses_every_best_reply))


def _free_probabilities(form: SequenceForm, axis: int) -> int:
    return len(form.sequences[axis]) - 1 - len(form.sets_of(axis))


class _Search:
    def __init__(self, form: SequenceForm) -> None:
        self.form, self.budget = form, Budget(_MAX_STEPS)
        self._costs = [form.costs(axis) for axis in (0, 1)]

    def corners(self) -> Iterator[Mixtures]:
        form = self.form
        if is_constant_sum(form.game) and (plans := equilibrium_plans(form.game, form.floors)):
            # Any optimal plans go together, so one equilibrium leads to all.
            yield from product(self._partners(0, plans[1]), self._partners(1, plans[0]))
            return
        first = min((0, 1), key=partial(_free_probabilities, form))
        for plan in self._vertices(first, form.sequences[first], ()):
            for partner in self._partners(1 - first, plan):
                yield (partner, plan) if first else (plan, partner)

    def uses_every_best_reply(self, group: list[Mixtures]) -> bool:
        pair = group[0]
        return all(len(self._best_replies(at, pair[1 - at])) == len(pair[at]) for at in (0, 1))

    def _partners(self, axis: int, against: Mixture) -> list[Mixture]:
        """The extreme plans that make an equilibrium with the other's."""
        return self._vertices(axis, self._best_replies(axis, against), dict(against))

    def _best_replies(self, axis: int, against: Mixture) -> list[int]:
        """The sequences that some best reply uses."""
        form, plan = self.form, dict(against)
        cost = {
            row: sum(each * plan.get(column, 0) for column, each in costs.items())
            for row, costs in self._costs[axis].items()
        }
        least = {}
        for at in reversed(form.sets_of(axis)):
            least[at] = min(cost[row] for row in form.game.rows[at])
            cost[form.before[at]] += least[at]
        best = [NO_MOVE]
        for at in form.sets_of(axis):
            if form.before[at] in best:
                best += [row for row in form.game.rows[at] if cost[row] == least[at]]
        return best

    def _vertices(self, axis: int, among: list[int], best: Collection[int]) -> list[Mixture]:
        """The extreme plans on `among` to which the other's sequences `best` are best replies."""
        form, game = self.form, self.form.game
        sets = form.sets_of(1 - axis)  # after the plan come the other's least costs from each set

        def vector(on_plan: Sparse, on_sets: Sparse) -> Vector:
            return (*(on_plan.get(row, 0) for row in among), *(on_sets.get(at, 0) for at in sets))

        gaps = {
            row: vector(
                self._costs[1 - axis][row],
                {at: 1 for at in sets if form.before[at] == row} | {game.row_infoset[row]: -1},
            )
            for row in form.sequences[1 - axis][1:]
        }
        equal = [vector(flow, {}) for flow in form.flows(axis)]
        equal += [gap for row, gap in gaps.items() if row in best]
        others = [gap for row, gap in reversed(gaps.items()) if row not in best]
        self.budget.spend((len(equal) + len(others)) * (len(among) + len(sets)))
        plans = []
        for ray in extreme_rays(len(among) + len(sets), equal, others, self.budget):
            self.budget.spend(len(ray) * len(sets))
            # Elsewhere some least cost is understated, which only repeats or blends plans.
            if all(any(not sum(map(mul, gaps[row], ray)) for row in game.rows[at]) for at in sets):
                weights = zip(among, lowest_terms(ray[: len(among)]), strict=True)
                plans.append(tuple((row, weight) for row, weight in sorted(weights) if weight))
        return plans
