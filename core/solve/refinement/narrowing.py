"""Bounds on the part of a set that can pass, found by dropping actions that cannot be best.

An action at an unreached set is dropped if no belief makes it best, wherever within the bounds the
other choices lie. The set then shrinks to its corners that do without it, and so the bounds narrow.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import permutations
from math import prod

import numpy as np

from core.arrays import Bools, Floats
from core.game.tree import Game
from core.solve.budget import Budget
from core.solve.exact_values import shares_at
from core.solve.polynomials import ONE, ZERO, Monomial
from core.solve.polytopes import as_whole, extreme_rays
from core.solve.refinement.play import DOUBT, STEPS, proper_subgames
from core.solve.refinement.sequential import routes
from core.solve.rounding import simple_fraction
from core.solve.subgames import Payoffs, paid_at

Box = tuple[Floats, Floats]  # the least and the greatest probability of each action

_MOST_ROUTES = 8  # to a set, for which beliefs are solved for


def leading_to(game: Game, nodes: Collection[int], sure: Bools, possible: Bools) -> set[int]:
    """The nodes from which play may go on to one of `nodes`, whichever profile is played."""
    found, waiting = set(nodes), [-node for node in nodes]
    below: dict[int, int] = defaultdict(int)  # the children that are found, and may be moved to
    heapify(waiting)
    while waiting and (child := -heappop(waiting)):
        parent, position = game.arrivals[child]
        node = game.nodes[parent]
        if node.infoset is None:
            leads = node.chance[position].probability > 0
        else:
            row, rows = game.row_into[child], game.rows[node.infoset]
            below[parent] += possible[row]
            leads = sure[row] or below[parent] == possible[rows.start : rows.stop].sum()
        if leads and parent not in found:
            found.add(parent)
            heappush(waiting, -parent)
    return found


def narrowed(
    game: Game, corners: Floats, dropped: Collection[int], by_subgames: bool, budget: Budget
) -> Box | None:
    """Where the sequential points lie, or the subgame perfect ones. None if there is none.

    `corners` are NaN at a set where every choice gives an equilibrium.
    """
    out = set(dropped)
    while (box := _without(game, corners, out)) is not None:
        more = _Sweep(game, box, budget).beaten(by_subgames)
        if not more:
            break
        out |= more
    return box


def _without(game: Game, corners: Floats, out: set[int]) -> Box | None:
    low, high = np.zeros(game.action_count), np.zeros(game.action_count)
    is_out = np.isin(np.arange(game.action_count), list(out))
    for player in set(game.row_player):
        own = np.equal(game.row_player, player)
        kept = corners[own][:, ~(corners[own & is_out] > 0).any(axis=0)]
        if not kept.size:
            return None
        low[own] = np.nan_to_num(kept, nan=0).min(axis=1)
        high[own] = np.nan_to_num(kept, nan=1).max(axis=1)
    high[is_out] = 0
    choices = game.set_totals((high > 0).astype(float))
    return (np.where(choices == 1, high, low), high) if choices.all() else None


class _Sweep:
    """One pass from the leaves up, with each player's least and greatest payoff from each node."""

    def __init__(self, game: Game, box: Box, budget: Budget) -> None:
        self.game, self.budget = game, budget
        budget.spend(10 * STEPS * game.action_count)
        self.sure, self.possible = box[0] > 0, box[1] > 0
        self.low, self.high = list[Fraction](), list[Fraction]()
        for rows in game.rows:
            low, high = _exact_bounds(box[0][rows].tolist(), box[1][rows].tolist())
            self.low += low
            self.high += high
        self.least: dict[int, Payoffs] = dict(paid_at(game))
        self.most = self.least.copy()

    def beaten(self, by_subgames: bool) -> set[int]:
        game, found = self.game, set[int]()
        roots = set(proper_subgames(game))
        for index, node in reversed(list(enumerate(game.nodes))):
            at = node.infoset
            if (
                at is not None
                and game.members[at][0] == index
                and self._is_tested(at, roots, by_subgames)
            ):
                rows = [row for row in game.rows[at] if self.possible[row]]
                beaten = [row for row in rows if not self._may_be_best(at, row)]
                found.update(beaten)
                if beaten == rows or self.sure[beaten].any():
                    break
                for row in beaten:
                    self.high[row] = ZERO
            if node.children:
                self.budget.spend(8 * STEPS * len(node.children) * len(game.players))
                least = zip(*(self.least[child] for child in node.children), strict=True)
                most = zip(*(self.most[child] for child in node.children), strict=True)
                self.least[index] = tuple(self._least_mean(index, own) for own in least)
                self.most[index] = tuple(
                    -self._least_mean(index, [-v for v in own]) for own in most
                )
        return found

    def _is_tested(self, at: int, roots: set[int], by_subgames: bool) -> bool:
        """On the path, every equilibrium plays what is best. Subgames ask it on their own paths."""
        game = self.game
        if len(game.rows[at]) == 1 or not routes(game)[at]:
            return False
        above = leading_to(game, game.members[at], self.sure, self.possible)
        self.budget.spend(STEPS * len(above))
        if 0 in above:
            return False
        first, last = game.members[at][0], game.members[at][-1]
        return not by_subgames or any(
            r <= first and last <= game.last_below[r] for r in above & roots
        )

    def _least_mean(self, index: int, values: Sequence[Fraction]) -> Fraction:
        """Of the values of the node's moves."""
        low = shares_at(self.game, self.low, index)
        high = shares_at(self.game, self.high, index)
        total, left = ZERO, 1 - sum(low)
        for value, least, most in sorted(zip(values, low, high, strict=True)):
            if most:
                extra = min(left, most - least)
                total, left = total + (least + extra) * value, left - extra
        return total

    def _least_gain(self, one: int, other: int, player: int) -> Fraction:
        """Of one node over the other. Where the same move is made at both, like meets like."""
        first, second = self.game.nodes[one], self.game.nodes[other]
        self.budget.spend(6 * STEPS)
        if first.infoset is None or first.infoset != second.infoset:
            return self.least[one][player] - self.most[other][player]
        players = [player] * len(first.children)
        gains = list(map(self._least_gain, first.children, second.children, players))
        return self._least_mean(one, gains)

    def _may_be_best(self, at: int, row: int) -> bool:
        game, ways = self.game, routes(self.game)[at]
        own, player = row - game.rows[at].start, game.infosets[at].player

        def least_gain(other: int, nodes: list[int]) -> Fraction:
            moves = ((game.chance_to[node], game.nodes[node].children) for node in nodes)
            return sum((p * self._least_gain(to[other], to[own], player) for p, to in moves), ZERO)

        others = (other for other in range(len(game.rows[at])) if other != own)
        losses = [[-least_gain(other, nodes) for nodes in ways.values()] for other in others]
        if any(max(each) < 0 for each in losses):
            return False
        if not 1 < len(ways) <= _MOST_ROUTES:
            return True
        at_least = [as_whole(each) for each in (*self._odds(list(ways)), *losses)]
        return bool(extreme_rays(len(ways), [], at_least, self.budget))

    def _odds(self, ways: list[Monomial]) -> list[list[Fraction]]:
        """What the bounds say of the odds of one route against another, as sums that are >= 0."""
        found = []
        for (at, one), (other_at, other) in permutations(enumerate(ways), 2):
            if least := prod((self.low[row] for row in other if row not in one), start=ONE):
                most = prod((self.high[row] for row in one if row not in other), start=ONE)
                found.append([ZERO] * len(ways))
                found[-1][at], found[-1][other_at] = -least, most
        return found


def _exact_bounds(low: list[float], high: list[float]) -> tuple[list[Fraction], list[Fraction]]:
    """Of one set's actions. Unless all are simple fractions, they are widened beyond any doubt."""
    ends = [simple_fraction(end, 10**4) for end in low + high]
    exact = [end for end in ends if end is not None]
    if len(exact) == len(ends):
        return exact[: len(low)], exact[len(low) :]
    wider = [Fraction(min(end + DOUBT, 1.0)) if end else ZERO for end in high]
    return [Fraction(max(end - DOUBT, end / 2)) for end in low], wider
