"""The shapes in which textbooks draw small games."""

import json

import numpy as np

from core.arrays import Floats
from core.game.library import GAMES
from core.game.signalling import signalling_of
from core.game.tree import Game

_MOST_REPLIES = 8


def shape_of(game: Game) -> Floats | None:
    """An x and a y for each node."""
    shape = _library_shape(game)
    return _signalling_shape(game) if shape is None else shape


def _library_shape(game: Game) -> Floats | None:
    """A shape fits any game with the same moves, in whatever order its file lists them."""
    for path in sorted(GAMES.glob("*.shape.json")):
        nodes = json.loads(path.read_text(encoding="utf-8"))["nodes"]
        if len(nodes) != len(game.nodes):
            continue
        places = {tuple(moves): (x, y) for moves, x, y in nodes}
        routes = [tuple(game.moves_to(node)) for node in range(len(game.nodes))]
        if set(routes) == set(places):
            return np.array([places[route] for route in routes], dtype=float)
    return None


def _signalling_shape(game: Game) -> Floats | None:
    """Chance in the middle, the types above and below it, and the messages left and right."""
    signalling = signalling_of(game)
    if signalling is None or (len(signalling.types), len(signalling.messages)) != (2, 2):
        return None
    most = max(len(game.nodes[message.nodes[0]].children) for message in signalling.messages)
    if most > _MOST_REPLIES:
        return None
    across, apart = (0.57, 0.52) if most < 3 else (0.48, 2 / (most + 0.6))
    places = np.zeros((len(game.nodes), 2))
    places[list(signalling.types), 1] = -1, 1
    for side, message in zip((-1, 1), signalling.messages, strict=True):
        for y, node in zip((-1, 1), message.nodes, strict=True):
            replies = game.nodes[node].children
            places[node] = across * side, y
            for at, reply in enumerate(replies):
                places[reply] = side, y + apart * (at - (len(replies) - 1) / 2)
    return places
