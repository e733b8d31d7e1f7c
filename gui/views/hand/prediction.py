"""The fields in which a student predicts the next period."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from gui import theme
from gui.theme.series import Series
from gui.widgets.controls import button, label, name_control

FIELDS, _A_ROW, _LONGEST_NAME = 6, 3, 18


class Prediction(QWidget):
    typed = Signal(int, str)  # a profile's row, and the text
    visited = Signal(int)
    pressed = Signal()
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._series: Sequence[Series] = ()
        self._names = [label() for _ in range(FIELDS)]
        self.fields = [QLineEdit(maxLength=24, placeholderText="?") for _ in range(FIELDS)]
        tip = "Check your predictions, and then go on to the next period (Enter)."
        self.go = button("Reveal", tip, self.pressed.emit, "primary")
        self.go.setAutoDefault(True)
        tip = "End this run of predictions, and see your score."
        self.end = button("Finish", tip, self.finished.emit)
        grid = QGridLayout(self)
        grid.setContentsMargins(6, 2, 0, 2)
        for at, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            line, column = divmod(at, _A_ROW)
            grid.addWidget(name, line, 2 * column)
            grid.addWidget(field, line, 2 * column + 1)
            grid.setColumnStretch(2 * column + 1, 1)
            field.setAlignment(Qt.AlignmentFlag.AlignRight)
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            field.editingFinished.connect(partial(self._finish, at))
            field.returnPressed.connect(partial(self._go_on, at))
            field.installEventFilter(self)
        grid.addWidget(self.go, 0, 2 * _A_ROW)
        grid.addWidget(self.end, 0, 2 * _A_ROW + 1)
        self.setTabOrder(self.fields[-1], self.go)
        self.setTabOrder(self.go, self.end)

    def show_guesses(self, series: Sequence[Series], guesses: dict[int, str], done: bool) -> None:
        self._series = series
        for at, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            for widget in (name, field):
                widget.setVisible(at < len(series))
            if at < len(series):
                text = series[at].label
                name.setText(text if len(text) <= _LONGEST_NAME else f"{text[:6]}…{text[-11:]}")
                theme.colour_control(name, series[at].colour)
                tip = f"Your prediction for {text}, such as 0.25, 1/4 or 25%. Enter goes on."
                name_control(field, f"Prediction for {text}", tip)
                field.setReadOnly(done)
                if not field.isModified() and field.text() != guesses.get(series[at].row, ""):
                    field.setText(guesses.get(series[at].row, ""))
        self.go.setText("Next period" if done else "Reveal")
        self.go.setAccessibleName(self.go.text())

    def finish(self) -> None:
        """Takes what is still being typed, since a click on a button leaves the focus there."""
        for at in range(len(self._series)):
            self._finish(at)

    def _finish(self, at: int) -> None:
        if (field := self.fields[at]).isModified() and at < len(self._series):
            field.setModified(False)
            self.typed.emit(self._series[at].row, field.text().strip())

    def _go_on(self, at: int) -> None:
        field = self.fields[at]
        typed = field.text().strip()
        self._finish(at)
        if field.text().strip() != typed:  # it was refused
            return
        if at + 1 < len(self._series):
            self.fields[at + 1].setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.go.setFocus()
            self.pressed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            for series, field in zip(self._series, self.fields, strict=False):
                if field is watched:
                    self.visited.emit(series.row)
        return False
