"""The principal branch of quantal response, running from lambda 0 into its limit."""

from dataclasses import dataclass, replace
from math import asinh, ceil, inf, log10, sinh

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, Signal

from core.analysis.marks import Mark
from core.arrays import Floats
from core.solve.qre import Branch
from gui import theme
from gui.plots.axes import Axes, Scale, Ticks, no_ticks, round_ticks, tick_text
from gui.plots.chart import Chart
from gui.plots.equilibrium_strip import draw_sets, strip_width
from gui.plots.labels import ReadOut, label_ends, label_room, series_rows
from gui.theme.drawing import CENTRE, LEFT, RIGHT, width_of
from gui.theme.series import Axis

_LIMIT_ROOM, _FLAG_HEIGHT = 46, 18
_NEAR = 0.08  # the plot runs until every probability stays this close to its limit


@dataclass(frozen=True)
class Estimate:
    label: str
    lam: float
    low: float = np.nan
    high: float = np.nan
    own: bool = False  # from the open data, and not from the paper


@dataclass(frozen=True)
class LambdaScale:
    """Places lambda from 0 to 1. With a `unit` it is logarithmic, and linear only below that."""

    end: float
    unit: float | None = None

    def places(self, lambdas: Floats) -> Floats:
        if self.unit is None:
            return lambdas / self.end
        return np.arcsinh(lambdas / self.unit) / asinh(self.end / self.unit)

    def place(self, lam: float) -> float:
        return float(self.places(np.array(min(lam, self.end))))

    def lam(self, place: float) -> float:
        if self.unit is None:
            return place * self.end
        return self.unit * sinh(place * asinh(self.end / self.unit))

    @property
    def across(self) -> Scale:
        return Scale("Lambda, on a logarithmic scale" if self.unit else "Lambda", 0, 1, self.ticks)

    def ticks(self, low: float, high: float, most: float) -> Ticks:
        start, end = self.lam(low), self.lam(high) * (1 + 1e-9)
        values = round_ticks(start, end, min(most, 6))
        if self.unit is not None:
            first, last = round(log10(2 * self.unit)), round(log10(self.end))
            powers = [0, *(10.0**at for at in range(last, first - 1, -ceil((last - first) / 6)))]
            in_view = [power for power in powers if start <= power <= end]
            values = in_view if len(in_view) > 1 else values
        return tuple((self.place(v), tick_text(v) if v < 1e6 else f"{v:g}") for v in values)


def scale_for(branch: Branch, logarithmic: bool) -> LambdaScale:
    """It shows every fold, and most of the way to the limit."""
    lambdas, profiles = branch.lambdas, branch.profiles
    away = np.abs(profiles - profiles[:, -1:]).max(axis=0)
    natural = 1 / branch.payoff_range
    moving = np.flatnonzero(away > (_NEAR / 40 if logarithmic else _NEAR))
    last = min(max([*moving, *branch.folds, 0]) + 1, len(lambdas) - 1)
    end = max(float(lambdas[: last + 1].max()) * 1.1, 10 * natural)
    if logarithmic:
        unit = 10.0 ** round(log10(natural / 2))
        return LambdaScale(max(10.0 ** ceil(log10(end)), 100 * unit), unit / 2)
    power = 10.0 ** ceil(log10(end) - 1)
    return LambdaScale(next(f * power for f in (1.5, 2, 3, 4, 5, 6, 8, 10, 15) if f * power >= end))


