"""One choice between three actions: its arrows, equilibria, paths and data."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from core.arrays import Floats
from core.geometry.triangles import (
    CORNERS,
    HEIGHT,
    Triangles,
    drawn_path,
    mixture_at,
    nearest_mixture,
)
from gui import theme
from gui.plots.axes import Axes, Scale, no_ticks
from gui.plots.chart import Chart
from gui.plots.labels import ReadOut, number_text
from gui.plots.layer import Layer
from gui.theme.drawing import CENTRE, LEFT, RIGHT
from gui.theme.series import dot
from gui.views.space.canvas import ARROWS
from gui.views.space.layers import colour_of
from gui.views.space.scene import Item

_PAD, _TOP, _BOTTOM = 0.035, 46, 22
_LONGEST_ARROW, _THIN_FROM, _MOST_DOTS, _HEAD_SPACING = 0.055, 600, 60, 0.55
_SETS = ("perfect", "imperfect", "nash")
_KEY_MOVES = np.array([[0, 2], [-1, -1], [1, -1]]) / 100  # to the right, and up


def path_colour(number: int) -> str:
    """Of rules side by side, the first has the colour of the legend."""
    return theme.OUTCOMES[(3, 2, 1, 0, 5)[number - 1]] if number else colour_of("path")


class Triangle(Chart):
    picked = Signal(object)  # a mixture

    def __init__(self, place: int) -> None:
        super().__init__("Triangle", "Click, drag or press the arrow keys to set the start.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self._field = Layer(self.addItem, -1500)  # the arrows: over the ground, under the data
        self._place, self._own = place, slice(3 * place, 3 * place + 3)
        self._items: Sequence[Item] = ()
        self._start, self._period = np.full(3, 1 / 3), 1
        self._names: tuple[str, ...] = ()
        self._player = 0
        self.arrows: tuple[Floats, Floats] | None = None  # mixtures, and their changes

    def show_items(self, triangles: Triangles, items: Sequence[Item], start: Floats) -> None:
        game, index = triangles.game, triangles.sets[self._place]
        self._items, self._start = items, start[self._own]
        self._names, self._player = game.infosets[index].names, game.infosets[index].player
        self.setAccessibleName(f"Triangle of {game.mover_name(index)}")
        across, up = (Scale("", -_PAD, end + _PAD, no_ticks) for end in (1, HEIGHT))
        self.show_axes(Axes(game.mover_name(index), across, up))

    def show_cursor(self, period: int, arrows: tuple[Floats, Floats] | None) -> None:
        self._period, self.arrows = period, arrows
        self.redraw_overlay()

    def margins(self) -> QMarginsF:
        """They keep the sides equal."""
        room, shape = self.size().toSizeF() / self.ui_scale, (HEIGHT + 2 * _PAD) / (1 + 2 * _PAD)
        width = min(room.width(), (room.height() - _TOP - _BOTTOM) / shape)
        across = (room.width() - width) / 2
        up = (room.height() - _TOP - _BOTTOM - width * shape) / 2
        return QMarginsF(across, _TOP + up, across, _BOTTOM + up)

    def draw_titles(self) -> None:
        assert self.axes is not None
        area, scale, colour = self.area, self.ui_scale, theme.player_colour(self._player)
        x, font = area.center().x(), self.font_of()
        bold, width = self.font_of(16, True), area.width()
        self.page.text(x, area.top() - 34 * scale, self.axes.title, bold, colour, CENTRE, width)
        top, left, right = (f"toward {name}" if self.is_zoomed else name for name in self._names)
        self.page.text(x, area.top() - 11 * scale, top, font, colour, CENTRE, width)
        below = area.bottom() + 10 * scale
        for name, end, align in ((left, area.left(), LEFT), (right, area.right(), RIGHT)):
            self.page.text(end, below, name, font, colour, align, 0.48 * width)

    def _flat(self, piece: Floats) -> Floats:
        """In the plane, without the points at which this choice is not known."""
        own = piece[self._own]
        flat: Floats = CORNERS @ own[:, ~np.isnan(own).any(axis=0)]
        return flat

    def draw(self) -> None:
        rim = CORNERS[:, [0, 1, 2, 0]]
        if not self.is_zoomed:  # this layer is not clipped
            self.behind.polygon(*self.pixels(rim[0], rim[1]), theme.paint_of(theme.GROUND))
        self.line(rim[0], rim[1], theme.player_colour(self._player), 1.2)
        observed = [item for item in self._items if item.style == "observed"]
        for item in (item for item in self._items if item.style not in ("path", "mean")):
            for line in (line for line in map(self._flat, item.pieces) if line.size):
                if item.style in _SETS:
                    self._draw_set(line, colour_of(item.style))
                else:
                    self.line(line[0], line[1], colour_of(item.style), 2.2)
        for item in observed:
            dots, series = self._flat(item.pieces[0]), dot(colour_of("observed"))
            if dots.shape[1] <= _MOST_DOTS:
                self.markers(dots[0, 1:], dots[1, 1:], series, 3.2)
            self.markers(dots[0, :1], dots[1, :1], series, 5, hollow=True)
        for item, colour in self._paths():
            dashed = bool(observed) and item.style == "path"
            self._draw_path(drawn_path(item.pieces[0][self._own]), colour, dashed)

    def _paths(self) -> list[tuple[Item, str]]:
        paths = [item for item in self._items if item.style == "path"]
        means = [item for item in self._items if item.style == "mean"]
        coloured = [(item, path_colour(number)) for number, item in enumerate(paths)]
        return coloured + [(item, colour_of("mean")) for item in means]

    def _draw_set(self, line: Floats, colour: str) -> None:
        if line.shape[1] > 3:
            self.data.polygon(line[0], line[1], theme.faded(colour, 0.2))
        if np.ptp(line, axis=1).any():
            self.line(line[0], line[1], colour, 5)
        else:
            self.markers(line[0, :1], line[1, :1], dot(colour), 8.5)

    def _draw_path(self, line: Floats, colour: str, dashed: bool) -> None:
        """With a few arrowheads, so that a still picture shows which way it goes."""
        if line.shape[1] > _THIN_FROM or np.isnan(line).any():
            self.data.line(line[0], line[1], theme.pen(colour, 1))
            return
        self.line(line[0], line[1], colour, 2.2, dashed)
        steps = np.diff(line)
        along = np.append(0.0, np.hypot(*steps).cumsum())
        stops = np.arange(_HEAD_SPACING / 3, along[-1], max(_HEAD_SPACING, along[-1] / 8))
        tips = np.array([np.interp(stops, along, side) for side in line])
        moves = steps[:, np.searchsorted(along, stops) - 1]
        self._draw_arrows(self.page, tips, 1e-3 * moves / np.hypot(*moves), colour, 2.0, 8)

    def _draw_arrows(
        self, layer: Layer, middles: Floats, moves: Floats, colour: str, width: float, head: float
    ) -> None:
        """`head` is the longest that an arrow's head gets, in pixels."""
        (left, right), (low, high) = self.ranges
        x, y = middles
        seen = (left <= x) & (x <= right) & (low <= y) & (y <= high)
        tails, tips = (
            np.array([1, 1j]) @ self.pixels(*(middles + side * moves)[:, seen])
            for side in (-0.5, 0.5)
        )
        back = (tails - tips) / np.abs(tails - tips) * head * self.ui_scale
        head_ends = (tips + back * np.exp(turn * 1j) for turn in (-0.5, 0.5))
        ends = np.array([end for other in (tails, *head_ends) for end in (other, tips)]).T.ravel()
        layer.line(ends.real, ends.imag, theme.pen(colour, width * self.ui_scale), pairs=True)

    def draw_overlay(self) -> None:
        with self._field.drawing(self._is_exporting):
            if self.arrows is not None:
                at, moves = (CORNERS @ part for part in self.arrows)
                speed = np.hypot(*moves)
                at, moves, speed = at[:, speed > 0], moves[:, speed > 0], speed[speed > 0]
                moves *= _LONGEST_ARROW / np.sqrt(speed * speed.max(initial=0))
                self._draw_arrows(self._field, at, moves, theme.DISABLED, 1.3, 5)
        ring, layer = dot(theme.INK), self.overlay
        x, y = CORNERS @ self._start
        self.markers(x, y, ring, 5.5, hollow=True, layer=layer)
        for item, colour in self._paths():
            (path,) = item.pieces
            now = self._flat(path[:, min(self._period, path.shape[1]) - 1, None])
            if self._period > 1:
                self.markers(now[0], now[1], dot(theme.PAPER), 8, layer=layer)
            self.markers(now[0], now[1], dot(colour), 6 if self._period > 1 else 2.5, layer=layer)

    def pick(self, point: QPointF) -> None:
        """A press must be in the triangle or close to it. A drag may then go anywhere."""
        pressed = mixture_at(*self.value_at(point if self.pressed_at is None else self.pressed_at))
        if pressed.min() > -0.08:
            self.picked.emit(nearest_mixture(mixture_at(*self.value_at(point))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.picked.emit(nearest_mixture(self._start + _KEY_MOVES @ ARROWS[event.key()]))
        else:
            event.ignore()

    def read_out(self, point: QPointF) -> ReadOut | None:
        """The mixture under the pointer, or that of an equilibrium or an observation close by."""
        mixture, title, reach = mixture_at(*self.value_at(point)), "", 9 * self.ui_scale
        if mixture.min() < -0.02:
            return None
        mixture = nearest_mixture(mixture)
        for item in (item for item in self._items if item.style in (*_SETS, "observed")):
            known = np.hstack(item.pieces)[self._own]
            x, y = self.pixels(*CORNERS @ known)
            gaps = np.nan_to_num(np.hypot(x - point.x(), y - point.y()), nan=np.inf)
            if gaps.min() < reach:
                title = f"{item.label} equilibrium" if item.style in _SETS else item.label
                mixture, reach = known[:, gaps.argmin()], gaps.min()
        colour = theme.player_colour(self._player)
        pairs = zip(self._names, mixture.tolist(), strict=True)
        return ReadOut(title, [(name, colour, number_text(share)) for name, share in pairs])
