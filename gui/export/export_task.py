"""An export that takes a while. Only the window's thread may paint, so it does so a step a turn,
and hands what it made to a job. That gives it the progress bar and the Cancel of any other work."""

from collections.abc import Callable, Generator
from pathlib import Path
from queue import Empty, SimpleQueue

from PySide6.QtCore import QObject, Signal

from core.jobs import Job, Progress
from gui.runtime.floor import FLOOR
from gui.runtime.jobs import Runner
from gui.runtime.saving import save_bytes
from gui.runtime.turns import FreeTurns

LANE = "export"
_TURN_MILLISECONDS, _WAIT_SECONDS, _MOST_WAITING = 8, 0.02, 3

Chunk = Callable[[], bytes]  # the next part of the file; the worker calls it
Steps = Generator[Progress[Chunk], None, None]


def _write(path: Path, queue: SimpleQueue[Progress[Chunk] | None]) -> Job[Path]:
    chunks, done = [], 0.0
    while True:
        yield Progress(done)
        FLOOR.stand_back()
        try:
            step = queue.get(timeout=_WAIT_SECONDS)
        except Empty:
            continue
        if step is None:
            break
        done = step.done
        if step.result:
            yield Progress(done)
            chunks.append(step.result())
    yield Progress(1.0)
    save_bytes(path, b"".join(chunks))
    yield Progress(1.0, path)


class Errands(QObject):
    """One at a time. A cancelled one writes nothing."""

    saved = Signal(object)
    failed = Signal(object)

    def __init__(self, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._runner = runner
        self._steps: Steps | None = None
        self._queue: SimpleQueue[Progress[Chunk] | None] = SimpleQueue()
        self._timer = FreeTurns(self, self._take_turn, _TURN_MILLISECONDS)

    @property
    def is_busy(self) -> bool:
        return LANE in self._runner.lanes_at_work

    def start(self, title: str, path: Path, steps: Steps) -> None:
        self.stop()
        self._steps, self._queue = steps, SimpleQueue()
        self._runner.submit(LANE, title, _write(path, self._queue), self.saved.emit)
        self._timer.begin()

    def stop(self) -> None:
        self._runner.cancel(LANE)
        self._timer.stop()
        if self._steps is not None:
            self._steps.close()
            self._steps = None

    def _take_turn(self) -> None:
        if self._steps is None or not self.is_busy:
            self.stop()
            return
        if self._queue.qsize() < _MOST_WAITING:
            try:
                with self._runner.workers_paused():
                    step = next(self._steps, None)
            except Exception as error:  # the job must not be left waiting
                self.stop()
                self.failed.emit(error)
                return
            self._queue.put(step)
            if step is None:
                self._timer.stop()
