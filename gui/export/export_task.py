"""An export that takes a while. Only the window's thread may paint, so a timer takes its steps.

A job writes the file, which gives the export the progress bar and the Cancel of any other work.
"""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from PySide6.QtCore import QObject, QTimer, Signal

from core.errors import InputError
from core.jobs import checkpoint
from core.saving import save_bytes
from gui.runtime.jobs import Runner

EXPORT_JOB = "export"
_STEP_MILLISECONDS = 8

Step = bytes | float  # the next part of the file, or the share that is done
Steps = Generator[Step, None, None]


def _write(path: Path, steps: SimpleQueue[Step | None]) -> Path:
    parts = []
    while (step := steps.get()) is not None:
        if isinstance(step, bytes):
            parts.append(step)
        else:
            checkpoint(step)
    checkpoint(1.0)
    save_bytes(path, b"".join(parts))
    return path


class ExportTask(QObject):
    """One at a time. A cancelled one writes nothing."""

    saved = Signal(object)
    failed = Signal(object)

    def __init__(self, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._runner = runner
        self._steps: Steps | None = None
        self._queue: SimpleQueue[Step | None] = SimpleQueue()
        self._timer = QTimer(self, interval=_STEP_MILLISECONDS)
        self._timer.timeout.connect(self._take_step)

    @property
    def is_busy(self) -> bool:
        return EXPORT_JOB in self._runner.running

    def check_free(self) -> None:
        if self.is_busy:
            raise InputError("Another export is being made. Wait for it, or cancel it.")

    def start(self, title: str, path: Path, steps: Steps) -> None:
        self.stop()
        self._steps, self._queue = steps, SimpleQueue()
        self._runner.submit(EXPORT_JOB, title, partial(_write, path, self._queue), self.saved.emit)
        self._timer.start()

    def stop(self) -> None:
        self._runner.cancel(EXPORT_JOB)
        self._queue.put(None)  # wakes the job, which then finds that it is cancelled
        self._timer.stop()
        if self._steps is not None:
            self._steps.close()
            self._steps = None

    def _take_step(self) -> None:
        if self._steps is None or not self.is_busy:
            self.stop()
            return
        try:
            with self._runner.workers_paused():
                step = next(self._steps, None)
        except Exception as error:
            self.stop()
            self.failed.emit(error)
            return
        self._queue.put(step)
        if step is None:
            self._timer.stop()
