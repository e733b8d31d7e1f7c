"""The row above a game that says which treatment's it is."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.scenario.scenario import Scenario
from gui.widgets.controls import Choice, button, label
from gui.widgets.layouts import USUAL, fill, hidden_when_presenting


class TreatmentBar(QWidget):
    """Shown only while each treatment has its own game."""

    file_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.treatment = Choice("Game of treatment", "An edit changes only this treatment's game.")
        tip = "Give this treatment the game in a file."
        self.open = button("Open…", tip, self.file_wanted.emit, "link")
        parts = label("Only for treatment"), (self.treatment, 1), hidden_when_presenting(self.open)
        fill(QHBoxLayout(self), *parts, spacing=USUAL)
        self.hide()

    def show_scenario(self, scenario: Scenario) -> None:
        self.setVisible(bool(scenario.treatment_games))
        self.treatment.offer([(name, name) for name, _ in scenario.treatment_games])
        self.treatment.show_value(scenario.selection.treatment)
