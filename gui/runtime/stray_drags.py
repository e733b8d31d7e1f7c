"""Qt goes on sending a drag to a widget that has left the screen with its old game."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid


class StrayDrags(QObject):
    """Stops such moves at the native window, which all input passes."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._pressed: QWidget | None = None

    def watch(self) -> None:
        """There is a native window only once the window is shown."""
        self._window.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() == QEvent.Type.MouseButtonPress:
            self._pressed = self._window.childAt(event.position().toPoint())
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._pressed = None
        elif event.type() == QEvent.Type.MouseMove and event.buttons():
            pressed = self._pressed
            return pressed is not None and isValid(pressed) and not pressed.isVisible()
        return False
