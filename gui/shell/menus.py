"""The menu bar, and with it the keyboard's shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from core.scenario.paper import Exhibit, exhibits
from gui.views.catalogue import VIEWS
from gui.views.shared.differences import show_differences
from gui.widgets.controls import finish_typing

if TYPE_CHECKING:
    from gui.window import MainWindow

_TITLES = ("&File", "&Edit", "&View", "&Play", "P&aper", "&Lesson", "E&xport", "&Help")


class Menus:
    """Features may add entries of their own. The keys work while the bar is hidden, too."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in _TITLES}
        self.actions: dict[str, QAction] = {}  # by their text

    def __getitem__(self, title: str) -> QMenu:
        return self._menus[title]

    def add(self, menu: str | QMenu, text: str, keys: str, run: Callable[[], object]) -> QAction:
        """`keys` may hold several shortcuts, with "; " between them."""
        action = (self[menu] if isinstance(menu, str) else menu).addAction(text)
        action.setShortcuts(QKeySequence.listFromString(keys))
        if keys != "Esc":
            action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: self._window.attempt(run))
        self._window.addAction(action)
        self.actions[text.replace("&", "")] = action
        return action


def add_main_entries(window: "MainWindow") -> None:
    store, playback, menus, add = window.store, window.playback, window.menus, window.menus.add

    add("File", "&Open…", "Ctrl+O", window.ask_for_files)
    add("File", "&Import…", "Ctrl+I", lambda: window.importing.ask())
    add("File", "&Plan a study…", "", lambda: window.planning.show())
    add("File", "Open sa&mple", "Ctrl+Shift+O", window.open_sample)
    add("File", "&Close data", "Ctrl+W", lambda: store.set(store.scenario.with_experiment(None)))
    menus["File"].addSeparator()

    add("File", "&Game library…", "Ctrl+G", lambda: window.games.show_library())
    add("File", "Sa&ve game as…", "", lambda: window.games.ask())
    menus["File"].addSeparator()
    _add_exports(window)

    for name, entry in VIEWS.items():
        add("View", entry.title, f"Ctrl+{entry.key}", partial(window.show_view, name))
    menus["View"].addSeparator()
    add("View", "Reset &zoom", "Ctrl+R", window.reset_zoom)

    add("Play", "&Play or pause", "Space", playback.toggle)
    add("Play", "One period &on", "Alt+Right", partial(playback.step, 1))
    add("Play", "One period &back", "Alt+Left", partial(playback.step, -1))
    add("Play", "&Rewind", "Alt+Home", lambda: playback.step(-playback.length))
    add("Play", "To the &last period", "Alt+End", lambda: playback.step(playback.length))
    menus["Play"].addSeparator()
    add("Play", "&Cancel running work", "Esc", window.escape)

    def show(exhibit: Exhibit) -> None:
        before = store.scenario
        store.switch_to(exhibit.shown_in(before))
        if before.experiment and not store.scenario.experiment:
            window.error.say("The data was closed, since it is not of the paper's game.")

    for exhibit in exhibits():
        add("Paper", exhibit.title, "", partial(show, exhibit))
    menus["Paper"].addSeparator()
    add("Paper", "Where this program &differs…", "", partial(show_differences, window))


def _add_exports(window: "MainWindow") -> None:
    """Through lambdas, so that the exports are loaded only when one is wanted."""
    menu, add = window.menus["Export"], partial(window.menus.add, "Export")
    add("&Copy the plot", "Ctrl+Shift+C", lambda: window.exports.copy_plot())
    add("Plot as PNG…", "", lambda: window.exports.ask_for_plot("png"))
    add("Plot as SVG…", "", lambda: window.exports.ask_for_plot("svg"))
    add("Plot as PDF…", "Ctrl+Shift+E", lambda: window.exports.ask_for_plot("pdf"))
    add("&Numbers as CSV…", "", lambda: window.numbers.ask())
    menu.addSeparator()
    add("Copy the &tree", "", lambda: window.exports.copy_tree())
    add("Tree as PNG…", "", lambda: window.exports.ask_for_tree("png"))
    add("Tree as SVG…", "", lambda: window.exports.ask_for_tree("svg"))
    add("Tree as PDF…", "", lambda: window.exports.ask_for_tree("pdf"))
    add("Tree as Tik&Z…", "", lambda: window.exports.ask_for_tree("tex"))
    menu.addSeparator()
    add("Playback as &GIF…", "", lambda: window.exports.ask_for_animation())
    add("Lesson as a PDF &handout…", "", lambda: window.exports.ask_for_handout())
    add("&Report…", "", lambda: window.exports.ask_for_report())
