"""The user's settings. Qt waits for the disk to write them, so that is left to the writer."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSettings

from gui.runtime.writer import Writer


def _read() -> dict[str, Any]:
    stored = QSettings()
    return {key: stored.value(key) for key in stored.allKeys()}


class Settings:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._copy = writer, _read()

    def __getitem__(self, key: str) -> Any:
        """None if it is not set."""
        if self._writer.is_idle:  # or reading would wait for it
            self._copy = _read()
        return self._copy.get(key)

    def __setitem__(self, key: str, value: object) -> None:
        self.change(key, lambda _: value)

    def change(self, key: str, new_from: Callable[[Any], object]) -> None:
        """The writer applies it to what is stored by then, which another window may have set."""

        def write() -> None:
            stored = QSettings()  # it writes as it dies; `sync` would keep the interpreter's lock
            if (new := new_from(stored.value(key))) is None:
                stored.remove(key)
            else:
                stored.setValue(key, new)

        self._copy[key] = new_from(self[key])
        self._writer.submit(write)
