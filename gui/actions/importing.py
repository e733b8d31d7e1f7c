"""File > Import, the way to it from a file that does not open as it is, and the saved mappings."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from core.data.mapping.mapping import Mapping
from core.data.mapping.personal_sources import with_personal_filters
from core.data.mapping.preview import Draft
from core.scenario.opening import GameEncodingWanted, ImportWanted, Opened
from gui.actions.base import Actions, Context
from gui.dialogs.encodings import EncodingDialog
from gui.dialogs.import_dialog import DATA_KINDS, ImportDialog
from gui.state.saved_mappings import KEY, UNFINISHED, saved_mappings, with_mapping, without
from gui.widgets.file_dialogs import ask_what_to_open


class Importing(Actions):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.dialog: ImportDialog | None = None
        self._unfinished: dict[tuple[Path, ...], Mapping] = {}  # the last edit, by its files

    def offer(self, error: ImportWanted | GameEncodingWanted) -> None:
        """A dialog, in place of the error."""
        if isinstance(error, GameEncodingWanted):
            self._ask_encoding(error)
        else:
            mapping = Mapping(encoding=error.encoding)
            self._begin(Draft(tuple(error.paths), error.game, error.counts, mapping))

    def _ask_encoding(self, error: GameEncodingWanted) -> None:
        def open_again(encoding: str) -> None:
            self._results.open(partial(error.again, self._store.scenario, game_encoding=encoding))

        EncodingDialog(self._parent, error.cause, open_again).open()

    def open(self, paths: Sequence[Path]) -> None:
        scenario = self._store.scenario
        self._begin(Draft(tuple(paths), scenario.game, scenario.counts))

    def ask(self) -> None:
        ask_what_to_open(self._parent, "Import data", DATA_KINDS, self.open, many=True)

    def _begin(self, draft: Draft) -> None:
        if self.dialog:
            self.dialog.reject()
        self._messages.dismiss()
        saved = saved_mappings(self._settings[KEY])
        self.dialog = dialog = ImportDialog(self._parent, self._runner, self._writer, draft, saved)
        dialog.kept.connect(self._keep)
        dialog.forgotten.connect(lambda name: self._settings.change(KEY, partial(without, name)))
        dialog.form.edited.connect(self._keep_unfinished)
        dialog.finished.connect(self._finish)
        dialog.open()

    def _finish(self, accepted: int) -> None:
        dialog, self.dialog = self.dialog, None
        if dialog:
            dialog.deleteLater()
        if dialog and accepted and dialog.draft.imported.experiment:
            draft = dialog.draft
            saved = saved_mappings(self._settings[KEY]).items()
            names = (n for n, old in saved if old == draft.mapping and not n.startswith(UNFINISHED))
            self._keep(next(names, f"As for {draft.paths[0].name}"), draft.mapping, draft.paths)
            self._results.open(partial(_opened, draft))

    def _keep(self, name: str, mapping: Mapping, paths: tuple[Path, ...] = ()) -> None:
        earlier = self._unfinished.pop(paths, None)
        self._settings.change(KEY, partial(with_mapping, name, mapping, earlier))

    def _keep_unfinished(self, mapping: Mapping) -> None:
        """At each edit, so that neither Esc nor a quit nor a crash loses it."""
        if self.dialog:
            paths = self.dialog.draft.paths
            mapping = with_personal_filters(mapping, self.dialog.draft.files)
            self._keep(f"{UNFINISHED}{paths[0].name}", mapping, paths)
            self._unfinished[paths] = mapping


def _opened(draft: Draft) -> Opened:
    experiment = draft.imported.experiment
    return Opened(draft.game, draft.counted, experiment, is_new_data=True)
