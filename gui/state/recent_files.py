"""The recent files, kept in the settings."""

import os
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from gui.state.settings import Settings

MOST_RECENT = 8


def text_of(path: Path | None) -> str:
    """A path may hold bytes that are no text."""
    return quote(os.fsencode(path)) if path else ""


def path_from(text: str) -> Path | None:
    return Path(os.fsdecode(unquote_to_bytes(text))) if text else None


def _paths(stored: object) -> list[Path]:
    return list(filter(None, map(path_from, str(stored or "").split())))


def recent_files(settings: Settings) -> list[Path]:
    return _paths(settings["recent"])


def add_recent_file(settings: Settings, path: Path) -> None:
    def added(stored: object) -> str:
        paths = list(dict.fromkeys([path.absolute(), *_paths(stored)]))
        return " ".join(map(text_of, paths[:MOST_RECENT]))

    settings.change("recent", added)
