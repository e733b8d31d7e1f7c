"""File > Import, the way to it from a file that does not open as it is, and the saved mappings."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from core.data.mapping import Mapping, mapping_text, parse_mapping
from core.data.preview import Draft
from core.jobs import Job, Progress
from core.scenario.opening import GameEncodingWanted, ImportWanted, Opened
from gui.dialogs.encodings import EncodingDialog
from gui.dialogs.import_dialog import DATA_KINDS, ImportDialog
from gui.file_dialogs import ask_what_to_open

if TYPE_CHECKING:
    from gui.window import MainWindow

_KEY, _MOST_KEPT = "mappings", 20


class Importing(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.dialog: ImportDialog | None = None

    def offer(self, error: ImportWanted) -> None:
        """The dialog, in place of the error."""
        mapping = Mapping(encoding=error.encoding)
        self._begin(Draft(tuple(error.paths), error.game, error.counts, mapping))

    def ask_encoding(self, error: GameEncodingWanted) -> None:
        window = self._window

        def open_again(encoding: str) -> None:
            window.results.open(error.again(window.store.scenario, game_encoding=encoding))

        window.pacer.open(EncodingDialog(window, error.cause, open_again))

    def open(self, paths: Sequence[Path]) -> None:
        scenario = self._window.store.scenario
        self._begin(Draft(tuple(paths), scenario.game, scenario.counts))

    def ask(self) -> None:
        ask_what_to_open(self._window, "Import data", DATA_KINDS, self.open, many=True)

    def _begin(self, draft: Draft) -> None:
        if self.dialog:
            self.dialog.reject()
        window = self._window
        with window.pacer.working():
            window.messages.dismiss()
            saved = _saved(window.settings[_KEY])
            self.dialog = dialog = ImportDialog(window, window.runner, window.writer, draft, saved)
            dialog.kept.connect(self._keep)
            dialog.finished.connect(self._finish)
            window.pacer.open(dialog)

    def _finish(self, accepted: int) -> None:
        dialog, self.dialog = self.dialog, None
        if dialog:
            dialog.deleteLater()
        if dialog and accepted and dialog.draft.imported.experiment:
            draft = dialog.draft
            if draft.mapping not in _saved(self._window.settings[_KEY]).values():
                self._keep(f"As for {draft.paths[0].name}", draft.mapping)
            self._window.results.open(_opened(draft))

    def _keep(self, name: str, mapping: Mapping) -> None:
        self._window.settings.change(_KEY, partial(_with_mapping, name, mapping))


def _opened(draft: Draft) -> Job[Opened]:
    experiment = draft.imported.experiment
    yield Progress(1.0, Opened(draft.game, draft.counted, experiment, is_new_data=True))


def _saved(stored: object) -> dict[str, Mapping]:
    """By name, the newest first. Settings that cannot be read are as good as none."""
    with suppress(ValueError, AttributeError, TypeError):
        texts = json.loads(str(stored))
        return {name: parse_mapping(text, name) for name, text in texts.items()}
    return {}


def _with_mapping(name: str, mapping: Mapping, stored: object) -> str:
    older = [(key, old) for key, old in _saved(stored).items() if key != name and old != mapping]
    newest = [(name, mapping), *older][:_MOST_KEPT]
    return json.dumps({key: mapping_text(each) for key, each in newest})
