"""Maps of a plane through the strategy space. Each is an array of rows, from the bottom up."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.game.ties import ties_of
from core.game.tree import Game
from core.geometry.basins import NO_SET, Ends, followed_ends, tabled_ends
from core.geometry.space import Space
from core.jobs import checkpoint
from core.rules.registry import RULES
from core.rules.steps import whole_steps
from core.simulate.basins import batches, check_work, first_move
from core.simulate.basins_grid import Grid, grid_fits
from core.solve.equilibria import Equilibria
from core.solve.ladder import judged_equilibria

Settings = tuple[tuple[str, float], ...]
_REPLY_CELLS, _ARROW_STEPS, _FOLLOWED_STEPS, _FINEST_STEPS = 160, 10, 50, 200
_LABEL_CELLS = 40
_MOST_TABLE_WORK = 200_000_000  # starts × nodes


@dataclass(frozen=True)
class Plane:
    space: Space
    held: int | None  # the axis that is held at `level`; a square has none
    level: float

    @property
    def across(self) -> list[int]:
        """The axis to the right, then the one upward."""
        return [axis for axis in range(len(self.space.rows)) if axis != self.held]

    def points(self, flat: Floats) -> Floats:
        """From shape (2, ...) to (axes, ...)."""
        points = np.full((len(self.space.rows), *flat.shape[1:]), self.level, dtype=float)
        points[self.across] = flat
        return points

    def lattice(self, ticks: Floats) -> Floats:
        """Profiles, row by row."""
        return self.space.profiles(self.points(np.array(np.meshgrid(ticks, ticks)).reshape(2, -1)))


@dataclass(frozen=True, eq=False)
class Region:
    replies: tuple[int, ...]  # on each axis: 1 for the counted action, -1 the other, 0 a tie
    middle: Floats  # (2,), the point furthest from its edges
    room: float  # from there to an edge


@dataclass(frozen=True, eq=False)
class Replies:
    plane: Plane
    cells: Ints  # positions in `regions`
    regions: tuple[Region, ...]
    borders: tuple[Floats, ...]  # for each axis (2, segments, 2): where its player is indifferent


@dataclass(frozen=True, eq=False)
class Motion:
    plane: Plane
    at: Floats  # (axes, arrows)
    change: Floats  # from period 1 to period 2


@dataclass(frozen=True, eq=False)
class Basin:
    """The starts that come to one kind of end, in one set of equilibria."""

    kind: int
    bounds: Floats | None  # (axes, 2): the set's least and greatest coordinates
    middle: Floats
    room: float


@dataclass(frozen=True, eq=False)
class EndMap:
    plane: Plane
    rule: str
    cells: Ints  # positions in `basins`, at evenly spaced starts from 0 to 1
    basins: tuple[Basin, ...]
    steps: Ints
    periods: int | None  # that each start was followed for; None if its end is exact

    @property
    def kinds(self) -> Ints:
        return np.array([basin.kind for basin in self.basins])[self.cells]


@dataclass(frozen=True, eq=False)
class EndTable:
    rule: str
    grid: Grid
    found: Equilibria
    ends: Ends


def best_replies(plane: Plane) -> Replies:
    """By conditional value."""
    space, game = plane.space, plane.space.game
    ticks = (np.arange(_REPLY_CELLS) + 0.5) / _REPLY_CELLS
    profiles, parts = plane.lattice(ticks), []
    for batch in batches(game, profiles.shape[1]):
        below = ties_of(game).shortfalls(profiles[:, batch])
        parts.append(below[list(space.others)] - below[list(space.rows)])
        checkpoint()
    gains = np.concatenate(parts, axis=1).reshape(-1, len(ticks), len(ticks))
    signs = np.sign(gains).astype(np.intp)
    codes = np.tensordot(3 ** np.arange(len(signs)), signs + 1, 1)
    _, firsts, cells = np.unique(codes, return_index=True, return_inverse=True)
    regions = tuple(
        Region(tuple(signs.reshape(len(signs), -1)[:, first].tolist()), *_middle(cells == index))
        for index, first in enumerate(firsts)
    )
    return Replies(plane, cells, regions, tuple(_border(g, ticks) for g in gains))


def _middle(region: Bools) -> tuple[Floats, float]:
    """The centre of the cells that are furthest from the region's edges, and how far that is."""
    from scipy.ndimage import distance_transform_cdt

    sampled = ((np.arange(_LABEL_CELLS) + 0.5) * len(region) / _LABEL_CELLS).astype(int)
    depths = distance_transform_cdt(np.pad(region[np.ix_(sampled, sampled)], 1))[1:-1, 1:-1]
    if not depths.any():
        return np.zeros(2), 0.0
    cells = np.argwhere(depths == depths.max())[:, ::-1]
    central = cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
    return (central + 0.5) / _LABEL_CELLS, float(depths.max() - 0.5) / _LABEL_CELLS


