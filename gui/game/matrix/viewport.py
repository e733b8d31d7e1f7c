"""Room for a payoff table, which scrolls once it has shrunk as far as it can be read."""

from PySide6.QtCore import QEvent, QRectF, QSize, QSizeF

from gui import theme
from gui.game.matrix.canvas import MatrixCanvas
from gui.game.matrix.drawing import Shown
from gui.widgets.layouts import ScrollArea

_CLAIMED_ZOOM = 0.9  # the view and the parameters give way to a table up to this size
_MOST_WIDTH, _MOST_HEIGHT = 0.42, 0.34  # of the window
_VIEW_WIDTH = 600  # is left in any case


class MatrixViewport(ScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.canvas = MatrixCanvas()
        self.setWidget(self.canvas)
        self.canvas.picked.connect(self._show_cell)

    def show_matrix(self, shown: Shown | None) -> None:
        before = self.canvas.table
        self.canvas.show_matrix(shown)
        if self.canvas.table is not before:
            self.setVisible(shown is not None)
            self._make_room()

    def _make_room(self) -> None:
        canvas = self.canvas
        canvas.setMinimumSize(canvas.arrange(self.maximumViewportSize(), canvas.least_zoom))
        self.canvas.resize(self.viewport().size())
        self.updateGeometry()

    def _show_cell(self, rect: QRectF) -> None:
        for corner in (rect.topLeft(), rect.bottomRight()):
            self.ensureVisible(*corner.toPoint().toTuple(), 4, 4)

    def scrollContentsBy(self, across: int, down: int) -> None:
        super().scrollContentsBy(across, down)
        self.canvas.update()  # the names stay where they are

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        table, least = self.canvas.table, super().minimumSizeHint()
        if table is None:
            return least
        window, scale = self.window(), theme.scale_of(self)
        width = min(_MOST_WIDTH * window.width(), window.width() - _VIEW_WIDTH * scale)
        room = QSizeF(max(width, 0), _MOST_HEIGHT * window.height())
        size = table.size(table.best_across(room, self.canvas.least_zoom))
        return least.expandedTo((size * _CLAIMED_ZOOM * scale).boundedTo(room).toSize())

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._make_room()
        return handled
