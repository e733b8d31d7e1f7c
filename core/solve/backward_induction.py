"""Every pure subgame perfect equilibrium of a game of perfect information, exactly.

Ties can give more of them than could be listed. So each node keeps only the payoffs that they can
carry up to it, and in how many ways. A profile is then built from its number, from the root down.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, groupby, islice, product
from math import log10, prod

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.subgames import Payoffs, has_perfect_information, paid_at

MAX_LISTED = 100
_MAX_WORK = 400_000  # profiles listed, or payoffs kept at a node, times the tree's nodes
_MAX_KEPT = 1000
_HUGE = 10**12


@dataclass(frozen=True, eq=False)
class Solution:
    chosen: tuple[int, ...]  # the row that is played at each information set
    values: tuple[Payoffs, ...]  # what is carried up to each node, with the outcomes above it


@dataclass(frozen=True, eq=False)
class Induction:
    game: Game
    solutions: tuple[Solution, ...]  # at least one; those that pay differently come first
    count: int  # of all there are, listed or not
    is_count_exact: bool  # or else there are at least so many

    @property
    def count_text(self) -> str:
        """Such as "4,096 profiles, of which 100 are listed"."""
        if self.count >= _HUGE:
            many = f"at least 10^{int(log10(self.count))}"
        else:
            many = f"{self.count:,}" if self.is_count_exact else f"at least {self.count:,}"
        text = "one profile" if many == "1" else f"{many} profiles"
        listed = len(self.solutions)
        return text if listed == self.count else f"{text}, of which {listed} are listed"

    @property
    def profiles(self) -> Floats:
        """Shape (actions, solutions)."""
        profiles = np.zeros((self.game.action_count, len(self.solutions)))
        for at, solution in enumerate(self.solutions):
            profiles[list(solution.chosen), at] = 1.0
        return profiles


@dataclass(eq=False)
class _Value:
    """Payoffs that reach a node, with the number of equilibria of its subgame that give them."""

    payoffs: Payoffs
    count: int = 0
    # Each has its count, the move made (None for chance), and the values taken from below.
    ways: list[tuple[int, int | None, Sequence["_Value"]]] = field(default_factory=list)


_Way = tuple[Payoffs, int, int | None, Sequence[_Value]]


def backward_induction(game: Game, most: int = MAX_LISTED) -> Induction:
    """Lists up to `most`, and fewer in a tree of over 4,000 nodes."""
    if not has_perfect_information(game):
        raise InputError("Backward induction needs a game in which every player sees every move.")
    room = max(1, _MAX_WORK // len(game.nodes))
    kept, paid, is_exact = min(room, _MAX_KEPT), paid_at(game), True
    values: list[list[_Value]] = [[] for _ in game.nodes]
    for index, node in reversed(list(enumerate(game.nodes))):
        below = [values[child] for child in node.children]
        if not below:
            values[index] = [_Value(paid[index], 1)]
            continue
        if node.infoset is None:
            is_exact &= prod(map(len, below)) <= kept
            found = _merged(
                islice(_ways_by_chance([m.probability for m in node.chance], below), kept)
            )
        else:
            infoset = game.infosets[node.infoset]
            found = _merged(_ways_by_choice(infoset.player, infoset.by_name, below))
        is_exact &= len(found) <= kept
        values[index] = found[:kept]
        checkpoint()
    most = min(most, room)
    numbered = ((value, at) for at in range(most) for value in values[0] if at < value.count)
    solutions = tuple(_solution(game, values, *each) for each in islice(numbered, most))
    return Induction(game, solutions, sum(value.count for value in values[0]), is_exact)


def _ways_by_chance(shares: list[Fraction], below: list[list[_Value]]) -> Iterator[_Way]:
    for taken in product(*below):
        columns = zip(*(value.payoffs for value in taken), strict=True)
        means = (sum(map(Fraction.__mul__, shares, own), Fraction(0)) for own in columns)
        yield tuple(means), prod(value.count for value in taken), None, taken


def _ways_by_choice(player: int, order: Sequence[int], below: list[list[_Value]]) -> Iterator[_Way]:
    """A move's value can be chosen along with any values of the other moves that are no better."""
    least = max(min(value.payoffs[player] for value in own) for own in below)
    no_better = [sum(v.count for v in own if v.payoffs[player] < least) for own in below]
    together = prod(count or 1 for count in no_better)
    offers = [(move, v) for move in order for v in below[move] if v.payoffs[player] >= least]
    offers.sort(key=lambda offer: offer[1].payoffs[player])
    for _, group in groupby(offers, key=lambda offer: offer[1].payoffs[player]):
        tied = list(group)
        for move, value in tied:
            together //= no_better[move] or 1
            no_better[move] += value.count
            together *= no_better[move]
        for move, value in tied:
            yield value.payoffs, value.count * together // no_better[move], move, (value,)


def _merged(ways: Iterator[_Way]) -> list[_Value]:
    found: dict[Payoffs, _Value] = {}
    for payoffs, count, move, taken in ways:
        value = found.setdefault(payoffs, _Value(payoffs))
        value.count += count
        value.ways.append((count, move, taken))
        checkpoint()
    return list(found.values())


def _solution(game: Game, values: list[list[_Value]], top: _Value, number: int) -> Solution:
    chosen, carried = [0] * len(game.infosets), [top.payoffs] * len(game.nodes)
    waiting = [(0, top, number)]
    while waiting:
        index, value, number = waiting.pop()
        node, carried[index] = game.nodes[index], value.payoffs
        if not node.children:
            continue
        way, number = _run_of([count for count, _, _ in value.ways], number)
        _, move, taken = value.ways[way]
        if node.infoset is None or move is None:
            allowed = [[each] for each in taken]
        else:
            chosen[node.infoset] = game.rows[node.infoset][move]
            player = game.infosets[node.infoset].player
            allowed = [
                own
                if len(own) == 1
                else [each for each in own if each.payoffs[player] <= value.payoffs[player]]
                for own in map(values.__getitem__, node.children)
            ]
            allowed[move] = list(taken)
        for child, own in zip(node.children, allowed, strict=True):
            counts = [each.count for each in own]
            number, digit = divmod(number, sum(counts))
            at, digit = _run_of(counts, digit)
            waiting.append((child, own[at], digit))
        checkpoint()
    return Solution(tuple(chosen), tuple(carried))


def _run_of(counts: list[int], number: int) -> tuple[int, int]:
    """Which of these runs of numbers holds the number, and its place in that run."""
    starts = list(accumulate(counts, initial=0))
    at = bisect_right(starts, number) - 1
    return at, number - starts[at]
