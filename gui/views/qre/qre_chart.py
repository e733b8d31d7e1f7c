"""The principal branch of quantal response, running from lambda 0 into its limit."""

from dataclasses import dataclass
from math import asinh, ceil, inf, log10, sinh

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from core.analysis.marks import Mark
from core.arrays import Floats
from core.solve.qre import Branch
from gui import theme
from gui.plots.annotations import spread_out
from gui.plots.chart import Axes, Chart, Scale
from gui.plots.equilibrium_strip import SetColumns, strip_width
from gui.plots.ticks import round_ticks, tick_text
from gui.theme.drawing import CENTRE, LEFT, RIGHT, draw_marker, draw_text, text_width
from gui.theme.series import Axis

_LIMIT_ROOM, _LABEL_ROOM, _FLAG_HEIGHT = 46, 88, 18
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

    def ticks(self) -> tuple[tuple[float, str], ...]:
        if self.unit is None:
            values = round_ticks(0, self.end * (1 + 1e-9), 6)
        else:
            first, last = round(log10(2 * self.unit)), round(log10(self.end))
            values = [0, *(10.0**at for at in range(last, first - 1, -ceil((last - first) / 6)))]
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
        self.branch, self._axis, self.marks, self.lambda_scale = branch, axis, marks, scale
        title = "Lambda, on a logarithmic scale" if scale.unit else "Lambda"
        across = Scale(title, 0, 1, scale.ticks() if branch else ())
        room = _LIMIT_ROOM + self._label_room + strip_width(len(marks))
        self.axes = Axes("Principal branch", across, Scale(axis.title, -0.04, 1.04), room)
        self.update()

    @property
    def area(self) -> QRectF:
        return super().area.adjusted(0, self.flag_rows * _FLAG_HEIGHT * self.scale, 0, 0)

    @property
    def _label_room(self) -> float:
        longest = max((len(s.label) for s in self._axis.drawn), default=0) if self._axis else 0
        return min(max(_LABEL_ROOM, 30 + 7.2 * longest), 170)

    def x_of(self, lam: float) -> float:
        """A lambda past the plot's end stands on the way to the limit."""
        if lam <= self.lambda_scale.end:
            return self.at(self.lambda_scale.place(lam), 0).x()
        return self.area.right() + _LIMIT_ROOM * self.scale * (1 if lam == inf else 0.5)

    def draw(self, painter: QPainter) -> None:
        area, branch, axis = self.area, self.branch, self._axis
        assert axis is not None
        room = QRectF(area)
        room.setRight(self.width())
        room.setLeft(self.width() - strip_width(len(self.marks)) * self.scale)
        columns = SetColumns(self, axis.drawn, "probabilities", lambda y: self.at(0, y).y())
        columns.draw(painter, self.marks, room)
        if branch is None:
            painter.setFont(theme.font(self))
            painter.setPen(QColor(theme.MUTED))
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(area.adjusted(0, 0, 0, -area.height() / 4), centred, self.problem)
            return
        self._draw_estimates(painter)
        self._draw_lines(painter, branch, axis)
        self._draw_limit(painter, branch, axis)
        x = self.x_of(self.lam)
        painter.setPen(theme.ruler(theme.faded(theme.INK, 0.6), 1.5 * self.scale))
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        for series in axis.drawn if self.profile is not None else ():
            assert self.profile is not None
            at = QPointF(x, self.at(0, self.profile[series.row]).y())
            draw_marker(painter, at, series.shape, series.colour, 5 * self.scale)

    def _draw_lines(self, painter: QPainter, branch: Branch, axis: Axis) -> None:
        lambdas, profiles = branch.up_to(self.lambda_scale.end)
        places = self.lambda_scale.places(lambdas)
        width = 2.8 if len(axis.drawn) <= 8 else 1.8
        for series in axis.drawn:
            self.line(painter, places, profiles[series.row], series.colour, width)
        if branch.limit is not None:
            beyond = np.array([1, 1 + _LIMIT_ROOM * self.scale / self.area.width()])
            for series in axis.drawn:
                ends = np.array([profiles[series.row, -1], branch.limit[series.row]])
                self.line(painter, beyond, ends, theme.faded(series.colour, 0.4), 1.5)

    def _draw_limit(self, painter: QPainter, branch: Branch, axis: Axis) -> None:
        area, scale, x = self.area, self.scale, self.x_of(inf)
        ends = branch.profiles[:, -1] if branch.limit is None else branch.limit
        heights = [self.at(0, ends[series.row]).y() for series in axis.drawn]
        painter.setFont(theme.font(self, 14))
        below = QPointF(x + 4 * scale, area.bottom() + 17 * scale)
        draw_text(painter, below, "limit" * (branch.limit is not None), theme.MUTED, CENTRE)
        painter.setFont(theme.font(self, bold=True))
        places = spread_out(heights, 19 * scale, area.top(), area.bottom())
        for series, height, place in zip(axis.drawn, heights, places, strict=True):
            if branch.limit is not None:
                draw_marker(
                    painter, QPointF(x, height), series.shape, series.colour, 5 * scale, True
                )
            at, room = QPointF(x + 13 * scale, place), (self._label_room - 17) * scale
            draw_text(painter, at, series.label, series.colour, room=room)

    def _draw_estimates(self, painter: QPainter) -> None:
        """Flags, with the leftmost on top so that no pole crosses a label."""
        area, scale = self.area, self.scale
        estimates = sorted(self.estimates, key=lambda estimate: estimate.lam)
        for at, estimate in enumerate(estimates):
            x, y = (
                self.x_of(estimate.lam),
                area.top() + (at - len(estimates) + 0.7) * _FLAG_HEIGHT * scale,
            )
            colour = theme.INK if estimate.own else theme.MUTED
            if estimate.high > estimate.low:
                band = QRectF(area)
                band.setLeft(self.x_of(estimate.low))
                band.setRight(self.x_of(estimate.high))
                painter.fillRect(band, theme.faded(theme.ACCENT, 0.14))
            painter.setPen(theme.ruler(theme.faded(colour, 1 if estimate.own else 0.45), scale))
            painter.drawLine(QPointF(x, y - 7 * scale), QPointF(x, area.bottom()))
            painter.setFont(theme.font(self, 14, bold=estimate.own))
            fits = x + text_width(painter, estimate.label) + 6 * scale < area.right()
            beside = QPointF(x + (5 if fits else -5) * scale, y)
            room = area.right() - x if fits else x - area.left()
            draw_text(painter, beside, estimate.label, colour, LEFT if fits else RIGHT, room)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.branch is None:
            return
        place, probability = self.value_at(event.position())
        lam = float(f"{self.lambda_scale.lam(min(max(place, 0.0), 1.0)):.3g}")
        at_limit = self.branch.limit is not None and event.position().x() > self.x_of(1e308)
        self.picked.emit(inf if at_limit else lam, probability)
