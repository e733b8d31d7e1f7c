"""The controls under the score of a run of predictions."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from gui.widgets.controls import button, name_control
from gui.widgets.layouts import fill


class ScoreBar(QWidget):
    save_wanted = Signal()
    resumed = Signal()
    restarted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = QLineEdit(maxLength=100, placeholderText="Your name")
        name_control(self.name, "Your name", "It heads the file that you hand in.")
        self.resume = button("Go on", "Add more predictions to this run.", self.resumed.emit)
        self.restart = button("New run", "Start a new score from 0.", self.restarted.emit)
        tip = "The score, the slips and every prediction, as a text file to hand in."
        self.save = button("Save…", tip, self.save_wanted.emit, "primary")
        fill(QHBoxLayout(self), self.name, self.resume, self.restart, self.save, spacing=6)
        self.setContentsMargins(6, 2, 0, 2)
