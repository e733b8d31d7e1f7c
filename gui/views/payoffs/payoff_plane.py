"""Two players' payoffs against each other, and the key to the marks."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.arrays import Floats
from core.errors import listed
from core.game.tree import Game
from core.geometry.payoff_space import EquilibriumPayoffs, ObservedPayoffs, Plane
from gui import theme
from gui.plots.axes import Axes, padded
from gui.plots.chart import Chart
from gui.plots.key import Entry
from gui.theme.drawing import CIRCLE, draw_marker, width_of
from gui.theme.series import Series, dot

MOST_TREATMENTS = 6
_KINDS = {
    "yes": "Perfect equilibrium",
    "partly": "Partly perfect set",
    "no": "Imperfect equilibrium",
    "undecided": "Nash equilibrium",
}
_RINGS = {"yes": Qt.PenStyle.SolidLine, "no": Qt.PenStyle.DotLine, "partly": Qt.PenStyle.DashLine}
_OUTCOME_RADIUS, _OBSERVED_RADIUS, _RING_RADIUS = 3.4, 4.6, 8


def _frontier_colour(opacity: float) -> QColor:
    return theme.faded(theme.OUTCOMES[3], opacity)


def _observed(index: int) -> Series:
    return Series(index, "", theme.OUTCOMES[(1, 4, 2, 5, 7, 6)[index]], (4, 5, 6, 1, 2, 0)[index])


def _ring_pen(kind: str, scale: float) -> QPen:
    pen = theme.pen(theme.INK, (2.0 if kind in _RINGS else 1.0) * scale)
    pen.setStyle(_RINGS.get(kind, Qt.PenStyle.SolidLine))
    return pen


class PayoffPlane(Chart):
    def __init__(self) -> None:
        super().__init__("Payoff plot", "What each outcome and equilibrium pays two players.")
        self.plane: Plane | None = None
        self.equilibria = EquilibriumPayoffs(())
        self.observed: tuple[ObservedPayoffs, ...] = ()

    def show_plane(self, game: Game, plane: Plane) -> None:
        self.plane = plane
        across, up = (
            padded(f"Payoff of {game.player_names[player]}", game.payoff_table[player])
            for player in plane.pair
        )
        self.show_axes(Axes("", across, up))

    def draw(self) -> None:
        assert self.plane is not None
        plane, both = self.plane, list(self.plane.pair)
        across, up = plane.outcomes
        self._shape(plane.feasible, theme.faded(theme.ACCENT, 0.09), theme.RULE, 1.5)
        for face in plane.frontier:
            self._shape(face, _frontier_colour(0.22), _frontier_colour(1), 4)
            if face.shape[1] == 1:
                self.markers(face[0], face[1], dot(theme.OUTCOMES[3]), 6.5)
        taken = []
        for kind, pieces in self.equilibria.sets:
            with_gaps = [
                np.pad(piece[both], ((0, 0), (0, 1)), constant_values=np.nan) for piece in pieces
            ]
            if with_gaps:
                x, y = np.hstack(with_gaps)
                self.line(x, y, theme.INK, 1.6, dashed=kind == "no")
            ends = [self.at(*piece[both, end]) for piece in pieces[:1] for end in (0, -1)]
            for at in {end.toPoint().toTuple(): end for end in ends}.values():
                self._draw_ring(kind, at)
                taken.append(at)
        outcome = dot(theme.INK)
        if plane.names:
            self.markers(across, up, outcome, _OUTCOME_RADIUS)
        else:  # a crowd stays in the background
            self.markers(across, up, outcome, 1.4, opacity=0.35)
        for index, seen in enumerate(self.observed):
            x, y = seen.payoffs[both]
            self.markers(x, y, _observed(index), _OBSERVED_RADIUS)
            taken.append(self.at(x, y))
        if plane.names:
            self._name_outcomes(plane, taken)

    def _shape(self, outline: Floats, fill: QColor, edge: str | QColor, width: float) -> None:
        self.data.polygon(outline[0], outline[1], fill)
        self.line(outline[0], outline[1], edge, width)

    def _draw_ring(self, kind: str, at: QPointF) -> None:
        if self.area.contains(at):
            ring = _RING_RADIUS * self.ui_scale * np.exp(2j * np.pi * np.linspace(0, 1, 33))
            self.page.line(at.x() + ring.real, at.y() + ring.imag, _ring_pen(kind, self.ui_scale))

    def _name_outcomes(self, plane: Plane, marks: list[QPointF]) -> None:
        """Each name takes the first free place around its point, or is left out."""
        scale, together = self.ui_scale, dict[tuple[int, int], list[str]]()
        spots = [self.at(x, y) for x, y in plane.outcomes.T]
        for at, name in zip(spots, plane.names, strict=True):
            if self.area.contains(at):
                together.setdefault((round(at.x()), round(at.y())), []).append(name)
        size = 7 * scale
        taken = [QRectF(p.x() - size, p.y() - size, 2 * size, 2 * size) for p in spots + marks]
        for face in plane.frontier:
            for edge in pairwise(np.array(self.pixels(*face)).T):
                along = np.linspace(edge[0], edge[1], 30).tolist()
                taken += [QRectF(x - 1, y - 1, 2, 2) for x, y in along]
        font = self.font_of(14)
        page = QRectF(self.rect()).adjusted(self.area.left() - 6 * scale, 24 * scale, 0, 0)
        page.setBottom(self.area.bottom() + 9 * scale)  # above the numbers on the axis
        for (x, y), here in together.items():
            text = ", ".join(here) if len(here) <= 3 else listed(here, most=1)
            width, height, gap = min(width_of(text, font), 190 * scale), 15 * scale, 11 * scale
            beside = [(gap, -height / 2), (-gap - width, -height / 2)]
            around = [(-width / 2, -gap - height), (-width / 2, gap)]
            places = beside[:: 1 if x > self.area.center().x() else -1] + around
            for box in (QRectF(x + dx, y + dy, width, height) for dx, dy in places):
                if page.contains(box) and not any(map(box.intersects, taken)):
                    self.page.text(box.left(), box.center().y(), text, font, room=width + 1)
                    taken.append(box)
                    break


def key_entries(
    plane: Plane, equilibria: EquilibriumPayoffs, observed: tuple[ObservedPayoffs, ...]
) -> list[Entry]:
    """Each swatch finds its colour as it is painted, since an export changes the theme."""
    entries = [Entry("Outcome", _outcome_swatch)]
    if plane.feasible.size:
        entries.append(Entry("Feasible", _feasible_swatch))
    if plane.frontier:
        entries.append(Entry("Pareto efficient", _frontier_swatch))
    for kind in dict(equilibria.sets):
        entries.append(Entry(_KINDS[kind], partial(_ring_swatch, kind)))
    for at, seen in enumerate(observed):
        name = seen.treatment or "the data"
        entries.append(Entry(f"Mean of {name}", partial(_observed_swatch, at)))
    return entries


def _outcome_swatch(painter: QPainter, at: QPointF, scale: float) -> None:
    draw_marker(painter, at, CIRCLE, theme.INK, _OUTCOME_RADIUS * scale)


def _feasible_swatch(painter: QPainter, at: QPointF, scale: float) -> None:
    corner = QPointF(10, 6.5) * scale
    painter.fillRect(QRectF(at - corner, at + corner), theme.faded(theme.ACCENT, 0.14))


def _frontier_swatch(painter: QPainter, at: QPointF, scale: float) -> None:
    corner = QPointF(10, 2) * scale
    painter.fillRect(QRectF(at - corner, at + corner), _frontier_colour(1))


def _ring_swatch(kind: str, painter: QPainter, at: QPointF, scale: float) -> None:
    painter.setPen(_ring_pen(kind, scale))
    painter.drawEllipse(at, _RING_RADIUS * scale, _RING_RADIUS * scale)


def _observed_swatch(index: int, painter: QPainter, at: QPointF, scale: float) -> None:
    series = _observed(index)
    draw_marker(painter, at, series.shape, series.colour, _OBSERVED_RADIUS * scale)
