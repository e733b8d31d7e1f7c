"""The fields in which a game of numbers is typed."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit, QVBoxLayout, QWidget

from core.game.formula.syntax import tidied
from core.game.formula.typed import TypedGame
from gui import theme
from gui.game.editor.fields import Field
from gui.widgets.controls import label, name_control
from gui.widgets.layouts import USUAL, fill, row

_NAMES = (
    "own is the player's number, and players how many play. The others count through one of "
    "others_sum, others_min and others_max. With the last two, tied is how many others are at "
    "that number. With two players, other is the other's number."
)
_SIGNS = (
    "Use + - * / **, comparisons, a if test else b, min, max and abs. Any other name becomes a "
    "parameter, with a slider."
)
_LINES = 5


class _FormulaField(QPlainTextEdit):
    finished = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)  # Ctrl+Z is the window's
        name_control(self, "Payoff", "A player's payoff. The picture follows as you type.")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, _LINES * self.fontMetrics().lineSpacing() + 12)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()

    def mark(self, start: int, stop: int) -> None:
        """The places are those in the tidied formula."""
        text, marks = self.toPlainText(), []
        if start < stop:
            ends = [len(tidied(text[:end])) for end in range(len(text) + 1)]
            first, last = sum(end <= start for end in ends) - 1, sum(end < stop for end in ends)
            cursor, look, wrong = self.textCursor(), QTextCharFormat(), QTextEdit.ExtraSelection()
            cursor.setPosition(min(max(first, 0), len(text)))
            cursor.setPosition(min(last, len(text)), cursor.MoveMode.KeepAnchor)
            look.setBackground(theme.paint_of(theme.ERROR))
            look.setForeground(theme.paint_of(theme.ERROR_INK))
            look.setFontUnderline(True)
            wrong.cursor, wrong.format = cursor, look
            marks.append(wrong)
        self.setExtraSelections(marks)


class NumberForm(QWidget):
    typed = Signal(object)  # a TypedGame
    finished = Signal()  # what is typed next is another step to undo

    def __init__(self) -> None:
        super().__init__()
        self.title, self.payoff = Field("Title", "The game's title."), _FormulaField()
        self.low = Field("From", "The lowest number that a player can choose.")
        self.high = Field("To", "The highest number that a player can choose.")
        self.step = Field("Step", "From one number to the next.")
        self.problem = label(role="error", wrap=True)
        self._fields = self.title, self.low, self.high, self.step
        grid = label("From"), self.low, label("to"), self.high, label("step"), self.step
        parts = (
            *(label("Title", "heading"), self.title, label("Payoff", "heading"), self.payoff),
            *(label("Numbers", "heading"), row(*grid), self.problem),
            *(label(_NAMES, "small", wrap=True), label(_SIGNS, "small", wrap=True)),
        )
        fill(QVBoxLayout(self), *parts, None, spacing=USUAL, margins=(0, 0, 6, 0))
        self.payoff.textChanged.connect(self._send)
        self.payoff.finished.connect(self.finished)
        for field in self._fields:
            field.entered.connect(self._send)
            field.entered.connect(self.finished)

    def _send(self) -> None:
        title, low, high, step = (field.text().strip() for field in self._fields)
        self.typed.emit(TypedGame(title, self.payoff.toPlainText(), low, high, step))

    def finish_typing(self) -> None:
        for field in self._fields:
            field.finish()

    def show_typed(self, typed: TypedGame) -> None:
        texts = typed.title, typed.low, typed.high, typed.step
        for field, text in zip(self._fields, texts, strict=True):
            field.show_text(text)
        with QSignalBlocker(self.payoff):
            if self.payoff.toPlainText() != typed.payoff:
                self.payoff.setPlainText(typed.payoff)
                self.payoff.moveCursor(self.payoff.textCursor().MoveOperation.End)
            self.payoff.mark(*typed.span)
        self.problem.setText(typed.problem and f"{typed.problem} The last good game stays.")
        self.problem.setVisible(bool(typed.problem))
        self.payoff.setAccessibleDescription(typed.problem)
