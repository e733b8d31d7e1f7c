"""Knobs on the branches, which slide from probability 0 near the node to 1 at the far end."""

from dataclasses import dataclass
from math import hypot

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from core.arrays import Floats
from core.game.profiles import shown_rows
from gui import theme
from gui.game.tree.drawing import TreeDrawing

_SHORTEST_DRAG = 60  # pixels from 0 to 1; on a shorter track, a drag takes twice this


@dataclass(frozen=True)
class Grip:
    """Lets the play on the tree be changed."""

    period: int
    grain: float  # the least change that the rule can hold
    counts: str | None


class Handles(QObject):
    grabbed = Signal()
    moved = Signal(int, object, int, float)  # the period, its play, the row and its probability

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.grip: Grip | None = None
        self.knobs: dict[int, tuple[int, QPointF, QPointF]] = {}  # a row, a place and its track
        self._play: Floats | None = None
        self._chosen = 0  # the row that the keys move
        self._keyed = False  # that row is marked once the keys have been used
        self._drag: tuple[Grip, Floats, QPointF, QPointF] | None = None

    def follow(self, play: Floats | None, is_new_game: bool) -> None:
        """Input can come before the next paint, and a tree that is out of sight gets none."""
        self._play = play
        if is_new_game:
            self.knobs, self._drag = {}, None

    def paint(self, painter: QPainter, drawing: TreeDrawing, focused: bool) -> None:
        self.knobs = {}
        if self.grip is None or drawing.play is None:
            return
        points, shown = drawing.points(), set(shown_rows(drawing.game, self.grip.counts))
        for node in drawing.in_sight:
            if (row := drawing.game.row_into[node]) not in shown:
                continue
            ends = (QPointF(*points[end]) for end in (drawing.layout.parents[node], node))
            low, high = drawing.track(*ends)
            place = low + (high - low) * float(drawing.play[row])
            self.knobs[node] = row, place, high - low
        radius = (2 + drawing.node_radius / 3) * drawing.scale
        for node, (row, place, _) in self.knobs.items():
            colour = drawing.colour(drawing.layout.parents[node])
            if focused and self._keyed and row == self._row():
                painter.setPen(theme.pen(theme.INK, 1.5 * drawing.scale))
                painter.setBrush(QColor(theme.MARKED))
                painter.drawEllipse(place, 1.8 * radius, 1.8 * radius)
            painter.setPen(theme.pen(colour, radius / 2.6))
            painter.setBrush(QColor(theme.PAPER))
            painter.drawEllipse(place, radius, radius)

    def _rows(self) -> list[int]:
        return sorted({row for row, _, _ in self.knobs.values()})

    def _row(self) -> int:
        return self._chosen if self._chosen in self._rows() else self._rows()[0]

    def at(self, point: QPointF, scale: float) -> int | None:
        apart = {n: hypot(*(place - point).toTuple()) for n, (_, place, _) in self.knobs.items()}
        nearest = min(apart, key=apart.__getitem__, default=None)
        return nearest if nearest is not None and apart[nearest] < 12 * scale else None

    def press(self, point: QPointF, scale: float) -> bool:
        node = self.at(point, scale)
        if node is None or self.grip is None or self._play is None:
            return False
        self._chosen, _, track = self.knobs[node]
        if (length := hypot(*track.toTuple())) < _SHORTEST_DRAG * scale:
            track = track * (2 * _SHORTEST_DRAG * scale / max(length, 1e-9))
        self._drag = self.grip, self._play, point, track
        self.grabbed.emit()
        return True

    def drag(self, point: QPointF) -> bool:
        if self._drag is None:
            return False
        grip, play, start, track = self._drag
        if point != start:
            along = QPointF.dotProduct(point - start, track) / QPointF.dotProduct(track, track)
            self._move(grip, play, along)
        return True

    def release(self) -> None:
        self._drag = None

    def key(self, key: int, large: bool) -> bool:
        """Up and down pick a probability; left and right change it."""
        if not self.knobs or self.grip is None or self._play is None:
            return False
        rows, self._chosen = self._rows(), self._row()
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            at = rows.index(self._chosen) + (1 if key == Qt.Key.Key_Down else -1)
            self._chosen = rows[at % len(rows)]
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.grabbed.emit()
            change = self.grip.grain * (10 if large else 1)
            self._move(self.grip, self._play, change if key == Qt.Key.Key_Right else -change)
        else:
            return False
        self._keyed = True
        return True

    def _move(self, grip: Grip, play: Floats, change: float) -> None:
        grains = round(1 / grip.grain)
        probability = round((float(play[self._chosen]) + change) * grains) / grains
        self.moved.emit(grip.period, play, self._chosen, min(max(probability, 0.0), 1.0))
