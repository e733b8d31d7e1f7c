"""What has to come before a paint, so that no second one follows."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_NESTED_LAYOUTS = 6  # each asks the one around it, a pass later
_MOST_IN_A_TURN = 8
_waiting: dict[QWidget, Callable[[], None]] = {}


def before_paint(widget: QWidget, lay_out: Callable[[], None]) -> None:
    """For a slow layout. A request to Qt would be met in the turn of the change that made it."""
    _waiting[widget] = lay_out
    widget.update()


def _lay_out_waiting() -> None:
    while _waiting:
        widget, lay_out = _waiting.popitem()
        if isValid(widget) and widget.isVisible():
            lay_out()


def settle() -> None:
    """Layouts otherwise wait for a turn, and a plot or an export is painted before them."""
    for _ in range(_NESTED_LAYOUTS):
        _lay_out_waiting()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)


class Settler(QTimer):
    """Settling makes Qt deliver new events in the same turn, so restless layouts could keep it
    from ever ending. This settles only so often between two rounds of the timers."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=0)
        self._count = 0

    def settle(self) -> None:
        if not self.isActive():
            self._count = 0
            self.start()
        self._count += 1
        if self._count <= _MOST_IN_A_TURN:
            settle()
        else:
            _lay_out_waiting()