def _border(gain: Floats, ticks: Floats) -> Floats:
    """Marching squares. A square where two borders cross is left out, and is too small to see."""
    gains = gain > 0
    corners = np.array([gains[:-1, :-1], gains[:-1, 1:], gains[1:, 1:], gains[1:, :-1]])
    crossed = corners != np.roll(corners, -1, axis=0)
    row, column = np.nonzero(crossed.sum(axis=0) == 2)
    side = np.nonzero(crossed[:, row, column].T)[1].reshape(-1, 2)
    up, right = np.array([0, 0, 1, 1, 0]), np.array([0, 1, 1, 0, 0])
    (y0, x0), (y1, x1) = [
        (row[:, None] + up[s], column[:, None] + right[s]) for s in (side, side + 1)
    ]
    share = gain[y0, x0] / (gain[y0, x0] - gain[y1, x1])
    return np.array([ticks[a] + share * (ticks[b] - ticks[a]) for a, b in ((x0, x1), (y0, y1))])


def first_moves(plane: Plane, rule: str, settings: Settings) -> Motion:
    starts = plane.lattice(np.arange(_ARROW_STEPS + 1) / _ARROW_STEPS)
    first, change = first_move(plane.space.game, RULES[rule](dict(settings)), starts)
    return Motion(plane, plane.space.points(first), plane.space.points(change))


def has_end_table(game: Game, rule: str, settings: Settings) -> bool:
    """Whether one table can serve every slice."""
    learner = RULES[rule](dict(settings))
    if not learner.memoryless or not grid_fits(game, count := round(1 / learner.settings["step"])):
        return False
    return Grid(game, count).size * len(game.nodes) <= _MOST_TABLE_WORK


def end_table(game: Game, rule: str, settings: Settings) -> EndTable:
    learner = RULES[rule](dict(settings))
    grid = Grid(game, round(1 / learner.settings["step"]))
    found = judged_equilibria(game)
    ends = tabled_ends(grid, learner, found)
    return EndTable(rule, grid, found, ends)


def looked_up_ends(plane: Plane, table: EndTable) -> EndMap:
    game, count, ends = plane.space.game, table.grid.count, table.ends
    starts = plane.lattice(np.linspace(0, 1, min(count, _FINEST_STEPS) + 1))
    for rows in game.rows_by_name:
        starts[rows] = whole_steps(starts[rows], count)
    at = table.grid.numbers(starts)
    on_plane = Ends(ends.kinds[at].astype(np.intp), ends.sets[at], ends.steps[at])
    return _end_map(plane, table.rule, table.found, on_plane, None)


def simulated_ends(plane: Plane, rule: str, settings: Settings, periods: int) -> EndMap:
    game, learner = plane.space.game, RULES[rule](dict(settings))
    starts = plane.lattice(np.arange(_FOLLOWED_STEPS + 1) / _FOLLOWED_STEPS)
    check_work(game, starts.shape[1], periods, "Use fewer periods.")
    found = judged_equilibria(game)
    ends = followed_ends(found, learner, starts, periods)
    return _end_map(plane, rule, found, ends, periods)


def _end_map(plane: Plane, rule: str, found: Equilibria, ends: Ends, periods: int | None) -> EndMap:
    side = isqrt(len(ends.kinds))
    codes = (ends.kinds * (len(found.components) + 1) + ends.sets).reshape(side, side)
    _, firsts, cells = np.unique(codes, return_index=True, return_inverse=True)
    basins = []
    for index, first in enumerate(firsts):
        bounds = None
        if ends.sets[first] != NO_SET:
            component = found.components[ends.sets[first]]
            bounds = plane.space.points(np.column_stack([component.low, component.high]))
        basins.append(Basin(int(ends.kinds[first]), bounds, *_middle(cells == index)))
    return EndMap(plane, rule, cells, tuple(basins), ends.steps.reshape(side, side), periods)
