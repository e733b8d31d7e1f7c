"""Distributions over the actions of one information set, side by side."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF

from gui import theme
from gui.plots.axes import Axes, Scale, Ticks, round_ticks
from gui.plots.chart import Chart
from gui.plots.distribution import ActionAxis, Distribution, top_share
from gui.plots.labels import ReadOut, number_text
from gui.theme.drawing import width_of

_FILLED = 0.84  # of an action's room
_LEAST_OUTLINED, _LEAST_BAR = 7, 2.5  # pixels


class Histogram(Chart):
    has_baseline = True

    def __init__(self, name: str = "Histogram") -> None:
        super().__init__(name)
        self.action_axis: ActionAxis
        self.distributions: Sequence[Distribution] = ()
        self.setToolTip("")  # it would cover the read-out

    def show_distributions(
        self,
        title: str,
        actions: ActionAxis,
        distributions: Sequence[Distribution],
        top: float | None = None,
    ) -> None:
        """Give `top`, the highest share, to keep the axis still while the cursor moves."""
        self.action_axis, self.distributions = actions, distributions
        top = top or top_share(*(each.shares[actions.rows] for each in distributions))
        up = Scale("Share", 0, 1.04 * top, _percentages, zooms=False)
        self.setAccessibleDescription(" ".join(map(self._in_words, distributions)))
        self.show_axes(Axes(title, actions.scale(), up))

    def _in_words(self, each: Distribution) -> str:
        shares = np.nan_to_num(each.shares[self.action_axis.rows])
        name = self.action_axis.names[shares.argmax()]
        return f"{each.label}: most often {name}, with {shares.max():.0%}."

    def margins(self) -> QMarginsF:
        return QMarginsF(super().margins().left(), 30, 12, 42)

    def draw_titles(self) -> None:
        """Several distributions are named in place of the axis, as far as there is room."""
        assert self.axes is not None
        if len(self.distributions) < 2:
            super().draw_titles()
            return
        scale, font, area = self.ui_scale, self.font_of(14), self.area
        x, y = area.left(), 15 * scale
        x = self.page.text(x, y, self.axes.title, self.font_of(16, True), room=area.width() / 2)
        needed = [width_of(each.label, font) + 1 for each in self.distributions]
        fitting = max(self.width() - x - 28 * scale * len(needed), 0) / sum(needed)
        for each, width in zip(self.distributions, needed, strict=True):
            swatch = QRectF(x + 12 * scale, y - 5 * scale, 11 * scale, 11 * scale)
            colour = self.action_axis.colour(each)
            pen = theme.pen(colour, 1.2 * scale, dashed=True) if each.dashed else None
            self.page.panel(swatch, theme.faded(colour, 0.2 if each.dashed else 1), pen=pen)
            x = self.page.text(x + 28 * scale, y, each.label, font, room=width * fitting)
        below = self.height() - 10.5 * scale
        self.page.text(area.center().x(), below, self.axes.x.title, font, theme.MUTED, 0.5)

    def shown(self) -> list[Distribution]:
        return list(self.distributions)

    def draw(self) -> None:
        """Where bars would be too thin to tell apart, all but the first become outlines."""
        rows, count, scale = self.action_axis.rows, len(self.distributions), self.ui_scale
        pixels = _FILLED * self.area.width() / np.ptp(self.ranges[0]) / scale
        least = _LEAST_OUTLINED if any(each.dashed for each in self.distributions) else _LEAST_BAR
        bars = count if pixels >= least * count else 1
        for turn, each in enumerate(self.shown()):
            shares, colour = np.nan_to_num(each.shares[rows]), self.action_axis.colour(each)
            if turn >= bars or (each.dashed and pixels < least):
                steps = np.arange(len(rows) + 1).repeat(2)[1:-1] - 0.5
                self.line(steps, shares.repeat(2), colour, 1.6, each.dashed)
                continue
            played = np.flatnonzero(shares > 1e-4)
            left, width = played + _FILLED * (turn / bars - 0.5), _FILLED / bars
            pen = theme.pen(colour, 1.4 * scale, dashed=True) if each.dashed else None
            fill = theme.faded(colour, 0.2 if each.dashed else 0.9)
            self.data.bars((left, left + width), (0, shares[played]), fill, pen)

    def read_out(self, point: QPointF) -> ReadOut | None:
        actions = self.action_axis
        place = actions.nearest(self.value_at(point)[0])
        rows = [
            (each.label, actions.colour(each), number_text(each.shares[actions.rows[place]]))
            for each in self.distributions
        ]
        return ReadOut(f"{actions.title} {actions.names[place]}", rows)


def _percentages(low: float, high: float, most: float) -> Ticks:
    return [(share, f"{100 * share:g}%") for share in round_ticks(low, high, most)]
