"""The subgames of a tree, and each as a game of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from core.game.draft import DraftNode, DraftSet, game_of
from core.game.tree import Game, Outcome

Payoffs = tuple[Fraction, ...]  # one for each player


@dataclass(frozen=True, eq=False)
class Subgame:
    game: Game  # its leaves pay all that they do in the whole game
    rows: list[int]  # for each of its rows, the whole game's; so `profile[rows]` is its profile
    nodes: list[int]  # likewise


@lru_cache(maxsize=4)
def subgame_roots(game: Game) -> tuple[int, ...]:
    """The moves below which no information set is cut, in order. The first is the tree's root."""
    first, last = list(range(len(game.nodes))), list(range(len(game.nodes)))
    roots = []
    for index, node in reversed(list(enumerate(game.nodes))):
        members = (index,) if node.infoset is None else game.members[node.infoset]
        first[index] = min([members[0], *(first[child] for child in node.children)])
        last[index] = max([members[-1], *(last[child] for child in node.children)])
        is_closed = first[index] == index and last[index] <= game.last_below[index]
        if index == 0 or (node.children and len(members) == 1 and is_closed):
            roots.append(index)
    return tuple(reversed(roots))


def has_perfect_information(game: Game) -> bool:
    return all(len(members) == 1 for members in game.members)


def is_constant_sum(game: Game) -> bool:
    """Whether there are two players, and one wins just what the other loses."""
    return len(game.players) == 2 and len(set(map(sum, game.leaf_payoffs))) == 1


@lru_cache(maxsize=4)
def paid_at(game: Game) -> dict[int, Payoffs]:
    """What each leaf pays, by its node."""
    return dict(zip(game.leaves, game.leaf_payoffs, strict=True))


def subgame(game: Game, root: int, solved: Mapping[int, Payoffs] | None = None) -> Subgame:
    """Each smaller subgame whose root is in `solved` becomes a leaf that pays what is given."""
    solved, paid = solved or {}, paid_at(game)
    sets: dict[int, DraftSet] = {}
    drafts, waiting = {root: DraftNode()}, [root]
    for index in waiting:
        node, draft = game.nodes[index], drafts[index]
        draft.label = node.label
        if index in paid or (index in solved and index != root):
            name = node.outcome.label if node.outcome else ""
            draft.outcome = Outcome(name, paid[index] if index in paid else solved[index])
            continue
        if node.infoset is not None:
            own = game.infosets[node.infoset]
            new = DraftSet(own.player, list(own.actions), own.label)
            draft.infoset = sets.setdefault(node.infoset, new)
        draft.chance = list(node.chance)
        draft.children = [drafts.setdefault(child, DraftNode()) for child in node.children]
        waiting += node.children
    part = game_of(drafts[root], game.title, game.players, "")
    return Subgame(part, [row for at in sorted(sets) for row in game.rows[at]], sorted(drafts))
