"""Keeps the results in step with the scenario, by starting the jobs that the open view needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from core.analysis.comparison import Compared, compare_groups
from core.analysis.marks import Marks, mark_equilibria
from core.errors import InputError
from core.jobs import Work
from core.scenario.opening import Opened
from core.simulate.paths import Simulated, simulate_paths
from gui.runtime.jobs import Runner
from gui.state.store import Store

T = TypeVar("T")
_COMPARISON_PARTS_AFTER = 0.15  # by then the shown rule is usually there, and nothing flickers


@dataclass(frozen=True, eq=False)
class Answer(Generic[T]):
    value: T | None = None  # for the present request; partial while the job runs
    older: T | None = None  # for the request before, to stand in for a moment without a flicker
    problem: str = ""


class Results(QObject):
    changed = Signal()
    failed = Signal(object)
    opened = Signal(str)  # with a notice, if there is something to say

    def __init__(self, store: Store, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._runner = store, runner
        self._asked: dict[str, object] = {}
        self._answers: dict[str, Answer[Any]] = {}
        self._kept: dict[str, dict[object, Answer[Any]]] = {}  # by name and request
        self._awaited: set[str] = set()
        self.simulated: Simulated | None = None
        self.compared: Compared | None = None
        self.marks: Marks | None = None
        self.stopped: set[str] = set()  # jobs that were cancelled or failed, and not asked again
        runner.failed.connect(self._on_failure)

    def follow(self) -> None:
        scenario = self._store.scenario
        if self._is_new("equilibria", scenario.game):
            self.marks = self.simulated = None
            for name in ("paths", *self._answers):  # also those of views that are out of sight
                self._runner.cancel(name)
                self._asked.pop(name, None)
                self.stopped.discard(name)
            job = partial(mark_equilibria, scenario.game)
            self._runner.submit("equilibria", "Finding equilibria", job, self._take_marks)
        if self._is_new("experiment", scenario.experiment):
            self.compared = None
            for name in ("data", *self._kept):
                self._runner.cancel(name)
                self._asked.pop(name, None)
                self.stopped.discard(name)
            self._kept = {}
        comparison = scenario.comparison
        if scenario.view in ("paths", "space") and self._is_new("paths", scenario.simulation):
            paths = partial(simulate_paths, scenario.simulation)
            self._runner.submit("paths", "Simulating", paths, self._take_paths, wait=True)
        elif scenario.view == "data" and comparison and self._is_new("data", comparison):
            self._runner.submit(
                "data",
                "Replaying",
                partial(compare_groups, comparison, first=scenario.rule),
                self._take_comparison,
                parts_after=_COMPARISON_PARTS_AFTER if self.compared else 0.0,
            )

    def ask(
        self,
        title: str,
        job: Callable[..., T | Iterator[T]],
        *request: object,
        wait: bool = False,
        name: str | None = None,
        keep: bool = False,
    ) -> Answer[T]:
        """What `job(*request)` has given so far. It starts if the request is new.

        Views call this as they refresh, and `changed` makes them refresh when there is more.
        A job is named after its function, unless `name` is given. A wrong input becomes the
        answer's `problem`, for the view to say in place of its picture. With `keep`, whole
        answers are kept for as long as the data is open, and are not worked out again.
        """
        name = name or job.__name__
        kept = self._kept.setdefault(name, {}) if keep else {}
        unfinished = name in (*self._runner.running, *self.stopped)
        if keep and name in self._asked and not unfinished:
            kept[self._asked[name]] = self._answers[name]
        if keep and request in kept:
            self._runner.cancel(name)
            self._is_new(name, request)
            self._answers[name] = kept[request]
        elif self._is_new(name, request):
            before = self._answers.get(name, Answer())
            self._answers[name] = Answer(
                older=before.older if before.value is None else before.value
            )

            def take(value: T) -> None:
                self._answers[name] = Answer(value)
                if name not in self._awaited:
                    self.changed.emit()

            self._awaited.add(name)
            self._runner.submit(name, title, partial(job, *request), take, wait=wait)
            self._awaited.discard(name)
        return self._answers[name]

    def kept(self, job: Callable[..., T | Iterator[T]]) -> list[T]:
        """The whole answers of a job that is asked for with `keep`."""
        name = job.__name__
        answers = list(self._kept.get(name, {}).values())
        if name in self._asked and name not in (*self._runner.running, *self.stopped):
            answers.append(self._answers[name])
        return [answer.value for answer in answers if answer.value is not None]

    def open(self, job: Work[Opened]) -> None:
        self._runner.submit("open", "Opening", job, self._take_opened)

    def cancel(self) -> None:
        for name in self._runner.running:
            self._runner.cancel(name)
            self._stop(name)
        self.changed.emit()

    def run_again(self) -> None:
        for name in self.stopped:
            del self._asked[name]
        self.stopped = set()
        self.follow()
        self.changed.emit()

    def _is_new(self, name: str, request: object) -> bool:
        if name in self._asked and self._asked[name] == request:
            return False
        self._asked[name] = request
        self.stopped.discard(name)
        return True

    def _stop(self, name: str) -> None:
        """Part of what was asked for may stay on screen, but no answer to an older request."""
        if name in self._asked:
            self.stopped.add(name)
        if name in self._answers:
            self._answers[name] = Answer(self._answers[name].value)
        if self.simulated and self.simulated.simulation != self._asked.get("paths"):
            self.simulated = None
        if self.compared and self.compared.comparison != self._asked.get("data"):
            self.compared = None

    def _on_failure(self, name: str, error: BaseException) -> None:
        if name in self._answers and isinstance(error, InputError):
            self._answers[name] = Answer(problem=str(error))
            if name not in self._awaited:
                self.changed.emit()
            return
        self._stop(name)
        self.changed.emit()
        self.failed.emit(error)

    def _take_marks(self, marks: Marks) -> None:
        self.marks = marks
        self.changed.emit()

    def _take_paths(self, simulated: Simulated) -> None:
        self.simulated = simulated
        self.changed.emit()

    def _take_comparison(self, compared: Compared) -> None:
        self.compared = compared
        self.changed.emit()

    def _take_opened(self, opened: Opened) -> None:
        self.opened.emit(opened.notice)
        self._store.switch_to(opened.applied_to(self._store.scenario))
