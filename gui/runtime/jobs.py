"""Runs core's jobs on worker threads, and hands their results to the window's thread.

A worker only writes to its own `_Task`, and never touches Qt. The window reads only the newest
task of each lane, so a late result has no way to the screen.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from core.jobs import Job
from gui.runtime.floor import FLOOR
from gui.runtime.turns import FIRST_PAINT

T = TypeVar("T")
_POLL_MILLISECONDS = 15
_SECONDS_BETWEEN_PARTS = 0.06
_FRAME_SECONDS, _BARELY_BEGUN, _NEARLY_DONE = 0.035, 0.1, 0.6
_LONG_TURN_SECONDS = 0.04
MOST_RESTING = 12  # threads with nothing to do
_ENDING: dict[ThreadPoolExecutor, Future[None]] = {}


@dataclass(eq=False)
class _Task:
    title: str
    deliver: Callable[[Any], None]
    next_part: float  # the time from which a partial result is worth showing
    began: float = field(default_factory=perf_counter)
    cancelled: bool = False
    done: float = 0.0
    result: Any = None
    delivered: Any = None

    def work(self, job: Job[Any]) -> None:
        with FLOOR.attended_by(self), closing(job):
            while not self.cancelled and (progress := next(job, None)):
                self.done = progress.done
                if progress.result is not None:
                    self.result = progress.result
                FLOOR.give_way()


@dataclass(frozen=True)
class Activity:
    title: str
    done: float
    seconds: float


class Runner(QObject):
    """Each lane has one thread and one current task. A new task replaces the lane's last."""

    progressed = Signal()
    failed = Signal(str, object)  # the lane, and the exception

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._tasks: dict[str, tuple[_Task, Future[None]]] = {}
        self._newest: dict[str, Future[None]] = {}  # of each thread, even if it was cancelled
        self._closed = False
        self._ticked, self._put_off = 0.0, 0
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._collect)
        # Whatever paused the workers has usually left a paint to do, which comes before a timer.
        self._waking = QTimer(self, singleShot=True, interval=0)
        self._waking.timeout.connect(FLOOR.reopen)

    @property
    def lanes_at_work(self) -> list[str]:
        return list(self._tasks)

    @property
    def activity(self) -> Activity | None:
        """The newest task that is still running."""
        for task, _ in reversed(self._tasks.values()):
            return Activity(task.title, task.done, perf_counter() - task.began)
        return None

    def submit(
        self,
        lane: str,
        title: str,
        job: Job[T],
        deliver: Callable[[T], None],
        *,
        parts_after: float = 0.0,
        hold: float = 0.0,
    ) -> None:
        """Partial results are delivered from `parts_after` seconds on.

        The caller waits up to `hold` seconds for the result. A short job is then painted in the
        same frame as the gesture, and a fast drag cannot cancel each job before it shows anything.
        What the gesture has already taken of its frame is not waited again.
        """
        if self._closed:
            return
        self.cancel(lane)
        if lane not in self._threads:
            self._end_spare_threads()
            self._threads[lane] = ThreadPoolExecutor(1, f"selten-{lane}")
        task = _Task(title, deliver, perf_counter() + parts_after)
        FLOOR.expect_polls()
        if not self._timer.isActive():
            self._ticked = FLOOR.taken_since or perf_counter()
        future = self._threads[lane].submit(task.work, job)
        self._tasks[lane], self._newest[lane] = (task, future), future
        self._timer.start()
        if hold:
            with self.workers_paused(), FLOOR.lent_to(task):
                spent = perf_counter() - FLOOR.taken_since
                half = max(0.0, min(hold, max(hold, _FRAME_SECONDS) - spent)) / 2
                wait([future], half)
                if not 0 < task.done < _BARELY_BEGUN:  # a long job has a part to show already
                    wait([future], half)
                if task.done >= _NEARLY_DONE:  # painting a part would delay the whole by a frame
                    wait([future], max(0.0, min(hold / 2, _FRAME_SECONDS - hold)))
            self._collect_from(lane)  # another lane's result could change the game under the caller

    @contextmanager
    def workers_paused(self) -> Iterator[None]:
        """Workers wait at their next yield, so the window need not share the interpreter."""
        try:
            with FLOOR.taken():
                yield
        finally:
            if not FLOOR.taken_since and self._tasks:
                self._waking.start()

    def finish(self, lane: str) -> None:
        """Waits for its result."""
        task, future = self._tasks[lane]
        with FLOOR.lent_to(task):
            wait([future])
        self._collect_from(lane)

    def cancel(self, lane: str) -> None:
        if running := self._tasks.pop(lane, None):
            running[0].cancelled = True
            FLOOR.wake()

    def abandon(self) -> None:
        """Does not wait for a worker's last step, which may be long. The next `close` does."""
        self._closed = True
        self._timer.stop()
        for lane in self.lanes_at_work:
            self.cancel(lane)
        for lane, thread in self._threads.items():
            _ENDING[thread] = self._newest[lane]
            thread.shutdown(wait=False)
        for thread in [thread for thread, newest in _ENDING.items() if newest.done()]:
            del _ENDING[thread]
            thread.shutdown()

    def close(self) -> None:
        self.abandon()
        while _ENDING:
            _ENDING.popitem()[0].shutdown()

    def _end_spare_threads(self) -> None:
        """Each file that is saved has a lane of its own, so there is no end of lanes."""
        resting = [lane for lane, future in self._newest.items() if future.done()]
        for lane in resting[MOST_RESTING:]:
            del self._newest[lane]
            self._threads.pop(lane).shutdown()

    def _collect(self) -> None:
        """A turn that is long already takes no result on top. The next is less choosy."""
        put_off, self._put_off = self._put_off, 0
        until = self._ticked + _LONG_TURN_SECONDS + put_off * _POLL_MILLISECONDS / 1000
        for lane in self.lanes_at_work:
            if perf_counter() > until or FIRST_PAINT.holds:
                self._put_off = put_off + 1
            elif lane in self._tasks:  # an earlier delivery may have cancelled it
                self._collect_from(lane)
        if not self._tasks:
            self._timer.stop()
        self.progressed.emit()
        self._ticked = perf_counter()
        if not self._waking.isActive():
            FLOOR.reopen()

    def _collect_from(self, lane: str) -> None:
        task, future = self._tasks[lane]
        if finished := future.done():
            del self._tasks[lane]
            if error := future.exception():
                self.failed.emit(lane, error)
                return
        result = task.result
        if result is not task.delivered and (finished or perf_counter() >= task.next_part):
            task.delivered = result
            with self.workers_paused():
                task.deliver(result)
            task.next_part = perf_counter() + _SECONDS_BETWEEN_PARTS
