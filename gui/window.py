"""The main window: lays out the parts and joins them up."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow

from core.errors import InputError
from core.files import RESOURCES
from core.scenario.opening import open_files, read_again
from core.scenario.scenario import Scenario, ViewName
from gui import theme
from gui.actions.documents import Documents
from gui.actions.editing import Editing
from gui.actions.help import Help
from gui.actions.lessons import Lessons
from gui.actions.on_demand import OnDemand
from gui.actions.presenter import Presenter
from gui.actions.quitting import Quitting
from gui.actions.themes import Themes, restore_theme
from gui.game.tree.pane import Moment, TreePane
from gui.runtime.faults import Faults
from gui.runtime.jobs import Runner
from gui.runtime.stray_drags import StrayDrags
from gui.runtime.writer import Writer
from gui.shell.layout import Desk
from gui.shell.menus import Menus, add_main_entries
from gui.shell.messages import Messages
from gui.state.playback import Playback
from gui.state.results import Results
from gui.state.settings import Settings
from gui.state.store import Store
from gui.views.base import View
from gui.views.catalogue import Views
from gui.views.shared.parameters import WITH_PARAMETERS, ParametersPanel
from gui.widgets.banner import Banner
from gui.widgets.controls import button, drop_typing, finish_typing, renew_icons
from gui.widgets.file_dialogs import ask_what_to_open
from gui.widgets.transport import Transport

if TYPE_CHECKING:
    from gui.views.equilibria.view import EquilibriaView

_FILE_KINDS = (
    "Data, games, scenarios and lessons "
    "(*.json *.csv *.tsv *.txt *.xls *.xlsx *.dta *.efg *.nfg *.gbt);;All files (*)"
)


class MainWindow(QMainWindow, OnDemand):
    closing = Signal()
    typing_refused = Signal(object)  # by any field: the error, or None once a good value follows

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.writer = Writer(self)
        self.settings = Settings(self.writer)
        restore_theme(self.settings)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "selten-lab.svg")))
        self._scale = 0.0
        self._arranged: object = None
        self._is_following = False
        self.messages = Messages(self)
        self.store, self.runner, self.playback = Store(scenario, self), Runner(self), Playback(self)
        self.results = Results(self.store, self.runner, self)
        self.tree = TreePane(scenario.game)
        self.parameters = ParametersPanel(
            self.store, lambda: cast("EquilibriaView", self.views["equilibria"]).profile
        )
        self.views = Views(self.store, self.results, self._adopt)
        self.faults = Faults(self, self.results.failed.emit)
        self._stray_drags = StrayDrags(self)
        self.is_attended = True  # by somebody who can answer a dialog
        self.transport = Transport(self.playback, self.runner, self.results)
        dismiss = button("Dismiss", "Hide this message (Esc)", self.messages.dismiss)
        self.error = Banner(dismiss, error=True)
        self.dialog: QFileDialog | None = None
        self.whole = button(
            "Reset zoom", "Show the whole plot (double-click)", self.reset_zoom, "link"
        )
        self.desk = Desk(self.tree, self.parameters, self.whole)
        self.tabs = self.desk.tabs
        self.menus = Menus(self)
        self.commands = self.menus.actions
        add_main_entries(self)
        self.documents = Documents(self)
        self.presenter, self.lessons = Presenter(self), Lessons(self)
        self.editing = Editing(self)
        self.themes, self.help = Themes(self), Help(self)
        self.quitting = Quitting(self.runner, self.close, self)
        self.desk.add_above(self.error)
        self.desk.add_above(self.quitting.banner)
        self.desk.add_below(self.lessons.bar)
        self.desk.add_below(self.transport)
        self.setCentralWidget(self.desk)
        self.menus["File"].addSeparator()
        self.menus.add("File", "&Quit", "Ctrl+Q", self.close)
        self._connect()
        self.setMinimumSize(theme.LEAST_SIZE)
        self.resize(theme.BASE_SIZE)
        self._follow_scenario()
        self.transport.scrubber.setFocus()

    def _connect(self) -> None:
        self.store.changed.connect(self._follow_scenario)
        self.results.changed.connect(self._on_results)
        self.results.failed.connect(self.messages.show_error)
        self.results.opened.connect(self.error.say)
        self.documents.noticed.connect(self.error.say)
        self.writer.saved.connect(self.messages.announce)
        self.playback.changed.connect(self.show_cursor)
        self.presenter.changed.connect(self.editing.leave)
        self.presenter.changed.connect(self.arrange)
        self.tree.canvas.handles.grabbed.connect(lambda: self.playback.step(0))
        self.tree.canvas.handles.moved.connect(
            lambda *made: self.store.set(self.store.scenario.with_intervention(*made))
        )
        self.parameters.refused.connect(self.messages.refuse)
        self.typing_refused.connect(self.messages.refuse)
        self.parameters.fold.clicked.connect(
            lambda: QTimer.singleShot(30, self, self._show_unfolded)
        )
        self.parameters.counts_chosen.connect(self._count)
        self.tabs.currentChanged.connect(self._pick_view)

    def _pick_view(self, at: int) -> None:
        finish_typing()
        self.store.edit(view=list(self.views)[at])

    def show_view(self, name: ViewName) -> None:
        self.store.edit(view=name)
        self.editing.leave()  # also for the view that the editor hides

    def _adopt(self, view: View) -> None:
        self.desk.add_view(view)
        view.cursor_picked.connect(self.playback.go_to)
        view.cursor_held.connect(lambda: self.playback.step(0))
        view.zoomed.connect(self._show_zoom)
        view.failed.connect(self.messages.show_error)
        view.refused.connect(self.messages.refuse)
        view.files_wanted.connect(lambda: self.attempt(self.ask_for_files))
        view.sample_wanted.connect(self.open_sample)

    @property
    def view(self) -> View:
        return self.views[self.store.scenario.view]

    @property
    def is_idle(self) -> bool:
        return not self.runner.running

    def _follow_scenario(self) -> None:
        scenario = self.store.scenario
        self.commands["Close data"].setEnabled(scenario.experiment is not None)
        with self.runner.workers_paused():
            self.desk.show_view(scenario.view, self.view)
            self.playback.set_clock(self.view.clock)
            self.playback.describe = self.view.position_text
            self._is_following = True
            try:
                self.results.follow()
            finally:
                self._is_following = False
            self.parameters.refresh()
            self.arrange()
            self._show_results()

    def arrange(self) -> None:
        """Shows the parts that the view, the scene and the presenter call for."""
        view, scene, presenter = self.store.scenario.view, self.lessons.scene, self.presenter
        stage = scene.stage if scene and presenter.is_on else "both"
        controls, editing = presenter.shows_controls, self.editing.is_on
        stage = "tree" if editing else stage
        with_panel = controls and not editing and view in WITH_PARAMETERS
        self.desk.panel.setVisible(with_panel)
        if (arranged := (presenter.is_on, stage, controls, editing)) != self._arranged:
            self._arranged = arranged
            self.setProperty("presenting", presenter.is_on)
            self.menuBar().setVisible(not presenter.is_on)
            self.transport.setVisible(controls and not editing)
            for tools in self.tree.tools:
                tools.setVisible(controls)
            self.desk.show_stage(stage, controls, editing)
            self._rescale()
            self._share_room()
        self._fit_panel()
        self.editing.refresh()
        self.lessons.refresh()

    def _fit_panel(self) -> None:
        """With only a profile to set, the panel leaves the rest of the side to the tree."""
        is_short = self.store.scenario.view == "equilibria"
        self.desk.limit_panel(self.parameters.profile_height() if is_short else None)

    def _on_results(self) -> None:
        if not self._is_following:  # that ends by showing them
            self._show_results()

    def _show_results(self) -> None:
        self.view.refresh()
        if self.store.scenario.view == "equilibria":
            self.parameters.refresh()
        self.playback.set_length(self.view.length)
        self.transport.show_cursor()
        self.transport.show_work()
        self._show_zoom()
        self.show_cursor()

    def show_cursor(self) -> None:
        period = self.playback.period
        self.view.show_cursor(period)
        moment = Moment() if self.editing.is_on else self.view.moment(period)
        self.tree.show_moment(self.store.scenario, moment)
        self.tree.canvas.reveal(self.lessons.revealed)

    def _show_unfolded(self) -> None:
        if self.parameters.fold.isChecked():
            self.desk.panel.ensureVisible(0, self.parameters.height())

    def _show_zoom(self) -> None:
        self.whole.setVisible(self.view.is_zoomed)

    def reset_zoom(self) -> None:
        self.view.reset_zoom()

    def open(self, paths: Sequence[Path]) -> None:
        self.documents.open(paths)

    def open_sample(self) -> None:
        self.results.open(partial(open_files, self.store.scenario, [], sample=True))

    def ask_for_files(self) -> None:
        self.dialog = ask_what_to_open(self, "Open", _FILE_KINDS, self.open, many=True)

    def _count(self, action: str | None) -> None:
        scenario = self.store.scenario
        self.results.open(partial(read_again, scenario, scenario.game, action))

    def attempt(self, run: Callable[[], object]) -> None:
        try:
            with self.runner.workers_paused():
                run()
        except InputError as error:
            self.messages.show_error(error)

    def escape(self) -> None:
        if drop_typing(self._follow_scenario):
            return
        if self.error.isVisible():
            self.messages.dismiss()
        elif self.editing.is_on:
            self.editing.leave()
        elif self.presenter.is_on:
            self.presenter.leave()
        else:
            self.results.cancel()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.acceptProposedAction()

    def _rescale(self) -> None:
        scale = theme.scale_for(self.size(), self.presenter.is_on)
        if scale != self._scale:
            self._scale = scale
            self.restyle()
            self._share_room()
        self.tree.enlarge(scale * theme.TREE_ALONE if self.desk.stage.isHidden() else None)

    def restyle(self) -> None:
        """For the theme in use. Every part and every dialog inherits this one style sheet."""
        if (sheet := theme.style_sheet(self._scale)) != self.styleSheet():
            with self.runner.workers_paused():
                self.setStyleSheet(sheet)
                renew_icons(self)

    def _share_room(self) -> None:
        self.desk.share_room(self._scale, self.width())
        self._fit_panel()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:  # all painting happens in one of those
            return super().event(event)
        with self.runner.workers_paused():
            return super().event(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        came_from = self.focusWidget()  # Qt also moves the focus off a hidden or disabled control
        moved = super().focusNextPrevChild(next)
        if came_from is None or (came_from.isVisible() and came_from.isEnabled()):
            self.help.ring.surround_focus()
        return moved

    def showEvent(self, event: QShowEvent) -> None:
        self._stray_drags.watch()
        super().showEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rescale()
        super().resizeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        self.editing.finish()
        if self.quitting.put_off():
            event.ignore()
            return
        self.hide()  # the last writes can take a moment
        if not self.documents.may_close():
            self.show()
            event.ignore()
            return
        self.playback.step(0)
        self.closing.emit()
        self.documents.close()
        self.runner.close()
        super().closeEvent(event)
