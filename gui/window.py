"""The main window: builds the parts and joins them."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from core.errors import InputError
from core.files import RESOURCES
from core.scenario.opening import GameEncodingWanted, ImportWanted
from core.scenario.scenario import Scenario, ViewName
from gui import theme
from gui.actions.base import Context
from gui.actions.classroom import ClassActions
from gui.actions.documents import Documents
from gui.actions.editing import Editing
from gui.actions.entries import add_paper_entries, add_play_entries, add_view_entries
from gui.actions.exports import Exports
from gui.actions.games import Games
from gui.actions.help import Help
from gui.actions.lessons import Lessons
from gui.actions.matrix import MatrixActions
from gui.actions.quitting import Quitting
from gui.actions.recovery import Recovery
from gui.actions.subtrees import Subtrees
from gui.actions.themes import Themes, restore_theme
from gui.actions.treatments import Treatments
from gui.actions.undo import Undo
from gui.actions.welcome import Welcome
from gui.runtime.jobs import Runner
from gui.runtime.stray_drags import StrayDrags
from gui.runtime.writer import Writer
from gui.shell.menus import Menus
from gui.shell.messages import Messages
from gui.shell.presenter import Presenter
from gui.shell.workspace import Workspace
from gui.state.results import Results
from gui.state.settings import Settings
from gui.state.store import Store
from gui.views.base import View
from gui.widgets.fields import drop_typing, finish_typing
from gui.widgets.focus_ring import FocusRing
from gui.widgets.requests import is_within, requests
from gui.widgets.screen import ScreenWatch, fit_to_screen, room_for

if TYPE_CHECKING:
    from gui.actions.homework import Homework
    from gui.actions.importing import Importing
    from gui.actions.planning import Planning
    from gui.actions.show_of_hands import ShowOfHands


class MainWindow(QMainWindow):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.is_attended = True  # by somebody who can answer a dialog
        self.writer = Writer(self)
        self.settings = Settings(self.writer)
        restore_theme(self.settings)
        self.store, self.runner = Store(scenario, self), Runner(self)
        self.results = Results(self.store, self.runner, self)
        self._build_shell()
        self._build_actions()
        self._connect()
        self.panes.rows.insertWidget(0, self.error)
        self.panes.rows.insertWidget(0, self.quitting.banner)
        for banner in self.classroom.banners:
            self.panes.rows.insertWidget(0, banner)
        self.panes.stage_rows.insertWidget(1, self.welcome)
        self.panes.rows.addWidget(self.lessons.bar)
        self.panes.rows.addWidget(self.transport)
        self.setCentralWidget(self.panes)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "selten-lab.svg")))
        self.setMinimumSize(theme.LEAST_SIZE)
        self.resize(theme.BASE_SIZE)
        self._show_document()
        self.workspace.follow_scenario()
        self.transport.scrubber.setFocus()

    def _build_shell(self) -> None:
        self.presenter = Presenter(self)
        space = Workspace(self.store, self.runner, self.results, self.presenter, self)
        self.workspace, self.panes, self.views = space, space.panes, space.views
        self.game_pane, self.parameters, self.tabs = (
            space.game_pane,
            space.parameters,
            space.panes.tabs,
        )
        self.playback, self.transport = space.playback, space.transport
        self.messages = Messages(self, self.results, self.transport, self._offer_import)
        self.error, self.faults = self.messages.banner, self.messages.faults
        self.menus = Menus(self.menuBar(), self.runner, self.messages)
        self.commands = self.menus.actions
        self.focus_ring, self._stray_drags = FocusRing(self), StrayDrags(self)

    def _build_actions(self) -> None:
        """In the order of their entries within each menu."""
        self.context = context = Context(
            self,
            self.store,
            self.runner,
            self.results,
            self.writer,
            self.settings,
            self.menus,
            self.messages,
            self.presenter,
            self.workspace,
        )
        self.documents = Documents(context)
        self.open, self.open_sample = self.documents.open, self.documents.open_sample
        self.recovery = Recovery(context, self.documents)
        self.games = Games(context, self.documents)
        self._add_file_entries()
        add_view_entries(context, self.show_view)
        self.themes = Themes(context)
        add_play_entries(context, self.escape)
        self.menus.add("Play", "Show of &hands", "Ctrl+Shift+H", lambda: self.hands.show())
        self.undo = Undo(context)
        self.editing = Editing(context)
        self.treatments = Treatments(context)
        self.menus.finish_edits = self.editing.finish
        self.subtrees = Subtrees(context, self.editing)
        self.matrix = MatrixActions(context, self.editing, self.subtrees)
        self.lessons = Lessons(context, self.open)
        self.classroom = ClassActions(context, self.lessons, self.show_view)
        self.exports = Exports(context, self.documents)
        self.menus.add("Export", "Home&work…", "", lambda: self.homework.show())
        self.welcome = Welcome(context, self.documents)
        self.help = Help(context, self.welcome.bring_back)
        add_paper_entries(context, self.help.open)
        self.quitting = Quitting(context, self.recovery)

    def _add_file_entries(self) -> None:
        add, menu, documents = self.menus.add, self.menus["File"], self.documents
        add("File", "&Open…", "Ctrl+O", documents.ask_for_files)
        add("File", "&Import…", "Ctrl+I", lambda: self.importing.ask())
        add("File", "&Plan a study…", "", lambda: self.planning.show())
        add("File", "Open sa&mple", "Ctrl+Shift+O", documents.open_sample)
        add("File", "&Close data", "Ctrl+W", documents.close_data)
        menu.addSeparator()
        add("File", "&Game library…", "Ctrl+G", self.games.show_library)
        add("File", "Sa&ve game as…", "", self.games.ask)
        menu.addSeparator()
        for each in (documents.recent_menu, self.recovery.unsaved_menu, self.recovery.delete_menu):
            menu.addMenu(each)
        add("File", "&Save", "Ctrl+S", documents.save)
        add("File", "Save &as…", "Ctrl+Shift+S", documents.save_as)
        menu.addSeparator()
        add("File", "&Quit", "Ctrl+Q", self.close)

    # These are loaded when first used, since their imports would lengthen every start.
    @cached_property
    def importing(self) -> "Importing":
        from gui.actions.importing import Importing

        return Importing(self.context)

    @cached_property
    def planning(self) -> "Planning":
        from gui.actions.planning import Planning

        return Planning(self.context, self.documents)

    @cached_property
    def homework(self) -> "Homework":
        from gui.actions.homework import Homework

        return Homework(self.context, self.exports.task)

    @cached_property
    def hands(self) -> "ShowOfHands":
        from gui.actions.show_of_hands import ShowOfHands

        return ShowOfHands(self.context)

    def _connect(self) -> None:
        self.store.changed.connect(self._show_document)
        self.store.changed.connect(self.workspace.follow_scenario)
        self.documents.saved.connect(self._show_document)
        self.writer.saved.connect(self.messages.announce)
        self.writer.failed.connect(self.messages.show_error)
        self.presenter.changed.connect(self._follow_presenter)
        self.workspace.mode_changed.connect(self._follow_mode)
        self.game_pane.narrowed.connect(self._share_room)
        self.workspace.view_built.connect(self._connect_view)
        self.parameters.refused.connect(self.messages.refuse)
        self.parameters.counts_chosen.connect(self.documents.count_action)
        self.messages.input_refused.connect(self.parameters.refresh)
        self.exports.task.saved.connect(self.quitting.note_saved)
        requests.typing_refused.connect(self._on_typing_refused)
        requests.save_wanted.connect(self._on_save_wanted)

    def _connect_view(self, view: View) -> None:
        view.failed.connect(self.messages.show_error)
        view.refused.connect(self.messages.refuse)
        view.files_wanted.connect(self.documents.ask_for_files)
        view.sample_wanted.connect(self.documents.open_sample)
        view.manual_wanted.connect(self.help.open)

    def _on_typing_refused(self, control: QWidget, error: InputError | None) -> None:
        if is_within(control, self):
            self.messages.refuse(error)

    def _on_save_wanted(self, control: QWidget, path: Path, make: Callable[[], bytes]) -> None:
        if is_within(control, self):
            self.writer.save(path, make)

    def _offer_import(self, error: InputError) -> bool:
        if self.is_attended and isinstance(error, ImportWanted | GameEncodingWanted):
            self.importing.offer(error)
            return True
        return False

    def remember(self, drafts: Path) -> None:
        """Until this is called, the window reads and leaves nothing of the user's."""
        self.documents.keeps_recent = True
        self.recovery.start(drafts)
        self.panes.rows.insertWidget(0, self.recovery.banner)
        self.panes.restore_layout(self.settings)

    def keep_on_screen(self) -> None:
        """Now, and whenever a screen goes or changes. A screenshot may be larger than any."""

        def fit() -> None:
            self.setMinimumSize(theme.LEAST_SIZE.boundedTo(room_for(self).size()))
            fit_to_screen(self)

        fit()
        ScreenWatch(self, fit)

    @property
    def view(self) -> View:
        return self.workspace.view

    @property
    def is_idle(self) -> bool:
        return not self.runner.running

    def show_view(self, name: ViewName) -> None:
        self.store.edit(view=name)
        self.editing.leave()  # also for the view that the editor hides

    def escape(self) -> None:
        if drop_typing(self.workspace.follow_scenario):
            return
        if self.error.isVisible():
            self.messages.dismiss()
        elif self.editing.is_on:
            self.editing.leave()
        elif self.presenter.is_on:
            self.presenter.leave()
        else:
            self.results.cancel()

    def _show_document(self) -> None:
        self.setWindowTitle(self.documents.title)
        self.commands["Close data"].setEnabled(self.store.scenario.experiment is not None)

    def _follow_presenter(self) -> None:
        self.setProperty("presenting", self.presenter.is_on)
        self.menuBar().setVisible(not self.presenter.is_on)
        self.editing.leave()
        self.workspace.arrange()
        self.workspace.show_cursor()  # a presented tree may take more width

    def _follow_mode(self) -> None:
        self._rescale()
        self._share_room()

    def _rescale(self) -> None:
        scale = theme.scale_for(self.presenter.size, self.presenter.is_on)
        if scale != self.themes.scale:
            self.themes.set_scale(scale)
            self._share_room()
        self.game_pane.enlarge(scale * theme.TREE_ALONE if self.panes.stage.isHidden() else None)

    def _share_room(self) -> None:
        self.panes.share_room(self.themes.scale, self.width())
        self.workspace.fit_panel()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:  # all painting happens in one of those
            return super().event(event)
        with self.runner.workers_paused():
            return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.acceptProposedAction()

    def focusNextPrevChild(self, next: bool) -> bool:
        came_from = self.focusWidget()  # Qt also moves the focus off a hidden or disabled control
        moved = super().focusNextPrevChild(next)
        if came_from is None or (came_from.isVisible() and came_from.isEnabled()):
            self.focus_ring.surround_focus()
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
        if (self.is_attended and self.classroom.put_off_quitting()) or self.quitting.put_off():
            event.ignore()
            return
        self.hide()  # the last writes can take a moment
        if not self.quitting.finish_writes():
            self.show()
            event.ignore()
            return
        self.classroom.stop()
        self.playback.pause()
        self.presenter.leave()  # so that the usual layout is the one that is saved
        self.exports.task.stop()
        if self.recovery.is_on:
            self.recovery.close()
            self.panes.save_layout(self.settings)
        self.writer.close()
        self.runner.close()
        super().closeEvent(event)
