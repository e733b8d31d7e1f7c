"""What the window remembers between runs: its layout, and the recent files."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote_to_bytes

from PySide6.QtCore import QByteArray

from gui.state.settings import Settings

if TYPE_CHECKING:
    from gui.window import MainWindow

MOST_RECENT = 8


def text_of(path: Path | None) -> str:
    """A path may hold bytes that are no text."""
    return quote(os.fsencode(path)) if path else ""


def path_from(text: str) -> Path | None:
    return Path(os.fsdecode(unquote_to_bytes(text))) if text else None


def _paths(stored: object) -> list[Path]:
    return list(filter(None, map(path_from, str(stored or "").split())))


class Memory:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @property
    def recent(self) -> list[Path]:
        return _paths(self._settings["recent"])

    def add_recent(self, path: Path) -> None:
        def added(stored: object) -> str:
            paths = list(dict.fromkeys([path.absolute(), *_paths(stored)]))
            return " ".join(map(text_of, paths[:MOST_RECENT]))

        self._settings.change("recent", added)

    def restore_layout(self, window: "MainWindow") -> None:
        if isinstance(geometry := self._settings["geometry"], QByteArray):
            window.restoreGeometry(geometry)
        with suppress(ValueError):
            side, tree = map(float, str(self._settings["shares"]).split())
            if 0 <= side <= 10_000 and 0 <= tree <= 1:
                window.desk.set_shares(side, tree)

    def keep_layout(self, window: "MainWindow") -> None:
        self._settings["geometry"] = window.saveGeometry()
        self._settings["shares"] = " ".join(map(str, window.desk.shares))
