"""Saving and opening the user's work."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.errors import InputError
from core.files import RESOURCES
from core.scenario.lesson import SUFFIX, Work
from core.scenario.opening import is_work, open_files
from core.scenario.scenario import ViewName
from core.scenario.storing import digest_of, place_to_save, stored_bytes, stored_work
from gui.actions.recent_files import Memory
from gui.actions.recovery import Recovery
from gui.actions.undo import Undo
from gui.runtime.saving import save_bytes
from gui.state.store import Document
from gui.widgets.file_dialogs import ask_where_to_save

if TYPE_CHECKING:
    from gui.window import MainWindow

SAVING_JOB = "saving "


class Documents(QObject):
    saved = Signal()
    noticed = Signal(str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self._writer, self.undo = window.writer, Undo(window)
        self.memory: Memory | None = None
        self.recovery: Recovery | None = None
        self._save_failed = self._warned = self._closed = False
        menu = window.menus["File"]
        self.recent_menu = menu.addMenu("&Recent files")
        self.unsaved_menu = menu.addMenu("&Unsaved work")
        self.delete_menu = menu.addMenu("&Delete unsaved work")
        for each in (self.recent_menu, self.unsaved_menu, self.delete_menu):
            each.setEnabled(False)
        menu.aboutToShow.connect(self._list_recent)
        window.menus.add(menu, "&Save", "Ctrl+S", self.save)
        window.menus.add(menu, "Save &as…", "Ctrl+Shift+S", self.save_as)
        self._store.changed.connect(self._show_title)
        self._store.changed.connect(self._forget_warning)
        self._writer.failed.connect(self._on_failure)
        window.runner.failed.connect(self._on_failed_job)
        self._show_title()

    def remember(self, drafts: Path) -> None:
        """Until this is called, the window reads and leaves nothing of the user's."""
        self.memory = Memory(self._window.settings)
        self.recovery = Recovery(self._window, self, drafts)
        self.memory.restore_layout(self._window)

    def open(self, paths: Sequence[Path], view: ViewName | None = None) -> None:
        if is_work(paths):
            self.read(paths[0], partial(self._take, paths[0].absolute(), view))
        else:
            self._window.results.open(partial(open_files, self._store.scenario, paths, view=view))
            for path in filter(Path.is_file, paths):
                self._add_recent(path)

    def read(self, path: Path, then: Callable[[Work, str], None]) -> None:
        """`then` gets the work, and the digest of its file."""
        job = partial(stored_work, path)
        self._window.runner.submit("open", "Opening", job, lambda got: then(*got))

    def _take(self, path: Path, view: ViewName | None, work: Work, digest: str) -> None:
        shipped = path.is_relative_to(RESOURCES)  # then Save asks for a place of the user's
        work = replace(work, scenario=replace(work.scenario, view=view or work.scenario.view))
        self.show(work, Document(work, None if shipped else path, digest=digest))
        if not shipped:
            self._add_recent(path)

    def show(self, work: Work, document: Document) -> None:
        window = self._window
        window.messages.dismiss()
        window.playback.step(0)
        self._store.open(work, document)
        window.reset_zoom()
        window.playback.place(work.cursor)

    def save(self) -> None:
        if path := self._store.document.path:
            self.save_to(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        work, path = self._store.work, self._store.document.path
        name = re.sub(r"[^\w -]", "", self.name_of(work, self._store.document))[:60] + SUFFIX
        title = "Save the lesson" if work.lesson else "Save the scenario"
        ask_where_to_save(self._window, title, f"*{SUFFIX}", self.save_to, str(path or name))

    def save_to(self, path: Path) -> None:
        if path.suffix.lower() != SUFFIX:  # or it would not open again
            path = path.with_name(path.name + SUFFIX)
            if path.exists() and path != self._store.document.path:
                self._window.messages.show_error(
                    InputError(f"{path.name} exists. Pick it to replace it.")
                )
                return
        document = self._store.document
        work = replace(self._store.work, cursor=self._window.playback.period)

        is_again = path == document.path

        def write() -> tuple[Path, Path]:
            """The document learns of its file here, so that a save right behind this one knows."""
            data, wanted = stored_bytes(work), document.path if is_again else path
            assert wanted
            target = place_to_save(wanted, document.digest) if is_again else wanted
            save_bytes(target, data)
            document.path, document.digest = target, digest_of(data)
            return wanted, target

        def done(paths: tuple[Path, Path]) -> None:
            wanted, target = paths
            document.saved = work
            self._add_recent(target)
            self._show_title()
            self.saved.emit()
            self._writer.saved.emit(target)
            if target != wanted:
                self.noticed.emit(
                    f"{wanted.name} was changed elsewhere meanwhile, and stays as it is. "
                    f"Your version is saved beside it, as {target.name}."
                )

        self._writer.submit(write, done)

    def save_by_job(
        self,
        what: str,
        path: Path,
        work: Callable[[], Path],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """For one that may take long. The job is named after its file, so it cancels no other."""

        def done(_: Path) -> None:
            self._writer.saved.emit(path)
            then()

        self._window.runner.submit(f"{SAVING_JOB}{path}", f"Saving the {what}", work, done)

    def _on_failure(self, error: BaseException) -> None:
        self._save_failed = True
        self._window.messages.show_error(error)

    def _on_failed_job(self, job: str, _: BaseException) -> None:
        self._save_failed |= job.startswith(SAVING_JOB)

    def _forget_warning(self) -> None:
        self._warned = False

    def may_close(self) -> bool:
        """Closing asks nothing, since unsaved work is kept. It stops once if that fails."""
        if self._closed:
            return True
        self._save_failed = False
        if self.recovery:
            self.recovery.keep()
        for job in self._window.runner.running:
            if job.startswith(SAVING_JOB):
                self._window.runner.finish(job)
        self._writer.wait()
        if (self._save_failed or (self.recovery and self.recovery.is_behind)) and not self._warned:
            self._warned = True
            message = "Your work could not be written. Save it elsewhere, or quit again to lose it."
            self._window.messages.show_error(InputError(message))
            return False
        return True

    def close(self) -> None:
        if self.recovery and self.memory and not self._closed:
            self.recovery.close()
            self.memory.keep_layout(self._window)
        self._closed = True
        self._writer.close()

    @staticmethod
    def name_of(work: Work, document: Document) -> str:
        title = (work.lesson and work.lesson.title) or work.scenario.game.title or "Untitled game"
        name = document.path.name if document.path else title
        return " ".join(name.encode(errors="replace").decode().split())

    def _show_title(self) -> None:
        store, experiment = self._store, self._store.scenario.experiment
        mark = " (synthetic data)" if experiment and experiment.synthetic else ""
        data = f" – {experiment.name}{mark}" if experiment else ""
        name = self.name_of(store.work, store.document)
        if store.is_unsaved:
            name += " (unsaved)"
        self._window.setWindowTitle(f"{name}{data} – Selten Lab")

    def _add_recent(self, path: Path) -> None:
        if self.memory:
            self.memory.add_recent(path)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self.memory.recent if self.memory else ():
            action = self.recent_menu.addAction(f"{path.name} ({path.parent})".replace("&", "&&"))
            action.triggered.connect(partial(self._open_recent, path))
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())

    def _open_recent(self, path: Path) -> None:
        self.open([path])
