"""The window's features that are loaded when first used, so that it starts quickly."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from gui.actions.exports import Exports
    from gui.actions.games import Games
    from gui.actions.importing import Importing
    from gui.actions.numbers import NumbersExport
    from gui.actions.planning import Planning
    from gui.window import MainWindow


class OnDemand:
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
