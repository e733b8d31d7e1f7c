"""A finite game in extensive form, as an immutable tree with exact numbers."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, read_only
from core.errors import InputError, quoted
from core.game.action_sets import ActionSets, InfoSet, distinct_names
from core.game.set_names import LOOK_BACK, History, Move, set_names

MAX_NODES = 20_000
MAX_LEVELS = 500
LEAF_NAME = "z{}"  # of one without a label
NO_MOVE = -1  # in place of a row


@dataclass(frozen=True)
class ChanceMove:
    label: str
    probability: Fraction


@dataclass(frozen=True)
class Outcome:
    label: str
    payoffs: tuple[Fraction, ...]


@dataclass(frozen=True)
class Node:
    """A player's node has an `infoset`, a chance node has `chance`, and a leaf has neither."""

    children: tuple[int, ...] = ()
    infoset: int | None = None
    chance: tuple[ChanceMove, ...] = ()
    outcome: Outcome | None = None
    label: str = ""


@dataclass(frozen=True)
class Game(ActionSets):
    title: str
    players: tuple[str, ...]
    infosets: tuple[InfoSet, ...]
    nodes: tuple[Node, ...]  # depth first, so a parent comes before its children
    comment: str = ""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.title, len(self.nodes), self.infosets[:9], self.nodes[-9:]))

    @cached_property
    def members(self) -> tuple[tuple[int, ...], ...]:
        """Each information set's nodes."""
        found: list[list[int]] = [[] for _ in self.infosets]
        for index, node in enumerate(self.nodes):
            if node.infoset is not None:
                found[node.infoset].append(index)
        return tuple(map(tuple, found))

    @cached_property
    def arrivals(self) -> tuple[tuple[int, int], ...]:
        """For each node, its parent and the position of the move between them; -1 at the root."""
        found = [(-1, -1)] * len(self.nodes)
        for index, node in enumerate(self.nodes):
            for position, child in enumerate(node.children):
                found[child] = (index, position)
        return tuple(found)

    @cached_property
    def row_into(self) -> tuple[int, ...]:
        """For each node, the row of the move into it; NO_MOVE at the root and after chance."""
        found = [NO_MOVE] * len(self.nodes)
        for node in self.nodes:
            if node.infoset is not None:
                for row, child in zip(self.rows[node.infoset], node.children, strict=True):
                    found[child] = row
        return tuple(found)

    @cached_property
    def chance_to(self) -> tuple[Fraction, ...]:
        """For each node, the probability of the chance moves on the way to it."""
        found = [Fraction(1)]
        for parent, position in self.arrivals[1:]:
            moves = self.nodes[parent].chance
            found.append(found[parent] * moves[position].probability if moves else found[parent])
        return tuple(found)

    @cached_property
    def depths(self) -> tuple[int, ...]:
        found = [0]
        for parent, _ in self.arrivals[1:]:
            found.append(found[parent] + 1)
        return tuple(found)

    @cached_property
    def last_below(self) -> tuple[int, ...]:
        """For each node, the last node of its subtree."""
        found = list(range(len(self.nodes)))
        for index, node in reversed(list(enumerate(self.nodes))):
            if node.children:
                found[index] = found[node.children[-1]]
        return tuple(found)

    @cached_property
    def sets_met_twice(self) -> tuple[int, ...]:
        """The information sets that one play can pass twice."""
        return tuple(
            index
            for index, members in enumerate(self.members)
            if any(later <= self.last_below[earlier] for earlier, later in pairwise(members))
        )

    @property
    def is_absent_minded(self) -> bool:
        """Whether a play can face the same choice twice, so that payoffs are not affine in it."""
        return any(len(self.rows[index]) > 1 for index in self.sets_met_twice)

    @cached_property
    def leaves(self) -> tuple[int, ...]:
        return tuple(index for index, node in enumerate(self.nodes) if not node.children)

    @cached_property
    def leaf_labels(self) -> tuple[str, ...]:
        nodes = [self.nodes[leaf] for leaf in self.leaves]
        return tuple(node.label or (node.outcome.label if node.outcome else "") for node in nodes)

    @cached_property
    def leaf_names(self) -> tuple[str, ...]:
        return distinct_names(self.leaf_labels, LEAF_NAME)

    @cached_property
    def leaf_payoffs(self) -> tuple[tuple[Fraction, ...], ...]:
        """What each leaf pays, with the outcomes on the way to it added in."""
        nothing = (Fraction(0),) * len(self.players)
        totals: list[tuple[Fraction, ...]] = []
        for node, (parent, _) in zip(self.nodes, self.arrivals, strict=True):
            total = nothing if parent < 0 else totals[parent]
            if node.outcome and total is nothing:
                total = node.outcome.payoffs
            elif node.outcome:
                total = tuple(a + b for a, b in zip(total, node.outcome.payoffs, strict=True))
            totals.append(total)
        return tuple(totals[leaf] for leaf in self.leaves)

    @cached_property
    def payoff_table(self) -> Floats:
        """Shape (players, leaves)."""
        return read_only(np.array(self.leaf_payoffs, dtype=float).T.copy())

    def with_payoff(self, leaf: int, player: int, payoff: Fraction) -> Self:
        """The leaf then pays this in all, whatever the outcomes on the way to it add."""
        index, nodes = self.leaves[leaf], list(self.nodes)
        outcome = nodes[index].outcome or Outcome("", (Fraction(0),) * len(self.players))
        payoffs = list(outcome.payoffs)
        payoffs[player] += payoff - self.leaf_payoffs[leaf][player]
        nodes[index] = replace(nodes[index], outcome=replace(outcome, payoffs=tuple(payoffs)))
        return replace(self, nodes=tuple(nodes))

    def move_names(self, node: int) -> tuple[str, ...]:
        infoset = self.nodes[node].infoset
        if infoset is None:
            return distinct_names(tuple(move.label for move in self.nodes[node].chance))
        return self.infosets[infoset].names

    def _names_of(self, owned: tuple[int, ...]) -> list[str]:
        firsts = [self.members[index][0] for index in owned]
        in_turn = all(later <= self.last_below[earlier] for earlier, later in pairwise(firsts))
        histories = []
        for index in owned:
            recent = zip(*(self._recent_moves[node] for node in self.members[index]), strict=False)
            histories.append(tuple(moves[0] for moves in recent if len(set(moves)) == 1))
        return set_names([self.infosets[index].label for index in owned], histories, in_turn)

    @cached_property
    def _recent_moves(self) -> dict[int, History]:
        """For the root, and the children of each node that has grandchildren."""
        found: dict[int, History] = {0: ()}
        for index, node in enumerate(self.nodes):
            if any(self.nodes[child].children for child in node.children):
                player = None if node.infoset is None else self.infosets[node.infoset].player
                for name, child in zip(self.move_names(index), node.children, strict=True):
                    found[child] = (Move(name, player), *found[index][: LOOK_BACK - 1])
        return found

    def path_to(self, node: int) -> list[tuple[int, int]]:
        """The (node, position of the move) pairs from the root down to `node`."""
        path = []
        while node > 0:
            path.append(self.arrivals[node])
            node = path[-1][0]
        return path[::-1]

    def moves_to(self, node: int) -> list[str]:
        """The names of the moves on the way to the node."""
        return [self.move_names(above)[position] for above, position in self.path_to(node)]

    def rows_to(self, node: int) -> list[int]:
        """The players' moves on the way to the node."""
        steps = ((self.nodes[above].infoset, position) for above, position in self.path_to(node))
        return [self.rows[index][position] for index, position in steps if index is not None]

    def last_moves(self, player: int) -> Ints:
        """For each node, the row of the player's last move on the way to it, or NO_MOVE."""
        last = np.full(len(self.nodes), NO_MOVE)
        for node in sorted(n for at in self.player_infosets[player] for n in self.members[at]):
            for child in self.nodes[node].children:
                last[child : self.last_below[child] + 1] = self.row_into[child]
        return last


def as_tree(game: ActionSets, what: str) -> Game:
    """For work that needs more than a game's action sets and values."""
    if not isinstance(game, Game):
        this = quoted(game.title) if game.title else "this game"
        raise InputError(f"{what} needs a game tree or a table, and {this} is neither.")
    return game
