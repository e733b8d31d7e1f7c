"""Saving and opening the user's work."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from core.errors import InputError
from core.files import RESOURCES
from core.saving import save_bytes
from core.scenario.lesson import SUFFIX, Work
from core.scenario.opening import Opened, is_work, open_files, read_again
from core.scenario.scenario import ViewName
from core.scenario.storing import digest_of, place_to_save, stored_work
from gui.actions.base import Actions, Context
from gui.state.recent_files import add_recent_file, recent_files
from gui.state.store import Document
from gui.views.catalogue import view_after_opening
from gui.widgets.file_dialogs import ask_what_to_open, ask_where_to_save

SAVING_JOB = "saving "
_FILE_KINDS = (
    "Data, games, scenarios and lessons (*.json {} *.class *.efg *.nfg *.gbt *.toml);;All files (*)"
)


class Documents(Actions):
    saved = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.keeps_recent = False
        self.recent_menu = QMenu("&Recent files", self._parent)
        self.recent_menu.setEnabled(False)
        self._menus["File"].aboutToShow.connect(self._list_recent)
        self._results.opened.connect(self._take_opened)

    def ask_for_files(self) -> None:
        from core.data.formats.lab_files import PATTERNS

        kinds = _FILE_KINDS.format(PATTERNS)
        ask_what_to_open(self._parent, "Open", kinds, self.open, many=True)

    def open_sample(self) -> None:
        self._results.open(partial(open_files, self._store.scenario, [], sample=True))

    def close_data(self) -> None:
        self._store.set(self._store.scenario.with_experiment(None))

    def count_action(self, action: str | None) -> None:
        """Reads the open data again, with another counted action."""
        scenario = self._store.scenario
        self._results.open(partial(read_again, scenario, scenario.game, action))

    def _take_opened(self, opened: Opened) -> None:
        if again := opened.with_personal:
            self._messages.offer_to_keep(
                opened.notice, lambda: self._results.open(partial(again, self._store.scenario))
            )
        else:
            self._messages.say(opened.notice)
        before = self._store.scenario
        view = view_after_opening(before, opened)
        self._store.switch_to(replace(opened.applied_to(before), view=view))

    def open(self, paths: Sequence[Path], view: ViewName | None = None) -> None:
        if is_work(paths):
            self.read(paths[0], partial(self._take, paths[0].absolute(), view))
        else:
            self._results.open(partial(open_files, self._store.scenario, paths, view=view))
            for path in filter(Path.is_file, paths):
                self._add_recent(path)

    def read(self, path: Path, then: Callable[[Work, str], None]) -> None:
        """`then` gets the work, and the digest of its file."""
        job = partial(stored_work, path)
        self._runner.submit("open", "Opening", job, lambda got: then(*got))

    def _take(self, path: Path, view: ViewName | None, work: Work, digest: str) -> None:
        shipped = path.is_relative_to(RESOURCES)  # then Save asks for a place of the user's
        work = replace(work, scenario=replace(work.scenario, view=view or work.scenario.view))
        self.show(work, Document(work, None if shipped else path, digest=digest))
        if not shipped:
            self._add_recent(path)

    def show(self, work: Work, document: Document) -> None:
        self._messages.dismiss()
        self._workspace.playback.pause()
        self._store.open(work, document)
        self._workspace.reset_zoom()
        self._workspace.playback.place(work.cursor)

    def save(self) -> None:
        if path := self._store.document.path:
            self.save_to(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        work, path = self._store.work, self._store.document.path
        name = re.sub(r"[^\w -]", "", self.name_of(work, self._store.document))[:60] + SUFFIX
        title = "Save the lesson" if work.lesson else "Save the scenario"
        ask_where_to_save(self._parent, title, f"*{SUFFIX}", self.save_to, str(path or name))

    def save_to(self, path: Path) -> None:
        from core.scenario.file import work_bytes

        if path.suffix.lower() != SUFFIX:  # or it would not open again
            path = path.with_name(path.name + SUFFIX)
            if path.exists() and path != self._store.document.path:
                self._messages.show_error(InputError(f"{path.name} exists. Pick it to replace it."))
                return
        document = self._store.document
        work = replace(self._store.work, cursor=self._workspace.playback.period)
        is_again = path == document.path

        def write() -> tuple[Path, Path]:
            """The document learns of its file here, so that a save right behind this one knows."""
            data, wanted = work_bytes(work), document.path if is_again else path
            assert wanted
            target = place_to_save(wanted, document.digest) if is_again else wanted
            save_bytes(target, data)
            document.path, document.digest = target, digest_of(data)
            return wanted, target

        def done(paths: tuple[Path, Path]) -> None:
            wanted, target = paths
            document.saved = work
            self._add_recent(target)
            self.saved.emit()
            self._writer.saved.emit(target)
            if target != wanted:
                self._messages.say(
                    f"{wanted.name} was changed elsewhere meanwhile, and stays as it is. "
                    f"Your version is saved beside it, as {target.name}."
                )

        self._writer.submit(write, done)

    def save_by_job(
        self,
        what: str,
        path: Path,
        make: Callable[[], bytes],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """For one that may take long. The job is named after its file, so it cancels no other."""

        def work() -> Path:
            save_bytes(path, make())
            return path

        def done(_: Path) -> None:
            self._writer.saved.emit(path)
            then()

        self._runner.submit(f"{SAVING_JOB}{path}", f"Saving the {what}", work, done)

    @staticmethod
    def name_of(work: Work, document: Document) -> str:
        title = (work.lesson and work.lesson.title) or work.scenario.game.title or "Untitled game"
        name = document.path.name if document.path else title
        return " ".join(name.encode(errors="replace").decode().split())

    @property
    def title(self) -> str:
        store, experiment = self._store, self._store.scenario.experiment
        mark = " (synthetic data)" if experiment and experiment.synthetic else ""
        data = f" – {experiment.name}{mark}" if experiment else ""
        name = self.name_of(store.work, store.document)
        if store.is_unsaved:
            name += " (unsaved)"
        return f"{name}{data} – Selten Lab"

    def _add_recent(self, path: Path) -> None:
        if self.keeps_recent:
            add_recent_file(self._settings, path)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in recent_files(self._settings) if self.keeps_recent else ():
            action = self.recent_menu.addAction(f"{path.name} ({path.parent})".replace("&", "&&"))
            action.triggered.connect(lambda _=False, path=path: self.open([path]))
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())
