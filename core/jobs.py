"""Long work is a plain function that calls `checkpoint`, or loops over `tracked` items.

Work that has results to show on the way is a generator of them, and its last is the whole.
Outside a `Task`, all of these do nothing more than a plain call or loop.
"""

import os
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
Work = Callable[[], T | Iterator[T]]


class Cancelled(BaseException):
    """Not an `Exception`, so that no handler of bad input takes it."""


class Task(Generic[T]):
    """One run of some work. Another thread may cancel it, and read `done` and `result`."""

    def __init__(self, at_checkpoint: Callable[[], object] = lambda: None) -> None:
        self.at_checkpoint = at_checkpoint  # may wait, or show the progress
        self.cancelled = False
        self.done = 0.0
        self.span = 0.0, 1.0  # the part of the progress bar that the running stage fills
        self.result: T | None = None

    def run(self, work: Work[T]) -> None:
        token = _RUNNING.set(self)
        try:
            checkpoint()
            outcome = work()
            if not isinstance(outcome, Generator):
                self.result = cast(T, outcome)
                return
            with closing(outcome):
                for result in outcome:
                    self.result = result
                    checkpoint()
        finally:
            _RUNNING.reset(token)


_RUNNING: ContextVar[Task[Any] | None] = ContextVar("task", default=None)


def checkpoint(done: float = 0.0) -> None:
    """Raises `Cancelled` if the work is no longer wanted. `done` is a share of the stage."""
    if task := _RUNNING.get():
        low, high = task.span
        task.done = max(task.done, low + done * (high - low))
        task.at_checkpoint()
        if task.cancelled:
            raise Cancelled


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """Progress inside fills only this part of the present stage."""
    task = _RUNNING.get() or Task()
    low, high = task.span
    task.span = low + start * (high - low), low + end * (high - low)
    try:
        checkpoint()
        yield
    finally:
        task.span = low, high


def tracked(items: Collection[T]) -> Iterator[T]:
    """Each item is an equal stage."""
    for at, item in enumerate(items):
        with stage(at / len(items), (at + 1) / len(items)):
            yield item


def last(results: Iterator[T]) -> T:
    return deque(results, maxlen=1)[0]


def use_one_blas_thread() -> None:
    """Before NumPy loads. Its BLAS would keep a thread spinning on every core during a fit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
