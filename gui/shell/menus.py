"""The menu bar, and with it the keyboard's shortcuts."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from core.errors import InputError
from gui.runtime.jobs import Runner
from gui.shell.messages import Messages
from gui.widgets.fields import finish_typing
from gui.widgets.keys import sequence

_TITLES = ("&File", "&Edit", "&View", "&Play", "P&aper", "&Lesson", "E&xport", "&Help")
_OF_THE_GAME = ("File", "Paper", "Lesson", "Export")  # they store or replace it, so edits end first
# macOS moves these. Left to guess, Qt would also move a lesson whose title begins with "Options".
_ROLES = {
    "&Quit": QAction.MenuRole.QuitRole,
    "&About Selten Lab": QAction.MenuRole.AboutRole,
    "&Paste": QAction.MenuRole.TextHeuristicRole,  # so that it pastes in the system's file dialog
}


class Menus(dict[str, QMenu]):
    """By title. Each action adds its own entries. The keys work while the bar is hidden, too."""

    def __init__(self, bar: QMenuBar, runner: Runner, messages: Messages) -> None:
        super().__init__({title.replace("&", ""): bar.addMenu(title) for title in _TITLES})
        self._bar, self._runner, self._messages = bar, runner, messages
        self.actions: dict[str, QAction] = {}  # by their text
        self.finish_edits: Callable[[], None] = lambda: None

    def add(self, menu: str | QMenu, text: str, keys: str, run: Callable[[], object]) -> QAction:
        """`menu` is a title or a submenu. `keys` may hold several, with "; " between them."""
        action = (self[menu] if isinstance(menu, str) else menu).addAction(text)
        action.setShortcuts([sequence(key) for key in keys.split("; ") if key])
        action.setMenuRole(_ROLES.get(text, QAction.MenuRole.NoRole))
        if keys != "Esc":
            action.triggered.connect(finish_typing)
        if menu in _OF_THE_GAME:
            action.triggered.connect(lambda: self.finish_edits())
        action.triggered.connect(lambda: self.attempt(run))
        self._bar.window().addAction(action)
        self.actions[text.replace("&", "")] = action
        return action

    def attempt(self, run: Callable[[], object]) -> None:
        try:
            with self._runner.workers_paused():
                run()
        except InputError as error:
            self._messages.show_error(error)
