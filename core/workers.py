"""Long work is shared among the cores by a pool of processes, which lasts as long as the work."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any, TypeVar

from core.errors import WorkerError
from core.jobs import Task, checkpoint, stage, use_one_blas_thread

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")
WORTH_A_POOL = 3.0  # seconds of work; a worker takes about one to load NumPy and SciPy
_MOST_WORKERS = 16  # each takes some 100 MB
_POLL_SECONDS = 0.05
_NICENESS = 10
_DIED = "A worker process ended before its work was done. The computer may be short of memory."
_STARTING = threading.Lock()

# In a worker: the pickled work and each item's progress, in memory shared with the parent.
_pickled: Any
_progress: Any
_BETWEEN_ITEMS = threading.Lock()  # an exit with half a result sent would hang the pool


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def as_finished(
    work: Callable[[Shared, Item], Result], shared: Shared, seconds: Mapping[Item, float]
) -> Generator[tuple[Item, Result], None, None]:
    """Each item with its `work(shared, item)`. Closing the generator stops the workers.

    `seconds` has the items in the order to start them, with a rough guess at the time of each.
    """
    total = sum(seconds.values())
    shares = {item: own / total for item, own in seconds.items()}
    workers = min(usable_cores(), len(seconds), _MOST_WORKERS)
    # A single worker is no faster, but it leaves the interpreter to the window's thread.
    helps = workers > 1 or threading.current_thread() is not threading.main_thread()
    if helps and total >= WORTH_A_POOL and multiprocessing.parent_process() is None:
        return _in_a_pool(work, shared, shares, workers)
    return _in_turn(work, shared, shares)


def _in_turn(
    work: Callable[[Shared, Item], Result], shared: Shared, shares: Mapping[Item, float]
) -> Generator[tuple[Item, Result], None, None]:
    done = 0.0
    for item, share in shares.items():
        with stage(done, done + share):
            result = work(shared, item)
        done += share
        yield item, result


def _in_a_pool(
    work: Callable[[Shared, Item], Result],
    shared: Shared,
    shares: Mapping[Item, float],
    workers: int,
) -> Generator[tuple[Item, Result], None, None]:
    context, pickled = multiprocessing.get_context("spawn"), pickle.dumps((work, shared))
    is_stopped, progress = context.RawValue("b"), context.RawArray("d", len(shares))
    in_common = is_stopped, progress, context.RawArray("c", len(pickled))
    in_common[-1].raw = pickled
    with ExitStack() as at_the_end:
        try:
            with _clean_start():
                pool = ProcessPoolExecutor(workers, context, _begin_worker, in_common)
                at_the_end.callback(pool.shutdown, cancel_futures=True)
                at_the_end.callback(setattr, is_stopped, "value", True)
                items = {pool.submit(_run, *job): job[1] for job in enumerate(shares)}
            while items:
                finished, _ = wait(items, _POLL_SECONDS, FIRST_COMPLETED)
                checkpoint(sum(a * b for a, b in zip(progress, shares.values(), strict=True)))
                for future in finished:
                    yield items.pop(future), future.result()
        except BrokenProcessPool as error:
            raise WorkerError(_DIED) from error


@contextmanager
def _clean_start() -> Iterator[None]:
    """Workers started in here run neither the user's script nor files of the current folder.

    A spawned process imports its parent's `__main__`, which repeats a script that has no guard.
    """
    with _STARTING, ExitStack() as undo:
        undo.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        sys.modules["__main__"] = ModuleType("__main__")
        if "PYTHONSAFEPATH" not in os.environ:
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
            os.environ["PYTHONSAFEPATH"] = "1"
        yield


def _begin_worker(is_stopped: Any, progress: Any, pickled: Any) -> None:
    global _progress, _pickled
    _progress, _pickled = progress, pickled
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which stops the work
    use_one_blas_thread()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    _BETWEEN_ITEMS.acquire()
    threading.Thread(target=_exit_when_unwanted, args=(is_stopped,), daemon=True).start()


def _exit_when_unwanted(is_stopped: Any) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    while parent.is_alive() and not (is_stopped.value and _BETWEEN_ITEMS.acquire(blocking=False)):
        parent.join(_POLL_SECONDS)
    os._exit(1)


def _run(at: int, item: object) -> Any:
    def report_progress() -> None:
        _progress[at] = task.done

    task: Task[Any] = Task(report_progress)
    _BETWEEN_ITEMS.release()
    try:
        work, shared = pickle.loads(_pickled.raw)
        task.run(lambda: work(shared, item))
    finally:
        _BETWEEN_ITEMS.acquire()
    _progress[at] = 1.0
    return task.result
