"""Where a subject types a period's choice. Enter goes to the next number, and from the last on."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLineEdit, QWidget

from core.data.choices import PLAYS_A_PERIOD
from core.errors import InputError
from core.game.formula.game import NumberGame
from core.teaching.play.number_words import grid_text, read_place
from core.teaching.play.screen import Question, read_count
from gui.widgets.controls import ShortLabel, enter_button, label, name_control
from gui.widgets.layouts import column, row

_FIELDS_A_ROW, _LETTERS_A_ROW = 3, 54


class Entry(QFrame):
    answered = Signal(list)  # the texts
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("verdict")
        self.fields: list[QLineEdit] = []
        self._asked: list[Question] = []
        self._read: Callable[[str], int] = read_count
        self._cells: list[QWidget] = []
        self._taken: dict[int, str] = {}  # by field, for Esc to go back to
        self.heading, self.prompt = ShortLabel("heading"), label(wrap=True)
        self.ok = enter_button("OK", "Play this period (Enter).", self._answer, "primary")
        self._beside, self._below = QHBoxLayout(), QGridLayout()
        self._below.setHorizontalSpacing(14)
        self._below.setColumnStretch(_FIELDS_A_ROW, 1)
        layout = QGridLayout(self)
        layout.setContentsMargins(12, 6, 12, 8)
        layout.setVerticalSpacing(2)
        layout.addLayout(column(self.heading, self.prompt), 0, 0)
        layout.addLayout(self._beside, 0, 1)
        layout.addWidget(self.ok, 0, 2)
        layout.addLayout(self._below, 1, 0, 1, 3)
        layout.setColumnStretch(0, 1)

    def ask(self, heading: str, asked: list[Question]) -> None:
        self._read = read_count
        which = asked[0].action if len(asked) == 1 else "each"
        rest = " The one left out takes the rest." if len(asked) > 1 else ""
        prompt = f"In how many of the {PLAYS_A_PERIOD} plays do you choose {which}?{rest}"
        self._show(heading, prompt, asked)

    def ask_for_number(self, heading: str, game: NumberGame) -> None:
        self._read, asked = partial(read_place, game), grid_text(game)
        self._show(heading, f"Choose {asked}.", [Question(0, 0, "", asked)])
        self.fields[0].setPlaceholderText("")
        self.fields[0].setMaxLength(20)
        name_control(self.fields[0], "Your number", f"Type {asked}, then Enter.")

    def _show(self, heading: str, prompt: str, asked: list[Question]) -> None:
        self.heading.setText(heading)
        self.prompt.setText(prompt)
        if asked != self._asked:
            self._make_fields(asked)
        for widget in (self.ok, *self._cells):
            widget.show()
        for at, field in enumerate(self.fields):
            if not field.isModified() and field.text() != self._taken.get(at, ""):
                field.setText(self._taken.get(at, ""))

    def conclude(self, heading: str, text: str) -> None:
        self.heading.setText(heading)
        self.prompt.setText(text)
        for widget in (self.ok, *self._cells):
            widget.hide()

    def begin(self) -> None:
        """The last numbers stay, so that Enter alone repeats them."""
        self._go_to(0)

    def _go_to(self, at: int) -> None:
        if at < len(self.fields):
            self.fields[at].setFocus()
            self.fields[at].selectAll()

    def _make_fields(self, asked: list[Question]) -> None:
        for cell in self._cells:
            cell.hide()
            cell.deleteLater()
        self._asked, self._cells, self.fields, self._taken = asked, [], [], {}
        several = len({question.mover for question in asked}) > 1
        longest = _LETTERS_A_ROW // min(max(len(asked), 1), _FIELDS_A_ROW)
        for at, question in enumerate(asked):
            name = f"{question.mover}: {question.action}" if several else question.action
            field = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight, maxLength=12)
            field.setPlaceholderText(f"0–{PLAYS_A_PERIOD}")
            name_control(
                field, f"Plays of {name}", f"{name}: type the number of plays, then Enter."
            )
            field.returnPressed.connect(partial(self._entered, at))
            self.fields.append(field)
            if len(asked) == 1:
                self._cells.append(field)
                self._beside.addWidget(field)
            else:
                short = name if len(name) <= longest else f"…{name[1 - longest :]}"
                self._cells.append(row(label(short), field, stretch=0))
                self._below.addWidget(self._cells[-1], *divmod(at, _FIELDS_A_ROW))
        # Qt moves only the second of a pair: first the fields up to OK, then OK behind them.
        for first, second in pairwise([self.ok, *self.fields, self.ok]):
            self.setTabOrder(first, second)

    def _entered(self, at: int) -> None:
        try:
            self._read(self.fields[at].text())
        except InputError as error:
            self.refused.emit(error)
            self._go_to(at)
            return
        self._taken[at] = self.fields[at].text()
        if at + 1 < len(self.fields):
            self.refused.emit(None)
            self._go_to(at + 1)
        else:
            self._answer()

    def _answer(self) -> None:
        self._taken = {at: field.text() for at, field in enumerate(self.fields)}
        self.answered.emit(list(self._taken.values()))
