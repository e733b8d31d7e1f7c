"""The controls under the score of a run of predictions, and what they do."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from core.teaching.homework.score import score_text
from gui.state.store import Store
from gui.widgets.controls import button, name_control
from gui.widgets.file_dialogs import ask_and_save
from gui.widgets.layouts import fill


class ScoreBar(QWidget):
    restarted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.name = QLineEdit(maxLength=100, placeholderText="Your name")
        name_control(self.name, "Your name", "It heads the file that you hand in.")
        self.resume = button("Go on", "Add more predictions to this run.", self._resume)
        self.restart = button("New run", "Start a new score from 0.", self._restart)
        tip = "The score, the slips and every prediction, as a text file to hand in."
        self.save = button("Save…", tip, self._save, "primary")
        fill(QHBoxLayout(self), self.name, self.resume, self.restart, self.save, spacing=6)
        self.setContentsMargins(6, 2, 0, 2)

    def _resume(self) -> None:
        self._store.edit_view("hand", finished=False)

    def _restart(self) -> None:
        self._store.edit_view("hand", run=(), finished=False, revealed=False, guesses=())
        self.restarted.emit()

    def _save(self) -> None:
        text = score_text(self._store.scenario.hand.run, self.name.text())
        ask_and_save(self, "Save the score", lambda: text.encode(errors="replace"), "score.txt")
