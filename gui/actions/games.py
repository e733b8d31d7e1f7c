"""The game library, and saving the open game in Gambit's formats."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from core.errors import InputError
from core.game.efg_writer import efg_text
from core.game.tree import Game
from core.scenario.opening import open_files
from core.solve.reduced_form import nfg_text
from gui.dialogs.library import Library
from gui.runtime.saving import save_bytes
from gui.widgets.file_dialogs import ask_where_to_save

if TYPE_CHECKING:
    from gui.window import MainWindow

_KINDS = "Game tree (*.efg);;Strategic form (*.nfg)"


def _written(path: Path, game: Game) -> Path:
    if (suffix := path.suffix.lower()) not in (".efg", ".nfg"):
        raise InputError(f"{path.name}: a game's file name must end in .efg or .nfg.")
    text = efg_text(game) if suffix == ".efg" else nfg_text(game)
    save_bytes(path, f"{text}\n".encode())
    return path


class Games(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.library: Library | None = None

    def show_library(self) -> None:
        if self.library is None:
            self.library = Library(self._window)
            self.library.chosen.connect(self._open)
        self.library.pick(self._window.store.scenario.game)
        self.library.open()

    def _open(self, name: str) -> None:
        self._window.results.open(partial(open_files, self._window.store.scenario, [], game=name))

    def ask(self) -> QFileDialog:
        return ask_where_to_save(self._window, "Save the game", _KINDS, self.save_to, "game")

    def save_to(self, path: Path) -> None:
        job = partial(_written, path, self._window.store.scenario.game)
        self._window.documents.save_by_job("game", path, job)
