"""An action's value as a sum over the plays of the tree: probabilities times payoffs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from heapq import nlargest
from itertools import accumulate
from math import fsum

from core.game.tree import Node
from core.rules.terms import Term, product, total
from core.teaching.by_hand.tracing import Turn

MOST_TERMS = 6
_MOST_FACTORS = 6


def _exact(number: Fraction) -> Term:
    is_short = 10**4 % number.denominator and number.denominator < 1000
    return Term(float(number), text=str(number).replace("-", "−") if is_short else "")


def _kept(sizes: Sequence[float], most: int) -> list[int]:
    """All the terms of a short sum, and the largest of a long one."""
    if len(sizes) <= most:
        return list(range(len(sizes)))
    return sorted(nlargest(most - 2, range(len(sizes)), key=lambda at: abs(sizes[at])))


def _with_rest(terms: list[Term], sizes: Sequence[float], kept: list[int]) -> Term:
    rest = [size for at, size in enumerate(sizes) if at not in kept]
    return total(terms + ([more_terms(fsum(rest), len(rest))] if rest else []))


def more_terms(value: float, count: int) -> Term:
    return Term(value, name=f"{count:,} more terms", counts=True)


class ValueSums:
    def __init__(self, turn: Turn, most_terms: int) -> None:
        self.turn, self.game, self._most = turn, turn.tree, most_terms
        self.sets_used: set[int] = set()  # those whose play is in a sum so far
        self._match: list[float] = turn.match.tolist()
        self._leaf = {node: at for at, node in enumerate(self.game.leaves)}
        self._members = self.game.members[turn.infoset]

    def _factor(self, node: int, position: int) -> Term:
        index = self.game.nodes[node].infoset
        if index is None:
            return _exact(self.game.nodes[node].chance[position].probability)
        self.sets_used.add(index)
        row = self.game.rows[index][position]
        return Term(self._match[row], player=self.game.row_player[row])

    def _factors(self, path: list[tuple[int, int]]) -> list[Term]:
        factors = [self._factor(*move) for move in path]
        if len(factors) <= _MOST_FACTORS:
            return factors
        return [Term(product(factors).value, name=f"{len(factors):,} moves", counts=True)]

    def _shares(self, node: Node) -> list[float]:
        if node.infoset is None:
            return [float(move.probability) for move in node.chance]
        return [self._match[row] for row in self.game.rows[node.infoset]]

    def _below(self, top: int, weight: float, forced: int | None = None) -> list[tuple[int, float]]:
        """Each leaf with its probability. `forced` is the only move at the subject's own set."""
        found, waiting = [], [(top, weight)]
        while waiting:
            index, weight = waiting.pop()
            node = self.game.nodes[index]
            if not node.children:
                found.append((index, weight))
            elif forced is not None and node.infoset == self.turn.infoset:
                waiting.append((node.children[forced], weight))
            else:
                pairs = zip(node.children[::-1], self._shares(node)[::-1], strict=True)
                waiting += [(child, weight * share) for child, share in pairs]
        return found

    def _pays(self, leaf: int) -> Fraction:
        return self.game.leaf_payoffs[self._leaf[leaf]][self.turn.player]

    def ex_ante(self, position: int) -> Term:
        plays = self._below(0, 1.0, position)
        sizes = [weight * float(self._pays(leaf)) for leaf, weight in plays]
        kept, terms = _kept(sizes, self._most), []
        for leaf, _ in (plays[at] for at in kept):
            path = [move for move in self.game.path_to(leaf) if move[0] not in self._members]
            terms.append(product([*self._factors(path), _exact(self._pays(leaf))]))
        return _with_rest(terms, sizes, kept)

    def _reaches(self) -> list[float]:
        reach = [1.0]
        for parent, position in self.game.arrivals[1 : self._members[-1] + 1]:
            reach.append(reach[parent] * self._shares(self.game.nodes[parent])[position])
        return [reach[node] for node in self._members]

    def beliefs(self) -> tuple[Term, dict[int, Term]]:
        """The chance of reaching the set, and if there is one, beliefs in its likeliest nodes."""
        sizes = self._reaches()
        kept = _kept(sizes, self._most)
        nodes = [self._members[at] for at in kept]
        ways = [product(self._factors(self.game.path_to(node))) for node in nodes]
        reach = _with_rest(ways, sizes, kept)
        if not reach.value:
            return reach, {}
        return reach, {
            node: Term(way.value / reach.value, "/", (way, Term(reach.value)))
            for node, way in zip(nodes, ways, strict=True)
        }

    def conditional(self, position: int) -> Term:
        alone = len(self._members) == 1
        reaches = [1.0] if alone else self._reaches()
        if not (reach := fsum(reaches)):
            return Term(0.0)
        plays = [
            (node, share / reach, leaf, weight)
            for node, share in zip(self._members, reaches, strict=True)
            for leaf, weight in self._below(self.game.nodes[node].children[position], share / reach)
        ]
        sizes = [weight * float(self._pays(leaf)) for _, _, leaf, weight in plays]
        kept, terms = _kept(sizes, self._most), []
        for node, belief, leaf, _ in (plays[at] for at in kept):
            after = self._factors(self.game.path_to(leaf)[self.game.depths[node] + 1 :])
            terms.append(
                product(([Term(belief)] if not alone else []) + after + [_exact(self._pays(leaf))])
            )
        return _with_rest(terms, sizes, kept)

    def payoff(self) -> tuple[Term, int | None]:
        """With the leaf at which play ended, if actions were drawn."""
        game, luck, index = self.game, self.turn.luck, 0
        if self.turn.draw is None:
            own = enumerate(game.rows[self.turn.infoset])
            weights = [(at, Term(self._match[row], player=self.turn.player)) for at, row in own]
            return total(product([share, self.ex_ante(at)]) for at, share in weights), None
        chance_nodes = [at for at, node in enumerate(game.nodes) if node.chance]
        while (node := game.nodes[index]).children:
            if node.infoset is not None:
                self.sets_used.add(node.infoset)
                position = self._shares(node).index(1.0)
            else:
                assert luck is not None
                ends = accumulate(move.probability for move in node.chance)
                position = sum(float(end) <= luck[chance_nodes.index(index)] for end in ends)
            index = node.children[position]
        return replace(_exact(self._pays(index)), text=""), index
