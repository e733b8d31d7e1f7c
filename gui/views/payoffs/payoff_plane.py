"""Two players' payoffs against each other, and the key to the marks."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Floats
from core.errors import listed
from core.game.tree import Game
from core.geometry.payoff_space import EquilibriumPayoffs, ObservedPayoffs, Plane
from gui import theme
from gui.plots.axes import Axes, Scale
from gui.plots.chart import Chart
from gui.theme.drawing import CIRCLE, draw_marker, draw_text, width_of
from gui.theme.series import Series

MOST_TREATMENTS = 6
_KINDS = {
    "yes": "Perfect equilibrium",
    "partly": "Partly perfect set",
    "no": "Imperfect equilibrium",
    "undecided": "Nash equilibrium",
}
_RINGS = {"yes": Qt.PenStyle.SolidLine, "no": Qt.PenStyle.DotLine, "partly": Qt.PenStyle.DashLine}
_KEY_LINE, _SWATCH = 21, 28
_OUTCOME_RADIUS, _OBSERVED_RADIUS, _RING_RADIUS = 3.4, 4.6, 8

_Swatch = Callable[[QPainter, QPointF, float], None]


def padded(title: str, values: Floats, share: float = 0.09) -> Scale:
    low, high = float(values.min()), float(values.max())
    room = share * (high - low) if high - low > 1e-9 * abs(high) else max(abs(high), 1.0)
    return Scale(title, low - room, high + room)


def _frontier_colour(opacity: float) -> QColor:
    return theme.faded(theme.OUTCOMES[3], opacity)


def _outcome() -> Series:
    return Series(0, "Outcome", theme.INK, CIRCLE)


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
                self.markers(face[0], face[1], Series(0, "", theme.OUTCOMES[3], CIRCLE), 6.5)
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
        if plane.names:
            self.markers(across, up, _outcome(), _OUTCOME_RADIUS)
        else:  # a crowd stays in the background
            self.markers(across, up, _outcome(), 1.4, opacity=0.35)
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


class PayoffKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.one_a_line = False
        self.entries: list[tuple[str, _Swatch]] = []
        self.setAccessibleName("Key to the payoff plot")
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_key(
        self, plane: Plane, equilibria: EquilibriumPayoffs, observed: tuple[ObservedPayoffs, ...]
    ) -> None:
        def patch(colour: Callable[[], QColor], height: float) -> _Swatch:
            return lambda painter, at, scale: painter.fillRect(
                QRectF(
                    at.x() - 10 * scale, at.y() - height * scale / 2, 20 * scale, height * scale
                ),
                colour(),
            )

        def marker(series: Callable[[], Series], radius: float) -> _Swatch:
            return lambda painter, at, scale: draw_marker(
                painter, at, series().shape, series().colour, radius * scale
            )

        def ring(kind: str, painter: QPainter, at: QPointF, scale: float) -> None:
            painter.setPen(_ring_pen(kind, scale))
            painter.drawEllipse(at, _RING_RADIUS * scale, _RING_RADIUS * scale)

        self.entries = [("Outcome", marker(_outcome, _OUTCOME_RADIUS))]
        if plane.feasible.size:
            self.entries.append(("Feasible", patch(lambda: theme.faded(theme.ACCENT, 0.14), 13)))
        if plane.frontier:
            self.entries.append(("Pareto efficient", patch(lambda: _frontier_colour(1), 4)))
        kinds = dict.fromkeys(kind for kind, _ in equilibria.sets)
        self.entries += [(_KINDS[kind], partial(ring, kind)) for kind in kinds]
        self.entries += [
            (
                f"Mean of {seen.treatment or 'the data'}",
                marker(partial(_observed, index), _OBSERVED_RADIUS),
            )
            for index, seen in enumerate(observed)
        ]
        self.updateGeometry()
        self.update()

    def _places(self, width: int) -> list[QPointF]:
        scale, metrics = theme.scale_of(self), QFontMetrics(theme.font(self, 14))
        places, x, y = [], 0.0, _KEY_LINE * scale / 2
        for text, _ in self.entries:
            needed = _SWATCH * scale + metrics.horizontalAdvance(text)
            if x and (self.one_a_line or x + needed > width):
                x, y = 0.0, y + _KEY_LINE * scale
            places.append(QPointF(x, y))
            x += needed + 12 * scale
        return places

    def heightForWidth(self, width: int) -> int:
        places = self._places(width)
        return round(places[-1].y() + _KEY_LINE * theme.scale_of(self) / 2) if places else 0

    def sizeHint(self) -> QSize:
        return QSize(1, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = theme.scale_of(self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(self, 14))
            for (text, swatch), at in zip(self.entries, self._places(self.width()), strict=True):
                if self.one_a_line:  # in line with the plot above
                    at += QPointF(40 * scale, 40 * scale)
                swatch(painter, at + QPointF(12 * scale, 0), scale)
                at += QPointF(_SWATCH * scale, 0)
                draw_text(painter, at, text, room=self.width() - at.x())
