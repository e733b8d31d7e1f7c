"""The game library, and saving the open game as a file of its own."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from core.errors import InputError
from core.game.formula.file import SUFFIX, toml_text
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.writing import efg_text
from core.scenario.opening import open_files
from core.solve.reduced_form import nfg_text
from gui.actions.base import Actions, Context
from gui.actions.documents import Documents
from gui.widgets.file_dialogs import ask_where_to_save

_KINDS = "Game tree (*.efg);;Strategic form (*.nfg)"
_NUMBERS = f"Game of numbers (*{SUFFIX})"


def _game_bytes(path: Path, game: AnyGame) -> bytes:
    if isinstance(game, NumberGame):
        if path.suffix.lower() != SUFFIX:
            raise InputError(f"{path.name}: the name of a game of numbers must end in {SUFFIX}.")
        return toml_text(game).encode()
    if (suffix := path.suffix.lower()) not in (".efg", ".nfg"):
        raise InputError(f"{path.name}: a game's file name must end in .efg or .nfg.")
    text = efg_text(game) if suffix == ".efg" else nfg_text(game)
    return f"{text}\n".encode()


class Games(Actions):
    def __init__(self, context: Context, documents: Documents) -> None:
        super().__init__(context)
        self._documents = documents

    def show_library(self) -> None:
        from gui.dialogs.library import Library

        Library(self._parent, self._store.scenario.game, self._open).open()

    def _open(self, name: str) -> None:
        self._results.open(partial(open_files, self._store.scenario, [], game=name))

    def ask(self) -> QFileDialog:
        kinds = _NUMBERS if isinstance(self._store.scenario.game, NumberGame) else _KINDS
        return ask_where_to_save(self._parent, "Save the game", kinds, self.save_to, "game")

    def save_to(self, path: Path) -> None:
        job = partial(_game_bytes, path, self._store.scenario.game)
        self._documents.save_by_job("game", path, job)
