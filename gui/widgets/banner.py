"""A message in the window, out of the way of the work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from gui.widgets.controls import label
from gui.widgets.layouts import USUAL, fill


class Banner(QFrame):
    def __init__(self, *buttons: QWidget, error: bool = False) -> None:
        super().__init__()
        self._is_for_errors = error
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        fill(QHBoxLayout(self), (self.message, 1), *buttons, spacing=USUAL, margins=(14, 6, 10, 6))
        self.hide()

    def say(self, text: str, went_well: bool = False) -> None:
        """No text hides the banner."""
        self.setProperty("error", self._is_for_errors and not went_well)
        for widget in (self, *self.findChildren(QLabel)):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
        self.message.setText(text)
        self.setVisible(bool(text))
