"""Adding single equilibria to a list of sets, so that none is listed twice."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, pairwise

import numpy as np

from core.arrays import Bools, Floats
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import checkpoint
from core.solve.components import Component, Perfection, component_of
from core.solve.connected import connected
from core.solve.patches import Patch
from core.solve.regret import are_equilibria
from core.solve.strategies import has_perfect_recall

_SAME = 1e-9
_MAX_WORK = 2_000_000  # pairs of equilibria tried, times the tree's nodes and its players
_WAYPOINTS = (0.25, 0.5, 0.75)


def among_points(game: Game, complete: Sequence[Component], profiles: Floats) -> list[Component]:
    """Each equilibrium becomes one of the points of its set, if it is proved which that is."""
    found = list(complete)
    for profile in profiles.T[:, :, None]:
        checkpoint()
        holders = [at for at, own in enumerate(found) if own.bounds_hold(profile[:, 0], _SAME)]
        if len(holders) > 1:
            holders = [at for at in holders if _are_linked(game, profile, found[at].points).any()]
        if not holders:
            continue
        at = holders[0]
        if _apart(found[at].points, profile).min() > _SAME:
            found[at] = replace(found[at], points=np.hstack([found[at].points, profile]))
    return found


def joined(
    game: Game, known: Sequence[Component], lone: Sequence[Component], one_perfect_set: bool = False
) -> list[Component]:
    """`lone` has a point each, which joins every set that a path of equilibria is seen to lead to.

    With `one_perfect_set`, they are known to be in one set, of which some point is perfect.
    """
    sets, pairs, places = list(known), [], []
    outcomes = [evaluator(game).outcomes(component.points) for component in sets]
    for new in lone:
        checkpoint()
        gaps = [_apart(component.points, new.points) for component in sets]
        places.append(next((at for at, own in enumerate(gaps) if own.min() <= _SAME), len(sets)))
        if places[-1] < len(sets):
            continue
        outcomes.append(evaluator(game).outcomes(new.points))
        for at, own in enumerate(gaps[: len(known)] if one_perfect_set else gaps):
            # Equilibria with the same outcome are the likeliest to be linked.
            distances = _apart(outcomes[at], outcomes[-1]) + own * _SAME
            pairs += [(distances[n], len(sets), at, n) for n in np.argsort(distances)[:2]]
        sets.append(new)
    pairs = sorted(pairs)[: max(len(lone), _MAX_WORK // len(game.nodes) // len(game.players))]
    links = list(pairwise(places)) if one_perfect_set else []
    if pairs:
        starts = np.hstack([sets[new].points for _, new, _, _ in pairs])
        ends = np.column_stack([sets[at].points[:, n] for _, _, at, n in pairs])
        links += [pair[1:3] for pair in compress(pairs, _are_linked(game, starts, ends))]
    found = []
    for parts in connected(sets, links):
        whole = united(parts) if len(parts) > 1 else parts[0]
        if one_perfect_set and sets[places[0]] in parts:
            if any(part.perfect == "no" for part in parts):
                whole = replace(whole, perfect="partly")
            elif whole.points.shape[1] == 1:
                whole = replace(whole, perfect="yes")
        found.append(whole)
    return found


def _apart(points: Floats, point: Floats) -> Floats:
    gaps: Floats = np.abs(points - point).max(axis=0, initial=0)
    return gaps


def _are_linked(game: Game, starts: Floats, ends: Floats) -> Bools:
    """Whether the players can change over one by one, each time to an equilibrium.

    All between two such is an equilibrium too. That needs perfect recall; without it, points of
    the straight line are tried.
    """
    now = np.broadcast_to(starts, ends.shape).copy()
    if not has_perfect_recall(game):
        on_line = [are_equilibria(game, now + share * (ends - now)) for share in _WAYPOINTS]
        return np.asarray(np.all(on_line, axis=0))
    owned = [np.equal(game.row_player, player) for player in range(len(game.players))]
    differ = np.array([(now[rows] != ends[rows]).any(axis=0) for rows in owned])
    changes_left = None
    while changes_left != (changes_left := differ.sum()):
        for rows, own in zip(owned, differ, strict=True):
            tried = np.flatnonzero(own & (differ.sum(axis=0) > 1))
            if len(tried):
                changed = np.where(rows[:, None], ends[:, tried], now[:, tried])
                stable = are_equilibria(game, changed)
                now[:, tried[stable]], own[tried[stable]] = changed[:, stable], False
    return np.asarray(differ.sum(axis=0) <= 1)


def united(parts: list[Component]) -> Component:
    """Parts that are known to be connected, as one set."""
    verdicts = {part.perfect for part in parts}
    perfect: Perfection = parts[0].perfect if len(verdicts) == 1 else "undecided"
    if "partly" in verdicts or verdicts >= {"yes", "no"}:
        perfect = "partly"
    points = np.hstack([part.points for part in parts])
    return component_of(points, perfect, (), partial(_patches, parts))


def _patches(parts: list[Component]) -> list[Patch]:
    return [patch for part in parts for patch in part.patches]
