"""How far up the ladder one equilibrium gets, and whether a whole patch around it gets as far."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, product
from math import prod

import numpy as np

from core.arrays import Floats
from core.game.tree import Game
from core.solve.budget import Budget, OverBudgetError
from core.solve.patches import Patch
from core.solve.polynomials import ZERO
from core.solve.refinement import words
from core.solve.refinement.evidence import Evidence, Example, Level
from core.solve.refinement.perfect import Gains
from core.solve.refinement.play import STEPS, Play, equilibrium_play, proper_subgames
from core.solve.refinement.sequential import off_path_conditions
from core.solve.refinement.trembles import Trembles, search_trembles
from core.solve.rounding import simple_fraction

_MOST_VERTICES = 256
_STEPS_A_TRY = 5_000_000


def examine(play: Play, up_to: Level, evidence: Evidence) -> Level | None:
    """Notes what the point proves about its set. Returns the level that it is proved to fail."""
    game, profile = play.game, tuple(map(float, play.profile))
    if failed := play.failed_subgames(play.reached):
        evidence.some_fail.setdefault(Level.SUBGAME_PERFECT, words.in_equilibrium(game, failed))
        return Level.SUBGAME_PERFECT
    evidence.add_example(Example(Level.SUBGAME_PERFECT, profile))
    if up_to < Level.SEQUENTIAL:
        return None
    conditions = off_path_conditions(play)
    trembles, is_open = _first(search_trembles(conditions.values(), play.budget))
    if trembles is None:
        if is_open or not play.is_exact:
            return None
        alone = [
            at for at, own in conditions.items() if not any(search_trembles([own], play.budget))
        ]
        phrase = words.best_under_beliefs(game, alone or list(conditions))
        evidence.some_fail.setdefault(Level.SEQUENTIAL, phrase)
        return Level.SEQUENTIAL
    evidence.add_example(Example(Level.SEQUENTIAL, profile, trembles))
    for all_tremble in (False, True) if up_to == Level.PERFECT else ():
        with suppress(OverBudgetError):  # another point may be easier
            gains = Gains(play, Budget(_STEPS_A_TRY, play.budget), all_tremble)
            witness, is_open = _first(gains.search())
            if witness:
                evidence.add_example(Example(Level.PERFECT, profile, witness))
                break
            if not is_open and play.is_exact:
                phrase = words.best_under_trembles(game, gains.sets)
                evidence.some_fail.setdefault(Level.PERFECT, phrase)
                return Level.PERFECT
    return None


def _first(found: Iterable[Trembles | None]) -> tuple[Trembles | None, bool]:
    """With whether any case was left open."""
    is_open = False
    for trembles in found:
        if trembles:
            return trembles, is_open
        is_open = True
    return None, is_open


def inner_point(game: Game, patch: Patch) -> Floats:
    """It plays every action that any point of the patch plays."""
    weights = [np.full((size, 1), 1 / size) for size in patch.sizes]
    point = (patch.at(weights) if patch.at else patch.corners)[:, 0]
    return np.where(np.isnan(point), game.uniform(), point)


def passes_throughout(game: Game, patch: Patch, level: Level, budget: Budget) -> bool:
    """Whether the trembles that serve an inner point serve all. False proves nothing.

    Each condition is linear in the play at any one set, so it need only hold at the vertices of
    the product of the sets' ranges. The points that pass are closed, so the patch's edge follows.
    """
    inner = equilibrium_play(game, inner_point(game, patch), budget)
    if level == Level.SUBGAME_PERFECT and inner.reached.issuperset(proper_subgames(game)):
        return True
    if level == Level.SEQUENTIAL and not inner.off_path:
        return True
    vertices = _vertices(inner, patch)
    if vertices is None or any(each.failed_subgames(inner.reached) for each in vertices):
        return False
    if level == Level.SUBGAME_PERFECT:
        return True
    conditions = [own for each in vertices for own in off_path_conditions(each, inner).values()]
    if level == Level.SEQUENTIAL:
        return any(search_trembles(conditions, budget))
    gains = Gains(inner, budget)
    return any(
        all(map(trembles.meet, conditions))
        and all(gains.hold_at(each, trembles) for each in vertices)
        for trembles in gains.search()
        if trembles
    )


def _vertices(inner: Play, patch: Patch) -> list[Play] | None:
    game, ranges = inner.game, []
    inner.budget.spend(STEPS * patch.corners.size)
    for rows in game.rows:
        own = patch.corners[rows].T
        known = np.unique(own[~np.isnan(own[:, 0])], axis=0)
        if (len(known) or len(rows)) > _MOST_VERTICES:
            return None
        ends = known if known.size else np.eye(len(rows))
        # A probability that is no simple fraction leaves the sum short of 1.
        ranges.append([[simple_fraction(p) or ZERO for p in end] for end in ends.tolist()])
    is_exact = inner.is_exact and all(sum(end) == 1 for ends in ranges for end in ends)
    if not is_exact or prod(map(len, ranges)) > _MOST_VERTICES:
        return None
    return [Play(game, list(chain(*ends)), inner.budget) for ends in product(*ranges)]
