"""Cutting the unit cube into cells on which given polynomials keep their signs.

This is a cylindrical decomposition, for the one case that small games need: at most three axes,
each polynomial affine in each of at most two of them, and one such polynomial for a pair of axes.
A polynomial then vanishes on *walls*, which give one coordinate as a constant or as a Möbius
function of one earlier coordinate. Where two walls cross is again a wall, of an earlier axis.
Only the last crossing can be a quadratic, so all coordinates share one square root.

A wall is continuous and monotone wherever it is bounded. So a cell's closure is its own
description with the inequalities made weak, and is a union of cells.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise

from core.arrays import Floats
from core.solve.binary.surds import Exact, Surd, roots
from core.solve.connected import connected
from core.solve.polynomials import ONE, ZERO, Point, Polynomial

MAX_AXES = 3
_HALF = Fraction(1, 2)
_CURVE_PIECES = 16
_HATCH_PIECES = 4


@dataclass(frozen=True)
class Flat:
    level: Exact

    def height(self, point: Point) -> Exact:
        return self.level

    def heights(self, points: Sequence[Floats]) -> Floats | float:
        return float(self.level)

    def has_pole(self, point: Point) -> bool:
        return False

    def quotient(self) -> tuple[Polynomial, Polynomial]:
        # Irrational walls stand only on the first axis, whose walls are never crossed.
        assert not isinstance(self.level, Surd)
        return Polynomial.constant(self.level), Polynomial.constant(ONE)


@dataclass(frozen=True)
class Curved:
    """top / bottom: two lines in the same earlier axis, and not in proportion."""

    top: Polynomial
    bottom: Polynomial

    def height(self, point: Point) -> Exact:
        return self.top.at(point) / self.bottom.at(point)

    def heights(self, points: Sequence[Floats]) -> Floats | float:
        """In floating point, for a batch of points."""
        (axis,) = {*self.top.axes(), *self.bottom.axes()}
        top, bottom = (
            float(line.coefficient()) + float(line.coefficient(axis)) * points[axis]
            for line in (self.top, self.bottom)
        )
        return top / bottom

    def has_pole(self, point: Point) -> bool:
        return self.bottom.at(point) == 0

    def quotient(self) -> tuple[Polynomial, Polynomial]:
        return self.top, self.bottom


Wall = Flat | Curved
_ENDS = Flat(ZERO), Flat(ONE)


@dataclass(frozen=True, eq=False)
class Cell:
    """Along each axis, the cell lies strictly between two walls, or on one wall given twice."""

    spans: tuple[tuple[Wall, Wall], ...]
    sample: Point

    @property
    def dimension(self) -> int:
        return sum(floor is not ceiling for floor, ceiling in self.spans)

    def reaches(self, point: Point) -> bool:
        """Whether the point is in the cell's closure, along the axes that the cell has."""
        # Axis by axis, since a wall may have a pole where an earlier axis is out of range.
        return all(
            floor.height(point) <= coordinate <= ceiling.height(point)
            for coordinate, (floor, ceiling) in zip(point, self.spans, strict=False)
        )

    def at_end(self, end: int) -> "Cell":
        """The cell above this one on which the next axis is 0, or 1."""
        wall = _ENDS[end]
        return Cell((*self.spans, (wall, wall)), (*self.sample, wall.level))

    def spread(self, pieces: int) -> list[Point]:
        """The points of the cell that cut each of its open spans into equal pieces."""
        return self._grid([_inner_shares(pieces)] * self.dimension)

    def corners(self) -> list[Point]:
        return self._grid([[ZERO, ONE]] * self.dimension)

    def at(self, shares: Sequence[Floats]) -> list[Floats]:
        """Each axis's coordinates, for a batch of shares of each open span."""
        open_spans, points = iter(shares), list[Floats]()
        for floor, ceiling in self.spans:
            low = floor.heights(points)
            share = 0 * shares[0] if floor is ceiling else next(open_spans)
            points.append(low + share * (ceiling.heights(points) - low))
        return points

    def lines(self) -> list[list[Point]]:
        """A curve from end to end, or a face's hatching. A solid is drawn by its faces."""
        bent = any(isinstance(wall, Curved) for span in self.spans for wall in span)
        along = [ZERO, *_inner_shares(_CURVE_PIECES if bent else 1), ONE]
        if self.dimension != 2:
            return [self._grid([along])] if self.dimension == 1 else []
        hatches = [[share] for share in _inner_shares(_HATCH_PIECES)]
        return [self._grid(way) for at in hatches for way in ([at, along], [along, at])]

    def _grid(self, shares_by_open_span: list[list[Fraction]]) -> list[Point]:
        open_spans = iter(shares_by_open_span)
        points: list[Point] = [()]
        for floor, ceiling in self.spans:
            bases, points = points, []
            shares = [] if floor is ceiling else next(open_spans)
            for base in bases:
                low = floor.height(base)
                if floor is ceiling:
                    points.append((*base, low))
                else:
                    width = ceiling.height(base) - low
                    points += [(*base, low + share * width) for share in shares]
        return points


