"""Play > Play with the class, and what a class needs of the window: its data, and a safe quit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from core.data.experiment import Experiment
from core.game.kinds import AnyGame
from core.scenario.opening import Opened
from core.scenario.scenario import ViewName
from gui.actions.base import Actions, Context
from gui.actions.lessons import Lessons
from gui.state.recent_files import path_from, text_of
from gui.views.base import View
from gui.views.catalogue import VIEWS
from gui.views.classroom import INFO
from gui.widgets.banner import Banner
from gui.widgets.controls import button

if TYPE_CHECKING:  # the window starts without these
    from gui.views.classroom.class_play import ClassPlay
    from gui.views.classroom.view import ClassroomView

# The settings that name an unfinished class's record, and the address that it was shown at.
_UNFINISHED, _ADDRESS = "unfinished-class", "unfinished-class-address"


class ClassActions(Actions):
    def __init__(
        self, context: Context, lessons: Lessons, show_view: Callable[[ViewName], None]
    ) -> None:
        super().__init__(context)
        self._lessons, self._show_view = lessons, show_view
        self._folder: Path | None = None
        self._uses_network = self._may_quit = False
        self._view: ClassroomView | None = None
        self._opened: ClassPlay | None = None
        self._noted: tuple[Path | None, str | None] = None, None
        self._said = ""
        self.resume_button = button("Resume the class", "Host it again.", self._resume, "primary")
        self.later_button = button("Not now", "The Class view can resume it too.", self._decline)
        self.offer = Banner(self.resume_button, self.later_button)
        self.stay_button = button("Stay", "Go on with the class.", lambda: self.question.say(""))
        self.quit_button = button("Quit", "The record keeps all that was played.", self._quit)
        self.question = Banner(self.stay_button, self.quit_button)
        self.banners = self.offer, self.question
        self._menus["Play"].addSeparator()
        self._menus.add("Play", "Play &with the class", "Ctrl+K", self.play)
        self._workspace.view_built.connect(self._connect)

    def allow(self, folder: Path, uses_network: bool) -> None:
        """Until this is called, a class is on loopback only, and its record is temporary."""
        self._folder, self._uses_network = folder, uses_network
        if self._view:
            self._view.running.folder, self._view.running.uses_network = folder, uses_network
            self._results.changed.emit()
        if (record := self._unfinished) and record.is_file():
            self.offer.say(f"A class was not finished: {record.stem}.")

    @property
    def view(self) -> "ClassroomView":
        return cast("ClassroomView", self._workspace.views["classroom"])

    def _connect(self, view: View) -> None:
        if view.info is INFO:
            self._view = view = cast("ClassroomView", view)
            view.running.folder, view.running.uses_network = self._folder, self._uses_network
            view.running.changed.connect(self._follow)
            view.data_wanted.connect(partial(self._open_data, "data"))
            view.setup.hands_wanted.connect(self._menus.actions["Show of hands"].trigger)
            self._store.changed.connect(self._open_data_if_due)

    def play(self) -> None:
        """Shows the set-up, or starts the class if that is in sight already."""
        if self.view.setup.isVisible():
            self.view.setup.begin()
        else:
            self._show_view("classroom")
            self.view.take_keyboard()

    @property
    def _unfinished(self) -> Path | None:
        return path_from(str(self._settings[_UNFINISHED] or ""))

    def _resume(self) -> None:
        self.offer.say("")
        if record := self._unfinished:
            self._show_view("classroom")
            self.view.running.ip = self._settings[_ADDRESS]
            self._menus.attempt(partial(self.view.running.resume, record))

    def _decline(self) -> None:
        self.offer.say("")
        self._settings[_UNFINISHED] = None

    def _follow(self) -> None:
        running, is_shown = self.view.running, self._store.scenario.view == "classroom"
        state, host = running.state, running.host
        is_unfinished = state is not None and state.phase != "ended"
        if host:
            self.offer.say("")
        if not is_unfinished:
            self._may_quit = False
            self.question.say("")
        record = host.record if host and is_unfinished and not self.view.shows_synthetic else None
        if (noted := (record, running.ip if record else None)) != self._noted:
            self._settings[_UNFINISHED], self._settings[_ADDRESS] = text_of(record), noted[1]
            self._noted = noted
        trouble = (state.lost or state.pause_reason) if state else ""
        if trouble != self._said and trouble and not self.view.isVisible():
            self._messages.say(f"The class cannot go on for now. {trouble}")
        self._said = trouble
        if is_shown:
            with self._runner.workers_paused():
                self._results.changed.emit()
        self._open_data_if_due()

    def _open_data_if_due(self) -> None:
        """It waits rather than take another game away, or show what is held back."""
        running, scenario = self.view.running, self._store.scenario
        state = running.state
        if state is None or state.phase != "ended" or state.play in (None, self._opened):
            return
        is_unseen = running.revealed.results or VIEWS[scenario.view].data == "unused"
        fits = scenario.view == "classroom" or (state.game == scenario.game and is_unseen)
        if fits and not self._workspace.is_editing:
            self._open_data(None)

    def _open_data(self, view: ViewName | None) -> None:
        if (state := self.view.running.state) and (play := state.play):
            self._opened, take = play, partial(self._take_data, state.game, view)
            self._runner.submit("class data", "Opening the class", lambda: play.experiment, take)

    def _take_data(self, game: AnyGame, view: ViewName | None, experiment: Experiment) -> None:
        before = self._store.scenario
        if (old := before.experiment) is not experiment:
            earlier, self._lessons.class_data = self._lessons.class_data, experiment
            counts = before.counts if game == before.game else None
            after = Opened(game, counts, experiment, is_new_data=True).applied_to(before)
            scene = self._store.scene
            stood_in = old and old.is_rehearsal and scene and old is scene.scenario.experiment
            if old and not stood_in and not (old is earlier and old.name == experiment.name):
                self._store.displaced.emit(before)
                self._messages.say(
                    f"The class's play has taken the place of {old.name}, which is kept under "
                    "File, Unsaved work."
                )
            self._store.switch_to(replace(after, view=before.view))
            self._lessons.class_document = self._store.document
        if view:
            self._show_view(view)

    def put_off_quitting(self) -> bool:
        """False if no class is in play."""
        state = self._view and self._view.running.state
        if self._may_quit or not state or state.phase == "ended":
            return False
        host = self.view.running.host
        self.question.say(
            "A class is running. Quitting stops it, and you can resume it later."
            if host and host.record
            else "A class is running. It goes on at its server if you quit."
        )
        return True

    def _quit(self) -> None:
        self.question.say("")
        self._may_quit = True  # also once an export or a failed write has put it off
        self._parent.close()

    def stop(self) -> None:
        """An unfinished class is offered at the next start."""
        if self._view:
            self._view.running.blockSignals(True)
            self._view.running.shut_down()
