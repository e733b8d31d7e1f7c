"""What becomes of an error that nobody expected."""

import logging
import platform
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal, qVersion

from core.errors import WorkerError
from core.version import VERSION

_log = logging.getLogger("selten-lab")
_MOST_BYTES = 1_000_000


class Faults(QObject):
    _caught = Signal(object)

    def __init__(self, parent: QObject, show: Callable[[BaseException], None]) -> None:
        super().__init__(parent)
        self.log_file: Path | None = None
        # Queued, since the error may come in the middle of a paint, or from another thread.
        self._caught.connect(show, Qt.ConnectionType.QueuedConnection)

    def catch_all(self) -> None:
        sys.excepthook = lambda _, error, __: self._caught.emit(error)
        threading.excepthook = lambda ended: self._caught.emit(ended.exc_value)

    def record(self, error: BaseException) -> str:
        """Writes it down, and returns what to tell the user."""
        from logging.handlers import RotatingFileHandler

        handlers: list[logging.Handler] = [logging.StreamHandler()] if sys.stderr else []
        where = f"({type(error).__name__})"
        if self.log_file:
            with suppress(OSError):
                self.log_file.parent.mkdir(parents=True, exist_ok=True)
                handlers.append(RotatingFileHandler(self.log_file, "a", _MOST_BYTES, 1, "utf-8"))
                where = f"The details are in {self.log_file}."
        for handler in handlers:
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        _log.handlers, _log.propagate = handlers, False
        _log.error(f"Selten Lab {VERSION}, Qt {qVersion()}, {platform.platform()}", exc_info=error)
        for handler in handlers:
            with suppress(OSError):
                handler.close()
        if isinstance(error, WorkerError):
            return f"{error} Your work is still open, and can be saved."
        return f"Selten Lab could not do that. Your work is still open, and can be saved. {where}"
