"""What a plot is asked to show."""

from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtGui import QPen

from core.arrays import Floats, Ints
from gui import theme
from gui.theme.series import Axis, Series

_DASHES = ((4.0, 2.5), (1.0, 2.0), (6.0, 2.0, 1.0, 2.0), (11.0, 3.0))


@dataclass(frozen=True, eq=False)
class Line:
    series: Series
    y: Floats
    dashed: bool = False
    band: tuple[Floats, Floats] | None = None
    crowd: Floats | None = None  # (lines, points): thin lines behind this one


@dataclass(frozen=True, eq=False)
class ComparisonLine:
    """Of another run, behind a plot's own lines."""

    series: Series
    y: Floats
    style: int  # 0 for the path before an intervention, and then one for each pinned run


def comparison_pen(colour: str, style: int, width: float) -> QPen:
    """`width` is that of the plot's own lines."""
    pen = theme.pen(theme.faded(colour, 0.7 if style else 0.35), 0.65 * width, bool(style))
    if style:
        pen.setDashPattern(list(_DASHES[(style - 1) % len(_DASHES)]))
    return pen


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    axis: Axis
    periods: int
    lines: tuple[Line, ...] = ()
    middles: Floats | None = None  # of blocks; without them there is a point for every period
    block: int = 1
    labelled: bool = True  # at the lines' ends; otherwise a legend names them
    comparisons: tuple[ComparisonLine, ...] = ()

    @property
    def points(self) -> int:
        return len(self.lines[0].y) if self.lines else 0

    def until(self, period: int) -> Self:
        """On the same axes."""
        lines = tuple(
            replace(
                line,
                y=line.y[:period],
                band=line.band and (line.band[0][:period], line.band[1][:period]),
                crowd=None if line.crowd is None else line.crowd[:, :period],
            )
            for line in self.lines
        )
        others = tuple(replace(other, y=other.y[:period]) for other in self.comparisons)
        return replace(self, lines=lines, comparisons=others)

    def x(self, points: Ints) -> Floats:
        return points.astype(float) + 1 if self.middles is None else self.middles[points]

    def point_at(self, period: float) -> int:
        return min(max((round(period) - 1) // self.block, 0), self.points - 1)


def block_name(at: int, block: int, periods: int) -> str:
    first, last = at * block + 1, min((at + 1) * block, periods)
    return f"Period {first:,}" if first == last else f"Periods {first:,}–{last:,}"
