"""A link to the manual's page on where the program differs from the printed paper."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from core.analysis.published import published_for
from core.scenario.scenario import Scenario
from gui.widgets.controls import button

if TYPE_CHECKING:
    from gui.window import MainWindow

HEADINGS = {
    "impulse": "Impulse response",
    "reinforcement": "Reinforcement",
    "equilibria": "Equilibria",
    "qre": "Quantal response",
    "msd": "Fit and tests",
}


def show_differences(window: "MainWindow", topic: str | None = None) -> None:
    from gui.dialogs.manual import anchor_of

    window.help.open(f"differences.md#{anchor_of(HEADINGS[topic]) if topic else ''}")


def is_papers_game(scenario: Scenario) -> bool:
    """Only then is there a print to differ from."""
    return published_for(scenario.unedited or scenario.game) is not None


def difference_link(*topics: str) -> QPushButton:
    """It opens the page at the first topic."""

    def follow() -> None:
        show_differences(cast("MainWindow", link.window()), topics[0])

    tip = f"Where and why this differs from the print: {', '.join(HEADINGS[t] for t in topics)}."
    link = button("Differs from the paper", tip, follow, "link")
    link.setCursor(Qt.CursorShape.PointingHandCursor)
    return link
