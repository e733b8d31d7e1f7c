"""The widget that holds a payoff table. The table grows or shrinks to fit it."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from core.solve.payoff_matrix import SEVERAL, Cell
from gui import theme
from gui.game.matrix.controls import EVERY_PLAYER, CellEditor, MatrixHandles
from gui.game.matrix.drawing import MatrixDrawing, Shown
from gui.game.matrix.layout import MatrixLayout
from gui.game.matrix.marks import Shape, box, paint_marks
from gui.widgets.controls import show_tip

_MOST_ZOOM = 1.6  # of the window's scale
_Key = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_HANDLE_KEYS = "With Shift, Up and Down pick a handle, and Left and Right move it."
_KEYS = f"Arrows pick a cell. Enter edits a payoff, and typing replaces them all. {_HANDLE_KEYS}"
_READ_ONLY = "These are expected payoffs, over several outcomes. Change those on the tree."


class MatrixCanvas(QWidget):
    lit = Signal(object)  # the nodes on the path of the cell that is pointed at or picked
    picked = Signal(QRectF)  # where a cell is that should be in sight
    refused = Signal(str)
    copy_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.shown: Shown
        self.table: MatrixLayout | None = None
        self.cell: Cell | None = None
        self._pointed: Cell | None = None
        self._revealed: frozenset[int] | None = None
        self.editor, self.handles = CellEditor(self), MatrixHandles(self)
        self.editor.moved_on.connect(self._edit_next)
        self.setObjectName("tree")
        self.setAccessibleName("Payoff table")
        self.setAccessibleDescription(_KEYS)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_matrix(self, shown: Shown | None) -> None:
        before = self.table
        is_new = before is None or shown is None or before.matrix is not shown.matrix
        self.handles.follow(shown.play if shown else None, is_new)
        if shown is None:
            self.table = None
        else:
            self.shown = shown
            if is_new or (before and before.extras != shown.extras):
                self.table = MatrixLayout(shown.matrix, shown.extras)
        if is_new and before:
            self.editor.hide()
            if shown is None or before.matrix.strategies != shown.matrix.strategies:
                self.cell = self._pointed = None
            self._light()
        if is_new:
            self._describe()
        self.update()

    def reveal(self, nodes: frozenset[int] | None) -> None:
        if nodes != self._revealed:
            self._revealed = nodes
            self.update()

    @property
    def least_zoom(self) -> float:
        """At which it can still be read."""
        return max(0.72, 0.6 * theme.scale_of(self))

    def arrange(self, room: QSize, zoom: float) -> QSize:
        """Places the tables for the room. Returns their size at the zoom."""
        if self.table is None:
            return QSize(0, 0)
        self.table.across = self.table.best_across(QSizeF(room), self.least_zoom)
        return (self.table.size(self.table.across) * zoom).toSize()

    def placement(self) -> tuple[QPointF, float]:
        """The table's corner in the widget, and its zoom."""
        assert self.table
        size, room = self.table.size(self.table.across), QSizeF(self.size())
        fitting = self.table.zoom_for(room, self.table.across)
        zoom = max(min(fitting, _MOST_ZOOM * theme.scale_of(self)), 0.01)
        return QPointF(*((room - size * zoom) / 2).toSize().toTuple()), zoom

    def on_screen(self, rect: QRectF) -> QRectF:
        corner, zoom = self.placement()
        return QRectF(corner + rect.topLeft() * zoom, rect.size() * zoom)

    def _in_table(self, rect: QRectF) -> QRectF:
        corner, zoom = self.placement()
        return QRectF((rect.topLeft() - corner) / zoom, rect.size() / zoom)

    def drawing(self) -> MatrixDrawing:
        assert self.table
        return MatrixDrawing(self.table, self.shown, self._revealed)

    def cell_at(self, point: QPointF) -> Cell | None:
        if (table := self.table) is None:
            return None
        at = self._in_table(QRectF(point, point))
        for cell in filter(self.drawing().is_revealed, table.cells_in(at)):
            clear = table.names_frame(table.tables.index(cell[2:]), self._scrolled_to())
            if clear.contains(at.topLeft()):
                return cell
        return None

    def _scrolled_to(self) -> QPointF:
        return self._in_table(QRectF(-self.x(), -self.y(), 0, 0)).topLeft()

    def _payoff_at(self, point: QPointF) -> int | None:
        """Whose it is, if it can be changed."""
        cell = self.cell_at(point)
        if self.table is None or cell is None or self.shown.matrix.leaves[cell] == SEVERAL:
            return None
        rects = map(self.on_screen, self.table.payoff_rects(cell))
        return next((player for player, rect in enumerate(rects) if rect.contains(point)), None)

    def _light(self) -> None:
        cell = self._pointed or self.cell
        self.lit.emit(self.shown.matrix.nodes(cell) if cell else frozenset())
        self.update()

    def pick(self, cell: Cell | None) -> None:
        self.cell, self._pointed = cell, None
        self._light()
        if self.table and cell:
            with_names = self.table.rect(cell).adjusted(-self.table.left, -self.table.head, 0, 0)
            self.picked.emit(self.on_screen(with_names))
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self._describe()))

    def _describe(self) -> str:
        """Tells a screen reader of the picked cell."""
        said = " ".join(self.shown.describe(self.cell)) if self.cell else ""
        self.setAccessibleDescription(f"{said} {_KEYS}".strip())
        return said

    def edit(self, cell: Cell, player: int, typed: str = "") -> None:
        assert self.table
        self.pick(cell)
        game, leaf = self.shown.matrix.game, int(self.shown.matrix.leaves[cell])
        if not self.drawing().is_revealed(cell):
            return
        rects = self.table.payoff_rects(cell)
        if leaf == SEVERAL:
            self.refused.emit(_READ_ONLY)
        elif player == EVERY_PLAYER:
            self.editor.begin_cell(game, leaf, self.on_screen(rects[0] | rects[-1]), typed)
        else:
            self.editor.begin(game, leaf, player, self.on_screen(rects[player]))

    def _edit_next(self, _leaf: int, player: int, direction: int) -> None:
        """In the order of reading, among those that can be changed."""
        if (table := self.table) is None or self.cell is None:
            return
        if player != EVERY_PLAYER and 0 <= player + direction < len(self.cell):
            self.edit(self.cell, player + direction)
            return
        cells = list(table.cells_in(QRectF(QPointF(), table.size(table.across))))[::direction]
        for cell in cells[cells.index(self.cell) + 1 :]:
            if self.shown.matrix.leaves[cell] != SEVERAL:
                first = 0 if direction > 0 else len(cell) - 1
                self.edit(cell, EVERY_PLAYER if player == EVERY_PLAYER else first)
                return

    def _is_on_handle(self, point: QPointF) -> bool:
        return self.handles.at(point, theme.scale_of(self)) is not None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shapes = event.position(), Qt.CursorShape
        if self.handles.drag(point):
            return
        if (cell := self.cell_at(point)) != self._pointed:
            self._pointed = cell
            self._light()
        over = shapes.ArrowCursor if self._payoff_at(point) is None else shapes.IBeamCursor
        self.setCursor(shapes.OpenHandCursor if self._is_on_handle(point) else over)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self._light()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        cell, player = self.cell_at(point), self._payoff_at(point)
        self.editor.finish()
        self.setFocus()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if cell is not None and player is not None:
            self.edit(cell, player)
        elif not self.handles.press(point, theme.scale_of(self)):
            self.pick(None if cell == self.cell else cell)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if cell := self.cell_at(event.position()):
            self.edit(cell, EVERY_PLAYER)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.handles.release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.table is None:
            return
        key, text, cell = event.key(), event.text(), self.cell or self.table.cell_of(0, 0, 0)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.handles.key(key, False):
            self.update()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif key in _ARROWS:
            self.pick(self.table.beside(cell, *_ARROWS[key]) if self.cell else cell)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.edit(cell, 0)
        elif key == _Key.Key_F2 or (text and text in "0123456789.-−("):
            self.edit(cell, EVERY_PLAYER, text)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.table is None:
            return
        drawing, (corner, zoom) = self.drawing(), self.placement()
        seen = self._in_table(QRectF(self.visibleRegion().boundingRect().united(event.rect())))
        outlines = [
            Shape(box(self.table.rect(cell).adjusted(1, 1, -1, -1)), theme.WARNING_INK, width)
            for cell, width in ((self._pointed, 1.5), (self.cell, 3))
            if cell
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_marks(
                painter, [*drawing.marks(seen, self._scrolled_to()), *outlines], corner, zoom
            )
            tracks = [(row, corner + left * zoom) for row, left in drawing.tracks]
            self.handles.paint_tracks(painter, drawing.matrix.game, tracks, zoom, self.hasFocus())

    def paint_exported(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        seen = self._in_table(painter.clipBoundingRect()) if painter.hasClipping() else None
        paint_marks(painter, self.drawing().marks(seen), *self.placement())

    def _tip_at(self, point: QPointF) -> list[str]:
        if self._is_on_handle(point):
            return ["Drag to set this probability, and go on from here.", _HANDLE_KEYS]
        if (cell := self.cell_at(point)) is None:
            return []
        is_leaf = self.shown.matrix.leaves[cell] != SEVERAL
        last = "Click a payoff to change it." if is_leaf else _READ_ONLY
        return [*self.shown.describe(cell), last]

    def event(self, event: QEvent) -> bool:
        is_copy = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)
        if is_copy and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()  # or the editor would copy a subtree
            return True
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            show_tip(self, event, self._tip_at(QPointF(event.pos())))
            return True
        return super().event(event)
