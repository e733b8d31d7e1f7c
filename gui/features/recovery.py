"""Keeping a copy of unsaved work, and offering it back."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from time import time
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer

from core.errors import InputError, quoted
from core.scenario.lesson import Work
from core.scenario.storing import stored_bytes
from gui.drafts import Draft, Drafts
from gui.memory import path_from, text_of
from gui.panels.banner import Banner
from gui.panels.controls import button
from gui.store import Document

if TYPE_CHECKING:
    from gui.features.documents import Documents
    from gui.window import MainWindow

T = TypeVar("T")
_AUTOSAVE_MILLISECONDS = 2000


class Recovery(QObject):
    """Every use of the drafts runs on the writer's thread."""

    def __init__(self, window: "MainWindow", documents: "Documents", folder: Path) -> None:
        super().__init__(window)
        self._window, self._documents, self._store = window, documents, window.store
        self._drafts = Drafts(folder)
        self._latest = self._store.work, self._store.document
        self._offered: list[Draft] = []
        self._has_failed = False
        self.is_behind = False  # the last copy could not be written
        self.restore_button = button("Restore", "Open the unsaved work.", self._accept, "primary")
        self.later_button = button(
            "Not now", "It stays under File, Unsaved work.", self._withdraw_offer
        )
        self.banner = Banner(self.restore_button, self.later_button)
        window.desk.add_above(self.banner)
        window.presenter.changed.connect(self._show_offer)
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self.keep)
        self._store.changed.connect(self._follow)
        documents.saved.connect(self.keep)
        self._run(self._drafts.found, self._offer)

    def _run(self, task: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        self._window.writer.submit(task, done, self._window.messages.show_error)

    def _follow(self) -> None:
        left = self._store.document is not self._latest[1]
        if left:  # what another file replaces is kept as well
            self.keep()
        self._latest = self._store.work, self._store.document
        if left:
            self._run(self._drafts.found, self._list)
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        self._timer.stop()
        work, document = self._latest
        task = partial(self._drafts.remove, document.key)
        if document.lacks(work):
            name, path = self._documents.name_of(work, document), text_of(document.path)
            draft = Draft(document.key, name, path, time(), _is_authored(work, document.saved))
            task = partial(self._write, draft, work)
        self._window.writer.submit(task, self._on_kept, self._on_failure)

    def _write(self, draft: Draft, work: Work) -> None:
        self._drafts.write(draft, stored_bytes(work))

    def _on_kept(self, _: None) -> None:
        self.is_behind = False

    def _on_failure(self, error: BaseException) -> None:
        if not self._has_failed:  # said once, or it would interrupt every edit
            self._window.messages.show_error(
                InputError(f"Unsaved work cannot be kept safe. {error}")
            )
        self._has_failed = self.is_behind = True

    def _list(self, drafts: list[Draft]) -> None:
        menu = self._documents.unsaved_menu
        menu.clear()
        for draft in drafts:
            if draft.key != self._store.document.key:
                text = f"{draft.name}, {_when(draft)}".replace("&", "&&")
                menu.addAction(text).triggered.connect(partial(self._restore, draft))
        menu.setEnabled(not menu.isEmpty())

    def _offer(self, drafts: list[Draft]) -> None:
        self._list(drafts)
        offered = (draft for draft in drafts if draft.offered)
        self._offered = sorted(offered, key=lambda draft: not draft.authored)
        self._show_offer()

    def _show_offer(self) -> None:
        text = ""
        if self._offered and not self._window.presenter.is_on:
            draft, more = self._offered[0], len(self._offered) > 1
            ended = "was closed" if draft.closed else "stopped unexpectedly"
            text = f"Selten Lab {ended} with unsaved work on {quoted(draft.name)}, {_when(draft)}."
            text += " There is more under File, Unsaved work." * more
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
        def take(work: Work) -> None:
            self._documents.show(work, Document(None, path_from(draft.path), draft.key))

        def read(claimed: bool) -> None:
            if claimed:
                self._documents.read(self._drafts.file_of(draft.key), take)
            else:
                self._window.messages.show_error(InputError("That work is open in another window."))

        self._withdraw_offer()
        self._run(partial(self._drafts.claim, draft.key), read)

    def close(self) -> None:
        self._timer.stop()
        self._store.changed.disconnect(self._follow)
        self._run(self._drafts.close)


def _is_authored(work: Work, saved: Work | None) -> bool:
    session = work.scenario.play.session
    if saved is None:
        return bool(work.lesson or session)
    return work.lesson != saved.lesson or session not in (None, saved.scenario.play.session)


def _when(draft: Draft) -> str:
    moment = datetime.fromtimestamp(draft.time)
    return f"{moment.day} {moment:%B} at {moment:%H:%M}"
