"""What a plot is asked to show."""

from dataclasses import dataclass

from core.arrays import Floats
from gui.plots.other_runs import FaintLine
from gui.theme.series import Axis, Series


@dataclass(frozen=True, eq=False)
class Line:
    series: Series
    y: Floats
    dashed: bool = False
    band: tuple[Floats, Floats] | None = None
    crowd: Floats | None = None  # (lines, points): thin lines behind this one


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    axis: Axis
    periods: int
    lines: tuple[Line, ...] = ()
    middles: Floats | None = None  # of blocks; without them there is a point for every period
    block: int = 1
    labelled: bool = True  # at the lines' ends; otherwise a legend names them
    faint: tuple[FaintLine, ...] = ()

    @property
    def points(self) -> int:
        return len(self.lines[0].y) if self.lines else 0

    def x(self, point: int) -> float:
        return point + 1.0 if self.middles is None else float(self.middles[point])

    def point_at(self, period: float) -> int:
        return min(max((round(period) - 1) // self.block, 0), self.points - 1)

    def name_of(self, point: int) -> str:
        first, last = point * self.block + 1, min((point + 1) * self.block, self.periods)
        return f"Period {first:,}" if first == last else f"Periods {first:,}–{last:,}"
