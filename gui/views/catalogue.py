"""Every view: the folder of each name in `ViewName`, in that order.

A view is loaded and built when it is first needed, which keeps the start quick.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import get_args

from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.scenario.opening import Opened
from core.scenario.scenario import Scenario, ViewName
from gui.state.results import Results
from gui.state.store import Store
from gui.views.base import View
from gui.views.info import Group, ViewInfo
from gui.widgets.controls import label
from gui.widgets.layouts import Part, empty_page

VIEWS: dict[ViewName, ViewInfo] = {
    name: import_module(f"gui.views.{name}").INFO for name in get_args(ViewName)
}
GROUPS: dict[Group, tuple[ViewName, ...]] = {
    group: tuple(name for name, info in VIEWS.items() if info.group == group)
    for group in get_args(Group)
}


def kind_of(name: ViewName, game: AnyGame) -> type[View]:
    return _kind(name, VIEWS[name].numbers if isinstance(game, NumberGame) else "same")


@cache
def _kind(name: ViewName, which: str) -> type[View]:
    if which == "none":
        return _only_for_trees(name)
    module, suffix = ("number_view", "NumberView") if which == "own" else ("view", "View")
    kind: type[View] = getattr(import_module(f"gui.views.{name}.{module}"), name.title() + suffix)
    return kind


def _only_for_trees(name: ViewName) -> type[View]:
    class OnlyForTrees(View):
        info = replace(VIEWS[name], parameters=(), data="unused", synthetic=None)

        def build(self) -> list[Part]:
            heading = label(f"{self.info.title} is for trees and tables", "heading")
            text = "This is a game of numbers. See it in Paths or Equilibria."
            return [(empty_page(heading, label(text, wrap=True)), 1)]

    return OnlyForTrees


def view_after_opening(before: Scenario, opened: Opened) -> ViewName:
    """The open view stays, unless it would hide new data or be empty without the old."""
    data = VIEWS[before.view].data
    if opened.view:
        return opened.view
    if opened.is_new_data and data == "unused":
        return next(name for name, info in VIEWS.items() if info.data == "needed")
    if opened.experiment is None and opened.game != before.game and data == "needed":
        return next(iter(VIEWS))
    return before.view


class Views(Mapping[ViewName, View]):
    def __init__(self, store: Store, results: Results, on_built: Callable[[View], None]) -> None:
        self._store, self._results, self._on_built = store, results, on_built
        self._built: dict[type[View], View] = {}

    def __getitem__(self, name: ViewName) -> View:
        """The one for the kind of game that is open."""
        if (kind := kind_of(name, self._store.scenario.game)) not in self._built:
            self._built[kind] = kind(self._store, self._results)
            self._on_built(self._built[kind])
        return self._built[kind]

    def __iter__(self) -> Iterator[ViewName]:
        return iter(VIEWS)

    def __len__(self) -> int:
        return len(VIEWS)
