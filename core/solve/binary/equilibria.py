"""Every equilibrium of a game of up to three binary choices, and which of them are perfect.

Both properties depend only on the signs of a few polynomials. The cube of profiles is cut into
cells on which those signs are constant, and one exact sample decides for its whole cell.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations

import numpy as np

from core.arrays import Floats
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.binary.cells import MAX_AXES, Cell, Decomposition, connected_sets
from core.solve.binary.form import BinaryForm
from core.solve.binary.surds import sign
from core.solve.components import Component, Perfection, component_of
from core.solve.patches import Patch
from core.solve.polynomials import ONE, ZERO, Point

_PIECES_BY_DIMENSION = (1, 16, 8, 6)  # how finely `points` covers a corner, curve, face and solid
_ROUNDING, _FINEST_GRID = 1e-14, 10_000


def solves_exactly(game: Game) -> bool:
    """Whether the game has at most three choices, each of two actions and met once in a play."""
    sizes = [len(game.rows[index]) for index in game.choice_sets]
    return len(sizes) <= MAX_AXES and set(sizes) <= {2} and not game.is_absent_minded


def binary_equilibria(game: Game, floors: tuple[Fraction, ...]) -> list[Component]:
    """`floors` has each player's tremble. Without perfect recall there may be no equilibrium."""
    form = BinaryForm(game, floors)
    plan_gaps = [a - b for plans in form.plan_payoffs.values() for a, b in combinations(plans, 2)]
    cube = Decomposition(len(form.infosets), [*form.gains, *plan_gaps])
    nash = [
        cell
        for cell in _candidates(form, cube)
        if _is_best_reply(form, cell.sample, cell.sample) and _no_plan_pays_more(form, cell.sample)
    ]
    groups = sorted(connected_sets(nash), key=lambda group: min(cell.sample for cell in group))
    return [_component(form, group, _perfection(form, cube, group)) for group in groups]


def _candidates(form: BinaryForm, cube: Decomposition) -> list[Cell]:
    """Where the earlier axes settle a choice, only that end of its axis is kept."""
    cells = [cube.root]
    for axis, gain in enumerate(form.gains):
        bases, cells = cells, []
        is_known = all(other < axis for other in gain.axes())
        for base in bases:
            checkpoint()
            side = sign(gain.at(base.sample)) if is_known else 0
            cells += [base.at_end(side > 0)] if side else cube.above(base)
    return cells


def is_perfect_point(game: Game, equilibrium: tuple[float, ...]) -> bool | None:
    """None unless its probabilities are simple fractions, which floats give back exactly."""
    form, cube = _unperturbed(game)
    floats = [equilibrium[game.rows_by_name[at][-1]] for at in form.infosets]
    point = tuple(Fraction(value).limit_denominator(_FINEST_GRID) for value in floats)
    if any(abs(exact - value) > _ROUNDING for exact, value in zip(point, floats, strict=True)):
        return None
    return _is_perfect(form, cube, point)


@lru_cache(maxsize=1)
def _unperturbed(game: Game) -> tuple[BinaryForm, Decomposition]:
    form = BinaryForm(game, (Fraction(0),) * len(game.players))
    return form, Decomposition(len(form.infosets), form.gains)


def _is_best_reply(form: BinaryForm, point: Point, against: Point) -> bool:
    """Whether each information set, taken alone, uses only its best actions."""
    sides = (sign(gain.at(against)) for gain in form.gains)
    return all(own == int(side > 0) for own, side in zip(point, sides, strict=True) if side)


def _no_plan_pays_more(form: BinaryForm, point: Point) -> bool:
    """A player may gain by changing several choices at once, though no single change pays."""
    return all(
        max(plan.at(point) for plan in plans) == form.payoffs[player].at(point)
        for player, plans in form.plan_payoffs.items()
    )


def _is_perfect(form: BinaryForm, cube: Decomposition, point: Point) -> bool:
    """Whether the point is a limit of completely mixed profiles to which it is a best reply.

    There are finitely many cells, so if such a sequence exists, one exists within a single cell.
    """
    near = [cube.root]
    for _ in point:
        checkpoint()
        # The first and the last cell of a stack are on the cube's surface.
        near = [cell for base in near for cell in cube.above(base)[1:-1] if cell.reaches(point)]
    return any(_is_best_reply(form, point, cell.sample) for cell in near)


def _perfection(form: BinaryForm, cube: Decomposition, cells: list[Cell]) -> Perfection:
    verdicts = {_is_perfect(form, cube, cell.sample) for cell in cells}
    if len(verdicts) > 1:
        return "partly"
    return "yes" if True in verdicts else "no"


def _component(form: BinaryForm, cells: list[Cell], perfect: Perfection) -> Component:
    spread = (
        point for cell in cells for point in cell.spread(_PIECES_BY_DIMENSION[cell.dimension])
    )
    lines = (form.profiles(line) for cell in cells for line in cell.lines())
    # Walls are monotone, so each probability is least and greatest at a corner.
    return component_of(
        form.profiles(sorted(spread)), perfect, lines, partial(_patches, form, cells)
    )


def _patches(form: BinaryForm, cells: list[Cell]) -> list[Patch]:
    axes = range(len(form.infosets))
    units = [tuple(ONE if axis == own else ZERO for axis in axes) for own in (-1, *axes)]
    origin, ends = np.hsplit(form.profiles(units), [1])

    def at(cell: Cell, weights: Sequence[Floats]) -> Floats:
        return origin + (ends - origin) @ cell.at([own[0] for own in weights])

    return [
        Patch(
            form.profiles(cell.corners()),
            (2,) * cell.dimension,
            partial(at, cell) if cell.dimension else None,
        )
        for cell in cells
    ]
