"""When the speaker's notes open, and on which screen. The audience must not see them by chance."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QGuiApplication, QScreen

from gui.actions.base import Actions, Context

if TYPE_CHECKING:
    from gui.dialogs.notes import NotesWindow


def _is_apart(screen: QScreen, other: QScreen) -> bool:
    """Screens that mirror each other may be listed as two, in the same place."""
    return not screen.geometry().intersects(other.geometry())


class SpeakerNotes(Actions):
    def __init__(self, context: Context, move: Callable[[int], None]) -> None:
        super().__init__(context)
        self.window: NotesWindow | None = None
        self._move, self._ends_with_presenting = move, False
        self._entry = self._menus.add("Lesson", "&Speaker notes", "F8", self.toggle)
        self._presenter.placed.connect(self._follow_screen)
        self._presenter.changed.connect(self._follow_leaving)
        self._workspace.arranged.connect(self._refresh)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        # The system then moves windows as it likes.
        app.screenAdded.connect(self._close)
        app.screenRemoved.connect(self._close)
        app.primaryScreenChanged.connect(self._close)

    @property
    def is_open(self) -> bool:
        return self.window is not None and self.window.isVisible()

    @property
    def are_waiting(self) -> bool:
        """The lesson has something for the speaker to read, which is not shown."""
        lesson = self._store.work.lesson
        scenes = lesson.scenes if lesson and not self.is_open else ()
        return any(scene.notes.strip() or scene.has_answer for scene in scenes)

    def toggle(self) -> None:
        if self.is_open:
            self._close()
            return
        screens = [QGuiApplication.primaryScreen(), *QGuiApplication.screens()]
        if not self._presenter.is_on:
            self._open(screens[0], whole=False)
            return
        presented = self._parent.screen()
        apart = [s for s in (self._presenter.home, *screens) if s and _is_apart(s, presented)]
        self._open(apart[0] if apart else presented, whole=bool(apart))

    def _open(self, screen: QScreen, whole: bool) -> None:
        from gui.dialogs.notes import NotesWindow

        self.window = self.window or NotesWindow(self._parent, self._move)
        self._ends_with_presenting = self._presenter.is_on
        self.window.show_on(screen, whole)
        for each in QGuiApplication.screens():  # one may begin to mirror another
            each.geometryChanged.connect(self._close, Qt.ConnectionType.UniqueConnection)
        self._workspace.arrange()

    @Slot()
    def _close(self) -> None:
        if self.window:
            self.window.close()

    def _follow_screen(self, presented: QScreen) -> None:
        """Unasked, they open only where the lecturer was working until the lesson moved away."""
        if self.window and not _is_apart(self.window.screen(), presented):
            self._close()
        home = self._presenter.home
        if home and _is_apart(home, presented) and self.are_waiting:
            self._open(home, whole=True)

    def _follow_leaving(self) -> None:
        if self._ends_with_presenting and not self._presenter.is_on:
            self._close()

    def _refresh(self) -> None:
        work = self._store.work
        self._entry.setEnabled(self._store.scene is not None)
        if not work.lesson or not work.lesson.scenes:
            self._close()
        elif self.window and self.is_open:
            self.window.show_scene(work.lesson, work.scene, self._workspace.shows_answer)
