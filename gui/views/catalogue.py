"""Every view. One is loaded and built when it is first needed, which keeps the start quick."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module

from core.scenario.scenario import ViewName
from gui.state.results import Results
from gui.state.store import Store
from gui.views.base import View


@dataclass(frozen=True)
class Entry:
    title: str
    key: str  # with Ctrl
    tip: str
    page: str  # of the manual


VIEWS: dict[ViewName, Entry] = {
    "paths": Entry("Paths", "1", "A rule's simulation, period by period", "window.md#paths"),
    "space": Entry(
        "Space", "2", "The cube or square of profiles, with slices and basins", "strategy-space.md"
    ),
    "equilibria": Entry(
        "Equilibria",
        "3",
        "The equilibrium sets, why they hold, and trembles",
        "window.md#equilibria",
    ),
    "payoffs": Entry("Payoffs", "4", "The Pareto frontier and the first mover", "efficiency.md"),
    "qre": Entry("QRE", "5", "Quantal response, as lambda grows", "quantal-response.md"),
    "levels": Entry("Levels", "6", "Level-k responses and their mixture", "level-k.md"),
    "data": Entry("Data", "7", "Observed against simulated play", "window.md#data"),
    "analysis": Entry("Analysis", "8", "The paper's tables and tests", "analysis.md"),
    "fit": Entry("Fit", "F", "Which model predicts the data best", "window.md#fit"),
    "hand": Entry("By hand", "9", "Each period's arithmetic, to follow or predict", "by-hand.md"),
    "play": Entry("Be a subject", "0", "Play the experiment against bots", "be-a-subject.md"),
}


def kind_of(name: ViewName) -> type[View]:
    kind: type[View] = getattr(import_module(f"gui.views.{name}.view"), f"{name.title()}View")
    return kind


class Views(Mapping[ViewName, View]):
    def __init__(self, store: Store, results: Results, adopt: Callable[[View], None]) -> None:
        self._store, self._results, self._adopt = store, results, adopt
        self._built: dict[ViewName, View] = {}

    def __getitem__(self, name: ViewName) -> View:
        if name not in self._built:
            self._built[name] = kind_of(name)(self._store, self._results)
            self._adopt(self._built[name])
        return self._built[name]

    def __iter__(self) -> Iterator[ViewName]:
        return iter(VIEWS)

    def __len__(self) -> int:
        return len(VIEWS)
