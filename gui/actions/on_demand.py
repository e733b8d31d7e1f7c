"""The window's features that are loaded when first used, so that it starts quickly."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from itertools import chain
from pkgutil import walk_packages
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QTimer

import core
import gui
from core.scenario.scenario import ViewName
from gui.runtime.turns import FreeTurns

if TYPE_CHECKING:
    from gui.actions.exports import Exports
    from gui.actions.games import Games
    from gui.actions.importing import Importing
    from gui.actions.numbers import NumbersExport
    from gui.actions.planning import Planning
    from gui.views.data.view import DataView
    from gui.window import MainWindow

_MILLISECONDS_A_MODULE = 5
_NOT_FOR_THE_WINDOW = ("core.api", "core.commands")


def load_ahead(parent: QObject, *then: Callable[[], object]) -> QTimer:
    """Once the window is up, a module a turn, so that no first click waits for its code."""
    found = chain(walk_packages(core.__path__, "core."), walk_packages(gui.__path__, "gui."))
    own = (module.name for module in found if not module.name.startswith(_NOT_FOR_THE_WINDOW))
    modules = chain(["numpy.ma", "numpy.random"], own)  # NumPy loads these at their first use
    steps = chain[Callable[[], object]]((partial(import_module, name) for name in modules), then)
    timer: FreeTurns = FreeTurns(parent, lambda: next(steps, timer.stop)(), _MILLISECONDS_A_MODULE)
    timer.begin()
    return timer


class OnDemand:
    def warm_up(self) -> QTimer:
        """The views are built too. Data is even painted, since it opens in a frame that is full."""
        window = cast("MainWindow", self)

        def style(name: ViewName) -> None:
            if (view := window.views[name]).isHidden():
                window.styler.catch_up(view)
                view.ensurePolished()

        def rehearse() -> None:
            if window.store.scenario.experiment is None and window.views["data"].isHidden():
                cast("DataView", window.views["data"]).rehearse(window.view.size())

        def bring_rows_near() -> None:
            panel, with_data = window.parameters, replace(window.store.scenario, view="data")
            panel.bring_near(with_data, panel.page, *panel.starts)  # those are for a larger game

        views = (partial(step, name) for name in window.views for step in (window.views.get, style))
        return load_ahead(window, *views, rehearse, bring_rows_near)

    @cached_property
    def exports(self) -> "Exports":
        from gui.actions.exports import Exports

        return Exports(cast("MainWindow", self))

    @cached_property
    def games(self) -> "Games":
        from gui.actions.games import Games

        return Games(cast("MainWindow", self))

    @cached_property
    def importing(self) -> "Importing":
        from gui.actions.importing import Importing

        return Importing(cast("MainWindow", self))

    @cached_property
    def numbers(self) -> "NumbersExport":
        from gui.actions.numbers import NumbersExport

        return NumbersExport(cast("MainWindow", self))

    @cached_property
    def planning(self) -> "Planning":
        from gui.actions.planning import Planning

        return Planning(cast("MainWindow", self))
