"""Going through a lesson's scenes, and the Lesson menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit

from core.data.experiment import Experiment
from core.errors import InputError
from core.game.reveal import reveal_steps
from core.game.tree import Game
from core.scenario.lesson import MAX_SCENES, Lesson, Scene, Work, shipped_lessons
from core.scenario.scenario import Scenario
from gui.actions.base import Actions, Context
from gui.actions.speaker_notes import SpeakerNotes
from gui.state.store import Document
from gui.views.catalogue import GROUPS, VIEWS
from gui.widgets.caption import CaptionBar, slide_passages

if TYPE_CHECKING:
    from gui.dialogs.lesson_editor import LessonEditor


class Lessons(Actions):
    def __init__(self, context: Context, open_files: Callable[[list[Path]], None]) -> None:
        super().__init__(context)
        self._step = 0  # of a scene that reveals its tree
        self._entered: object = None
        self.class_data: Experiment | None = None  # the last class's, which goes along to scenes
        self.class_document: Document | None = None  # the work that it was played in
        self.editor: LessonEditor | None = None
        self.bar = CaptionBar(self.move, self.edit)
        add, menu = partial(self._menus.add, "Lesson"), self._menus["Lesson"]
        for number, (title, path) in enumerate(shipped_lessons(), 1):
            add(f"{number}. {title.replace('&', '&&')}", "", partial(open_files, [path]))
        menu.addSeparator()
        self._moves = (
            add("&Next scene", "PgDown", partial(self.move, 1)),
            add("&Previous scene", "PgUp", partial(self.move, -1)),
        )
        for action in self._moves:
            action.installEventFilter(self)
        self.notes = SpeakerNotes(context, self._press)
        menu.addSeparator()
        self._add_entry = add("&Add this state as a scene", "Ctrl+M", self.add_scene)
        self._text_entry = add("Add a scene of &text", "", partial(self.add_scene, is_text=True))
        add("&Edit the lesson…", "Ctrl+L", self.edit)
        self._close = add("&Close the lesson", "", self.close)
        self._store.undone.connect(self._place_cursor)
        self._presenter.started.connect(self._hold_back)
        self._workspace.arranged.connect(self.refresh)
        self._workspace.cursor_shown.connect(self._reveal)

    @property
    def _last_step(self) -> int:
        """The tree is revealed move by move only while presenting."""
        scene, game = self._store.scene, self._store.scenario.game
        revealing = scene and scene.reveal and scene.stage != "text" and self._presenter.is_on
        return len(reveal_steps(game)) - 1 if revealing and isinstance(game, Game) else 0

    def _reveal(self) -> None:
        is_partial = self._step < self._last_step
        nodes = reveal_steps(self._store.scenario.game)[self._step] if is_partial else None
        self._workspace.game_pane.reveal(nodes)

    def eventFilter(self, action: QObject, event: QEvent) -> bool:
        """The open view has the first call on a clicker's keys, though not on their entries."""
        if event.type() != QEvent.Type.Shortcut:
            return False
        view = self._workspace.view
        if view.isVisible() and view.take_clicker(1 if action is self._moves[0] else -1):
            return True
        return self._store.scene is None and not self._presenter.is_on

    def move(self, by: int) -> None:
        """Without a lesson, a clicker goes through the views."""
        work, scene = self._store.work, self._store.scene
        has_answer = scene is not None and scene.has_answer
        if not work.lesson or not work.lesson.scenes:
            names = [name for group in GROUPS.values() for name in group]
            self._store.edit(view=names[(names.index(work.scenario.view) + by) % len(names)])
        elif by < 0 and has_answer and self._workspace.shows_answer:
            self.show_answer(False)
        elif self._last_step and 0 <= self._step + by <= self._last_step:
            self._step += by
            self._workspace.arrange()
        elif by > 0 and has_answer and not self._workspace.shows_answer:
            self.show_answer(True)
        elif 0 <= work.scene + by < len(work.lesson.scenes):
            self.go_to(work.scene + by, whole=by < 0)

    def _press(self, by: int) -> None:
        self._moves[by < 0].trigger()

    def _hold_back(self) -> None:
        """What was open for writing the lesson is not for the class."""
        self.show_answer(False)
        if self.editor:
            self.editor.show_caption()

    def _preview_answer(self) -> None:
        if not self._presenter.is_on and not self._workspace.shows_answer:
            self.show_answer(True)

    def show_answer(self, shown: bool) -> None:
        self._workspace.answered = self._store.scene_key if shown else None
        self._workspace.arrange()

    def go_to(self, at: int, whole: bool = True) -> None:
        """`whole` is the scene's end: all of its tree, and its answer."""
        # A field left open would swallow Space, and put its number into the next scene.
        if isinstance(field := self._parent.focusWidget(), QLineEdit | QAbstractSpinBox):
            field.clearFocus()
        lesson = self._store.work.lesson
        assert lesson is not None
        scene = lesson.scenes[at]
        self._workspace.playback.pause()
        scenario, play, left = scene.scenario, self._store.scenario.play, self._store.scene
        if left and play.session not in (None, left.scenario.play.session):
            scenario = replace(scenario, play=play)  # a session played in class goes along
        now = self._store.scenario
        scenario = self._with_data_in_use(scenario)
        is_counted = left is not None and now.show_of_hands != left.scenario.show_of_hands
        if is_counted and scenario.game == now.game and not scenario.show_of_hands:
            scenario = replace(scenario, show_of_hands=now.show_of_hands)
        self._workspace.answered = self._store.key_of(at) if whole else None
        self._store.switch_scene(Work(scenario, lesson, at))
        self._workspace.reset_zoom()
        self._workspace.playback.place(scene.cursor)
        self._step = self._last_step if whole else 0
        self._workspace.arrange()
        self._workspace.view.take_keyboard()

    def _with_data_in_use(self, scenario: Scenario) -> Scenario:
        """A rehearsal in a scene only stands in for a class, or for data that was opened."""
        now, left, own = self._store.scenario, self._store.scene, scenario.experiment
        data = self.class_data
        if own is None:
            data = data if self.class_document is self._store.document else None
        elif not own.is_rehearsal:
            data = None
        elif now.experiment and left and now.experiment is not left.scenario.experiment:
            data = now.experiment if now.game == scenario.game else data
        if data is None or data.game != scenario.game:
            return scenario
        counts = now.counts if data is now.experiment else scenario.counts
        return replace(scenario, counts=counts).with_experiment(data)

    def _place_cursor(self, left: Work) -> None:
        """An undo that lands in another scene shows the period that its caption speaks of."""
        work, scene = self._store.work, self._store.scene
        if scene and left.lesson == work.lesson and left.scene != work.scene:
            self._workspace.playback.place(scene.cursor)

    def state(self) -> Scene:
        return Scene(self._store.scenario, cursor=self._workspace.playback.period)

    def add_scene(self, is_text: bool = False) -> None:
        work = self._store.work
        lesson = work.lesson or Lesson("My lesson")
        if len(lesson.scenes) >= MAX_SCENES:
            raise InputError(f"A lesson has at most {MAX_SCENES} scenes.")
        at = min(work.scene + 1, len(lesson.scenes))
        scene = replace(self.state(), title=VIEWS[work.scenario.view].title)
        if is_text:
            scene = replace(scene, title="Text", stage="text")
        self._store.set_work(Work(work.scenario, lesson.with_scene(at, scene), at))
        if is_text:
            self.edit()

    def edit(self) -> None:
        from gui.dialogs.lesson_editor import LessonEditor

        if self.editor is None:
            self.editor = LessonEditor(
                self._parent,
                self._store,
                lambda at: self.go_to(at, whole=not self._presenter.is_on),
                self.state,
                self._add_entry.trigger,
                self._text_entry.trigger,
            )
            self.editor.answer_written.connect(self._preview_answer)
            for title in ("File", "Edit", "Lesson"):  # a dialog has only the keys it is given
                self.editor.addActions(self._menus[title].actions())
        if self._presenter.is_on and not self.editor.isVisible():
            self.editor.show_caption()
        self.editor.refresh()
        self.editor.bring_up()

    def close(self) -> None:
        self._store.set_work(Work(self._store.scenario))

    def refresh(self) -> None:
        work, scene, presenter = self._store.work, self._store.scene, self._presenter
        if (entered := self._store.scene_key) != self._entered:
            self._entered, self._step = entered, 0
            if not self._workspace.shows_answer:  # or an undo would come back to it
                self._workspace.answered = None
        is_live = VIEWS[work.scenario.view].is_live
        for action in self._moves:
            action.setEnabled(scene is not None or presenter.is_on or is_live)
        self._close.setEnabled(work.lesson is not None)
        self.bar.setVisible(scene is not None)
        self._reveal()
        if scene and work.lesson:
            self._show_words(work.lesson, scene)
        if self.editor and self.editor.isVisible():
            self.editor.refresh()

    def _show_words(self, lesson: Lesson, scene: Scene) -> None:
        at, presenter = self._store.work.scene, self._presenter
        answered, is_slide = self._workspace.shows_answer, self._workspace.stage == "text"
        self._workspace.panes.slide.show_passages(
            slide_passages(scene, answered) if is_slide else []
        )
        self.bar.show_scene(scene, lesson.title, answered, is_slide)
        hint = "" if presenter.is_on else "F5 presents"
        if scene.has_answer and not answered and self._step >= self._last_step:
            hint = "Page Down shows the answer"
        elif presenter.is_on and at == self._step == 0:
            tools = "" if is_slide else "Space plays · F6 shows the controls · "
            notes = "F8 opens the notes · " if self.notes.are_waiting else ""
            hint = f"Page Down goes on · {tools}{notes}Esc leaves"
        self.bar.show_place(f"{at + 1} of {len(lesson.scenes)}", hint, presenter.shows_controls)
