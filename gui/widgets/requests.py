"""What a control in any panel or dialog may ask for. It does not know who listens."""

from PySide6.QtCore import QObject, Signal


class _Requests(QObject):
    """The first argument of each signal is the widget that asks."""

    typing_refused = Signal(object, object)  # the error, or None once a good value follows
    save_wanted = Signal(object, object, object)  # a path, and a function that makes its bytes


requests = _Requests()


def is_within(part: QObject | None, whole: QObject) -> bool:
    """Unlike `isAncestorOf`, this counts what is in a window's dialogs."""
    return part is not None and (part is whole or is_within(part.parent(), whole))
