"""From a lab's files to open data. Each gesture makes a new draft, which a worker completes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget
from shiboken6 import isValid

from core.data.formats.lab_files import PATTERNS
from core.data.mapping.mapping import Mapping, mapping_text, read_mapping
from core.data.mapping.payoff_columns import without_payoffs
from core.data.mapping.players import RowLayout, layout_of, with_layout
from core.data.mapping.preview import Draft, complete
from core.data.mapping.proposal import fits
from core.data.payoff_titles import PAYOFF
from core.errors import InputError, listed
from core.files import DEFAULT_ENCODING
from core.game.kinds import AnyGame
from core.game.library import WrongGameEncoding, library_names, load_game
from gui.dialogs.encodings import ENCODINGS, EncodingDialog
from gui.dialogs.import_form import ImportForm
from gui.dialogs.import_preview import ImportPreview
from gui.runtime.jobs import Runner
from gui.runtime.writer import Writer
from gui.widgets.controls import Choice, button, label
from gui.widgets.dialog import CoveringDialog
from gui.widgets.file_dialogs import GAME_KINDS, ask_what_to_open, ask_where_to_save
from gui.widgets.layouts import USUAL, USUAL_MARGINS, ScrollArea, fill, row

DATA_KINDS = f"Data ({PATTERNS});;All files (*)"
JOB, _GAME_JOB = "import", "import-game"
_MOST_IN_A_ROW = 30  # players or sets, which each get their pickers of columns
_LAYOUTS = {
    RowLayout(): "one choice",
    RowLayout(by_player=True): "a subject: a column for each player",
    RowLayout(by_player=True, by_set=True): "a subject: a column for each move",
    RowLayout(by_player=True, is_match=True): "a match: a column for each player",
    RowLayout(by_player=True, by_set=True, is_match=True): "a match: a column for each move",
}
_PROPOSED, _FROM_FILE = "proposed", "from a file"


def _loaded(source: str | Path, encoding: str) -> AnyGame | InputError:
    try:
        return load_game(source, encoding)
    except InputError as error:
        return error


class ImportDialog(CoveringDialog):
    kept = Signal(str, object)  # a name, and a mapping to offer again
    forgotten = Signal(str)  # the name of one that is not to be offered again

    def __init__(
        self,
        window: QWidget,
        runner: Runner,
        writer: Writer,
        draft: Draft,
        saved: dict[str, Mapping],
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Import data")
        self.draft, self._runner, self._writer, self._saved = draft, runner, writer, saved
        self._games = [draft.game]
        self.game = Choice("Game", "The game that was played: the open one, or any other.")
        self.table = Choice("Table", "The z-Tree table, the oTree app or the sheet.")
        self.rows = Choice("A row holds", "Whose choices a row holds, and in how many columns.")
        self.encoding = Choice(
            "Encoding", "Change it if the file is refused or its accents look wrong."
        )
        self.mappings = Choice("Mapping", "The proposal, or one saved for files of this shape.")
        self.form = ImportForm(lambda: self.draft.mapping, lambda: self.draft.game)
        self.preview = ImportPreview()
        self.forget = button("Delete", "Do not remember this mapping any more.", self._forget)
        self.save = button("Save mapping…", "For other files, and for convert.", self._ask_to_save)
        self.load = button("Import", "Open the data as it is shown.", self.accept, "primary")
        self.status = label(role="muted")
        self._table_title = label("Table")
        self._lay_out()
        self.game.chosen.connect(self._pick_game)
        self.table.chosen.connect(lambda name: self._propose(table=name))
        self.rows.chosen.connect(self._pick_layout)
        self.encoding.chosen.connect(
            lambda name: self._work(mapping=replace(self.draft.mapping, encoding=name), files=())
        )
        self.mappings.chosen.connect(self._pick_mapping)
        self.form.edited.connect(self._edit)
        self.form.pointed.connect(lambda field: self.preview.point_at(self.draft, field))
        self.preview.payoffs_answered.connect(
            lambda answer: self._edit(replace(self.draft.mapping, payoffs=answer), False)
        )
        self.preview.payoffs_ignored.connect(
            lambda: self._edit(without_payoffs(self.draft.mapping).with_sources(PAYOFF, ()), False)
        )
        runner.failed.connect(self._on_failure)
        self.finished.connect(self._stop)
        self.resize(window.size() * 0.94)
        self._show(draft)
        self._work()

    def _lay_out(self) -> None:
        top = fill(
            QHBoxLayout(),
            *(label("Game"), (self.game, 5)),
            *(self._table_title, (self.table, 3)),
            *(label("A row holds"), (self.rows, 6)),
            *(label("Encoding"), (self.encoding, 3)),
            spacing=USUAL,
        )
        panel = ScrollArea(self.form, sideways=False)
        middle = fill(QHBoxLayout(), (panel, 1), (self.preview, 2), spacing=USUAL)
        files = button("Other files…", "Pick one file, or several as one data set.", self._ask)
        cancel = button("Cancel", "Close this dialog and load nothing (Esc).", self.reject)
        self.mappings.setMinimumWidth(round(240 * self.scale))
        left = (label("Mapping"), self.mappings, self.forget, self.save, files)
        last = row(*left, None, self.status, cancel, self.load)
        fill(QVBoxLayout(self), top, (middle, 1), last, spacing=10, margins=USUAL_MARGINS)
        self.load.setDefault(True)

    def _work(self, **changes: Any) -> None:
        self.draft = replace(self.draft, **changes)
        self.load.setEnabled(False)
        self.status.setText("Checking…" if self.draft.files else "Reading…")
        job = partial(complete, self.draft, list(self._saved.values()))
        self._runner.submit(JOB, "Importing", job, self._show)

    def _show(self, draft: Draft) -> None:
        self.draft, mapping = draft, draft.mapping
        games: list[tuple[Any, str]] = [(g, g.title or "Untitled game") for g in self._games]
        games += [(name, f"Library: {name}") for name in library_names()]
        self.game.offer([*games, (None, "From a file…")])
        self.game.show_value(draft.game)
        tables = draft.files[0].tables if draft.files else {}
        self.table.offer([(name, f"{name} ({len(t.lines):,})") for name, t in tables.items()])
        self.table.show_value(next((n for n, t in tables.items() if t is draft.source), ""))
        for widget in (self.table, self._table_title):
            widget.setVisible(any(tables))
        self._offer_layouts()
        self.encoding.offer(list(({mapping.encoding: mapping.encoding} | ENCODINGS).items()))
        self.encoding.show_value(mapping.encoding)
        self._offer_mappings()
        self.form.show_draft(draft)
        self.preview.names.setText(listed([path.name for path in draft.paths], most=3))
        self.preview.show_draft(draft)
        self.save.setEnabled(draft.source is not None)
        self.load.setEnabled(draft.imported.experiment is not None)
        self.status.setText("")

    def _offer_layouts(self) -> None:
        game, now = self.draft.game, layout_of(self.draft.mapping)
        players = len(game.players) * game.seats_a_role
        has_sets = any(owned[1:] for owned in game.player_infosets)

        def suits(layout: RowLayout) -> bool:
            if layout.by_set:
                return has_sets and len(game.infosets) <= _MOST_IN_A_ROW
            has_roles = layout.is_match or game.seats_a_role == 1
            return not layout.by_player or (has_roles and players <= _MOST_IN_A_ROW)

        self.rows.offer([each for each in _LAYOUTS.items() if each[0] == now or suits(each[0])])
        self.rows.show_value(now)

    def _pick_layout(self, layout: RowLayout) -> None:
        mapping = with_layout(self.draft.mapping, self.draft.game, layout)
        self.form.edited.emit(replace(mapping, actions=()), True)

    def _name_shown(self) -> str | None:
        return next((name for name, old in self._saved.items() if old == self.draft.mapping), None)

    def _forget(self) -> None:
        """It stays in the dialog, so a slip can be mended by importing or saving."""
        if (name := self._name_shown()) is not None:
            del self._saved[name]
            self.forgotten.emit(name)
            self._offer_mappings()
            self.status.setText("The mapping is no longer remembered.")

    def _offer_mappings(self) -> None:
        files, mapping = self.draft.files, self.draft.mapping
        fitting = [(m, name) for name, m in self._saved.items() if files and fits(m, files)]
        own = [] if any(m == mapping for m, _ in fitting) else [(mapping, "As shown")]
        more = [(_PROPOSED, "Propose afresh"), (_FROM_FILE, "From a file…")]
        self.mappings.offer([*own, *fitting, *more])
        self.mappings.show_value(mapping)
        self.forget.setVisible(self._name_shown() is not None)

    def _edit(self, mapping: Mapping, wants_meanings: bool) -> None:
        self._work(mapping=mapping, wants_meanings=wants_meanings or self.draft.wants_meanings)
        self.form.show_draft(self.draft)

    def _propose(self, table: str = "") -> None:
        fresh = Mapping(table, encoding=self.draft.mapping.encoding)
        self._work(mapping=fresh, wants_columns=True, wants_meanings=True)

    def _ask(self) -> None:
        ask_what_to_open(self, "Import data", DATA_KINDS, self.take_files, many=True)

    def take_files(self, paths: Sequence[Path]) -> None:
        self.draft = replace(self.draft, paths=tuple(paths), files=())
        self._propose()

    def _pick_game(self, picked: AnyGame | str | None) -> None:
        if picked is None:
            self.game.show_value(self.draft.game)
            ask_what_to_open(self, "The game", GAME_KINDS, lambda paths: self.open_game(paths[0]))
        elif isinstance(picked, str):
            self.open_game(picked)
        else:
            self._take_game(picked)

    def open_game(self, source: str | Path, encoding: str = DEFAULT_ENCODING) -> None:
        def take(loaded: AnyGame | InputError) -> None:
            if isinstance(loaded, WrongGameEncoding):
                self.show_error(InputError(loaded.cause))
                EncodingDialog(self, loaded.cause, partial(self.open_game, source)).open()
            elif isinstance(loaded, InputError):
                self.show_error(loaded)
            else:
                self._take_game(loaded)

        self.load.setEnabled(False)
        self._runner.submit(_GAME_JOB, "Opening", partial(_loaded, source, encoding), take)

    def _take_game(self, game: AnyGame) -> None:
        if game not in self._games:
            self._games.append(game)
        self.draft = self.draft.with_game(game)
        self._work()

    def _pick_mapping(self, picked: Mapping | str) -> None:
        if isinstance(picked, Mapping):
            self._use(picked)
        elif picked == _PROPOSED:
            self._propose()
        else:
            self._offer_mappings()
            ask_what_to_open(
                self, "The mapping", "*.json", lambda paths: self.open_mapping(paths[0])
            )

    def _use(self, mapping: Mapping) -> None:
        files = self.draft.files if mapping.encoding == self.draft.mapping.encoding else ()
        self._work(
            mapping=mapping, files=files, proposal=None, wants_columns=False, wants_meanings=False
        )

    def open_mapping(self, path: Path) -> None:
        try:
            self._use(read_mapping(path))
        except InputError as error:
            self.show_error(error)

    def _ask_to_save(self) -> None:
        name = f"{self.draft.paths[0].stem}.mapping.json"
        ask_where_to_save(self, "Save the mapping", "*.json", self.save_mapping, name)

    def save_mapping(self, path: Path) -> None:
        mapping = self.draft.mapping

        def offer() -> None:
            if not isValid(self):
                return
            older = {name: old for name, old in self._saved.items() if name != path.name}
            self._saved = {path.name: mapping} | older
            self.kept.emit(path.name, mapping)
            self._offer_mappings()

        self._writer.save(path, mapping_text(mapping).encode, offer)

    def say(self, news: str) -> None:
        self.preview.show_draft(self.draft)  # without the error of a save before
        self.status.setText(news)

    def show_error(self, error: BaseException) -> None:
        self.preview.verdict.say(str(error))
        self.game.show_value(self.draft.game)
        is_ready = JOB not in self._runner.running and self.draft.imported.experiment
        self.load.setEnabled(bool(is_ready))

    def _on_failure(self, job: str, error: BaseException) -> None:
        if job in (JOB, _GAME_JOB):
            self.status.setText("")
            self.preview.verdict.say(f"Selten Lab could not do that. ({error!r})")

    def _stop(self) -> None:
        for job in (JOB, _GAME_JOB):
            self._runner.cancel(job)
