"""Zooming and panning a tree."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from gui import theme
from gui.game.tree.canvas import TreeCanvas
from gui.game.tree.shaped import LEAST_HEIGHT
from gui.widgets.layouts import ScrollArea

STEP = 1.25
_LARGEST = 3.0
_KEYS = {"+": STEP, "=": STEP, "-": 1 / STEP}


class TreeViewport(ScrollArea):
    """It gets the presses, turns of the wheel and keys that the tree leaves."""

    changed = Signal()  # the zoom, or whether the tree fits

    def __init__(self, canvas: TreeCanvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._grabbed: QPoint | None = None
        self.setWidget(canvas)
        self._bars = self.horizontalScrollBar(), self.verticalScrollBar()
        for bar in self._bars:
            bar.rangeChanged.connect(self.changed)

    @property
    def is_plain(self) -> bool:
        """The whole tree is in sight at its own size."""
        return self._canvas.zoom == 1 and not any(bar.maximum() for bar in self._bars)

    def minimumSizeHint(self) -> QSize:
        """Where a lesson's caption takes room, the parameters give way before the tree."""
        height = round(LEAST_HEIGHT * theme.scale_of(self)) + 2 * self.frameWidth()
        return super().minimumSizeHint().expandedTo(QSize(0, height))

    def show_node(self, node: int) -> None:
        self._make_room()
        x, y = self._canvas.drawing.points()[node]
        self.ensureVisible(round(x), round(y), 50, self.height() // (2 if node == 0 else 5))

    def _make_room(self) -> None:
        self._canvas.resize(self._canvas.minimumSizeHint().expandedTo(self.viewport().size()))

    def _fits(self) -> bool:
        least, room = self._canvas.minimumSizeHint(), self.maximumViewportSize()
        return least.width() <= room.width() and least.height() <= room.height()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """What is at `about`, or else in the middle, stays there. It stops once all is in sight."""
        canvas = self._canvas
        if factor < 1 and canvas.zoom <= 1 and self._fits():
            return
        about = QPointF(self.viewport().rect().center()) if about is None else about
        before, at = canvas.drawing.frame(), about - QPointF(canvas.pos())
        canvas.set_zoom(min(round(canvas.zoom * factor, 9), _LARGEST))
        self._make_room()
        after = canvas.drawing.frame()
        x = after.left() + (at.x() - before.left()) * after.width() / max(before.width(), 1)
        y = after.top() + (at.y() - before.top()) * after.height() / max(before.height(), 1)
        self._scroll_to((QPointF(x, y) - about).toPoint())
        self.changed.emit()

    def fit(self) -> None:
        """The whole tree; or, if that is in sight already, its own size."""
        own_size = self._canvas.zoom < 1 and self._fits()
        self._canvas.set_zoom(1.0)
        while not (own_size or self._fits()) and self._canvas.zoom > 1e-5:
            self._canvas.set_zoom(self._canvas.zoom / STEP)
        self.show_node(0)
        self.changed.emit()

    def _scroll_to(self, corner: QPoint) -> None:
        for bar, value in zip(self._bars, corner.toTuple(), strict=True):
            bar.setValue(value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Before the tree, since a scroll area gives a turn of the wheel to its bars."""
        control = Qt.KeyboardModifier.ControlModifier
        if isinstance(event, QWheelEvent) and event.modifiers() & control:
            about = event.position() + QPointF(self._canvas.pos())
            self.zoom_by(STEP ** (event.angleDelta().y() / 120), about)
            return True
        return super().eventFilter(watched, event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position().toPoint() - self._canvas.pos()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None and event.buttons():
            self._scroll_to(self._grabbed - event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in _KEYS:
            self.zoom_by(_KEYS[event.text()])
        elif event.text() == "0":
            self.fit()
        else:
            super().keyPressEvent(event)
