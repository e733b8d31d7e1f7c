"""Where widgets wait while out of sight.

A change of theme or size makes Qt restyle all that is inside the window, hidden or not.
"""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from gui.panels.controls import renew_icons

_LINGER_MILLISECONDS = 150


class Wings(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._leaving: list[QWidget] = []
        self._timer = QTimer(self, singleShot=True, interval=_LINGER_MILLISECONDS)
        self._timer.timeout.connect(self._take_in)

    def call(self, widget: QWidget) -> None:
        """Hides it now. The move restyles it, so that waits until what follows is on screen."""
        widget.hide()
        self._leaving.append(widget)
        if not self._timer.isActive():
            self._timer.start()

    def _take_in(self) -> None:
        leaving, self._leaving = self._leaving, []
        for widget in leaving:
            if isValid(widget) and widget.isHidden():  # it may have come back
                widget.setParent(self)


def wings_of(owner: QWidget) -> Wings:
    """The owner holds them: wings that went with a widget inside them would delete it twice."""
    if "wings" not in vars(owner):
        vars(owner)["wings"] = Wings()
        owner.destroyed.connect(vars(owner)["wings"].deleteLater)
    wings: Wings = vars(owner)["wings"]
    return wings


class KeptDialog(QDialog):
    """One that opens again as it was left."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._home = window

    def setVisible(self, visible: bool) -> None:
        if visible and self.parentWidget() is not self._home:
            renew_icons(self)
            self.setParent(self._home, self.windowFlags())
        was_visible = self.isVisible()
        super().setVisible(visible)
        if was_visible and not visible:
            self.setParent(wings_of(self._home), self.windowFlags())
