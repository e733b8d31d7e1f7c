"""The steps in which a presenter reveals a tree."""

from functools import lru_cache

from core.game.tree import Game

MOST_STEPS = 12


@lru_cache(maxsize=2)
def reveal_steps(game: Game) -> tuple[frozenset[int], ...]:
    """The nodes in sight at each step. The nodes of one information set open together.

    A tree with too many steps for a talk opens a level at a time, or several.
    """
    seen, waiting, steps = {0}, [0], [frozenset({0})]
    while inner := [node for node in waiting if game.nodes[node].children]:
        ready = next((node for node in inner if seen.issuperset(_alike(game, node))), inner[0])
        opened = set(_alike(game, ready)).intersection(inner)
        children = [child for node in sorted(opened) for child in game.nodes[node].children]
        waiting = [*(node for node in inner if node not in opened), *children]
        seen.update(children)
        steps.append(frozenset(seen))
        if len(steps) > MOST_STEPS:
            return _by_level(game)
    return tuple(steps)


def _alike(game: Game, node: int) -> tuple[int, ...]:
    infoset = game.nodes[node].infoset
    return (node,) if infoset is None else game.members[infoset]


def _by_level(game: Game) -> tuple[frozenset[int], ...]:
    deepest = max(game.depths)
    levels = sorted({round(deepest * step / (MOST_STEPS - 1)) for step in range(MOST_STEPS)})
    return tuple(
        frozenset(node for node, depth in enumerate(game.depths) if depth <= level)
        for level in levels
    )
