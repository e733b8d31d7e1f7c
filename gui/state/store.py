"""The current work. Gestures become edits here; everything else follows from them."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from PySide6.QtCore import QObject, Signal

from core.scenario.authored import adds_authored, drops_authored, separates_play_from_game
from core.scenario.edits import TYPED, edit_name, substance
from core.scenario.lesson import Scene, Work
from core.scenario.scenario import Scenario, ViewName
from gui.state.history import History, Step

MOST_UNDONE = 500  # each step holds on to its game and its data


@dataclass(eq=False)
class Document:
    """Where a work came from. Undo brings it back too, so that Save never hits another's file."""

    saved: Work | None  # None if it was recovered
    path: Path | None = None
    key: str = field(default_factory=lambda: uuid4().hex)  # names its autosaved copy
    digest: str = ""  # of the file at `path`, when it was last read or written

    def lacks_authored(self, work: Work) -> bool:
        return self.saved is None or adds_authored(work, self.saved)

    def lacks(self, work: Work) -> bool:
        return self.saved is None or substance(self.saved) != substance(work)


_State = tuple[Work, Document]


class Store(QObject):
    changed = Signal()
    undone = Signal(object)  # after an undo or a redo, with the work that it left
    displaced = Signal(object)  # a scenario with authored work, for which the document has no place

    def __init__(self, scenario: Scenario, parent: QObject) -> None:
        super().__init__(parent)
        self.work = Work(scenario)
        self.document = Document(self.work)
        self.history: History[_State] = History(MOST_UNDONE)
        self.gesture: object = None  # while a button or a key is down, edits make one step

    @property
    def scenario(self) -> Scenario:
        return self.work.scenario

    @property
    def scene(self) -> Scene | None:
        lesson = self.work.lesson
        return lesson.scenes[self.work.scene] if lesson and lesson.scenes else None

    @property
    def scene_key(self) -> object:
        """Tells one scene from another, and stays the same while its words are edited."""
        return self.key_of(self.work.scene) if self.scene else None

    def key_of(self, at: int) -> object:
        assert self.work.lesson is not None
        return self.document.key, at, self.work.lesson.scenes[at].scenario

    @property
    def is_unsaved(self) -> bool:
        return self.document.lacks(self.work)

    def set_work(self, work: Work) -> None:
        if work == self.work:
            return
        # Saving after a lesson was closed must not empty the lesson's file.
        document = Document(work) if self.work.lesson and not work.lesson else self.document
        before = self.scenario
        if separates_play_from_game(before, work.scenario) and drops_authored(before, work):
            self.displaced.emit(before)
        if substance(work) != substance(self.work):
            name = edit_name(self.work, work)
            self._record(name, (work, document), name if name in TYPED else self.gesture)
        self._show((work, document))

    def open(self, work: Work, document: Document) -> None:
        self._record("opening the file", (work, document), None)
        self._show((work, document))

    def switch_to(self, scenario: Scenario) -> None:
        """For another game, as against an edit of this one. It begins another document, so that
        neither Save nor the autosave writes over the game that is left."""
        work = replace(self.work, scenario=scenario)
        if work.lesson:
            self.switch_scene(work)
        elif scenario.game == self.scenario.game:
            self.set_work(work)
        else:
            state = work, Document(Work(scenario.with_experiment(None)))
            self._record(edit_name(self.work, work), state, None)
            self._show(state)

    def switch_scene(self, work: Work) -> None:
        """For another scenario within a lesson."""
        if drops_authored(self.scenario, work):
            self.displaced.emit(self.scenario)
        self.set_work(work)

    def set(self, scenario: Scenario) -> None:
        self.set_work(replace(self.work, scenario=scenario))

    def edit_view(self, view: ViewName, **changes: Any) -> None:
        self.set(self.scenario.with_view_settings(view, **changes))

    def edit(self, **changes: Any) -> None:
        self.set(replace(self.scenario, **changes))

    # The history has moved before anyone hears of it, since a listener may make an edit.
    def undo(self) -> None:
        if self.history.done:
            self._return_to(self.history.undo())

    def redo(self) -> None:
        if self.history.undone:
            self._return_to(self.history.redo())

    def _return_to(self, state: _State) -> None:
        left = self.work
        self._show(state)
        self.undone.emit(left)

    def _record(self, name: str, after: _State, gesture: object) -> None:
        self.history.add(Step(name, (self.work, self.document), after, gesture))

    def _show(self, state: _State) -> None:
        self.work, self.document = state
        self.changed.emit()
