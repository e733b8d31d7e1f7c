"""A field that opens over a payoff on the tree."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from core.game.tree import Game
from core.game.typed import exact_text
from gui import theme
from gui.widgets.controls import name_control


class PayoffEditor(QLineEdit):
    entered = Signal(int, int, str)  # the leaf, the player and the text
    moved_on = Signal(int, int, int)  # from this leaf and player, forward (1) or back (-1)

    def __init__(self, tree: QWidget) -> None:
        super().__init__(tree, alignment=Qt.AlignmentFlag.AlignCenter)
        self._tree, self._payoff, self._place = tree, (0, 0), QRectF()
        self.hide()
        self.editingFinished.connect(self.finish)
        self.textEdited.connect(self._fit)

    def begin(self, game: Game, leaf: int, player: int, place: QRectF) -> None:
        self._payoff, self._place = (leaf, player), place
        name = f"{game.player_names[player]}'s payoff at {game.leaf_names[leaf]}"
        name_control(self, name, f"{name}. Enter sets it, and Esc leaves it.")
        self.setText(exact_text(game.leaf_payoffs[leaf][player]))
        self._fit()
        self.show()
        self.selectAll()
        self.setFocus()

    def _fit(self) -> None:
        """Just wide enough, so that the other payoffs stay in sight."""
        self.ensurePolished()
        width = max(self._place.width(), self.fontMetrics().horizontalAdvance(self.text()))
        width = min(round(width + 12 * theme.scale_of(self)), self._tree.width())
        self.resize(width, self.sizeHint().height())
        corner = self._place.center().toPoint() - self.rect().center()
        self.move(min(max(corner.x(), 0), self._tree.width() - self.width()), corner.y())

    def finish(self) -> None:
        changed = self.isVisible() and self.isModified()
        self.setModified(False)  # hiding takes the focus, which would finish a second time
        if self.hasFocus():
            self._tree.setFocus()
        self.hide()
        if changed:
            self._send(*self._payoff)

    def _send(self, leaf: int, player: int) -> None:
        self.entered.emit(leaf, player, self.text())

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.finish()
        self.moved_on.emit(*self._payoff, 1 if forward else -1)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        event.accept()  # or the tree would take this Enter as a call to edit again

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.setModified(False)
                self.finish()
            event.accept()  # also keeps the window's own Esc from taking it
            return True
        return super().event(event)
