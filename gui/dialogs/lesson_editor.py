"""The list of a lesson's scenes, with the words and settings of the one that is shown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from core.scenario.lesson import Lesson, Scene, Work
from gui import theme
from gui.state.store import Store
from gui.widgets.caption import LONGEST_PLAIN
from gui.widgets.controls import Choice, button, label, name_control
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import row

_STAGES = [
    ("both", "The tree and the view"),
    ("tree", "The tree alone"),
    ("view", "The view alone"),
    ("text", "Text alone, like a slide"),
]


class LessonEditor(Dialog):
    def __init__(
        self,
        window: QWidget,
        store: Store,
        go_to: Callable[[int], None],
        window_state: Callable[[], Scene],
        add_scene: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Edit the lesson")
        self._store, self._go_to, self._window_state = store, go_to, window_state
        self.name, self.title = QLineEdit(), QLineEdit()
        self.scenes, self.caption = QListWidget(), QPlainTextEdit(tabChangesFocus=True)
        self.stage = Choice("Stage", "What the presenter shows of this scene.", _STAGES)
        self.reveal, self.room = QCheckBox("Reveal the tree move by move"), label(role="small")
        name_control(self.name, "Lesson title", "The lesson's title, as on its handout.")
        name_control(self.scenes, "Scenes", "Pick a scene to show and edit it.")
        name_control(self.title, "Scene title", "A few words above the caption.")
        name_control(self.caption, "Caption", "What the scene says, as plain text.")
        name_control(self.reveal, self.reveal.text(), "While you present, Page Down adds a move.")
        self.add = button("Add", "Add the window's state as a new scene.", add_scene)
        self.remove = button("Remove", "Remove this scene.", self._remove)
        self.up = button("Up", "Move this scene up.", partial(self._move, -1))
        self.down = button("Down", "Move this scene down.", partial(self._move, 1))
        self.retake = button(
            "Take the window's state",
            "Keep the words, and show what the window shows now.",
            self._retake,
        )
        self._lay_out(button("Close", "Close this editor. The lesson stays open.", self.close))
        self.scenes.currentRowChanged.connect(self._pick)
        self.name.textEdited.connect(lambda text: self._set(replace(self._lesson, title=text)))
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.caption.textChanged.connect(self._write_caption)
        self.stage.chosen.connect(lambda stage: self._change(stage=stage))
        self.reveal.clicked.connect(lambda on: self._change(reveal=on))
        self.resize(theme.BASE_SIZE * 0.56 * self.scale)

    def _lay_out(self, close: QWidget) -> None:
        left, self._form = QVBoxLayout(), QWidget()
        left.addWidget(self.name)
        left.addWidget(self.scenes, 1)
        left.addWidget(row(self.add, self.remove, self.up, self.down))
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Title", self.title)
        form.addRow("Caption", self.caption)
        form.addRow("", self.room)
        form.addRow("Stage", self.stage)
        form.addRow("", self.reveal)
        right = QVBoxLayout()
        right.addWidget(self._form, 1)
        right.addWidget(row(self.retake, None, close))
        whole = QHBoxLayout(self)
        whole.setSpacing(14)
        whole.addLayout(left, 2)
        whole.addLayout(right, 3)

    @property
    def _lesson(self) -> Lesson:
        return self._store.work.lesson or Lesson()

    def _set(self, lesson: Lesson, at: int | None = None) -> None:
        work = self._store.work
        self._store.set_work(Work(work.scenario, lesson, work.scene if at is None else at))

    def _change(self, **changes: Any) -> None:
        self._set(self._lesson.edited(self._store.work.scene, **changes))

    def _pick(self, at: int) -> None:
        if at >= 0:
            self._go_to(at)

    def _write_caption(self) -> None:
        self._change(caption=self.caption.toPlainText())

    def _retake(self) -> None:
        state = self._window_state()
        self._change(scenario=state.scenario, cursor=state.cursor)

    def _remove(self) -> None:
        at = self._store.work.scene
        lesson = self._lesson.without(at)
        at = max(min(at, len(lesson.scenes) - 1), 0)
        scenario = lesson.scenes[at].scenario if lesson.scenes else self._store.scenario
        self._store.switch_scene(Work(scenario, lesson, at))
        if lesson.scenes:
            self._go_to(at)  # for its cursor

    def _move(self, by: int) -> None:
        at = self._store.work.scene
        self._set(self._lesson.moved(at, at + by), at + by)

    def refresh(self) -> None:
        lesson, at, scene = self._lesson, self._store.work.scene, self._store.scene
        titles = [f"{number}. {each.title}" for number, each in enumerate(lesson.scenes, 1)]
        with QSignalBlocker(self.scenes):
            if titles != [self.scenes.item(at).text() for at in range(self.scenes.count())]:
                self.scenes.clear()
                self.scenes.addItems(titles)
            self.scenes.setCurrentRow(at)
        for control in (self._form, self.remove, self.retake):
            control.setEnabled(scene is not None)
        self.up.setEnabled(at > 0)
        self.down.setEnabled(at < len(titles) - 1)
        for field, text in ((self.name, lesson.title), (self.title, scene.title if scene else "")):
            if field.text() != text:
                field.setText(text)
                field.home(False)
        caption = scene.caption if scene else ""
        if caption != self.caption.toPlainText():
            with QSignalBlocker(self.caption):
                self.caption.setPlainText(caption)
        over = len(caption) - LONGEST_PLAIN
        warning = f"The last {over:,} characters do not fit on the screen."
        self.room.setText(warning if over > 0 else "")
        self.stage.show_value(scene.stage if scene else "both")
        self.reveal.setChecked(bool(scene and scene.reveal))
