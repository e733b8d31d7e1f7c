"""What has to come before a paint, so that no second one follows."""

from PySide6.QtCore import QCoreApplication, QEvent

_NESTED_LAYOUTS = 6  # each asks the one around it, a pass later


def settle() -> None:
    """A plot has the window painted ahead of the layouts, and of what has just been shown."""
    for _ in range(_NESTED_LAYOUTS):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)
