"""Keeping a window, with its title bar, on the part of its screen that is free."""

from collections.abc import Callable

from PySide6.QtCore import QMargins, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

_USUAL_FRAME = QMargins(0, 32, 0, 0)  # the real one is not known before a window is shown


def room_for(window: QWidget) -> QRect:
    """Where the inside of the window may lie."""
    handle = window.windowHandle()
    frame = handle.frameMargins() if handle else QMargins()
    # A window that was just moved to another screen may still name the one before.
    screen = QGuiApplication.screenAt(window.geometry().center()) or window.screen()
    return screen.availableGeometry() - (_USUAL_FRAME if frame.isNull() else frame)


def fit_to_screen(window: QWidget) -> None:
    """Shrinks and moves it no more than is needed. One that has no place yet is centred."""
    if window.isMaximized() or window.isFullScreen():
        return
    room = room_for(window)
    window.resize(window.size().boundedTo(room.size()))
    place = QRect(window.geometry())
    if not (window.isVisible() or window.testAttribute(Qt.WidgetAttribute.WA_Moved)):
        place.moveCenter(room.center())
    left = max(min(place.left(), room.right() + 1 - place.width()), room.left())
    top = max(min(place.top(), room.bottom() + 1 - place.height()), room.top())
    if (corner := QPoint(left, top)) != window.geometry().topLeft():
        window.setGeometry(QRect(corner, place.size()))


class ScreenWatch(QObject):
    """Calls `then` when a projector is plugged in or out, or a screen gets another scale."""

    def __init__(self, owner: QWidget, then: Callable[[], None]) -> None:
        super().__init__(owner)
        self._soon = QTimer(self, singleShot=True, interval=200)  # the system moves windows first
        self._soon.timeout.connect(then)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        for screen in app.screens():
            self._watch(screen)
        app.screenAdded.connect(self._watch)
        app.screenRemoved.connect(self._note_change)

    def _watch(self, screen: QScreen) -> None:
        screen.availableGeometryChanged.connect(self._note_change)

    def _note_change(self) -> None:
        self._soon.start()
