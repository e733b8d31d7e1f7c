"""The threads that jobs run on. They are used again, the earliest first.

The C library keeps a thread's freed memory for that thread, and hands it on to a later one. With a
new thread for each job, the process would come to hold the peak of its largest job many times over.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event


class JobThread:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "selten-job")
        self.has_ended, self.is_wanted = Event(), False  # both of the last work that it was given

    def start(self, work: Callable[[], object], has_ended: Event) -> None:
        """After the work that it has already."""
        self.has_ended, self.is_wanted = has_ended, True
        self._executor.submit(work)

    def end(self) -> None:
        self._executor.shutdown()


_threads: list[JobThread] = []


def free_thread() -> JobThread:
    for thread in _threads:
        if thread.has_ended.is_set():
            return thread
    _threads.append(JobThread())
    return _threads[-1]


def end_unwanted_threads() -> None:
    """Waits for those whose work is cancelled."""
    for thread in _threads[::-1]:
        if thread.has_ended.is_set() or not thread.is_wanted:
            _threads.remove(thread)
            thread.end()
