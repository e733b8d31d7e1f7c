"""The edits of a tree. Each changes a draft at one node.

One that returns a node goes on editing there. A mover is a player's index, or None for chance.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count
from operator import add
from string import ascii_uppercase

from core.errors import InputError
from core.game.draft import Draft, DraftNode, DraftSet, Edited
from core.game.table import table_leaves
from core.game.tree import ChanceMove, Game, Node, Outcome

MAX_PLAYERS = 99
Edit = Callable[..., DraftNode | None]


def edit_game(game: Game, node: int, edit: Edit, *arguments: object) -> Edited:
    draft = Draft(game)
    picked = draft.nodes[node]
    return draft.edited(edit(draft, picked, *arguments) or picked)


def blank_game(simultaneous: bool) -> Game:
    """Two players. The first has a move, and in a simultaneous game so has the second."""
    empty = Game("New game", ("",) if simultaneous else ("", ""), (), (Node(),))
    game = edit_game(empty, 0, set_mover, 0).game
    return edit_game(game, 0, add_player).game if simultaneous else game


def set_mover(draft: Draft, node: DraftNode, mover: int | None) -> None:
    """At a leaf this adds a move, whose two ends pay what the leaf paid."""
    if not node.children:
        outcome = node.outcome and replace(node.outcome, label="")
        node.adopt([DraftNode(outcome=outcome) for _ in range(2)])
        node.label, node.outcome = "", None
    names = node.move_labels or list(ascii_uppercase[:2])
    if mover is None:
        node.infoset, node.chance = None, node.chance or _even(names)
    elif node.infoset:
        node.infoset.player = mover
    else:
        node.infoset, node.chance = DraftSet(mover, names), []


def insert_move(draft: Draft, node: DraftNode) -> DraftNode:
    """Before the node. Its first action leads there, and its second ends the game."""
    above = DraftNode(infoset=DraftSet(0, list(ascii_uppercase[:2])))
    draft.put(above, node)
    above.adopt([node, DraftNode()])
    return above


def end_here(draft: Draft, node: DraftNode) -> None:
    """The node becomes a leaf, and pays what its first leaf paid."""
    below = node
    while below.children:
        below = below.children[0]
        node.outcome = _together(node.outcome, below.outcome)
    node.infoset, node.chance, node.children = None, [], []


def skip_move(draft: Draft, node: DraftNode) -> None:
    """Removes the move before the node, with its other branches."""
    if (parent := node.parent) is None:
        raise InputError("No move comes before the first node.")
    node.outcome = _together(node.outcome, parent.outcome)
    draft.put(node, parent)


def add_action(draft: Draft, node: DraftNode) -> None:
    """It ends the game; but in a simultaneous game the later players move after it too."""
    if not node.children:
        raise InputError("Give this node a player first.")
    names = node.move_labels
    fresh = (name for name in chain(ascii_uppercase, map(str, count(1))) if name not in names)
    simultaneous = table_leaves(draft.game) is not None
    for member in draft.sharing_moves(node):
        added = _unpaid_copy(member.children[0]) if simultaneous else DraftNode()
        member.adopt([*member.children, added])
    if node.infoset:
        node.infoset.actions.append(next(fresh))
    elif node.chance == _even(names):
        node.chance = _even([*names, next(fresh)])
    else:
        node.chance.append(ChanceMove(next(fresh), Fraction(0)))


def remove_action(draft: Draft, node: DraftNode, position: int) -> None:
    if len(node.children) < 2:
        raise InputError("A move needs an action. To remove the move, end the game here.")
    for member in draft.sharing_moves(node):
        del member.children[position]
    if node.infoset:
        del node.infoset.actions[position]
    else:
        del node.chance[position]
        node.chance = _sharing(node.chance, Fraction(1))


def rename_action(draft: Draft, node: DraftNode, position: int, name: str) -> None:
    if node.infoset:
        node.infoset.actions[position] = name
    else:
        node.chance[position] = replace(node.chance[position], label=name)


def set_chance(draft: Draft, node: DraftNode, position: int, probability: Fraction) -> None:
    """The later moves share what is left, so that a list can be typed from the top down."""
    if not 0 <= probability <= 1 or (len(node.chance) == 1 and probability != 1):
        span = "from 0 to 1" if len(node.chance) > 1 else "1, for the only move"
        raise InputError(f"probability: {float(probability):g} is not {span}.")
    before, after = node.chance[:position], node.chance[position + 1 :]
    left = 1 - probability - sum(move.probability for move in before)
    if left < 0 or not after:
        before, after = _sharing(before, 1 - probability), _sharing(after, Fraction(0))
    else:
        after = _sharing(after, left)
    node.chance = [*before, replace(node.chance[position], probability=probability), *after]


def join(draft: Draft, node: DraftNode, other: int) -> None:
    """The node joins the information set of node `other`. Actions of one name stay together."""
    own, target = node.infoset, draft.nodes[other].infoset
    if own is None or target is None:
        raise InputError("Only players' nodes can share an information set.")
    if len(own.actions) != len(target.actions):
        raise InputError(
            "The nodes of an information set need the same actions, but one has "
            f"{len(own.actions)} and the other {len(target.actions)}."
        )
    if len(set(own.actions)) == len(own.actions) and set(own.actions) == set(target.actions):
        node.children = [node.children[own.actions.index(name)] for name in target.actions]
    node.infoset = target


def split(draft: Draft, node: DraftNode) -> None:
    """The node becomes an information set of its own."""
    if node.infoset:
        node.infoset = DraftSet(node.infoset.player, list(node.infoset.actions))


def rename_node(draft: Draft, node: DraftNode, name: str) -> None:
    node.label = name
    if node.outcome and not node.children:  # or an emptied name would bring this one back
        node.outcome = replace(node.outcome, label="")


def rename_game(draft: Draft, node: DraftNode, title: str) -> None:
    draft.title = title


def rename_player(draft: Draft, node: DraftNode, player: int, name: str) -> None:
    draft.players[player] = name


def add_player(draft: Draft, node: DraftNode) -> None:
    """In a simultaneous game they choose too."""
    if len(draft.players) >= MAX_PLAYERS:
        raise InputError(f"The editor adds no player beyond {MAX_PLAYERS}.")
    draft.players.append("")
    _change_payoffs(draft, lambda payoffs: (*payoffs, Fraction(0)))
    if table_leaves(draft.game) is not None:
        own = DraftSet(len(draft.players) - 1, list(ascii_uppercase[:2]))
        for leaf in draft.game.leaves:
            set_mover(draft, draft.nodes[leaf], own.player)
            draft.nodes[leaf].infoset = own


def remove_player(draft: Draft, node: DraftNode, player: int) -> None:
    """Of each of their moves, the first branch stays."""
    if len(draft.players) == 1:
        raise InputError("A game needs a player.")
    for other in draft.nodes[::-1]:
        if other.infoset and other.infoset.player == player:
            skip_move(draft, other.children[0])
    del draft.players[player]
    for own in {other.infoset for other in draft.root.walk() if other.infoset}:
        if own.player > player:
            own.player -= 1
    _change_payoffs(draft, lambda payoffs: payoffs[:player] + payoffs[player + 1 :])


BY_POSITION = (set_mover, remove_action, rename_action, set_chance, rename_player, remove_player)


def _change_payoffs(
    draft: Draft, change: Callable[[tuple[Fraction, ...]], tuple[Fraction, ...]]
) -> None:
    for node in draft.root.walk():
        node.outcome = node.outcome and replace(node.outcome, payoffs=change(node.outcome.payoffs))


def _unpaid_copy(node: DraftNode) -> DraftNode:
    made = DraftNode(infoset=node.infoset)
    made.adopt([_unpaid_copy(child) for child in node.children])
    return made


def _even(names: list[str]) -> list[ChanceMove]:
    return [ChanceMove(name, Fraction(1, len(names))) for name in names]


def _sharing(moves: list[ChanceMove], total: Fraction) -> list[ChanceMove]:
    """In their present proportions, or evenly if they have none."""
    had = sum(move.probability for move in moves)
    return [
        replace(move, probability=total * move.probability / had if had else total / len(moves))
        for move in moves
    ]


def _together(own: Outcome | None, more: Outcome | None) -> Outcome | None:
    if own and more:
        return replace(own, payoffs=tuple(map(add, own.payoffs, more.payoffs)))
    return own or more
