"""A tree and a view out of sight, with their own scenario and jobs. The open work is not used."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.scenario.scenario import Scenario
from gui import theme
from gui.export.picture import Picture
from gui.export.picture_setup import lay_out_now, show_unseen, unroll
from gui.game.pane import GamePane
from gui.runtime.jobs import Runner
from gui.state.results import Results
from gui.state.store import Store
from gui.views.base import View
from gui.widgets.layouts import USUAL, fill

_TREE_WIDTH, _VIEW_WIDTH, _HEIGHT = 370, 790, 560


class OffscreenView(QWidget):
    def __init__(self, kind: type[View], scenario: Scenario, alone: QSize | None = None) -> None:
        """`alone` is the size of a view that has no game beside it."""
        super().__init__()
        self._failures: list[BaseException] = []
        self._store, self._runner = Store(scenario, self), Runner(self)
        self._results = Results(self._store, self._runner, self)
        self.game_pane, self.view = GamePane(scenario.game), kind(self._store, self._results)
        self._results.changed.connect(self.view.refresh)
        self._results.failed.connect(lambda error: self._failures.append(error))
        parts = (self.game_pane, _TREE_WIDTH), (self.view, _VIEW_WIDTH)
        fill(QHBoxLayout(self), *parts, spacing=USUAL)
        self.game_pane.setHidden(alone is not None)
        self.view.set_presenting(True)
        self._size = alone or QSize(_TREE_WIDTH + _VIEW_WIDTH, _HEIGHT)

    def prepare(self) -> Iterator[None]:
        """Yields until the results are in."""
        show_unseen(self, self._size)
        self.view.refresh()
        yield from self.show_cursor(1)

    def show_cursor(self, position: int) -> Iterator[None]:
        """Yields until it is drawn, since a view may start a job for the new position."""
        while True:
            at = max(1, min(position, self.view.length))
            self.view.show_cursor(at)
            self.game_pane.show_moment(
                self._store.scenario, replace(self.view.moment(at), grip=None)
            )
            if self._failures:
                raise self._failures[0]
            if not self._runner.running:
                return
            yield

    def unroll(self) -> None:
        unroll(self, self._size * 2)

    @contextmanager
    def picture(self) -> Iterator[Picture]:
        lay_out_now()
        parts = [part for part in (self.game_pane, self.view) if not part.isHidden()]
        with theme.using("light"):
            yield Picture(parts, self.view.shows_synthetic)

    def clear_away(self) -> None:
        self._runner.abandon()
        self.hide()
        self.deleteLater()
