"""A message in the window, out of the way of the work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from gui.widgets.controls import label


class Banner(QFrame):
    def __init__(self, *buttons: QWidget, error: bool = False) -> None:
        super().__init__()
        self.setProperty("error", error)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 6, 10, 6)
        layout.addWidget(self.message, 1)
        for widget in buttons:
            layout.addWidget(widget)
        self.hide()

    def say(self, text: str) -> None:
        """No text hides the banner."""
        self.message.setText(text)
        self.setVisible(bool(text))
