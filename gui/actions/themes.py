"""The choice of a theme."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.state.settings import Settings
from gui.theme.palettes import PALETTES

if TYPE_CHECKING:
    from gui.window import MainWindow


def restore_theme(settings: Settings) -> None:
    """The one that was chosen last. It comes before any widget is made."""
    kept = str(settings["theme"])
    theme.use(kept if kept in PALETTES else "light")
    QApplication.setPalette(theme.qt_palette())


class Themes(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        add, menu, group = window.menus.add, window.menus["View"], QActionGroup(self)
        menu.addSeparator()
        self._entries = {
            name: add(menu, f"{palette.title} theme", "", partial(self.choose, name))
            for name, palette in PALETTES.items()
        }
        for entry in self._entries.values():
            entry.setCheckable(True)
            group.addAction(entry)
        self._entries[theme.NAME].setChecked(True)
        add(menu, "Next &theme", "F7", self._choose_next)

    def choose(self, name: str) -> None:
        self._window.settings["theme"] = name
        self.show(name)

    def show(self, name: str) -> None:
        theme.use(name)
        self._entries[name].setChecked(True)
        QApplication.setPalette(theme.qt_palette())
        self._window.setPalette(theme.qt_palette())  # or it would follow only at the next event
        self._window.restyle()

    def _choose_next(self) -> None:
        names = list(PALETTES)
        self.choose(names[(names.index(theme.NAME) + 1) % len(names)])
