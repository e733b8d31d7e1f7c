"""Text fields that show a value and signal what is typed, and lists of them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from core.game.typed import exact_text
from gui.widgets.controls import button, label, name_control
from gui.widgets.layouts import fill, row

MOST_ROWS = 40
_LONGEST = 200


class Field(QLineEdit):
    entered = Signal(str)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(maxLength=_LONGEST)
        name_control(self, name, tip)
        self.editingFinished.connect(self.finish)

    def show_text(self, text: str, blank: str = "") -> None:
        self.setPlaceholderText(blank)
        if not self.isModified() and self.text() != text:
            self.setText(text)
            self.setCursorPosition(0)

    def finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())


class NameList(QWidget):
    """A row for each name, with a number beside it if it has one, and a button that removes it."""

    renamed = Signal(int, str)
    numbered = Signal(int, str)
    removed = Signal(int)

    def __init__(self, kind: str, add: Callable[[], object]) -> None:
        super().__init__()
        self._kind = kind
        self.names: list[Field] = []
        self.numbers: list[Field] = []
        self.removers: list[QWidget] = []
        self._rows: list[QWidget] = []
        self.add = button(f"Add {kind}", f"Add one more {kind}.", add)
        self._more = label(role="small")
        self._column = fill(QVBoxLayout(self), row(self.add, self._more, stretch=1), spacing=3)

    def show_names(
        self, labels: Sequence[str], blanks: Sequence[str], numbers: Sequence[Fraction] = ()
    ) -> None:
        while len(self._rows) < min(len(labels), MOST_ROWS):
            self._grow(len(self._rows))
        for at, line in enumerate(self._rows):
            line.setVisible(at < len(labels))
            self.numbers[at].setVisible(at < len(numbers))
            self.removers[at].setEnabled(len(labels) > 1)
            self.names[at].show_text(*(labels[at], blanks[at]) if at < len(labels) else ("",))
            self.numbers[at].show_text(exact_text(numbers[at]) if at < len(numbers) else "")
        self._more.setText(f"{len(labels) - MOST_ROWS:,} more" if len(labels) > MOST_ROWS else "")

    def _grow(self, at: int) -> None:
        what = f"{self._kind} {at + 1}"
        name = Field(f"Name of {what}", f"The name of {what}.")
        number = Field(f"Probability of {what}", "Such as 0.25 or 1/3. The others take the rest.")
        remover = button("×", f"Remove {what}.", partial(self.removed.emit, at), "flat")
        remover.setAccessibleName(f"Remove {what}")
        name.entered.connect(partial(self.renamed.emit, at))
        number.entered.connect(partial(self.numbered.emit, at))
        self._rows.append(line := row(name, number, remover, stretch=0))
        self._column.insertWidget(at, line)
        last = self.removers[-1] if at else self.add.previousInFocusChain() or self
        for widget in (name, number, remover):
            self.setTabOrder(last, last := widget)
        self.names.append(name)
        self.numbers.append(number)
        self.removers.append(remover)