class Decomposition:
    """Cells that partition the closed cube. They grow axis by axis, and only where asked for."""

    def __init__(self, axis_count: int, polynomials: Iterable[Polynomial]) -> None:
        self._walls: list[list[Wall]] = [list(_ENDS) for _ in range(axis_count)]
        self._stacks: dict[Cell, list[Cell]] = {}
        self.root = Cell((), ())
        for polynomial in polynomials:
            self._add_walls(polynomial)
        # With every crossing a wall of an earlier axis, walls keep their order above each cell.
        for axis in reversed(range(1, axis_count)):
            quotients = [wall.quotient() for wall in self._walls[axis]]
            for (top, bottom), (other_top, other_bottom) in combinations(quotients, 2):
                self._add_walls(top * other_bottom - other_top * bottom)

    def _add_walls(self, polynomial: Polynomial) -> None:
        for axis, wall in _zero_set(polynomial):
            if wall not in self._walls[axis]:
                self._walls[axis].append(wall)

    def above(self, base: Cell) -> list[Cell]:
        """The cells along the next axis, from 0 to 1."""
        if base not in self._stacks:
            self._stacks[base] = list(_stack(base, self._walls[len(base.spans)]))
        return self._stacks[base]


def connected_sets(cells: Sequence[Cell]) -> list[list[Cell]]:
    """Group the cells of a closed set into its connected parts."""
    # A closure holds a corner of each cell in it, so cells that touch share a corner.
    cells = sorted(cells, key=lambda cell: cell.dimension)
    corners = [at for at, cell in enumerate(cells) if not cell.dimension]
    links = ([at for at, own in enumerate(cells) if own.reaches(cells[c].sample)] for c in corners)
    return connected(cells, links)


def _inner_shares(pieces: int) -> list[Fraction]:
    return [Fraction(step, pieces) for step in range(1, pieces)]


def _zero_set(polynomial: Polynomial) -> Iterator[tuple[int, Wall]]:
    """The walls on which the polynomial vanishes, each with the axis whose coordinate it gives."""
    axes, coefficient = polynomial.axes(), polynomial.coefficient
    if len(axes) == 1:
        (axis,) = axes
        for root in roots(coefficient(), coefficient(axis), coefficient(axis, axis)):
            if ZERO < root < ONE:
                yield axis, Flat(root)
    elif axes:
        early, late = axes
        a, b, c, d = coefficient(), coefficient(early), coefficient(late), coefficient(early, late)
        if a * d == b * c:  # the hyperbola is a pair of straight lines
            yield from _zero_set(Polynomial.line(early, c, d))
            yield from _zero_set(Polynomial.line(late, b, d))
        else:
            yield late, Curved(Polynomial.line(early, -a, -b), Polynomial.line(early, c, d))


def _stack(base: Cell, walls: list[Wall]) -> Iterator[Cell]:
    wall_at: dict[Exact, Wall] = {}
    for wall in walls:
        if not wall.has_pole(base.sample):
            wall_at.setdefault(wall.height(base.sample), wall)
    heights = sorted(height for height in wall_at if ZERO <= height <= ONE)

    def cell(low: Exact, high: Exact, sample: Exact) -> Cell:
        return Cell((*base.spans, (wall_at[low], wall_at[high])), (*base.sample, sample))

    yield cell(ZERO, ZERO, ZERO)
    for low, high in pairwise(heights):
        yield cell(low, high, (low + high) * _HALF)
        yield cell(high, high, high)
