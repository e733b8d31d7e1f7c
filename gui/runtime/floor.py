"""Which thread has the floor. Python runs one at a time, and the window's comes first.

Workers take turns, so that a window that needs the interpreter has only one step to wait out.
"""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, get_ident, local, main_thread
from time import perf_counter
from typing import Any, Protocol

_LATE_SECONDS = 0.025  # since the window last looked for results
_BLOCKED_SECONDS = 0.4  # a window that is away for longer may be waiting for a worker
_TURN_SECONDS, _OVERDUE_SECONDS = 0.01, 0.025


class Speaker(Protocol):
    cancelled: bool


class Floor:
    def __init__(self) -> None:
        self._news, self._thread = Condition(), local()
        self._queue: deque[Speaker] = deque()
        self._holder: Speaker | None = None
        self._awaited: Speaker | None = None
        self._held_since = self._polled = self._left = 0.0
        self.taken_since = 0.0  # by the window; 0 while it is not

    @contextmanager
    def taken(self) -> Iterator[None]:
        """By the window. It keeps the floor until `reopen`, since a paint is likely to follow."""
        before = self.taken_since
        self.taken_since = before or perf_counter()
        try:
            yield
        finally:
            self.taken_since, self._left = before, perf_counter()

    def reopen(self) -> None:
        self._polled, self._left = perf_counter(), 0.0
        self.wake()

    def expect_polls(self) -> None:
        self._polled = perf_counter()

    def wake(self) -> None:
        with self._news:
            self._news.notify_all()

    @contextmanager
    def lent_to(self, awaited: Speaker) -> Iterator[None]:
        self._awaited = awaited
        self.wake()
        try:
            yield
        finally:
            self._awaited = None

    @contextmanager
    def attended_by(self, speaker: Speaker) -> Iterator[None]:
        """Around all the work of a job, on its thread."""
        self._thread.speaker = speaker
        try:
            self.give_way()
            yield
        finally:
            self.stand_back()
            self._thread.speaker = None

    def stand_back(self) -> None:
        """Before a wait. The thread has the floor again after its next `give_way`."""
        with self._news:
            self._step_down(getattr(self._thread, "speaker", None))

    def give_way(self) -> None:
        """Returns when it is this thread's turn. A thread without a job never waits."""
        self._thread.is_loading = False
        if (speaker := getattr(self._thread, "speaker", None)) is None:
            return
        with self._news:
            has_time = perf_counter() < self._held_since + _TURN_SECONDS or not self._queue
            if speaker is self._holder and has_time and not self._is_window_at_work():
                return
            self._step_down(speaker)
            self._queue.append(speaker)
            while not (speaker.cancelled or speaker is self._awaited or self._is_next(speaker)):
                self._news.wait(_OVERDUE_SECONDS)
            self._queue.remove(speaker)
            self._holder, self._held_since = speaker, perf_counter()

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """An audit hook. Loading pandas or SciPy would otherwise be one step of a second.

        Some of their modules take 200 ms, so any event in one is a chance to wait. Inside any other
        module a worker must not wait, since the window may be importing it too.
        """
        if event == "import":
            is_large = arguments[0].startswith(("pandas.", "scipy."))
            if is_large:
                self.give_way()
            self._thread.is_loading = is_large and get_ident() != main_thread().ident
        elif getattr(self._thread, "is_loading", False):
            self._thread.is_loading = False  # waiting raises events of its own
            speaker = getattr(self._thread, "speaker", self)
            with self._news:
                while self._is_window_at_work() and speaker is not self._awaited:
                    self._news.wait(_OVERDUE_SECONDS)
            self._thread.is_loading = True

    def _step_down(self, speaker: Speaker | None) -> None:
        if speaker is self._holder:
            self._holder = None
            if not self._is_window_at_work():
                self._news.notify_all()

    def _is_next(self, speaker: Speaker) -> bool:
        """One long step, or a wait for the disk, does not hold up the other jobs."""
        is_free = self._holder is None or perf_counter() > self._held_since + _OVERDUE_SECONDS
        return is_free and self._queue[0] is speaker and not self._is_window_at_work()

    def _is_window_at_work(self) -> bool:
        """One that is late to look for results is at work too, whatever set it off."""
        now = perf_counter()
        if since := self.taken_since:
            return now < since + _BLOCKED_SECONDS
        is_late = _LATE_SECONDS < now - self._polled < _BLOCKED_SECONDS
        return is_late or now < self._left + _LATE_SECONDS


FLOOR = Floor()


def give_way_in_large_imports() -> None:
    sys.addaudithook(FLOOR.hear)
