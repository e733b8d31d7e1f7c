"""The view By hand: the sums that lead from one period to the next, to read or to predict."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from core.errors import InputError, in_sentence
from core.game.action_sets import ActionSets
from core.game.formula.game import NumberGame
from core.game.numbers import plain_number
from core.rules.registry import KIND_RULES
from core.simulate.mixed_population import deal_kinds
from core.simulate.paths import Measure, Simulated, Simulation, simulate_paths
from core.simulate.population import MAX_SUBJECTS
from core.tables.paths import path_numbers
from core.tables.table import Table
from core.teaching.by_hand.mistakes import parse_guess
from core.teaching.by_hand.working import Question, Working, work_out
from core.teaching.homework.predictions import predictions_of
from core.teaching.homework.score import score_sections, with_first_tries
from core.teaching.writing import Line, Section
from gui import theme
from gui.game.pane import Moment
from gui.game.tree.handles import Grip
from gui.plots.figure import Figure
from gui.plots.figure import Line as PlotLine
from gui.plots.path_plot import PathPlot
from gui.state.results import Answer
from gui.theme.series import Axis, Series, mean_axis
from gui.views.base import View
from gui.views.hand import INFO
from gui.views.hand.prediction import FIELDS, Prediction
from gui.views.hand.score_bar import ScoreBar
from gui.views.shared.blackboard import BoardPane
from gui.views.shared.refusing import refusing
from gui.views.shared.runs import Runs
from gui.widgets.controls import Choice, ShortLabel, toggle
from gui.widgets.layouts import Part, hidden_when_presenting

_PLOT_HEIGHT, _SECTION_HEIGHT = 170, 56
_HORIZONS = (10, 25, 50, 100, 250, 1000, 10_000, 100_000)


def _asked_with(game: ActionSets, axis: Axis, infoset: int) -> tuple[Series, ...]:
    """The page of probabilities on which a set's begin."""
    rows = axis.every_row
    first = next((at for at, row in enumerate(rows) if game.row_infoset[row] >= infoset), 0)
    return axis.some(first - first % FIELDS, FIELDS)


