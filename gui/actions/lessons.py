"""Going through a lesson's scenes, and the Lesson menu."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit

from core.errors import InputError
from core.game.reveal import reveal_steps
from core.scenario.lesson import MAX_SCENES, Lesson, Scene, Work, shipped_lessons
from gui.views.catalogue import VIEWS
from gui.widgets.caption import CaptionBar

if TYPE_CHECKING:
    from gui.dialogs.lesson_editor import LessonEditor
    from gui.window import MainWindow


class Lessons(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self._step = 0  # of a scene that reveals its tree
        self._entered: tuple[int, object] | None = None
        self.editor: LessonEditor | None = None
        self.bar = CaptionBar(self.move, self.edit)
        add, menu = window.menus.add, window.menus["Lesson"]
        for title, path in shipped_lessons():
            add(menu, title.replace("&", "&&"), "", partial(window.open, [path]))
        menu.addSeparator()
        self._moves = (
            add(menu, "&Next scene", "PgDown", partial(self.move, 1)),
            add(menu, "&Previous scene", "PgUp", partial(self.move, -1)),
        )
        menu.addSeparator()
        add(menu, "&Add this state as a scene", "Ctrl+M", self.add_scene)
        add(menu, "&Edit the lesson…", "Ctrl+L", self.edit)
        self._close = add(menu, "&Close the lesson", "", self.close)
        self._left: list[Work] = []
        # A dying history moves too, and PySide never frees a `singleShot` that cannot fire.
        self._landing = QTimer(self, singleShot=True, interval=0)
        self._landing.timeout.connect(self._land)
        self._store.history.indexChanged.connect(self._follow_undo)

    @property
    def scene(self) -> Scene | None:
        work = self._store.work
        return work.lesson.scenes[work.scene] if work.lesson and work.lesson.scenes else None

    @property
    def _last_step(self) -> int:
        """At the desk the whole tree shows, since a lone node beside a view would puzzle."""
        telling = self.scene and self.scene.reveal and self._window.presenter.is_on
        return len(reveal_steps(self._store.scenario.game)) - 1 if telling else 0

    @property
    def revealed(self) -> frozenset[int] | None:
        """The nodes in sight, while the tree is still being told."""
        telling = self._step < self._last_step and self.scene is not None
        return reveal_steps(self._store.scenario.game)[self._step] if telling else None

    def move(self, by: int) -> None:
        """Without a lesson, a clicker goes through the views."""
        work, window = self._store.work, self._window
        if not work.lesson or not work.lesson.scenes:
            names = list(window.views)
            self._store.edit(view=names[(names.index(work.scenario.view) + by) % len(names)])
        elif self._last_step and 0 <= self._step + by <= self._last_step:
            self._step += by
            window.arrange()
        elif 0 <= work.scene + by < len(work.lesson.scenes):
            self.go_to(work.scene + by, whole=by < 0)

    def go_to(self, at: int, whole: bool = True) -> None:
        # A field left open would swallow Space, and put its number into the next scene.
        if isinstance(field := self._window.focusWidget(), QLineEdit | QAbstractSpinBox):
            field.clearFocus()
        lesson = self._store.work.lesson
        assert lesson is not None
        scene = lesson.scenes[at]
        self._window.playback.step(0)
        scenario, play, left = scene.scenario, self._store.scenario.play, self.scene
        if left and play.session not in (None, left.scenario.play.session):
            scenario = replace(scenario, play=play)  # a session played in class goes along
        self._store.switch_scene(Work(scenario, lesson, at))
        self._window.reset_zoom()
        self._window.playback.place(scene.cursor)
        self._step = self._last_step * whole
        self._window.arrange()
        self._window.view.take_keyboard()

    def _follow_undo(self) -> None:
        self._left.append(self._store.work)  # the history moves first, and the work after it
        self._landing.start()

    def _land(self) -> None:
        """An undo that lands in another scene shows the period that its caption speaks of."""
        work, scene, left, self._left = self._store.work, self.scene, self._left, []
        if scene and any(w.lesson == work.lesson and w.scene != work.scene for w in left):
            self._window.playback.place(scene.cursor)

    def state(self) -> Scene:
        return Scene(self._store.scenario, cursor=self._window.playback.period)

    def add_scene(self) -> None:
        work = self._store.work
        lesson = work.lesson or Lesson("My lesson")
        if len(lesson.scenes) >= MAX_SCENES:
            self._window.messages.show_error(
                InputError(f"A lesson has at most {MAX_SCENES} scenes.")
            )
            return
        at = min(work.scene + 1, len(lesson.scenes))
        scene = replace(self.state(), title=VIEWS[work.scenario.view].title)
        self._store.set_work(Work(work.scenario, lesson.with_scene(at, scene), at))

    def edit(self) -> None:
        from gui.dialogs.lesson_editor import LessonEditor

        if self.editor is None:
            self.editor = LessonEditor(self._window, self._store, self)
            for title in ("File", "Edit", "Lesson"):  # a dialog has only the keys it is given
                self.editor.addActions(self._window.menus[title].actions())
        self.editor.refresh()
        self.editor.bring_up()

    def close(self) -> None:
        self._store.set_work(Work(self._store.scenario))

    def refresh(self) -> None:
        window, work, scene = self._window, self._store.work, self.scene
        presenter = window.presenter
        if (entered := (work.scene, scene and scene.scenario)) != self._entered:
            self._entered, self._step = entered, 0
        for action in self._moves:
            action.setEnabled(scene is not None or presenter.is_on)
        self._close.setEnabled(work.lesson is not None)
        self.bar.setVisible(scene is not None)
        window.tree.canvas.reveal(self.revealed)
        if scene and work.lesson:
            hint = "" if presenter.is_on else "F5 presents"
            if presenter.is_on and work.scene == self._step == 0:
                hint = "Page Down goes on · Space plays · F6 shows the controls · Esc leaves"
            place = f"{work.scene + 1} of {len(work.lesson.scenes)}"
            self.bar.show_scene(scene, place, hint, presenter.shows_controls)
        if self.editor and self.editor.isVisible():
            self.editor.refresh()
