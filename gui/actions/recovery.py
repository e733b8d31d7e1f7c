"""Keeping a copy of unsaved work, and offering it back."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from time import time
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu

from core.errors import InputError, quoted
from core.scenario.authored import adds_authored
from core.scenario.lesson import Work
from core.scenario.scenario import Scenario
from gui.actions.base import Actions, Context
from gui.actions.documents import Documents
from gui.state.drafts import Draft, Drafts
from gui.state.recent_files import path_from, text_of
from gui.state.store import Document
from gui.widgets.banner import Banner
from gui.widgets.controls import button

T = TypeVar("T")
_AUTOSAVE_MILLISECONDS = 2000


class Recovery(Actions):
    """Every use of the drafts runs on the writer's thread."""

    def __init__(self, context: Context, documents: Documents) -> None:
        super().__init__(context)
        self._documents = documents
        self.is_on = False
        self.unsaved_menu = QMenu("&Unsaved work", self._parent)
        self.delete_menu = QMenu("&Delete unsaved work", self._parent)
        for menu in (self.unsaved_menu, self.delete_menu):
            menu.setEnabled(False)
        self._offered: list[Draft] = []
        self._has_failed = False
        self._failed: dict[str, Callable[[], None]] = {}  # by key, to be tried again
        self._writing, self._is_due = 0, False
        self._displaced: Scenario | None = None
        self.restore_button = button("Restore", "Open the unsaved work.", self._accept, "primary")
        self.later_button = button(
            "Not now", "It stays under File, Unsaved work.", self._withdraw_offer
        )
        self.banner = Banner(self.restore_button, self.later_button)
        self.banner.setParent(self._parent)
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self.keep)

    def start(self, folder: Path) -> None:
        """Nothing is kept or offered before this."""
        self.is_on, self._drafts = True, Drafts(folder)
        self._latest = self._store.work, self._store.document
        self._presenter.changed.connect(self._show_offer)
        self._store.changed.connect(self._follow)
        self._store.displaced.connect(self._keep_displaced)
        self._documents.saved.connect(self.keep)
        self._run(self._drafts.found, self._offer)

    def _run(self, task: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        self._writer.submit(task, done, self._messages.show_error)

    @property
    def is_behind(self) -> bool:
        """Whether a copy could not be written."""
        return bool(self._failed)

    def _follow(self) -> None:
        before, document = self._latest
        left = self._store.document is not document
        if left:  # what another file or game replaces is kept as well
            self.keep()
        self._latest = self._store.work, self._store.document
        if left:
            self._run(self._drafts.found, self._list)
        if not left and adds_authored(self._store.work, before):
            self._keep_soon()
        elif not self._timer.isActive():
            self._timer.start()

    def _keep_soon(self) -> None:
        """Now, or as soon as the copies before it are written, so that typing makes no queue."""
        self._is_due = True
        if not self._writing:
            self.keep()

    def keep(self) -> None:
        if not self.is_on:
            return
        self._timer.stop()
        self._is_due = False
        work, document = self._latest
        remove = partial(self._drafts.remove, document.key)
        task = self._copy_of(work, document) if document.lacks(work) else remove
        for key, each in (self._failed | {document.key: task}).items():
            self._submit(key, each)

    def _keep_displaced(self, scenario: Scenario) -> None:
        if scenario != self._displaced:  # it may be left again after an undo
            self._displaced, document = scenario, Document(None)
            self._submit(document.key, self._copy_of(Work(scenario), document))
            self._run(self._drafts.found, self._list)

    def _copy_of(self, work: Work, document: Document) -> Callable[[], None]:
        from core.scenario.file import work_bytes

        name, path = self._documents.name_of(work, document), text_of(document.path)
        settings_only = not document.lacks_authored(work)
        draft = Draft(document.key, name, path, time(), settings_only, document.digest)
        return lambda: self._drafts.write(draft, work_bytes(work))

    def _submit(self, key: str, task: Callable[[], None]) -> None:
        def done(error: BaseException | None) -> None:
            self._writing -= 1
            if error:
                self._failed[key] = task
                self._report(error)
            else:
                self._failed.pop(key, None)
            if self._is_due:
                self._keep_soon()

        self._writing += 1
        self._failed.pop(key, None)  # or a second try could come after a newer copy
        self._writer.submit(task, done, done)

    def _report(self, error: BaseException) -> None:
        if not self._has_failed:  # said once, or it would interrupt every edit
            self._messages.show_error(InputError(f"Unsaved work cannot be kept safe. {error}"))
        self._has_failed = True

    def _list(self, drafts: list[Draft]) -> None:
        menu = self.unsaved_menu
        menu.clear()
        self.delete_menu.clear()
        for draft in sorted(drafts, key=lambda draft: draft.settings_only):
            if draft.key != self._store.document.key:
                kind = " (settings only)" if draft.settings_only else ""
                text = f"{draft.name}, {_when(draft)}{kind}".replace("&", "&&")
                menu.addAction(text).triggered.connect(partial(self._restore, draft))
                self.delete_menu.addAction(text).triggered.connect(partial(self._delete, draft))
        for each in (menu, self.delete_menu):
            each.setEnabled(not each.isEmpty())

    def _delete(self, draft: Draft) -> None:
        self._offered = [each for each in self._offered if each.key != draft.key]
        self._show_offer()
        self._run(partial(self._drafts.remove, draft.key))
        self._run(self._drafts.found, self._list)

    def _offer(self, drafts: list[Draft]) -> None:
        self._list(drafts)
        offered = (draft for draft in drafts if draft.offered)
        self._offered = sorted(offered, key=lambda draft: draft.settings_only)
        self._show_offer()

    def _show_offer(self) -> None:
        text = ""
        if self._offered and not self._presenter.is_on:
            draft, more = self._offered[0], len(self._offered) > 1
            ended = "was closed" if draft.closed else "stopped unexpectedly"
            text = f"Selten Lab {ended} with unsaved work on {quoted(draft.name)}, {_when(draft)}."
            if more:
                text += " There is more under File, Unsaved work."
        self.banner.say(text)

    def _accept(self) -> None:
        self._restore(self._offered[0])

    def _withdraw_offer(self) -> None:
        offered, self._offered = {draft.key for draft in self._offered}, []

        def withdraw() -> None:
            for draft in self._drafts.found():
                if draft.key in offered:
                    self._drafts.note(replace(draft, offered=False))

        self._show_offer()
        self._run(withdraw)

    def _restore(self, draft: Draft) -> None:
        def take(work: Work, _: str) -> None:
            document = Document(None, path_from(draft.path), draft.key, draft.digest)
            self._documents.show(work, document)

        def read(claimed: bool) -> None:
            if claimed:
                self._documents.read(self._drafts.file_of(draft.key), take)
            else:
                self._messages.show_error(InputError("That work is open in another window."))

        self._withdraw_offer()
        self._run(partial(self._drafts.claim, draft.key), read)

    def close(self) -> None:
        self.is_on = False
        self._timer.stop()
        self._store.changed.disconnect(self._follow)
        self._store.displaced.disconnect(self._keep_displaced)
        self._run(self._drafts.close)


def _when(draft: Draft) -> str:
    moment = datetime.fromtimestamp(draft.time)
    return f"{moment.day} {moment:%B} at {moment:%H:%M}"
