"""The library of classic games, each with a small picture of its tree, table or surface."""

from collections.abc import Callable

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from core.game.kinds import AnyGame
from core.game.library import lesson_and_source, library_names, load_game
from core.game.tree import Game
from core.scenario.scenario import Scenario
from core.solve.payoff_matrix import payoff_matrix
from gui import theme
from gui.game.matrix.canvas import MatrixCanvas
from gui.game.matrix.drawing import Shown
from gui.game.numbers.canvas import SurfaceCanvas
from gui.game.tree.canvas import TreeCanvas
from gui.widgets.controls import button, label, name_control
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import USUAL, USUAL_MARGINS, fill, row

_PICTURE, _CELL = QSize(176, 120), QSize(188, 152)
_LEAST_TREE = QSize(300, 200)  # so that a small game is not drawn larger than the rest
_COLUMNS, _ROWS = 6, 3


def thumbnail(game: AnyGame, size: QSize, ratio: float) -> QPixmap:
    """The game as the window draws it, shrunk."""
    canvas: TreeCanvas | MatrixCanvas | SurfaceCanvas
    if not isinstance(game, Game):
        canvas, least = SurfaceCanvas(game), QSizeF(_LEAST_TREE)
    elif Scenario.of(game).form == "table":
        canvas = MatrixCanvas()
        canvas.show_matrix(Shown(payoff_matrix(game)))
        least = QSizeF(canvas.arrange(_LEAST_TREE * 2, 1.1))
    else:
        canvas = TreeCanvas(game)
        least = QSizeF(canvas.minimumSizeHint().expandedTo(_LEAST_TREE))
    canvas.resize(
        QSizeF(size).scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding).toSize()
    )
    whole = QPixmap(canvas.size() * ratio)
    whole.setDevicePixelRatio(ratio)
    whole.fill(QColor(theme.GROUND))
    with QPainter(whole) as painter:
        canvas.paint_exported(painter)
    canvas.deleteLater()
    return whole.scaled(size * ratio, mode=Qt.TransformationMode.SmoothTransformation)


class Library(Dialog):
    def __init__(self, window: QWidget, current: AnyGame, then: Callable[[str], object]) -> None:
        """`then` gets the library name of the game that is chosen."""
        super().__init__(window)
        self.setWindowTitle("Game library")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names, cell = library_names(), _CELL * self.scale
        self._games = [load_game(name) for name in names]
        self.gallery = QListWidget()
        self.gallery.setObjectName("gallery")
        self.gallery.setViewMode(QListWidget.ViewMode.IconMode)
        self.gallery.setMovement(QListWidget.Movement.Static)
        self.gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        name_control(self.gallery, "Games", "Arrows or first letters pick a game. Enter opens it.")
        self.gallery.setIconSize(_PICTURE * self.scale)
        self.gallery.setGridSize(cell)
        for game in self._games:
            picture = thumbnail(game, self.gallery.iconSize(), self.devicePixelRatioF())
            icon = QIcon(picture)
            icon.addPixmap(picture, QIcon.Mode.Selected)  # else Qt tints the players' colours
            item = QListWidgetItem(icon, game.title, self.gallery)
            item.setSizeHint(cell - QSize(2, 2))
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, game.comment)
        self.heading, self.lesson = label(role="heading"), label(wrap=True)
        self.source = label(role="small", wrap=True)
        self.lesson.setAlignment(Qt.AlignmentFlag.AlignTop)
        cancel = button("Cancel", "Keep the open game (Esc)", self.reject)
        self.open_button = button("Open", "Open this game (Enter)", self.accept, "primary")
        about = self.heading, self.lesson, row(self.source, cancel, self.open_button, stretch=0)
        fill(QVBoxLayout(self), (self.gallery, 1), *about, spacing=USUAL, margins=USUAL_MARGINS)
        self.open_button.setDefault(True)
        cancel.setAutoDefault(True)
        self.gallery.currentRowChanged.connect(self._describe)
        self.gallery.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(lambda: then(names[self.gallery.currentRow()]))
        titles = [game.title for game in self._games]
        self.gallery.setCurrentRow(titles.index(current.title) if current.title in titles else 0)
        self.gallery.setFocus()
        grid = QSize(_COLUMNS * cell.width(), _ROWS * cell.height())
        self.resize((grid + QSize(44, 124) * self.scale).boundedTo(window.size()))

    def _describe(self, at: int) -> None:
        lesson, source = lesson_and_source(self._games[at])
        self.heading.setText(self._games[at].title)
        self.lesson.setText(lesson)
        self.source.setText(source)
