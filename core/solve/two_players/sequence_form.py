"""Two players with perfect recall, in a form that is no larger than the tree (von Stengel 1996).

A sequence is a player's moves so far, known by the row of the last, or NO_MOVE. A plan gives each
the probability that the player makes them all. Under trembles it gives only what is meant.
"""

from collections import defaultdict
from fractions import Fraction

from core.game.tree import NO_MOVE, Game
from core.jobs import checkpoint
from core.solve.polytopes import as_whole
from core.solve.strategic_form import Behaviour, Form, Mixture, movers_of
from core.solve.strategies import has_perfect_recall

Sparse = dict[int, int]  # whole numbers by sequence, or by column


def has_sequence_form(game: Game) -> bool:
    return len(movers_of(game)) <= 2 and has_perfect_recall(game)


class SequenceForm(Form):
    """A mixture here is a multiple of a plan, by its sequences in use."""

    def __init__(self, game: Game, floors: tuple[Fraction, ...]) -> None:
        super().__init__(game, floors)
        self.sequences = [
            [NO_MOVE, *(row for at in self.sets_of(axis) for row in game.rows_by_name[at])]
            for axis in (0, 1)
        ]
        # The probability of each sequence, trembles included, as a sum over the plan.
        self._played = {NO_MOVE: {NO_MOVE: Fraction(1)}}
        for at in (*self.sets_of(0), *self.sets_of(1)):
            floor, above = floors[game.infosets[at].player], self._played[self.before[at]]
            trembles = {row: floor * share for row, share in above.items() if floor}
            self._played |= {row: trembles | {row: Fraction(1)} for row in game.rows[at]}

    def flows(self, axis: int) -> list[Sparse]:
        """For each set, a sum over the plan that is 0: what arrives there goes on."""
        found = []
        for at in self.sets_of(axis):
            rows = self.game.rows[at]
            meant = 1 - len(rows) * self.floors[self.movers[axis]]
            flow = {row: -meant * share for row, share in self._played[self.before[at]].items()}
            flow |= dict.fromkeys(rows, Fraction(1))
            found.append(dict(zip(flow, as_whole(flow.values()), strict=True)))
        return found

    def costs(self, axis: int) -> dict[int, Sparse]:
        """By the mover's sequence and then the other's: what is lost against the best leaf."""
        game, mover = self.game, self.movers[axis]
        own, other = (self._last_moves(each) for each in (axis, 1 - axis))
        most = max(paid[mover] for paid in game.leaf_payoffs)
        lost: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for leaf, paid in zip(game.leaves, game.leaf_payoffs, strict=True):
            loss = game.chance_to[leaf] * (most - paid[mover])
            for row, share in self._played[own[leaf]].items():
                for column, other_share in self._played[other[leaf]].items():
                    lost[row, column] += loss * share * other_share
                checkpoint()
        costs: dict[int, Sparse] = {row: {} for row in self.sequences[axis]}
        for (row, column), cost in zip(lost, as_whole(lost.values()), strict=True):
            if cost:
                costs[row][column] = cost
        return costs

    def _last_moves(self, axis: int) -> list[int]:
        if not self.sets_of(axis):
            return [NO_MOVE] * len(self.game.nodes)
        return [int(row) for row in self.game.last_moves(self.movers[axis])]

    def behaviour(self, axis: int, mixture: Mixture) -> Behaviour:
        plan, floor = dict(mixture), self.floors[self.movers[axis]]
        reach, found = {NO_MOVE: Fraction(plan[NO_MOVE])}, {}
        for at in self.sets_of(axis):
            if arriving := reach.get(self.before[at]):
                for row in self.game.rows[at]:
                    reach[row] = plan.get(row, 0) + floor * arriving
                    found[row] = reach[row] / arriving
        return found
