"""The game beside the file in the import dialog, with the moves of one column lit."""

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.game.kinds import AnyGame
from core.game.tree import Game
from gui.game.numbers.canvas import SurfaceCanvas
from gui.game.tree.canvas import TreeCanvas

_LEAST = QSize(240, 160)
_MOST_NODES = 120  # a larger tree is drawn as an overview


class GamePicture(QWidget):
    """It shrinks the game to fit, and cannot edit it."""

    def __init__(self) -> None:
        super().__init__()
        self.game: AnyGame | None = None
        self.lit: tuple[int, ...] = ()  # information sets
        self._canvas: TreeCanvas | SurfaceCanvas | None = None
        self.setAccessibleName("The game")
        self.setToolTip("The game. The moves of the choice column that you are at are lit.")

    def show_game(self, game: AnyGame, lit: tuple[int, ...]) -> None:
        if game != self.game:
            if self._canvas:
                self._canvas.deleteLater()
            self._canvas = TreeCanvas(game) if isinstance(game, Game) else SurfaceCanvas(game)
            self._canvas.setParent(self)
            self._canvas.hide()
            self._canvas.ensurePolished()
            if isinstance(game, Game) and isinstance(self._canvas, TreeCanvas):
                self._canvas.set_zoom(min(1, _MOST_NODES / len(game.nodes)))
        self.game, self.lit = game, lit
        self.setAccessibleDescription(", ".join(map(game.mover_name, lit)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (canvas := self._canvas) is None or self.size().isEmpty():
            return
        least = QSizeF(canvas.minimumSizeHint().expandedTo(_LEAST))
        size = QSizeF(self.size()).scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
        canvas.resize(size.expandedTo(QSizeF(self.size())).toSize())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(*[self.width() / canvas.width()] * 2)
            if isinstance(canvas, TreeCanvas):
                game = canvas.drawing.game
                nodes = (game.nodes[node] for index in self.lit for node in game.members[index])
                moves = frozenset(child for node in nodes for child in node.children)
                canvas.drawing.paint_lit(painter, moves)
            canvas.paint_exported(painter)
