"""What has to come before a paint, so that no second one follows."""

from PySide6.QtCore import QCoreApplication, QEvent

_NESTED_LAYOUTS = 6  # each asks the one around it, a pass later


def settle() -> None:
    """Layouts otherwise wait for a turn, and a plot or an export is painted before them."""
    for _ in range(_NESTED_LAYOUTS):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)
