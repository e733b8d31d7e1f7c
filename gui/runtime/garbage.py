"""Runs the cycle collector on the window's thread only. On a worker's it might destroy a widget."""

import gc

from PySide6.QtCore import QObject, QTimer

_COLLECT_MILLISECONDS = 500


def collect_on_this_thread(owner: QObject) -> None:
    gc.disable()
    gc.freeze()  # what is loaded by now stays
    timer = QTimer(owner, interval=_COLLECT_MILLISECONDS)
    timer.timeout.connect(collect_if_due)
    timer.start()


def collect_if_due() -> None:
    """By Python's own thresholds."""
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if due := [
        generation for generation in range(3) if counts[generation] > thresholds[generation]
    ]:
        gc.collect(max(due))
