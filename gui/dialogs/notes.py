"""The window with what only the speaker reads: notes, the answer, and what comes next."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QScreen
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from core.scenario.lesson import Lesson
from gui import theme
from gui.widgets.controls import ShortLabel, button
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import USUAL, ScrollArea, fill, row
from gui.widgets.text.box import TextColumn
from gui.widgets.text.setting import Passage

_TITLE_BAR = 32
_SHARE = 0.55  # of the screen's width and height, beside the lesson


def _passages(lesson: Lesson, at: int, answered: bool) -> list[Passage]:
    scene = lesson.scenes[at]
    passages = [
        Passage(scene.title, 24, "title", plain=True),
        Passage(scene.notes, 20, above=0.6, spacing=0.25),
    ]
    if not scene.notes.strip():
        passages.append(Passage("This scene has no notes.", 20, "muted", above=0.6))
    if scene.has_answer:
        state = "The answer is shown" if answered else "The answer, still held back"
        passages.append(Passage(state, 14, "muted", above=1.2))
        answer = scene.answer.strip() or "It is in the picture."
        passages.append(Passage(answer, 18, "answer", above=0.2, spacing=0.2))
    if scene.caption.strip():
        passages.append(Passage("The class reads", 14, "muted", above=1.2))
        passages.append(Passage(scene.caption, 15, plain=scene.plain, above=0.2))
    return passages


class NotesWindow(Dialog):
    def __init__(self, window: QWidget, move: Callable[[int], None]) -> None:
        super().__init__(window)
        # A tool window has all the shortcuts of its parent.
        self.setWindowFlags(Qt.WindowType.Tool)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle("Speaker notes")
        # The window's type is as large as the projector needs.
        self.setStyleSheet(f"QWidget {{ font-size: {theme.BASE_PIXELS}px; }}")
        self.text, self.coming = TextColumn("Speaker notes"), ShortLabel("title")
        self.back = button("Back", "Go back (Page Up).", lambda: move(-1))
        self.forward = button("Go on", "Go on (Page Down).", lambda: move(1))
        close = button("Close", "Close the notes (F8).", self.close)
        self._scroll = ScrollArea(self.text, sideways=False)
        last = row(self.coming, self.back, self.forward, close, stretch=0)
        fill(QVBoxLayout(self), (self._scroll, 1), last, spacing=USUAL, margins=(24, 16, 16, 12))
        self.setFocus()  # or a button would take the keys that belong to the lesson
        self._at = 0

    def show_scene(self, lesson: Lesson, at: int, answered: bool) -> None:
        self.text.show_passages(_passages(lesson, at, answered))
        later = lesson.scenes[at + 1 :]
        coming = f"Next: {later[0].title or 'a scene without a title'}" if later else "The end"
        self.coming.setText(f"{at + 1} of {len(lesson.scenes)} · {coming}")
        if at != self._at:
            self._at = at
            self._scroll.verticalScrollBar().setValue(0)

    def show_on(self, screen: QScreen, whole: bool) -> None:
        room = screen.availableGeometry().adjusted(0, _TITLE_BAR, 0, 0)
        if not whole:
            corner = room.topRight()
            room.setSize(room.size() * _SHARE)
            room.moveTopRight(corner)
        self.hide()
        self.setWindowState(Qt.WindowState.WindowNoState)
        self.setScreen(screen)
        self.setGeometry(room)
        # Wayland lets only a full-screen window choose its screen.
        if whole and QGuiApplication.platformName().startswith("wayland"):
            self.showFullScreen()
        else:
            self.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """To whatever has the keyboard in the lesson, such as a field that awaits an answer."""
        target = self._owner.focusWidget() or self._owner
        QApplication.sendEvent(
            target, QKeyEvent(QEvent.Type.KeyPress, event.key(), event.modifiers(), event.text())
        )
