"""Spreads a long change over turns of the event loop, so that input gets in between.

The window is painted once, after the last step, and so never shows half a change.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QDialog, QWidget
from shiboken6 import isValid

from gui.runtime.floor import FLOOR
from gui.runtime.jobs import Runner
from gui.runtime.settling import settle
from gui.runtime.turns import FreeTurns
from gui.theme.styling import Dialog

STEPS_SECONDS = 0.015  # no step begins later in a turn
PAINT_SECONDS = 0.015  # nor does the paint
DRAG_SECONDS = 0.03  # in a drag, where a paint that waits is a frame lost
LONG_STEPS_SECONDS = 0.0
_Step = tuple[Callable[[], object], float]  # and how late in a turn it may begin


class Pacer(QObject):
    def __init__(self, window: QWidget, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._runner = window, runner
        self._steps: deque[_Step] = deque()
        self._was_dragging = self._has_settled = False
        self._timer = FreeTurns(self, self._go_on)

    @property
    def is_idle(self) -> bool:
        """Until it is, the window passes over its requests for a paint."""
        return not self._timer.isActive()

    @property
    def has_steps(self) -> bool:
        return bool(self._steps)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Around a change of the window. If it takes long, its paint gets a turn of its own."""
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        is_waiting = not (self.is_idle or self._steps or FLOOR.taken_since)
        is_owed, self._was_dragging = is_waiting and is_dragging and self._was_dragging, is_dragging
        with self._runner.workers_paused():
            yield
            if self._has_taken(DRAG_SECONDS if is_dragging else PAINT_SECONDS):
                self._timer.begin()
                if is_owed and not self._steps:  # a slow drag still gets every other frame
                    self.finish()

    def do(self, step: Callable[[], object]) -> None:
        """Now, if this turn has time left. Steps keep their order."""
        self._add(step, STEPS_SECONDS)

    def later(self, step: Callable[[], object]) -> None:
        """For a long one, which waits for a turn with little else in it."""
        self._add(step, LONG_STEPS_SECONDS)

    def later_unseen(self, step: Callable[[], object], *then: Callable[[], object]) -> None:
        """For a change of look, of which not even an uncovered window may show a part.

        All of the window is painted afterwards, and not only what has changed.
        """
        self.later(step)
        for more in then:
            self.do(more)
        if self._steps:
            self._window.setUpdatesEnabled(False)

    def _add(self, step: Callable[[], object], seconds: float) -> None:
        with self.working():
            if self._steps or self._has_taken(seconds):
                self._steps.append((step, seconds))
                self._timer.begin()
            else:
                step()

    def open(self, dialog: QDialog, modal: bool = True) -> None:
        """In steps, since a dialog takes as long to paint as to build. Not if it ends before."""
        ended: list[int] = []
        once = Qt.ConnectionType.SingleShotConnection
        dialog.finished.connect(lambda result: ended.append(result), once)
        show = dialog.open if modal else partial(_bring_up, dialog)
        for step in dialog.steps_around(show) if isinstance(dialog, Dialog) else [show]:
            self.later(
                partial(lambda step: step() if isValid(dialog) and not ended else None, step)
            )

    def finish(self) -> None:
        """For what cannot wait, such as a picture of the window."""
        while self._steps:
            self._step()
        if not self.is_idle:
            self._timer.stop()
            self._has_settled = False
            self._window.setUpdatesEnabled(True)
            # Qt asks for no paint of what is dirty already, though it dropped the last request.
            QCoreApplication.postEvent(self._window, QEvent(QEvent.Type.UpdateRequest))

    def _step(self) -> None:
        step, _ = self._steps.popleft()
        step()

    def _has_taken(self, seconds: float) -> bool:
        return self._window.isVisible() and perf_counter() - FLOOR.taken_since > seconds

    def _go_on(self) -> None:
        with self._runner.workers_paused():
            if self._steps:
                self._step()
                while self._steps and not self._has_taken(self._steps[0][1]):
                    self._step()
                return
            if not self._has_settled:
                self._has_settled = True
                settle()
                if self._steps or self._has_taken(PAINT_SECONDS):
                    return
            self.finish()
            QCoreApplication.sendPostedEvents(self._window, QEvent.Type.UpdateRequest)


def _bring_up(dialog: QDialog) -> None:
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
