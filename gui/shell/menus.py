"""The menu bar, and with it the keyboard's shortcuts."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from gui.widgets.controls import finish_typing

_TITLES = ("&File", "&Edit", "&View", "&Play", "P&aper", "&Lesson", "E&xport", "&Help")


class Menus:
    """Each action adds its own entries. The keys work while the bar is hidden, too."""

    def __init__(self, bar: QMenuBar, attempt: Callable[[Callable[[], object]], None]) -> None:
        self.bar, self._attempt = bar, attempt
        self._menus = {title.replace("&", ""): bar.addMenu(title) for title in _TITLES}
        self.actions: dict[str, QAction] = {}  # by their text

    def __getitem__(self, title: str) -> QMenu:
        return self._menus[title]

    def add(self, menu: str, text: str, keys: str, run: Callable[[], object]) -> QAction:
        """`keys` may hold several shortcuts, with "; " between them."""
        action = self[menu].addAction(text)
        action.setShortcuts(QKeySequence.listFromString(keys))
        if keys != "Esc":
            action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: self._attempt(run))
        self.bar.window().addAction(action)
        self.actions[text.replace("&", "")] = action
        return action
