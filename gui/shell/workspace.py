"""Keeps the tree, the parameters and the open view in step with the scenario and the cursor."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from core.scenario.lesson import Stage
from core.scenario.scenario import ViewName
from gui.game.pane import GamePane, Moment
from gui.runtime.jobs import Runner
from gui.shell.layout import Panes
from gui.shell.presenter import Presenter
from gui.shell.transport import Transport
from gui.state.playback import Playback
from gui.state.results import Results
from gui.state.store import Store
from gui.views.base import View
from gui.views.catalogue import Views
from gui.views.shared.parameters import ParametersPanel
from gui.widgets.controls import button
from gui.widgets.fields import finish_typing

_NO_LIMIT = 1 << 20
_WIDEST_TREE = 0.45  # of the window, when presented, unless the view says


class Workspace(QObject):
    view_built = Signal(object)
    mode_changed = Signal()  # presenting, editing or a scene now shows other panes
    arranged = Signal()
    cursor_shown = Signal()

    def __init__(
        self, store: Store, runner: Runner, results: Results, presenter: Presenter, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._store, self._runner, self._presenter = store, runner, presenter
        self._mode: object = None
        self.answered: object = None  # the key of the scene whose answer is shown
        self.playback = Playback(self)
        self.views = Views(store, results, self._add_view)
        self.game_pane = GamePane(store.scenario.game)
        self.parameters = ParametersPanel(store, lambda: self.view)
        self.transport = Transport(self.playback, runner, results)
        tip = "Show the whole plot (double-click)"
        self.reset_zoom_button = button("Reset zoom", tip, self.reset_zoom, "link")
        self.panes = Panes(self.game_pane, self.parameters, self.reset_zoom_button)
        results.changed.connect(self._show_results)
        self.playback.changed.connect(self.show_cursor)
        self.panes.tabs.picked.connect(self._pick_view)
        for handles in (self.game_pane.canvas.handles, self.game_pane.table.canvas.handles):
            handles.grabbed.connect(self.playback.pause)
            handles.moved.connect(lambda *made: store.set(store.scenario.with_intervention(*made)))
        self.parameters.fold.clicked.connect(
            lambda: QTimer.singleShot(30, self, self._scroll_to_unfolded)
        )

    @property
    def view(self) -> View:
        return self.views[self._store.scenario.view]

    @property
    def is_editing(self) -> bool:
        return self.game_pane.canvas.selector.node is not None

    @property
    def shows_answer(self) -> bool:
        return self.answered == self._store.scene_key

    @property
    def stage(self) -> Stage:
        if self.is_editing:
            return "tree"
        scene, now = self._store.scene, self._store.scenario
        if scene is None:
            return "both"
        stage, own = scene.stage_when(self.shows_answer), scene.scenario
        if self._presenter.is_on:
            return stage
        # Whoever opens another view or game at a slide wants to see it.
        is_left = (now.view, now.game) != (own.view, own.game)
        return "text" if stage == "text" and not is_left else "both"

    def _pick_view(self, name: ViewName) -> None:
        finish_typing()
        self._store.edit(view=name)

    def _add_view(self, view: View) -> None:
        self.panes.add_view(view)
        view.cursor_picked.connect(self.playback.go_to)
        view.cursor_held.connect(self.playback.pause)
        view.zoomed.connect(self._show_zoom)
        self.view_built.emit(view)

    def follow_scenario(self) -> None:
        with self._runner.workers_paused():
            self.panes.show_view(self._store.scenario.view, self.view)
            self.playback.set_clock(self.view.info.clock, self.view.info.is_read)
            self.playback.describe = self.view.position_text
            self.parameters.refresh()
            self.arrange()
            self._show_results()

    def arrange(self) -> None:
        """Shows the panes that the view, the scene, the presenter and the editor call for."""
        stage, presenting = self.stage, self._presenter.is_on
        controls, editing = self._presenter.shows_controls, self.is_editing
        self.panes.panel.setVisible(controls and not editing and bool(self.view.parameters))
        if (mode := (presenting, stage, controls, editing)) != self._mode:
            self._mode = mode
            self.transport.setVisible(controls and not editing)
            for tools in self.game_pane.tools:
                tools.setVisible(controls)
            self.panes.show_stage(stage, controls, editing)
            self.mode_changed.emit()
        self.fit_panel()
        self.arranged.emit()

    def fit_panel(self) -> None:
        self.panes.panel.setMaximumHeight(self.parameters.most_height() or _NO_LIMIT)

    def _show_results(self) -> None:
        self.view.refresh()
        if "profile" in self.view.parameters:  # the profile may follow from a result
            self.parameters.refresh()
        self.playback.set_length(self.view.length)
        self.transport.show_cursor()
        self.transport.show_work()
        self._show_zoom()
        self.show_cursor()

    def show_cursor(self) -> None:
        period = self.playback.period
        self.view.show_cursor(period)
        moment = Moment() if self.is_editing else self.view.moment(period)
        if self._presenter.is_on and not self.view.info.needs_width:
            moment = replace(moment, widest=moment.widest or _WIDEST_TREE)
        is_taught = self._presenter.is_on or self._store.scene is not None
        if self.view.info.explains_outcomes and not (is_taught or self.is_editing):
            moment = replace(moment, explains_outcomes=True)
        self.game_pane.show_moment(self._store.scenario, moment)
        self.cursor_shown.emit()

    def _scroll_to_unfolded(self) -> None:
        if self.parameters.fold.isChecked():
            self.panes.panel.ensureVisible(0, self.parameters.height())

    def _show_zoom(self) -> None:
        self.reset_zoom_button.setVisible(self.view.is_zoomed)

    def reset_zoom(self) -> None:
        self.view.reset_zoom()
