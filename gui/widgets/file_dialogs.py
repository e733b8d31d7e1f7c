"""Asking the user for a file. Each function returns at once."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QListView, QWidget

from core.game.library import GAME_SUFFIXES
from core.tables.csv import csv_bytes
from core.tables.table import Table
from gui.widgets.decimal_mark import has_decimal_comma
from gui.widgets.requests import requests
from gui.widgets.screen import fit_to_screen

GAME_KINDS = f"Games ({' '.join(f'*{suffix}' for suffix in GAME_SUFFIXES)})"
_OWN = Qt.FindChildOption.FindDirectChildrenOnly


class _FileDialog(QFileDialog):
    """A window keeps one to open and one to save, since Qt waits for the disk to destroy one."""

    def __init__(self, window: QWidget, mode: QFileDialog.AcceptMode) -> None:
        super().__init__(window)
        self.then: Callable[[list[Path]], object] = id
        self.setObjectName(mode.name)
        self.setAcceptMode(mode)
        self.filesSelected.connect(self._answer)
        self.filterSelected.connect(self.follow_kind)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        fit_to_screen(self)  # Qt's own dialog remembers a size

    def follow_kind(self, kind: str) -> None:
        if self.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")"))

    def _answer(self, names: list[str]) -> None:
        then, self.then = self.then, id
        then([Path(name) for name in names])


def _dialog(parent: QWidget, mode: QFileDialog.AcceptMode, title: str, kinds: str) -> _FileDialog:
    window = parent.window()
    dialog = window.findChild(_FileDialog, mode.name, _OWN) or _FileDialog(window, mode)
    for files in dialog.findChildren(QListView, "listView"):  # the system's own dialog has neither
        files.clearSelection()
    for name in dialog.findChildren(QLineEdit, "fileNameEdit"):
        name.clear()
    dialog.setWindowTitle(title)
    dialog.setNameFilter(kinds)
    dialog.follow_kind(kinds.partition(";;")[0])
    return dialog


def ask_where_to_save(
    parent: QWidget, title: str, kinds: str, then: Callable[[Path], object], name: str
) -> QFileDialog:
    """`name` is the file that the dialog suggests. One without a folder goes in the last one."""
    dialog = _dialog(parent, QFileDialog.AcceptMode.AcceptSave, title, kinds)
    dialog.then = lambda paths: then(paths[0])
    dialog.selectFile(name)
    dialog.open()
    return dialog


def ask_and_save(parent: QWidget, title: str, make: Callable[[], bytes], name: str) -> QFileDialog:
    """`make` is called on the writer's thread."""
    kinds, window = f"*{Path(name).suffix}", parent.window()  # a view may leave it meanwhile
    return ask_where_to_save(
        parent, title, kinds, lambda path: requests.save_wanted.emit(window, path, make), name
    )


def ask_and_save_csv(
    parent: QWidget, title: str, make: Callable[[], Table], name: str
) -> QFileDialog:
    decimal_comma = has_decimal_comma()
    return ask_and_save(parent, title, lambda: csv_bytes(make(), decimal_comma), name)


def ask_what_to_open(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], None], many: bool = False
) -> QFileDialog:
    dialog = _dialog(parent, QFileDialog.AcceptMode.AcceptOpen, title, kinds)
    dialog.then, modes = then, QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if many else modes.ExistingFile)
    dialog.open()
    return dialog
