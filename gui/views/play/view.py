"""The view Be a subject: the paper's experiment, played against bots."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QSizePolicy, QTabBar, QWidget

from core.errors import InputError, listed
from core.game.tree import Game
from core.scenario.opening import open_play
from core.simulate.randomness import MAX_SEED
from core.tables.play import feedback_numbers, history, record_table
from core.tables.table import Table
from core.teaching.play.periods import AnyPlayed, Played, play_session
from core.teaching.play.screen import conclusion, conditions, only_outcome, questions, read_answers
from core.teaching.play.session import Session
from gui.game.pane import Moment
from gui.views.base import View
from gui.views.play import INFO
from gui.views.play.entry import Entry
from gui.views.play.feedback import FeedbackChart
from gui.views.play.number_feedback import NumberFeedbackChart
from gui.views.play.setup import SetupPage, periods_text
from gui.views.shared.refusing import refusing
from gui.widgets.controls import Choice, ShortLabel, enter_button
from gui.widgets.file_dialogs import ask_and_save_csv
from gui.widgets.layouts import Part, hidden_when_presenting, one_at_a_time, vertical
from gui.widgets.table import TablePanel


class PlayView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.dialog: QFileDialog | None = None
        self._known: AnyPlayed | None = None  # the last result, of whatever session
        self._played: AnyPlayed | None = None  # the one on screen
        self._followed = 0  # the length at which the cursor last went to the end
        self._shown = 0  # the period in the chart
        self.setup = SetupPage(self.store)
        self.setup.started.connect(self._focus)
        self._pages = one_at_a_time(self.setup, self._session_page())
        return [self._pages]

    def _session_page(self) -> QWidget:
        self.entry, self.chart, self.table = Entry(), FeedbackChart(), TablePanel()
        self.number_chart = NumberFeedbackChart()
        self.entry.answered.connect(self._answer)
        self.entry.refused.connect(self.refused)
        self.table.row_clicked.connect(lambda at: self.cursor_picked.emit(self.length - at))
        self.table.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.conditions = ShortLabel("small")
        self.role = Choice("Feedback for", "Which of your roles the feedback is for.")
        self.role.setMinimumContentsLength(7)
        self.role.chosen.connect(lambda role: self.store.edit_view("play", role=role))
        self.fit_button = enter_button(
            "Which rule was I?",
            "Open your play in the Data view, in place of the open data. "
            "The bots' choices can be seen there.",
            self._fit,
        )
        self.save_button = enter_button(
            "Save as data…", "Save everyone's choices as CSV, with the bots marked.", self._ask
        )
        self.end_button = enter_button(
            "End now", "End the session after the last period played.", self._end
        )
        self.new_button = enter_button(
            "New session…",
            "Show the set-up. This session stays until you start another.",
            self._new,
        )
        actions = hidden_when_presenting(
            self.fit_button, self.save_button, self.role, None, self.end_button, self.new_button
        )
        charts = (self.chart, 5), (self.number_chart, 5)
        return vertical(self.entry, *charts, (self.table, 4), self.conditions, actions)

    @property
    def _session(self) -> Session:
        session = self.store.scenario.play.session
        assert session is not None
        return session

    @property
    def _role(self) -> int:
        roles, role = self._session.setup.roles, self.store.scenario.play.role
        return role if role in roles else roles[0]

    def _answer(self, texts: list[str]) -> None:
        scenario, session = self.store.scenario, self._session
        if session.is_over:
            return
        with refusing(self.refused):
            choice = read_answers(scenario.game, session.setup, scenario.counts, texts)
            self.store.edit_view("play", session=session.with_choice(choice))
        self._focus()

    def _focus(self) -> None:
        if self._session.is_over:
            self.table.cells.setFocus()  # where one Enter too many does nothing
        else:
            self.entry.begin()

    def _end(self) -> None:
        self.store.edit_view("play", session=self._session.ended())
        self._focus()

    def _new(self) -> None:
        """With the same seed, the same bots would come again."""
        setup = self._session.setup
        fresh = replace(
            setup, periods=self.store.scenario.play.setup.periods, seed=(setup.seed + 1) % MAX_SEED
        )
        self.store.edit_view("play", setup=fresh, setting_up=True)
        (self.setup.back if self._session.choices else self.setup.start).setFocus()

    def _fit(self) -> None:
        if self._played:
            self.results.open(partial(open_play, self.store.scenario, self._played))

    def _ask(self) -> None:
        if self._played:
            record = partial(record_table, self._played, self.store.scenario.counts)
            self.dialog = ask_and_save_csv(self, "Save your play", record, "my-play.csv")

    def refresh(self) -> None:
        scenario = self.store.scenario
        game, session, problem = scenario.game, scenario.play.session, ""
        self._played = None
        if session and not scenario.play.setting_up and session.is_of(game):
            try:
                session.check(game)
            except InputError as error:
                problem = str(error)
            else:
                self._show_session(session)
                return
        self._pages.setCurrentIndex(0)
        self.setup.refresh(problem)

    def _show_session(self, session: Session) -> None:
        game, counts, setup = self.store.scenario.game, self.store.scenario.counts, session.setup
        job = partial(play_session, known=self._known)
        answer = self.results.ask("Playing", job, game, session, wait=True, name="play")
        known = self._known = answer.value or self._known
        # Until the newest period is there, the ones before it stay.
        if known and (
            answer.value or 0 < len(known.periods) == session.periods_shared(known.session)
        ):
            self._played = known
        played, role, complete = self._played, self._role, answer.value is not None
        self._pages.setCurrentIndex(1)
        self.chart.setVisible(isinstance(game, Game))
        self.number_chart.setVisible(not isinstance(game, Game))
        period = f"Period {len(session.choices) + 1:,} of {setup.periods:,}."
        if session.is_over:
            heading = f"The session is over, after {periods_text(len(session.choices))}"
            self.entry.conclude(heading, conclusion(played) if played and complete else "")
        elif isinstance(game, Game):
            who = listed([game.player_names[player] for player in setup.roles])
            self.entry.ask(f"{period} You are {who}.", questions(game, setup.sets(game), counts))
        else:
            self.entry.ask_for_number(f"{period} You are one of {game.player_count}.", game)
        self.conditions.setText(conditions(game, session))
        self.role.offer([(player, game.player_names[player]) for player in setup.roles])
        self.role.show_value(role)
        self.role.setVisible(len(setup.roles) > 1)
        for action in (self.fit_button, self.save_button):
            action.setEnabled(complete and bool(session.choices))
        self.end_button.setVisible(bool(session.choices) and not session.is_over)
        self.table.show_table(history(played, role, counts) if played else None)

    def showEvent(self, event: QShowEvent) -> None:
        """The keyboard is ready at once, unless it is walking along the tabs."""
        if not event.spontaneous() and not isinstance(self.window().focusWidget(), QTabBar):
            QTimer.singleShot(0, self, self.take_keyboard)

    def take_keyboard(self) -> None:
        if self.entry.isVisible():
            self._focus()
        elif self.setup.isVisible() and not self.store.scenario.play.session:
            self.setup.start.setFocus()

    @property
    def length(self) -> int:
        return len(self._played.periods) if self._played else 0

    def show_cursor(self, position: int) -> None:
        if self._followed != self.length:
            self._followed = position = self.length
            self.cursor_picked.emit(position)
        if self._pages.currentIndex():
            played, self._shown = self._played, min(position, self.length)
            tree, numbers = (played, None) if isinstance(played, Played) else (None, played)
            self.chart.show_period(tree, self._shown if tree else 0, self._role)
            self.number_chart.show_period(numbers, self._shown)
            self.table.cells.highlight(self.length - position if self.length else None)

    def numbers(self) -> Table | None:
        if self._played is None or not self._shown:
            return None
        return feedback_numbers(self._played, self._shown, self._role)

    def moment(self, position: int) -> Moment:
        if not isinstance(self._played, Played) or (period := self.chart.period) is None:
            return Moment(hides_replies=not isinstance(self.store.scenario.game, Game))
        caption = f"The sampled play of period {self.chart.number:,}"
        return Moment(
            caption, None, only_outcome(self._played.game, period.sampled_leaf(self._role))
        )
