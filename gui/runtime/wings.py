"""Where controls wait while out of sight.

A change of theme or size makes Qt restyle all that is inside a part of the window, hidden or not.
"""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_LINGER_MILLISECONDS = 150
MOST_NEAR = 16  # the last to leave stay where they were, since they are the likeliest to return


class Wings(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._leaving: list[QWidget] = []
        self._timer = QTimer(self, singleShot=True, interval=_LINGER_MILLISECONDS)
        self._timer.timeout.connect(self._take_in)

    def call(self, widget: QWidget) -> None:
        """Hides it now. The move restyles it, so that waits until what follows is on screen."""
        widget.hide()
        self._leaving = [*(other for other in self._leaving if other is not widget), widget]
        if not self._timer.isActive():
            self._timer.start()

    def _take_in(self) -> None:
        gone = [widget for widget in self._leaving if isValid(widget) and widget.isHidden()]
        self._leaving = gone[-MOST_NEAR:]
        for widget in gone[:-MOST_NEAR]:
            widget.setParent(self)


def wings_of(owner: QWidget) -> Wings:
    """The owner holds them: wings that went with a widget inside them would delete it twice."""
    if "wings" not in vars(owner):
        vars(owner)["wings"] = Wings()
        owner.destroyed.connect(vars(owner)["wings"].deleteLater)
    wings: Wings = vars(owner)["wings"]
    return wings
