"""Signalling games, known by their moves.

Chance picks a type that only the sender sees. The sender picks a message, and the receiver, who
sees only that, replies. A message may also end the game, as folding does in poker.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.game.tree import Game

Separation = Literal["pooling", "separating", "partly separating"]

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Message:
    nodes: tuple[int, ...]  # where it leads, for each type
    infoset: int | None  # the receiver's; None if the message ends the game


@dataclass(frozen=True)
class Signalling:
    sender: int
    types: tuple[int, ...]  # the sender's node for each move of chance
    messages: tuple[Message, ...]  # in the first type's order


@lru_cache(maxsize=4)
def signalling_of(game: Game) -> Signalling | None:
    types = game.nodes[0].children
    sets = [at for node in types if (at := game.nodes[node].infoset) is not None]
    if not game.nodes[0].chance or len(types) < 2 or len(set(sets)) < len(types):
        return None
    sent = [_messages_at(game, node) for node in types]
    for node, own in zip(types, sent, strict=True):
        if own.keys() != sent[0].keys() or not 1 < len(own) == len(game.nodes[node].children):
            return None
    messages = tuple(
        Message(tuple(own[key] for own in sent), game.nodes[node].infoset)
        for key, node in sent[0].items()
    )
    senders = {game.infosets[at].player for at in sets}
    receivers = {game.infosets[m.infoset].player for m in messages if m.infoset is not None}
    replies = [game.nodes[node] for message in messages for node in message.nodes]
    if len(senders) != 1 or len(receivers) != 1 or senders == receivers:
        return None
    if any(
        node.chance or any(game.nodes[end].children for end in node.children) for node in replies
    ):
        return None
    return Signalling(senders.pop(), types, messages)


def _messages_at(game: Game, node: int) -> dict[int | str, int]:
    """Where each leads, by what tells it apart: the receiver's set, or else its name."""
    found: dict[int | str, int] = {}
    for name, child in zip(game.move_names(node), game.nodes[node].children, strict=True):
        infoset = game.nodes[child].infoset
        found[name if infoset is None else infoset] = child
    return found


def separation(game: Game, profile: Floats) -> Separation | None:
    """Pooling if the message says nothing of the type, and separating if it always tells it."""
    signalling = signalling_of(game)
    if signalling is None:
        return None
    rows = [[game.row_into[node] for node in message.nodes] for message in signalling.messages]
    sent = profile[rows][:, [game.chance_to[node] > 0 for node in signalling.types]]
    if (np.ptp(sent, axis=1) < _ROUNDING).all():
        return "pooling"
    return "separating" if ((sent > _ROUNDING).sum(axis=1) < 2).all() else "partly separating"
