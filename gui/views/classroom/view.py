"""The view Class: the set-up, and then the projector of the class that is running."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFileDialog

from core.arrays import Floats
from core.game.formula.game import NumberGame
from core.host.addresses import machine_addresses
from core.tables.classroom import earnings_table
from core.tables.paths import class_numbers
from core.tables.table import Table
from core.teaching.classroom.record import read_class
from gui.game.pane import Moment
from gui.state.results import Answer
from gui.theme.series import axis_of
from gui.views.base import View
from gui.views.classroom import INFO
from gui.views.classroom.class_play import ClassPlay, predictions
from gui.views.classroom.controls import BLANK_KEYS, ClickerMenu, Controls
from gui.views.classroom.follower import ClassState
from gui.views.classroom.hosts import THIS_COMPUTER
from gui.views.classroom.joining import JoiningPage
from gui.views.classroom.play_page import PlayPage
from gui.views.classroom.running import RunningClass
from gui.views.classroom.setup_page import SetupPage
from gui.views.shared.data_parts import synthetic_badge
from gui.views.shared.requests import ask_for_marks, ask_for_symmetric
from gui.widgets.banner import Banner
from gui.widgets.controls import ShortLabel, button, label
from gui.widgets.file_dialogs import ask_and_save_csv
from gui.widgets.layouts import (
    Part,
    empty_page,
    hidden_when_presenting,
    one_at_a_time,
    row,
    vertical,
)

_KEYS = {
    "waiting": "Page Down starts · B shows the controls",
    "choosing": "Page Down closes the period · B pauses, and shows the controls",
    "ended": "Page Down reveals more · B shows the controls, to close the class",
}


class ClassroomView(View):
    info = INFO

    data_wanted = Signal()

    def build(self) -> list[Part]:
        self.running = running = RunningClass(self)
        self.dialog: QFileDialog | None = None
        self._predicted: dict[str, Floats] = {}
        self._followed = self._times_shown = 0
        self.setup, self.joining = SetupPage(self.store, running), JoiningPage(running)
        self.playing, self.controls = PlayPage(), Controls(running)
        self.trouble, self.badge = Banner(error=True), synthetic_badge()
        self.own_game = button("Open its game", "Put the class's game on the left.", self._own_game)
        self.close_button = button("Close the class", "Set up another.", running.close)
        self.other_game = Banner(self.own_game, self.close_button)
        self.keys, self.place = ShortLabel("small"), ShortLabel("small")
        self._screens = one_at_a_time(self.joining, self.playing)
        self._live = vertical(
            self.trouble,
            self.other_game,
            (self._screens, 1),
            self.controls,
            row(self.keys, self.badge, stretch=0),
            hidden_when_presenting(row(self.place, stretch=0)),
        )
        cancel = button("Cancel", "Do not start.", running.close)
        self._starting = empty_page(label("Opening the class…", "large"), label(), cancel)
        self._pages = one_at_a_time(self.setup, self._starting, self._live)
        running.failed.connect(self.failed)
        self.setup.refused.connect(self.refused)
        self.joining.manual_wanted.connect(self.manual_wanted)
        self.playing.grid.period_picked.connect(self.cursor_picked)
        self.playing.numbers.period_picked.connect(self.cursor_picked)
        self.controls.data_wanted.connect(self.data_wanted)
        self.controls.earnings_wanted.connect(self._ask_for_earnings)
        blank = QShortcut(self)
        blank.setAutoRepeat(False)
        blank.setKeys([QKeySequence(key) for key in BLANK_KEYS])
        blank.activated.connect(self._show_menu)
        return [self._pages]

    def _own_game(self) -> None:
        if state := self.running.state:
            self.store.switch_to(self.store.scenario.with_game(state.game))

    def _ask_for_earnings(self) -> None:
        if state := self.running.state:
            self.dialog = ask_and_save_csv(
                self,
                "Save the earnings",
                lambda: earnings_table(read_class(state.record)),
                "earnings.csv",
            )

    def _show_menu(self) -> None:
        if self.running.state:
            self.controls.pause_and_show_menu()
        elif self.running.host is None and self.setup.start.isEnabled():
            menu = ClickerMenu(self)
            menu.addAction("Cancel")
            for each in (self.setup.start, self.setup.rehearse):
                menu.add(each.text(), each.click)
            menu.show_at(self.mapToGlobal(self.rect().center()))

    def take_clicker(self, by: int) -> bool:
        if self.running.state is None:
            return self.running.host is not None
        return self.controls.take_clicker(by)

    def take_keyboard(self) -> None:
        if self.setup.isVisible():
            self.setup.start.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._times_shown += 1  # the machine may be in another network by now

    def refresh(self) -> None:
        running, state = self.running, self.running.state
        self._predicted = {}
        if running.host is None:
            self._pages.setCurrentWidget(self.setup)
            self._refresh_setup()
        elif state is None:
            self._pages.setCurrentWidget(self._starting)
        else:
            self._pages.setCurrentWidget(self._live)
            self._refresh_class(state)

    def _refresh_setup(self) -> None:
        addresses = [THIS_COMPUTER]
        if self.running.uses_network:
            answer = self.results.ask(
                "Finding addresses", lambda _: machine_addresses(), self._times_shown, name="ips"
            )
            addresses = answer.value or answer.older or []
        self.setup.refresh(addresses)

    def _refresh_class(self, state: ClassState) -> None:
        running = self.running
        lost = state.lost and f"The connection is lost. {state.lost} The window keeps trying."
        reason = state.pause_reason and f"Play is paused. {state.pause_reason}"
        self.trouble.say(lost or reason)
        is_other = state.game != self.store.scenario.game
        self.other_game.say("The game on the left is not the class's." if is_other else "")
        self.close_button.setVisible(state.phase == "ended")
        self.badge.setVisible(state.is_rehearsal)
        self.keys.setText(_KEYS[state.phase])
        record = running.host and running.host.record
        self.place.setText(f"The record is {record}" if record else "The record is on the server.")
        self.controls.refresh()
        if state.phase == "waiting":
            self._screens.setCurrentWidget(self.joining)
            self.joining.refresh()
        else:
            self._screens.setCurrentWidget(self.playing)
            self.playing.show_state(state, running.address)
            self._plot(state)

    def _plot(self, state: ClassState) -> None:
        revealed, scenario = self.running.revealed, self.store.scenario
        if not (revealed.results or revealed.equilibria or revealed.rules):
            self.playing.show_nothing("The results are held back", "The lecturer will reveal them.")
            return
        note = "The students' choices, without bots and default moves."
        periods = max(state.period, 1) if state.phase == "ended" else state.periods
        if revealed.rules and state.play:
            request = state.play, revealed.rules, scenario.settings, periods
            answer: Answer[dict[str, Floats]] = self.results.ask(
                "Predicting", predictions, *request
            )
            known = answer.value or answer.older or {}
            self._predicted = {
                rule: path
                for rule, path in known.items()
                if rule in revealed.rules and path.shape == (periods, state.game.action_count)
            }
            note = answer.problem or "A rule starts from the class's first period."
        elif state.play is None:
            note = "The paths begin once a student has played a period."
        if isinstance(game := state.game, NumberGame):
            found = ask_for_symmetric(self.results, game) if revealed.equilibria else None
            self.playing.show_numbers(game, periods, self._play, self._predicted, found, note)
            return
        marks = ask_for_marks(self.results, game) if revealed.equilibria else None
        axis = axis_of(game, self._counts(state), "probabilities")
        self.playing.show_paths(
            axis, periods, self._play, revealed.rules, self._predicted, marks, note
        )

    def _counts(self, state: ClassState) -> str | None:
        return self.store.scenario.counts if state.game == self.store.scenario.game else None

    @property
    def _play(self) -> ClassPlay | None:
        """As far as it may be shown."""
        state = self.running.state
        return state.play if state and self.running.revealed.results else None

    @property
    def shows_synthetic(self) -> bool:
        return self.running.state is not None and self.running.state.is_rehearsal

    @property
    def length(self) -> int:
        return self._play.periods if self._play else 0

    def show_cursor(self, position: int) -> None:
        if self._followed != self.length:
            self._followed = position = self.length
            self.cursor_picked.emit(position)
        for plots in (self.playing.grid, self.playing.numbers):
            plots.show_cursor(position if self.length else 0)

    def numbers(self) -> Table | None:
        state, play = self.running.state, self._play
        if state is None or not (play or self._predicted):
            return None
        rows: Sequence[int] = range(state.game.action_count)
        if not isinstance(state.game, NumberGame):
            rows = axis_of(state.game, self._counts(state), "probabilities").every_row
        table = class_numbers(state.game, play.path.play if play else None, self._predicted, rows)
        return replace(table, synthetic=state.is_rehearsal)

    def moment(self, position: int) -> Moment:
        state, play = self.running.state, self._play
        # A game of numbers marks them unasked, and the hall sees the set-up too.
        is_numbers = isinstance(self.store.scenario.game, NumberGame)
        moment = Moment(hides_replies=not self.running.revealed.equilibria if state else is_numbers)
        if state is None or play is None or state.game != self.store.scenario.game:
            return moment
        at = min(position, play.periods) - 1
        who = "Synthetic rehearsal" if state.is_rehearsal else "The class"
        caption = f"{who}, period {at + 1:,}"
        return replace(
            moment, caption=caption, play=play.path.play[at], outcomes=play.path.outcomes[at]
        )
