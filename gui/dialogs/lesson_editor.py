"""The list of a lesson's scenes, with the words and settings of the one that is shown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from core.scenario.lesson import Lesson, Scene, Work
from gui import theme
from gui.state.store import Store
from gui.widgets.caption import problems_in
from gui.widgets.controls import Choice, button, label, name_control
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import USUAL, USUAL_MARGINS, column, fill, one_at_a_time, row

_STAGES = [
    ("both", "The tree and the view"),
    ("tree", "The tree alone"),
    ("view", "The view alone"),
    ("text", "Text alone, like a slide"),
]
_TEXTS = {
    "caption": "What the class reads.",
    "answer": "Held back until you go on with Page Down.",
    "notes": "For you alone, in the speaker's notes (F8).",
}
_MARKS = "Begin a line with - or 1. for a list. Write **bold** and $maths$."


def _typed(field: QPlainTextEdit) -> str:
    """`toPlainText` would lose the spaces that must not break."""
    return field.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")


class LessonEditor(Dialog):
    answer_written = Signal()

    def __init__(
        self,
        window: QWidget,
        store: Store,
        go_to: Callable[[int], None],
        window_state: Callable[[], Scene],
        add_scene: Callable[[], None],
        add_text: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Edit the lesson")
        self._store, self._go_to, self._window_state = store, go_to, window_state
        self._shown: object = None
        self.name, self.title, self.scenes = QLineEdit(), QLineEdit(), QListWidget()
        name_control(self.name, "Lesson title", "The lesson's title, as on its handout.")
        name_control(self.scenes, "Scenes", "Pick a scene to show and edit it.")
        name_control(self.title, "Scene title", "A few words above the caption.")
        self._build_texts()
        self._build_settings()
        self.add = button("Add", "Add the window's state as a new scene.", add_scene)
        self.add_text = button("Add text", "Add a scene of text alone.", add_text)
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
        self.resize(theme.BASE_SIZE * 0.62 * self.scale)

    def _build_texts(self) -> None:
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName("The scene's texts")
        self._texts = {name: QPlainTextEdit(tabChangesFocus=True) for name in _TEXTS}
        self.caption, self.answer, self.notes = self._texts.values()
        for name, field in self._texts.items():
            name_control(field, name.title(), _TEXTS[name])
            field.setPlaceholderText(_TEXTS[name])
            field.textChanged.connect(partial(self._write, name))
            self.tabs.setTabToolTip(self.tabs.addTab(name.title()), _TEXTS[name])
        self._pages = one_at_a_time(*self._texts.values())
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self.refresh)
        self.advice = label(role="small", wrap=True)

    def _build_settings(self) -> None:
        self.stage = Choice("Stage", "What the presenter shows of this scene.", _STAGES)
        tip = "What the presenter shows once the answer is out."
        self.answer_stage = Choice("With the answer", tip, [(None, "The same"), *_STAGES])
        self.reveal = QCheckBox("Reveal the tree move by move")
        self.plain = QCheckBox("Caption as typed")
        name_control(self.reveal, self.reveal.text(), "While you present, Page Down adds a move.")
        name_control(self.plain, self.plain.text(), "With no lists, bold or maths.")
        self.stage.chosen.connect(lambda stage: self._change(stage=stage))
        self.answer_stage.chosen.connect(lambda stage: self._change(answer_stage=stage))
        self.reveal.clicked.connect(lambda on: self._change(reveal=on))
        self.plain.clicked.connect(lambda on: self._change(plain=on))

    def _lay_out(self, close: QWidget) -> None:
        buttons = row(self.add, self.add_text), row(self.remove, self.up, self.down)
        left = column(self.name, (self.scenes, 1), *buttons, spacing=USUAL)
        self._form = QWidget()
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Title", self.title)
        for part in (self.tabs, self._pages, self.advice):
            form.addRow(part)
        form.addRow("Stage", self.stage)
        form.addRow("With the answer", self.answer_stage)
        form.addRow(row(self.reveal, self.plain))
        right = column((self._form, 1), row(self.retake, None, close), spacing=USUAL)
        fill(QHBoxLayout(self), (left, 1), (right, 2), spacing=14, margins=USUAL_MARGINS)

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

    def _write(self, name: str) -> None:
        self._change(**{name: _typed(self._texts[name])})
        if name == "answer":
            self.answer_written.emit()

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

    def show_caption(self) -> None:
        """The one text that the class may see."""
        self.tabs.setCurrentIndex(0)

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
        scene = scene or Scene(self._store.scenario)
        for field, text in ((self.name, lesson.title), (self.title, scene.title)):
            if field.text() != text:
                field.setText(text)
                field.home(False)
        self._show_texts(scene)
        self.stage.show_value(scene.stage)
        self.answer_stage.show_value(scene.answer_stage)
        self.reveal.setChecked(scene.reveal)
        self.plain.setChecked(scene.plain)

    def _show_texts(self, scene: Scene) -> None:
        """Setting a text also ends the field's own undo, which must not reach another scene."""
        is_other, self._shown = self._shown != self._store.scene_key, self._store.scene_key
        for at, (name, field) in enumerate(self._texts.items()):
            text = getattr(scene, name)
            if is_other or text != _typed(field):
                with QSignalBlocker(field):
                    field.setPlainText(text)
            self.tabs.setTabText(at, f"{name.title()} •" if at and text.strip() else name.title())
        name = list(_TEXTS)[self.tabs.currentIndex()]
        usual = "" if scene.plain and name == "caption" else _MARKS
        self.advice.setText(next(problems_in(scene, name), usual))
