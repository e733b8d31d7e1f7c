"""Two players' payoffs against each other, and the key to the marks."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.arrays import Floats
from core.errors import listed
from core.game.tree import Game
from core.geometry.payoff_space import EquilibriumPayoffs, ObservedPayoffs, Plane
from gui import theme
from gui.plots.chart import Axes, Chart, Scale
from gui.theme.drawing import CIRCLE, draw_marker, draw_text, text_width

MOST_TREATMENTS = 6
_KINDS = {
    "yes": "Perfect equilibrium",
    "partly": "Partly perfect set",
    "no": "Imperfect equilibrium",
    "undecided": "Nash equilibrium",
}
_RINGS = {"yes": Qt.PenStyle.SolidLine, "no": Qt.PenStyle.DotLine, "partly": Qt.PenStyle.DashLine}
_KEY_LINE, _SWATCH = 21, 28

_Swatch = Callable[[QPainter, QPointF, float], None]


def padded(title: str, values: Floats, share: float = 0.09) -> Scale:
    low, high = float(values.min()), float(values.max())
    room = share * (high - low) if high - low > 1e-9 * abs(high) else max(abs(high), 1.0)
    return Scale(title, low - room, high + room)


def _frontier_colour(opacity: float) -> QColor:
    return theme.faded(theme.OUTCOMES[3], opacity)


def _draw_outcome(painter: QPainter, at: QPointF, scale: float) -> None:
    draw_marker(painter, at, CIRCLE, theme.INK, 3.4 * scale)


def _draw_ring(kind: str, painter: QPainter, at: QPointF, scale: float) -> None:
    pen = theme.pen(theme.INK, (2.0 if kind in _RINGS else 1.0) * scale)
    pen.setStyle(_RINGS.get(kind, Qt.PenStyle.SolidLine))
    painter.setPen(pen)
    painter.drawEllipse(at, 8 * scale, 8 * scale)


def _draw_observed(index: int, painter: QPainter, at: QPointF, scale: float) -> None:
    colour = theme.OUTCOMES[(1, 4, 2, 5, 7, 6)[index]]
    draw_marker(painter, at, (4, 5, 6, 1, 2, 0)[index], colour, 4.6 * scale)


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
        self.axes = Axes("", across, up)
        self.update()

    def draw(self, painter: QPainter) -> None:
        assert self.plane is not None
        plane, scale, both = self.plane, self.scale, list(self.plane.pair)
        self._shape(painter, plane.feasible, theme.faded(theme.ACCENT, 0.09), theme.RULE, 1.5)
        spots = [QPointF(x, y) for x, y in np.array(self.pixels(*plane.outcomes)).T.tolist()]
        if not plane.names:  # a crowd stays in the background
            painter.setPen(QPen(theme.faded(theme.INK, 0.35), 2.4 * scale))
            painter.drawPoints(spots)
        for face in plane.frontier:
            self._shape(painter, face, _frontier_colour(0.22), _frontier_colour(1), 4)
            if face.shape[1] == 1:
                draw_marker(painter, self.at(*face[:, 0]), CIRCLE, theme.OUTCOMES[3], 6.5 * scale)
        taken = []
        for kind, pieces in self.equilibria.sets:
            for piece in pieces:
                across, up = piece[both]
                self.line(painter, across, up, theme.INK, 1.6, dashed=kind == "no")
            ends = [self.at(*piece[both, end]) for piece in pieces[:1] for end in (0, -1)]
            for at in {end.toPoint().toTuple(): end for end in ends}.values():
                _draw_ring(kind, painter, at, scale)
                taken.append(at)
        for at in spots if plane.names else ():
            _draw_outcome(painter, at, scale)
        for index, seen in enumerate(self.observed):
            taken.append(self.at(*seen.payoffs[both]))
            _draw_observed(index, painter, taken[-1], scale)
        if plane.names:
            self._name_outcomes(painter, spots, plane, taken)

    def _shape(
        self, painter: QPainter, outline: Floats, fill: QColor, edge: str | QColor, width: float
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the edge covers the steps
        painter.fillPath(pg.arrayToQPath(*self.pixels(*outline)), fill)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.line(painter, outline[0], outline[1], edge, width)

    def _name_outcomes(
        self, painter: QPainter, spots: list[QPointF], plane: Plane, marks: list[QPointF]
    ) -> None:
        """Each name takes the first free place around its point, or is left out."""
        scale, together = self.scale, dict[tuple[int, int], list[str]]()
        for at, name in zip(spots, plane.names, strict=True):
            together.setdefault((round(at.x()), round(at.y())), []).append(name)
        size = 7 * scale
        taken = [QRectF(p.x() - size, p.y() - size, 2 * size, 2 * size) for p in spots + marks]
        for face in plane.frontier:
            for edge in pairwise(np.array(self.pixels(*face)).T):
                along = np.linspace(edge[0], edge[1], 30).tolist()
                taken += [QRectF(x - 1, y - 1, 2, 2) for x, y in along]
        painter.setFont(theme.font(self, 14))
        page = QRectF(self.rect()).adjusted(self.area.left() - 6 * scale, 24 * scale, 0, 0)
        page.setBottom(self.area.bottom() + 9 * scale)  # above the numbers on the axis
        for (x, y), here in together.items():
            text = ", ".join(here) if len(here) <= 3 else listed(here, most=1)
            width, height, gap = min(text_width(painter, text), 190 * scale), 15 * scale, 11 * scale
            beside = [(gap, -height / 2), (-gap - width, -height / 2)]
            around = [(-width / 2, -gap - height), (-width / 2, gap)]
            places = beside[:: 1 if x > self.area.center().x() else -1] + around
            for box in (QRectF(x + dx, y + dy, width, height) for dx, dy in places):
                if page.contains(box) and not any(map(box.intersects, taken)):
                    draw_text(painter, QPointF(box.left(), box.center().y()), text, room=width + 1)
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

        self.entries = [("Outcome", _draw_outcome)]
        if plane.feasible.size:
            self.entries.append(("Feasible", patch(lambda: theme.faded(theme.ACCENT, 0.14), 13)))
        if plane.frontier:
            self.entries.append(("Pareto efficient", patch(lambda: _frontier_colour(1), 4)))
        kinds = dict.fromkeys(kind for kind, _ in equilibria.sets)
        self.entries += [(_KINDS[kind], partial(_draw_ring, kind)) for kind in kinds]
        self.entries += [
            (f"Mean of {seen.treatment or 'the data'}", partial(_draw_observed, index))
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
