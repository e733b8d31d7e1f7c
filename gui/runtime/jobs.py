"""Runs work on threads, and hands its results to the window's thread.

Each job has a name. A new job cancels the last one of that name, and the window reads only the
newest, so a late result has no way to the screen. A worker never touches a widget.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter, sleep
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.jobs import Cancelled, Task, Work
from gui.runtime.threads import JobThread, end_unwanted_threads, free_thread

T = TypeVar("T")
_PROGRESS_MILLISECONDS = 50  # between looks at the progress and the partial results
_FRAME_SECONDS = 0.04
_LONGEST_WAIT_SECONDS = 0.25
_SECONDS_AWAKE, _SECONDS_ASLEEP = 0.01, 0.0001


class _Signals(QObject):
    ended = Signal()


_signals = _Signals()  # not a runner's own, since a cancelled worker may outlive its runner


class _Worker:
    def __init__(self, work: Work[Any], previous: "_Worker | None") -> None:
        self._work, self._woke = work, perf_counter()
        self.task: Task[Any] = Task(self._at_checkpoint)
        self.error: Exception | None = None
        self.has_result, self.has_ended = threading.Event(), threading.Event()
        self.may_run = threading.Event()
        self.may_run.set()
        if previous and not previous.has_ended.is_set():  # or two might write one file
            self.thread: JobThread = previous.thread
        else:
            self.thread = free_thread()
        self.thread.start(self._run, self.has_ended)

    def _run(self) -> None:
        try:
            self.task.run(self._work)
        except Cancelled:
            pass
        except Exception as error:
            self.error = error
        finally:
            del self.task.at_checkpoint  # a cycle would keep a large result in memory
            self.has_ended.set()
            self.has_result.set()
            _signals.ended.emit()

    def _at_checkpoint(self) -> None:
        """A simulation comes here in every period, and only `is_set` takes no lock."""
        if self.task.result is not None and not self.has_result.is_set():
            self.has_result.set()
        if not self.may_run.is_set():
            self.may_run.wait(_LONGEST_WAIT_SECONDS)  # the window may need a lock that it holds
        # Small NumPy calls drop the interpreter's lock and take it back at once. Without a real
        # sleep, they can keep it from the window for over a second.
        if perf_counter() - self._woke > _SECONDS_AWAKE:
            sleep(_SECONDS_ASLEEP)
            self._woke = perf_counter()


@dataclass(eq=False)
class RunningJob:
    title: str
    worker: _Worker
    deliver: Callable[[Any], None]
    parts_after: float
    began: float = field(default_factory=perf_counter)
    delivered: Any = None

    @property
    def done(self) -> float:
        return self.worker.task.done

    @property
    def seconds(self) -> float:
        return perf_counter() - self.began


class Runner(QObject):
    progressed = Signal()
    failed = Signal(str, object)  # the job's name, and the exception

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: dict[str, RunningJob] = {}
        self._last_workers: WeakValueDictionary[str, _Worker] = WeakValueDictionary()
        self._closed = False
        self._timer = QTimer(self, interval=_PROGRESS_MILLISECONDS)
        self._timer.timeout.connect(self._collect_all)
        _signals.ended.connect(self._collect_ended, Qt.ConnectionType.QueuedConnection)

    @property
    def running(self) -> list[str]:
        return list(self._jobs)

    @property
    def activity(self) -> RunningJob | None:
        """The newest job that is still running."""
        return next(reversed(self._jobs.values()), None)

    def submit(
        self,
        name: str,
        title: str,
        work: Work[T],
        deliver: Callable[[T], None],
        *,
        parts_after: float = 0.0,
        wait: bool = False,
    ) -> None:
        """Partial results are delivered from `parts_after` seconds on.

        With `wait`, the job gets a frame's time before this returns, so that a quick result is
        painted together with its gesture. If the job that it replaces has shown nothing, it gets
        longer for its first result: a fast drag would otherwise cancel every job unseen.
        """
        if self._closed:
            return
        was_unseen = name in self._jobs and self._jobs[name].delivered is None
        self.cancel(name)
        worker = self._last_workers[name] = _Worker(work, self._last_workers.get(name))
        self._jobs[name] = RunningJob(title, worker, deliver, parts_after)
        if not self._timer.isActive():
            self._timer.start()
        if wait:
            worker.has_ended.wait(_FRAME_SECONDS)
            if was_unseen:
                worker.has_result.wait(_LONGEST_WAIT_SECONDS)
            self._collect(name)  # another job's result could change the game under the caller

    def finish(self, name: str) -> None:
        """Waits for its result if it is running, and delivers it. That may start it anew."""
        while job := self._jobs.get(name):
            job.worker.may_run.set()
            job.worker.has_ended.wait()
            self._collect(name)

    def cancel(self, name: str) -> None:
        if job := self._jobs.pop(name, None):
            job.worker.task.cancelled = True
            if not job.worker.has_ended.is_set():  # else its thread may have other work by now
                job.worker.thread.is_wanted = False
            job.worker.may_run.set()

    @contextmanager
    def workers_paused(self) -> Iterator[None]:
        """They stop at their next checkpoint, so the window need not share the interpreter."""
        paused = [job.worker for job in self._jobs.values() if job.worker.may_run.is_set()]
        for worker in paused:
            worker.may_run.clear()
        try:
            yield
        finally:
            for worker in paused:
                worker.may_run.set()

    def abandon(self) -> None:
        """Cancels every job for good. A worker's last step may be long, and is not awaited."""
        self._closed = True
        for name in self.running:
            self.cancel(name)

    def close(self) -> None:
        """Also waits for the workers that are ending, of any runner."""
        self.abandon()
        end_unwanted_threads()

    def _collect_ended(self) -> None:
        if any(job.worker.has_ended.is_set() for job in self._jobs.values()):
            self._collect_all()

    def _collect_all(self) -> None:
        for name in self.running:
            if name in self._jobs:  # an earlier delivery may have cancelled it
                self._collect(name)
        if not self._jobs:
            self._timer.stop()
        self.progressed.emit()

    def _collect(self, name: str) -> None:
        job = self._jobs[name]
        if has_ended := job.worker.has_ended.is_set():
            del self._jobs[name]
            if job.worker.error:
                self.failed.emit(name, job.worker.error)
                return
        result = job.worker.task.result
        if result is not job.delivered and (has_ended or job.seconds >= job.parts_after):
            job.delivered = result
            with self.workers_paused():
                job.deliver(result)
