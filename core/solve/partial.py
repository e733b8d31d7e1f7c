"""Some equilibria of a game that is too large to solve in full."""

from dataclasses import replace
from functools import partial

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.tree import Game
from core.solve.components import Component, component_of
from core.solve.corners import Corners, in_order
from core.solve.dominance import never_perfect
from core.solve.patches import Patch
from core.solve.qre import trace_branch
from core.solve.regret import are_equilibria
from core.solve.strategic_form import Mixtures, StrategicForm, Table, linked

MAX_PURE = 1000
_REGRET = 1e-8  # of a player's scale of payoffs
_SAME = 1e-6


def pure_equilibria(form: StrategicForm, table: Table) -> tuple[list[Component], int]:
    """The first MAX_PURE in linked sets, and the number that there are."""
    stable, strict = np.ones(form.shape, dtype=bool), np.ones(form.shape, dtype=bool)
    for axis, payoffs in enumerate(table):
        best = payoffs == payoffs.max(axis=axis, keepdims=True)
        stable &= best
        strict &= best.sum(axis=axis, keepdims=True) == 1
    cells = np.argwhere(stable).tolist()
    points: list[Mixtures] = [tuple(((at, 1),) for at in cell) for cell in cells[:MAX_PURE]]
    excluded = never_perfect(form.game, form.floors) if cells else set()
    found = []
    # A forgetful player may be unable to mix two strategies.
    for group in linked(points) if form.recalls else [[point] for point in points]:
        corners = Corners(form, group)
        is_strict = strict[tuple(mixture[0][0] for mixture in group[0])]
        verdict = corners.perfection(excluded, bool(is_strict))
        found.append(corners.component(verdict))
    return in_order(form.game, found), len(cells)


def branch_limit(game: Game) -> Floats | None:
    """Where the quantal response branch ends, if its regret confirms it as an equilibrium."""
    try:
        limit = trace_branch(game).limit
    except InputError:  # too large to trace
        return None
    if limit is None or not are_equilibria(game, limit[:, None], _REGRET)[0]:
        return None
    return limit


def with_limit(found: list[Component], limit: Floats) -> list[Component]:
    """The limit becomes a set of its own, unless it is within the bounds of one already found."""
    for at, component in enumerate(found):
        within = ((component.low - _SAME <= limit) & (limit <= component.high + _SAME)).all()
        if within:
            wider = replace(component, list_patches=partial(_patches_with, component, limit))
            return [*found[:at], wider, *found[at + 1 :]]
    return [*found, component_of(limit[:, None], "undecided")]


def _patches_with(component: Component, point: Floats) -> list[Patch]:
    return [*component.patches, Patch(point[:, None])]
