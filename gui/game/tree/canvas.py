"""The widget that holds the game tree."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from core.analysis.incentives import MOST_NODES, incentives
from core.arrays import Floats
from core.game.tree import Game
from core.game.values import node_flow
from core.scenario.arrangement import Arrangement
from gui.game.tree import texts
from gui.game.tree.drawing import TreeDrawing
from gui.game.tree.handles import Grip, Handles
from gui.game.tree.layout import lay_out
from gui.game.tree.markup import Markup
from gui.game.tree.overview import OverviewDrawing
from gui.game.tree.payoff_editor import PayoffEditor
from gui.game.tree.selector import Selector
from gui.game.tree.shaped import ShapedDrawing
from gui.game.tree.sideways import SidewaysDrawing
from gui.widgets.controls import show_tip
from gui.widgets.keys import key_text

_TOOLTIP_REACH = 45
_SMALLEST_TEXT = 0.5  # as a zoom
_HANDLE_KEYS = "On the tree, Up and Down pick a handle, and Left and Right move it."


class TreeCanvas(QWidget):
    fold_wanted = Signal(int)
    menu_wanted = Signal(int, QPoint)  # a node, and where on the screen

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.zoom, self._arrangement = 1.0, Arrangement()
        self.selector = Selector(self)
        self.drawing = self._drawing_of(game)
        self.editor = PayoffEditor(self)
        self.handles = Handles(self)
        self.lit: frozenset[int] = frozenset()  # the nodes on the path of a table's cell
        self.awaits_zoom = False  # a paint before it would be slow, and only flash
        self.setMouseTracking(True)
        self.setObjectName("tree")
        self.setAccessibleName("Game tree")
        self.setAccessibleDescription(
            f"Enter edits a payoff, and Tab then goes on to the next. {_HANDLE_KEYS} "
            f"Plus and minus zoom, and 0 fits the tree. {key_text('Ctrl+E')} edits the game."
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.editor.moved_on.connect(self._edit_next)

    def _drawing_of(self, game: Game) -> TreeDrawing:
        layout = lay_out(game, self._arrangement)
        if layout.is_shape:
            return ShapedDrawing(self, game, layout, max(self.zoom, _SMALLEST_TEXT))
        kind = SidewaysDrawing if self.zoom >= _SMALLEST_TEXT else OverviewDrawing
        return kind(self, game, layout, self.zoom)

    def set_zoom(self, zoom: float) -> None:
        self.zoom = zoom
        self._redraw()

    def arrange(self, game: Game, arrangement: Arrangement) -> None:
        """For the game that is shown next."""
        if arrangement != self._arrangement:
            self._arrangement = arrangement
            if game == self.drawing.game:
                self._redraw()

    def _redraw(self) -> None:
        before, self.drawing = self.drawing, self._drawing_of(self.drawing.game)
        self.drawing.play, self.drawing.flow = before.play, before.flow
        self.drawing.incentives, self.drawing.revealed = before.incentives, before.revealed
        self.drawing.markup = before.markup
        self.editor.hide()
        self.updateGeometry()
        self.update()

    def show_play(
        self,
        game: Game,
        play: Floats | None,
        outcomes: Floats | None,
        explained: bool = False,
        markup: Markup | None = None,
    ) -> None:
        size, is_new = self.minimumSizeHint(), game is not self.drawing.game
        self.handles.follow(play, is_new)
        if is_new:
            self.drawing = self._drawing_of(game)
            self.editor.hide()
        drawing = self.drawing
        drawing.play, drawing.flow, drawing.incentives = play, None, None
        if outcomes is not None and not np.isnan(outcomes).any():
            drawing.flow = node_flow(game, outcomes)
        drawing.markup = markup or Markup()
        if drawing.markup.incentives:
            drawing.incentives = drawing.markup.incentives
        elif explained and play is not None and len(game.nodes) <= MOST_NODES:
            drawing.incentives = incentives(game, play)
        if size != self.minimumSizeHint():
            self.updateGeometry()
        if is_new or not isinstance(drawing, OverviewDrawing) or drawing.shows_play:
            self.update()

    def set_grip(self, grip: Grip | None) -> None:
        if (grip is None) != (self.handles.grip is None):
            self.update()
        self.handles.grip = grip

    def reveal(self, nodes: frozenset[int] | None) -> None:
        """None is the whole tree."""
        if nodes != self.drawing.revealed:
            self.drawing.revealed = nodes
            self.update()

    def payoff_at(self, point: QPointF) -> tuple[int, int] | None:
        places = self.drawing.payoff_places.items()
        return next((payoff for payoff, place in places if place.contains(point)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self.handles.drag(point) or self.selector.drag(point, self.drawing):
            return
        event.ignore()  # the viewport may be panning
        if self.handles.at(point, self.drawing.scale) is not None:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
            return
        over = self.payoff_at(point) is not None
        self.setCursor(Qt.CursorShape.IBeamCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        payoff = self.payoff_at(event.position())
        place = None if payoff is None else self.drawing.payoff_places[payoff]
        self.editor.finish()
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif self.handles.press(event.position(), self.drawing.scale):
            self.setFocus()
        elif payoff is not None and place is not None:
            self.editor.begin(self.drawing.game, *payoff, place)
        elif self.selector.press(event.position(), self.drawing):
            self.setFocus()
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (node := self.drawing.node_at(event.position())) is not None:
            self.fold_wanted.emit(node)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        drawing, point = self.drawing, QPointF(event.pos())
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            node: int | None = self.selector.node or 0
            point = QPointF(*drawing.points()[node])
        elif (payoff := self.payoff_at(point)) is not None:
            node = drawing.game.leaves[payoff[0]]
        else:
            node = drawing.node_at(point, _TOOLTIP_REACH * drawing.scale)
        if node is not None:
            self.menu_wanted.emit(node, self.mapToGlobal(point.toPoint()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.handles.release()
        self.selector.release()
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, large = event.key(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self._edit_next(-1, 0, 1)
        elif self.selector.key(key, large, self.drawing) or self.handles.key(key, large):
            self.update()
        else:
            super().keyPressEvent(event)

    def _edit_next(self, leaf: int, player: int, direction: int) -> None:
        """Among the payoffs that are in view."""
        self.grab(self.visibleRegion().boundingRect())  # an edit moves them, and its paint may wait
        places = self.drawing.payoff_places
        order = sorted(places)
        at = order.index((leaf, player)) + direction if (leaf, player) in places else 0
        if 0 <= at < len(order):
            self.editor.begin(self.drawing.game, *order[at], places[order[at]])

    def minimumSizeHint(self) -> QSize:
        return self.drawing.least_size()

    def paintEvent(self, event: QPaintEvent) -> None:
        # After a new game the scroll area takes a turn to make room, and would show all of it.
        if not self.awaits_zoom and self.height() >= self.minimumSizeHint().height():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.drawing.paint_lit(painter, self.lit)
                self.selector.paint(painter, self.drawing)
                self.drawing.paint(
                    painter, QRectF(self.visibleRegion().boundingRect().united(event.rect()))
                )
                self.handles.paint(painter, self.drawing, self.hasFocus())

    def paint_exported(self, painter: QPainter) -> None:
        """With every information set, and without the handles."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.drawing.paint(painter, QRectF(self.rect()), most_links=None)

    def _tip_at(self, point: QPointF) -> list[str]:
        drawing = self.drawing
        if self.handles.at(point, drawing.scale) is not None:
            return ["Drag to set this probability, and go on from here.", _HANDLE_KEYS]
        node = drawing.node_at(point, _TOOLTIP_REACH * drawing.scale)
        if node is None:
            return []
        return texts.describe(drawing.game, drawing.play, drawing.flow, node)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._redraw()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            show_tip(self, event, self._tip_at(QPointF(event.pos())))
            return True
        return super().event(event)