class HandView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.working: Working | None = None
        self._simulated: Simulated | None = None
        self._period = 1
        self._to_score = False  # the marks of a reveal are still to come
        self.mover = Choice("Player", "Whose arithmetic is shown.")
        self.mover.chosen.connect(self._pick)
        self.subject = Choice("Subject", "Which of the role's subjects, in their own match.")
        self.subject.setMinimumContentsLength(8)
        self.subject.chosen.connect(lambda at: self.store.edit_view("hand", subject=at))
        self.predict = toggle("Predict", "Hide the next period, and work it out.", self._toggle)
        self.runs = Runs(self, lambda: self._simulation)
        self.heading, self.pane = ShortLabel("heading"), BoardPane()
        self.prediction, self.plot = Prediction(), PathPlot()
        self.prediction.typed.connect(self._guess)
        self.prediction.visited.connect(
            lambda at: self._pick(self.store.scenario.game.row_infoset[at])
        )
        self.prediction.pressed.connect(self._go_on)
        self.prediction.finished.connect(lambda: self.store.edit_view("hand", finished=True))
        self.score = ScoreBar(self.store)
        self.score.restarted.connect(self.take_keyboard)
        return [
            hidden_when_presenting(self.mover, self.subject, self.predict, None, self.runs.buttons),
            self.heading,
            (self.pane, 2),
            self.prediction,
            self.score,
            (self.plot, 1),
            self.runs.key,
        ]

    @property
    def length(self) -> int:
        return self.store.scenario.periods

    @property
    def _simulation(self) -> Simulation:
        """One run of one rule, so that the plot shows just what the board works out."""
        scenario = self.store.scenario
        return replace(scenario.simulation, rules=(scenario.rule,), runs=1)

    @property
    def _infoset(self) -> int:
        scenario = self.store.scenario
        return max(0, min(scenario.hand.infoset, len(scenario.game.infosets) - 1))

    @property
    def _has_numbers(self) -> bool:
        return isinstance(self.store.scenario.game, NumberGame)

    @property
    def _measure(self) -> Measure:
        """What is plotted: for numbers, their mean."""
        return "outcomes" if self._has_numbers else "probabilities"

    @property
    def _axis(self) -> Axis:
        if not isinstance(game := self.store.scenario.game, NumberGame):
            return self.axis_for()
        return mean_axis("Mean number", float(game.grid.low), float(game.grid.high))

    @property
    def _subjects(self) -> int:
        """Of one role. In a game of numbers, those who stay alike count as one."""
        scenario = self.store.scenario
        people = scenario.population
        if self._has_numbers and people.stays_alike(scenario.rule):
            return 1
        return min(people.subjects * scenario.game.seats_a_role, MAX_SUBJECTS)

    @property
    def _guesses(self) -> dict[int, str]:
        hand = self.store.scenario.hand
        return dict(hand.guesses) if hand.guessed_in == self._period else {}

    def _subject_names(self) -> list[str]:
        """In a mixed population, each with their rule."""
        scenario, names = self.store.scenario, [f"Subject {n + 1}" for n in range(self._subjects)]
        game, people = scenario.game, scenario.population
        if not people.others or not game.infosets:
            return names
        try:
            kinds = deal_kinds(game, people.others, people.slots(game))
        except InputError:  # which the board says
            return names
        rules = [KIND_RULES[own] for own in (scenario.rule, *(o.rule for o in people.others))]
        own = kinds[game.infosets[self._infoset].player]
        return [f"{name} ({rules[at].short_title})" for name, at in zip(names, own, strict=False)]

    def _is_hidden(self, period: int) -> bool:
        hand = self.store.scenario.hand
        return hand.predicting and not (hand.revealed and hand.guessed_in == period)

    @property
    def _shows_score(self) -> bool:
        hand = self.store.scenario.hand
        return hand.predicting and hand.finished and bool(hand.run)

    def _add_to_run(self) -> None:
        if self._to_score and self.working and self.working.marks:
            self._to_score = False
            run = with_first_tries(self.store.scenario.hand.run, predictions_of(self.working))
            self.store.edit_view("hand", run=run)

    def _pick(self, infoset: int) -> None:
        self.store.edit_view("hand", infoset=infoset, to_first_miss=False)

    def _toggle(self) -> None:
        predicting = not self.store.scenario.hand.predicting
        self.cursor_held.emit()
        self.store.edit_view("hand", predicting=predicting, revealed=False, guesses=())
        self.take_keyboard()

    def take_keyboard(self) -> None:
        if self.prediction.isVisible():
            self.prediction.fields[0].setFocus()

    def _guess(self, row: int, text: str) -> None:
        with refusing(self.refused):
            if text:
                parse_guess(plain_number(text))
            guesses = tuple(sorted({**self._guesses, row: text}.items()))
            self.store.edit_view("hand", guesses=guesses, guessed_in=self._period, revealed=False)
            return
        self.show_cursor(self._period)  # the field shows the guess in force

    def _go_on(self) -> None:
        self.prediction.finish()
        if self._is_hidden(self._period):
            guesses, period = tuple(self._guesses.items()), self._period
            self._to_score = not self.window().property("presenting")  # an audience has no score
            self.store.edit_view(
                "hand", guesses=guesses, guessed_in=period, revealed=True, to_first_miss=True
            )
            return
        self._add_to_run()
        if self._period < self.length:
            self.cursor_picked.emit(self._period + 1)
            self.prediction.fields[0].setFocus()
        else:
            self.store.edit_view("hand", finished=bool(self.store.scenario.hand.run))

    def refresh(self) -> None:
        scenario = self.store.scenario
        game = scenario.game
        self.mover.offer([(at, game.mover_name(at)) for at in range(len(game.infosets))])
        self.mover.fit_to_options(22)
        self.mover.setVisible(not self._has_numbers)
        self.subject.offer(list(enumerate(self._subject_names())))
        self.subject.setMinimumContentsLength(12 if scenario.population.others else 8)
        self.subject.show_value(scenario.hand.subject)
        self.subject.setVisible(self._subjects > 1)
        self.predict.setChecked(scenario.hand.predicting)
        self.prediction.setVisible(scenario.hand.predicting and not self._shows_score)
        self.prediction.end.setVisible(bool(scenario.hand.run))
        self.score.setVisible(self._shows_score)
        self.runs.refresh()
        answer: Answer[Simulated] = self.results.ask(
            "Simulating", simulate_paths, self._simulation, wait=True
        )
        self._simulated = answer.value

    def show_cursor(self, position: int) -> None:
        self._period, scenario = position, self.store.scenario
        revealed = scenario.hand.predicting and not self._is_hidden(position)
        # Which numbers are asked is known only once the period is worked out.
        asked: tuple[Series, ...] = ()
        guesses = self._guesses
        if not self._has_numbers:
            asked = _asked_with(scenario.game, self.axis_for(), self._infoset)
            guesses = {series.row: guesses.get(series.row, "") for series in asked}
        question = Question(
            self._simulation,
            position,
            self._infoset,
            max(self.subject.currentIndex(), 0),
            tuple(guesses.items()) if revealed else (),
            revealed and scenario.hand.to_first_miss,
            revealed,
        )
        passed = self._simulated.paths[0].checkpoints if self._simulated else ()
        resume = next((at for at in passed[::-1] if at.period < position), None)
        answer = self.results.ask("Working out", work_out, question, resume, wait=True)
        working = answer.value or answer.older
        if working and working.question.simulation.game != scenario.game:
            working = None
        self.working = working
        if working and working.asked:
            names, colour = scenario.game.row_names, theme.player_colour(0)
            asked = tuple(
                Series(row, f"Chance of {names[row]}", colour, 0) for row in working.asked
            )
        self.prediction.show_guesses(asked, self._guesses, revealed)
        self.mover.show_value(working.infoset if working and answer.value else self._infoset)
        if self._to_score and answer.value and revealed:
            QTimer.singleShot(0, self, self._add_to_run)  # an edit must not come amid a refresh
        if self._shows_score:
            self.heading.setText("Your run of predictions")
            self.pane.show_sections(score_sections(scenario.hand.run), frozenset())
        elif working:
            self._write(working, asked)
        else:
            self.heading.setText("")
            note = (Section("", (), note=answer.problem),) if answer.problem else ()
            self.pane.show_sections(note, frozenset())
        self._plot()

    def _write(self, working: Working, asked: tuple[Series, ...]) -> None:
        question, sections = working.question, working.sections
        simulation, period, game = question.simulation, question.period, question.simulation.game
        who = game.mover_name(working.infoset)
        if self._has_numbers:
            who = f"Subject {question.subject + 1}" if self._subjects > 1 else "Each player"
        elif simulation.population.subjects > 1:
            who += f", subject {question.subject + 1}"
        rule = in_sentence(KIND_RULES[working.rule].title)
        self.heading.setText(f"{who}: {rule} from period {period:,} to {period + 1:,}")
        if self._is_hidden(period):
            measure = "Probability" if self._has_numbers else self.axis_for().title
            each = "number" if self._has_numbers else "player"
            task = f"{measure} in period {period + 1:,}? Enter it below for each {each}."
            given = (section for section in sections if section.given)
            sections = (*given, Section("Your turn", (Line("", remark=task),)))
        elif any(
            (made.period, made.infoset) == (period + 1, working.infoset)
            for made in simulation.interventions
        ):
            note = f"An intervention then replaces this in period {period + 1:,}."
            sections = (*sections[:-1], replace(sections[-1], note=note))
        marks = () if self._is_hidden(period) else working.marks
        names = {series.row: series.label for series in asked}
        lines = tuple(
            Line(names[m.row], None, "", m.answer, m.comment, game.row_player[m.row])
            for m in marks
            if m.row in names
        )
        missed = (m.section for m in marks if game.row_infoset[m.row] == working.infoset)
        marked = (Section("Answers", lines),) if lines else ()
        fresh = bool(marked) and self.pane.sections[-1:] != marked
        self.pane.show_sections(sections + marked, frozenset(filter(None, missed)))
        if fresh:
            self.pane.show_end()

    def _plot(self) -> None:
        """The path so far, where the board leaves room."""
        self._fit_plot()
        scenario, simulated, axis = self.store.scenario, self._simulated, self._axis
        until = self._period + (not self._is_hidden(self._period))
        if simulated and simulated.simulation.game != scenario.game:
            return  # the view is laid out as it opens, before it has refreshed
        if simulated and not self.plot.isHidden():
            curves = simulated.paths[0].curves[self._measure]
            horizon = next((end for end in _HORIZONS if end > self._period), scenario.periods)
            subjects = 1 if self._has_numbers else scenario.population.subjects
            title = "So far" if subjects == 1 else f"So far, mean of {subjects:,} subjects"
            figure = Figure(
                f"{title}, all kinds" if scenario.population.others else title,
                axis,
                min(horizon, scenario.periods),
                tuple(PlotLine(series, curves.mean[series.row, :until]) for series in axis.drawn),
                comparisons=self.runs.lines(scenario.rule, axis, self._measure, until),
            )
            self.plot.show_figure(figure)
        self.plot.show_cursor(self._period)

    def _fit_plot(self) -> None:
        rows = sum(1 + (len(section.lines) > 2) / 2 for section in self.pane.sections)
        needed = (rows * _SECTION_HEIGHT + _PLOT_HEIGHT) * theme.scale_of(self)
        self.plot.setVisible(self.working is not None and needed <= self.height() - 40)
        self.runs.key.setVisible(not self.plot.isHidden() and bool(self.runs.key.entries))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.store.scenario.view == "hand":
            self._plot()

    def numbers(self) -> Table | None:
        if self._simulated is None or self._simulated.simulation != self._simulation:
            return None
        until = self._period + (not self._is_hidden(self._period))
        rows = self._axis.rows
        return path_numbers(self._simulated, self.runs.others, rows, self._measure, until=until)

    def moment(self, position: int) -> Moment:
        if self.working is None:
            return Moment()
        question, scenario = self.working.question, self.store.scenario
        caption = f"{KIND_RULES[self.working.rule].title}, period {question.period:,}"
        if self._has_numbers:
            return Moment(caption, self.working.match)
        if scenario.population.subjects > 1:
            caption += ", in this subject's match"
        grip = Grip(position, scenario.grain, scenario.counts)
        moment = Moment.of(scenario.tree, caption, self.working.match)
        return replace(moment, grip=grip if question.period == position else None)