class QreChart(Chart):
    picked = Signal(float, float)  # lambda, and the probability under the pointer

    def __init__(self) -> None:
        super().__init__(
            "The principal branch of quantal response equilibria", "Drag to pick a lambda."
        )
        self.branch: Branch | None = None
        self.lambda_scale = LambdaScale(1.0)
        self.estimates: tuple[Estimate, ...] = ()
        self.flag_rows = 0  # kept free above the plot, so that it stays still as estimates arrive
        self.lam, self.problem = 0.0, ""
        self.profile: Floats | None = None
        self._axis: Axis | None = None
        self.marks: tuple[Mark, ...] = ()

    def show_branch(
        self, branch: Branch | None, axis: Axis, marks: tuple[Mark, ...], scale: LambdaScale
    ) -> None:
        if scale != self.lambda_scale and self.is_zoomed:
            self.reset_zoom()
        self.branch, self._axis, self.marks, self.lambda_scale = branch, axis, marks, scale
        across = scale.across if branch else replace(scale.across, ticks=no_ticks)
        self.show_axes(Axes("Principal branch", across, Scale(axis.title, -0.04, 1.04)))

    @property
    def _before_strip(self) -> float:
        return float(self.width() - strip_width(len(self.marks)) * self.ui_scale)

    def margins(self) -> QMarginsF:
        assert self._axis is not None
        labels = label_room(self, self._axis.drawn, self._before_strip)
        beside = _LIMIT_ROOM + labels + strip_width(len(self.marks))
        return super().margins() + QMarginsF(0, self.flag_rows * _FLAG_HEIGHT, beside - 12, 0)

    def x_of(self, lam: float) -> float:
        """A lambda past the plot's end stands on the way to the limit."""
        x = self.at(self.lambda_scale.place(lam), 0).x()
        if lam <= self.lambda_scale.end:
            return x
        return x + _LIMIT_ROOM * self.ui_scale * (1 if lam == inf else 0.5)

    def draw(self) -> None:
        assert self._axis is not None
        branch, drawn = self.branch, self._axis.drawn
        draw_sets(self, self.marks, drawn)
        if branch is None:
            self.draw_message(self.problem)
            return
        self._draw_estimates()
        lambdas, profiles = branch.up_to(self.lambda_scale.end)
        places = self.lambda_scale.places(lambdas)
        for series in drawn:
            self.line(places, profiles[series.row], series.colour, 2.8 if len(drawn) <= 8 else 1.8)
        if self.is_zoomed:
            last = profiles[:, np.flatnonzero(places <= self.ranges[0][1])[-1]]
            ends = [(series, self.at(0, last[series.row]).y()) for series in drawn]
            label_ends(self.page, self, ends, self.area, within=self._before_strip)
        else:
            self._draw_limit(branch, self._axis, profiles[:, -1])

    def _draw_limit(self, branch: Branch, axis: Axis, at_edge: Floats) -> None:
        area, scale, x = self.area, self.ui_scale, self.x_of(inf)
        last = branch.profiles[:, -1] if branch.limit is None else branch.limit
        ends = [(series, self.at(0, last[series.row]).y()) for series in axis.drawn]
        beside = area.adjusted(0, 0, x - area.right(), 0)
        label_ends(self.page, self, ends, beside, marked=False, within=self._before_strip)
        if branch.limit is None:
            return
        below = area.bottom() + 16 * scale
        self.page.text(x + 4 * scale, below, "limit", self.font_of(14), theme.MUTED, CENTRE)
        for series, y in ends:
            pen = theme.pen(theme.faded(series.colour, 0.4), 1.5 * theme.line_scale(self))
            self.page.line((area.right(), x), (self.at(0, at_edge[series.row]).y(), y), pen)
            self.page.markers(x, y, series.shape, series.colour, 5 * scale, hollow=True)

    def _draw_estimates(self) -> None:
        """Flags, with the leftmost on top so that no pole crosses a label."""
        area, scale = self.area, self.ui_scale
        end = area.right() if self.is_zoomed else inf
        estimates = sorted(self.estimates, key=lambda estimate: estimate.lam)
        for at, estimate in enumerate(estimates):
            if estimate.high > estimate.low:
                edges = [self.x_of(estimate.low), self.x_of(estimate.high)]
                left, right = np.clip(edges, area.left(), end)
                band = theme.faded(theme.ACCENT, 0.14)
                self.behind.bars((left, right), (area.top(), area.bottom()), band)
            x = self.x_of(estimate.lam)
            y = area.top() + (at - len(estimates) + 0.7) * _FLAG_HEIGHT * scale
            if not area.left() - 1 <= x <= end:
                continue
            colour = theme.INK if estimate.own else theme.MUTED
            pole = theme.ruler(theme.faded(colour, 1 if estimate.own else 0.45), scale)
            self.behind.line(x, (y - 7 * scale, area.bottom()), pole)
            font, label = self.font_of(14, bold=estimate.own), estimate.label
            if x + width_of(label, font) + 6 * scale < area.right():
                self.page.text(x + 5 * scale, y, label, font, colour, LEFT)
            else:
                self.page.text(x - 5 * scale, y, label, font, colour, RIGHT, x - area.left())

    def draw_overlay(self) -> None:
        if self.branch is None or self._axis is None:
            return
        self.draw_cursor(x := self.x_of(self.lam))
        if self.profile is None:
            return
        for series in self._axis.drawn:
            at = QPointF(x, self.at(0, self.profile[series.row]).y())
            if not self.is_zoomed or self.area.contains(at):
                self.overlay.markers(x, at.y(), series.shape, series.colour, 5 * self.ui_scale)

    def _lambda_at(self, point: QPointF) -> float:
        place, (low, high) = min(max(self.value_at(point)[0], 0.0), 1.0), self.ranges[0]
        digits = 3 + round(-log10(high - low))
        return float(f"{self.lambda_scale.lam(place):.{digits}g}")

    def read_out(self, point: QPointF) -> ReadOut | None:
        lam = self._lambda_at(point)
        if self.branch is None or self._axis is None or not (found := self.branch.crossings(lam)):
            return None
        return ReadOut(f"Lambda {lam:g}", series_rows(self._axis.drawn, found))

    def pick(self, point: QPointF) -> None:
        if self.branch is not None:
            at_limit = self.branch.limit is not None and point.x() > self.x_of(1e308)
            self.picked.emit(inf if at_limit else self._lambda_at(point), self.value_at(point)[1])
