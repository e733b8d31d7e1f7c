"""The tree's handles and payoff field, as a table uses them."""

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QPainter

from core.game.tree import Game
from core.game.typed import payoffs_text
from gui import theme
from gui.game.matrix.layout import TRACK
from gui.game.tree.handles import Handles
from gui.game.tree.payoff_editor import PayoffEditor
from gui.widgets.controls import name_control

EVERY_PLAYER = -1


class MatrixHandles(Handles):
    def paint_tracks(
        self,
        painter: QPainter,
        game: Game,
        tracks: list[tuple[int, QPointF]],
        zoom: float,
        focused: bool,
    ) -> None:
        """A track is a row, and its left end in the widget."""
        self.knobs, along = {}, QPointF(TRACK * zoom, 0)
        if self._play is None:
            return
        for at, (row, left) in enumerate(tracks):
            self.knobs[at] = row, left + along * float(self._play[row]), along
        for (row, left), (_, place, _) in zip(tracks, self.knobs.values(), strict=True):
            colour = theme.player_colour(game.row_player[row])
            for end, shade in ((left + along, theme.RULE), (place, colour)):
                painter.setPen(theme.pen(shade, 3 * zoom))
                painter.drawLine(left, end)
            is_keyed = focused and self._keyed and row == self._row()
            radius = (7 if is_keyed else 4.5) * zoom
            painter.setPen(theme.pen(colour, 2 * zoom))
            painter.setBrush(QColor(theme.MARKED if is_keyed else theme.PAPER))
            painter.drawEllipse(place, radius, radius)


class CellEditor(PayoffEditor):
    cell_entered = Signal(int, str)  # a leaf, and all of its payoffs

    def _send(self, leaf: int, player: int) -> None:
        if player == EVERY_PLAYER:
            self.cell_entered.emit(leaf, self.text())
        else:
            super()._send(leaf, player)

    def begin_cell(self, game: Game, leaf: int, place: QRectF, typed: str) -> None:
        self.begin(game, leaf, 0, place)
        self._payoff = leaf, EVERY_PLAYER
        name = f"The payoffs at {game.leaf_names[leaf]}"
        name_control(self, name, f"{name}, such as 3, 1/2. Enter sets them, and Esc leaves them.")
        self.setText(typed or payoffs_text(game.leaf_payoffs[leaf]))
        self.setModified(bool(typed))
        if not typed:
            self.selectAll()
        self._fit()
