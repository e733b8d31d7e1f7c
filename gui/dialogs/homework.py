"""Setting homework: the tasks, the students and the seed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from core.errors import InputError
from core.settings import setting_of
from core.teaching.homework.assignment import (
    LONGEST_NAME,
    TASKS,
    Assignment,
    Offer,
    Task,
    offers,
    parse_names,
)
from core.teaching.homework.rule_text import settings_text
from gui.runtime.jobs import Runner
from gui.widgets.banner import Banner
from gui.widgets.controls import ShortLabel, button, label, name_control
from gui.widgets.dialog import CoveringDialog
from gui.widgets.layouts import fill, horizontal, row, vertical
from gui.widgets.setting_controls import count_for

JOB = "homework"
_ABOUT: dict[Task, str] = {
    "periods": "Each student has their own start.",
    "equilibria": "The same on every sheet.",
    "tree": "By backward induction. The same on every sheet.",
    "dominance": "The same on every sheet.",
}


class HomeworkDialog(CoveringDialog):
    sheets_wanted = Signal()
    key_wanted = Signal()
    stop_wanted = Signal()

    def __init__(self, window: QWidget, runner: Runner, first: Assignment) -> None:
        super().__init__(window)
        self.setWindowTitle("Homework")
        self._runner, self._base = runner, first
        self._wanted, self._is_working = set[Task](TASKS) - {"dominance"}, False
        self.tasks = {task: QCheckBox(title) for task, title in TASKS.items()}
        self.reasons = {task: label(role="small", wrap=True) for task in TASKS}
        self.game, self.rule = ShortLabel("heading"), label(role="muted", wrap=True)
        self.title = QLineEdit(first.title, maxLength=LONGEST_NAME)
        name_control(self.title, "Title", "It heads every sheet.")
        self.names = QPlainTextEdit(tabChangesFocus=True)
        self.names.setPlaceholderText("One a line. Without names, each sheet has a line for one.")
        name_control(self.names, "Names", "Paste the class list. Each name gets a sheet.")
        self.students, self.periods, self.seed = counts = [
            count_for(setting_of(Assignment, name)) for name in ("students", "periods", "seed")
        ]
        for count, value in zip(counts, (first.students, first.periods, first.seed), strict=True):
            count.show_value(value)
        self.error, self.status = Banner(error=True), ShortLabel("small")
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Pages done")
        self.stop = button("Stop", "Nothing is saved.", self.stop_wanted.emit)
        tip = "The answers and the working, for these same settings."
        self.key = button("Save the key…", tip, self.key_wanted.emit)
        tip = "One PDF, with a sheet for each student."
        self.sheets = button("Save the worksheets…", tip, self.sheets_wanted.emit, "primary")
        self._lay_out()
        for task, box in self.tasks.items():
            name_control(box, TASKS[task], _ABOUT[task])
            box.clicked.connect(lambda _=False, task=task: self._pick(task))
        self.names.textChanged.connect(self._count_names)
        self.finished.connect(lambda: runner.cancel(JOB))
        self.resize((QSize(780, 440) * self.scale).boundedTo(window.size()))

    def _lay_out(self) -> None:
        form = QFormLayout(who := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in (self.title, self.periods, self.seed, self.students, self.names):
            form.addRow(label(field.accessibleName()), field)
        tasks = []
        for task in TASKS:
            self.reasons[task].setContentsMargins(22, 0, 0, 6)
            tasks += [self.tasks[task], self.reasons[task]]
        close = button("Close", "Back to the window (Esc)", self.reject)
        buttons = (self.stop, close, self.key, self.sheets)
        for push in buttons:
            push.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # so that a click ends the typing
        columns = horizontal((vertical(*tasks, None, spacing=2), 1), (who, 1), spacing=24)
        last = row(self.status, self.progress, *buttons, stretch=0)
        parts = self.game, self.rule, (columns, 1), self.error, last
        fill(QVBoxLayout(self), *parts, spacing=8, margins=(14, 12, 14, 12))

    def offer(self, base: Assignment) -> None:
        """For the game and the rule of `base`. What was typed stays."""
        self._base = base
        self.game.setText(base.game.title or "Untitled game")
        self.rule.setText(f"{settings_text(base.learner)}, as set in the window")
        self.say("")
        self._show_offers(dict.fromkeys(TASKS, Offer(False, "Checking…")))
        self._runner.submit(JOB, "Checking the tasks", partial(offers, base), self._show_offers)

    @property
    def assignment(self) -> Assignment:
        return replace(
            self._base,
            tasks=tuple(task for task, box in self.tasks.items() if box.isChecked()),
            title=self.title.text().strip() or Assignment.title,
            names=parse_names(self.names.toPlainText()),
            students=self.students.value(),
            periods=self.periods.value(),
            seed=self.seed.value(),
        )

    def show_error(self, error: BaseException) -> None:
        self.status.setText("")
        self.error.say(str(error))

    def say(self, news: str) -> None:
        self.error.say("")
        self.status.setText(news)

    def show_progress(self, done: float | None) -> None:
        """None if no export is being made."""
        self._is_working = done is not None
        self.progress.setValue(round((done or 0) * self.progress.maximum()))
        self._show_buttons()

    def _show_offers(self, found: dict[Task, Offer]) -> None:
        for task, offer in found.items():
            self.tasks[task].setEnabled(offer.suits)
            self.tasks[task].setChecked(offer.suits and task in self._wanted)
            about = _ABOUT[task] if offer.suits else ""
            self.reasons[task].setText(f"{about} {offer.why}".strip())
        self._show_buttons()

    def _pick(self, task: Task) -> None:
        is_wanted = self.tasks[task].isChecked()
        self._wanted = self._wanted | {task} if is_wanted else self._wanted - {task}
        self._show_buttons()

    def _show_buttons(self) -> None:
        has_task = any(box.isChecked() for box in self.tasks.values())
        self.periods.setEnabled(self.tasks["periods"].isChecked())
        for push in (self.sheets, self.key):
            push.setEnabled(has_task and not self._is_working)
        for part in (self.progress, self.stop):
            part.setVisible(self._is_working)

    def _count_names(self) -> None:
        try:
            names = parse_names(self.names.toPlainText())
        except InputError as error:
            self.show_error(error)
            return
        self.say("")
        self.students.setEnabled(not names)
        if names:
            self.students.show_value(len(names))
