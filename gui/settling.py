"""What has to come before a paint, so that no second one follows."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer

_NESTED_LAYOUTS = 6  # each asks the one around it, a pass later
_MOST_IN_A_TURN = 8


def settle() -> None:
    """Layouts otherwise wait for a turn, and a plot or an export is painted before them."""
    for _ in range(_NESTED_LAYOUTS):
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
