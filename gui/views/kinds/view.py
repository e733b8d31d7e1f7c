"""The Kinds view: a mixture of models fitted to the data, and who is of which kind."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from core.data.experiment import is_synthetic
from core.errors import listed
from core.fitting.mixture.kinds import Mixture, find_kinds
from core.fitting.mixture.limits import MOST_KINDS
from core.fitting.mixture.training import kind_titles
from core.rules.registry import RULES
from core.scenario.replaying import why_no_replay, with_replayed
from core.scenario.requests import study_of
from core.tables.kinds import (
    estimates_table,
    kind_numbers,
    shares_table,
    sizes_table,
    subjects_by_kind,
)
from core.tables.own_fits import own_table
from core.tables.table import Table
from gui.state.results import Answer
from gui.views.kinds import INFO
from gui.views.kinds.subject_page import SubjectPage
from gui.views.kinds.subjects_chart import SubjectsChart
from gui.views.shared.data_parts import ExperimentView, with_treatment
from gui.views.shared.requests import STOPPED
from gui.widgets.controls import Choice, ShortLabel, button, label
from gui.widgets.layouts import (
    HIDDEN_WHEN_PRESENTING,
    Switch,
    empty_page,
    hidden_when_presenting,
    horizontal,
    one_at_a_time,
    row,
    titled,
    vertical,
)
from gui.widgets.table import TablePanel

_PAGES = {
    "shares": ("Shares", "Each kind's share and parameters, and how many kinds there are."),
    "estimates": ("Estimates", "Every parameter with its interval, and the method."),
    "subject": ("Subject", "One person's play against each model's prediction."),
    "own": ("Own estimates", "Each model fitted to each subject alone."),
}


class KindsView(ExperimentView):
    info = INFO
    promise = "You will see who learns in which way."

    def _workspace(self) -> QWidget:
        self._edit = partial(self.store.edit_view, "kinds")
        self.mixture: Mixture | None = None
        self.headline = ShortLabel("heading")
        self.verdict, self.status = label("", "muted", True), label("", "large")
        self.explanation = label("", "muted", True)
        start = partial(self._edit, started=True)
        self.start = button("Find the kinds", "Fit a mixture of these models.", start, "primary")
        waiting = empty_page(self.status, self.explanation, self.start)
        self._stages = one_at_a_time(waiting, self._findings())
        return vertical(self._pickers(), (self._stages, 1), spacing=3)

    def _pickers(self) -> QWidget:
        self.count = Choice(
            "Kinds", "How many kinds. Automatic: the fewest that no more clearly beat."
        )
        self.count.chosen.connect(lambda count: self._edit(count=count))
        self.models_button = button("Models", f"Choose up to {MOST_KINDS} models.", bool, "menu")
        menu = QMenu(self.models_button)
        self.models = {name: menu.addAction(title) for name, title in kind_titles().items()}
        for name, action in self.models.items():
            action.setCheckable(True)
            action.triggered.connect(partial(self._toggle, name))
        self.models_button.setMenu(menu)
        pickers = horizontal(
            (titled("Treatment", self.treatment), 8),
            (titled("Factor", self.level), 6),
            self.models_button,
            (titled("Kinds", self.count), 5),
        )
        pickers.setObjectName(HIDDEN_WHEN_PRESENTING)
        return pickers

    def _findings(self) -> QWidget:
        self.chart, self.person = SubjectsChart(), SubjectPage(self)
        self.chart.picked.connect(lambda at: self._edit(subject=at, shown="subject"))
        self.switch = Switch(_PAGES, lambda name: self._edit(shown=name))
        tip = "Simulate a population of these kinds, without noise or anchor."
        self.replay = button("Replay in Paths", tip, self._replay)
        self.no_replay = ShortLabel("small")
        self.shares, self.sizes, self.estimates = TablePanel(), TablePanel(), TablePanel()
        self.own, self.own_status = TablePanel(), label("", "muted", True)
        for long in (self.estimates, self.own):  # or its rows would take the chart's room
            long.cells.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._shown = {
            "shares": vertical(self.shares, self.sizes, None),
            "estimates": self.estimates,
            "subject": self.person,
            "own": vertical(self.own_status, (self.own, 1)),
        }
        self._stack = one_at_a_time(*self._shown.values())
        self._stack.setSizePolicy(self.chart.sizePolicy())  # so that no page moves the chart
        controls = row(*self.switch.values(), self.no_replay, self.replay, stretch=len(_PAGES))
        return vertical(
            row(self.headline, self.badge, stretch=0),
            self.verdict,
            (self.chart, 3),
            hidden_when_presenting(controls),
            (self._stack, 8),
            spacing=3,
        )

    def _toggle(self, name: str, *_: object) -> None:
        settings = self.store.scenario.kinds
        models = tuple(own for own in self.models if (own in settings.models) != (own == name))
        self._edit(models=models, count=min(settings.count, len(models)))

    def _replay(self) -> None:
        if self.mixture:
            self.store.set(with_replayed(self.store.scenario, self.mixture))

    def refresh(self) -> None:
        super().refresh()
        scenario = self.store.scenario
        study, settings, self.mixture = study_of(scenario), scenario.kinds, None
        if study is None:
            return
        self._offer_models()
        answer: Answer[Mixture] = Answer()
        if settings.started:
            request = study, settings.models, settings.count
            answer = self.results.ask("Finding the kinds", find_kinds, *request, keep=True)
        self.mixture = answer.value
        self._stages.setCurrentIndex(int(self.mixture is not None))
        if self.mixture:
            self._show(self.mixture)
        else:
            self._say_why_not(answer.problem)

    def _offer_models(self) -> None:
        game, settings = self.store.scenario.game, self.store.scenario.kinds
        chosen = settings.models
        for name, action in self.models.items():
            action.setChecked(name in chosen)
            action.setVisible(name in chosen or name not in RULES or not RULES[name].why_not(game))
            action.setEnabled(len(chosen) > 1 if name in chosen else len(chosen) < MOST_KINDS)
        self.count.offer([(count, str(count or "Automatic")) for count in range(len(chosen) + 1)])
        self.count.show_value(settings.count)

    def _say_why_not(self, problem: str) -> None:
        settings = self.store.scenario.kinds
        titles = listed([kind_titles()[name] for name in settings.models], "or", MOST_KINDS)
        if settings.started and find_kinds.__name__ in self.results.stopped:
            problem = STOPPED
        status = "Finding the kinds…" if settings.started else "Who learns in which way?"
        self.status.setText("There is no result" if problem else status)
        self.explanation.setText(problem or f"Each subject is taken to follow {titles}.")
        self.start.setVisible(not settings.started)

    @property
    def _subject(self) -> int | None:
        """The one on show. A place beyond these subjects is left from other data."""
        settings = self.store.scenario.kinds
        if self.mixture is None or settings.shown != "subject":
            return None
        if settings.subject is None or settings.subject >= len(self.mixture.subjects):
            return subjects_by_kind(self.mixture)[0]
        return settings.subject

    def _show(self, mixture: Mixture) -> None:
        study, shown, subject = mixture.study, self.store.scenario.kinds.shown, self._subject
        first, _, rest = mixture.summary.partition(". ")
        self.headline.setText(first.removesuffix("."))
        self.verdict.setText(with_treatment(rest, study.treatment, study.level))
        self.badge.setVisible(is_synthetic(study.treatment))
        self.chart.show_mixture(mixture, subject)
        self.no_replay.setText(why := why_no_replay(mixture))
        self.replay.setEnabled(not why)
        self.switch.show_value(shown)
        self._stack.setCurrentWidget(self._shown[shown])
        self.shares.show_table(shares_table(mixture))
        self.sizes.show_table(sizes_table(mixture))
        self.estimates.show_table(estimates_table(mixture))
        if subject is not None:
            self.person.show_subject(mixture, subject)
        if shown == "own":
            self._show_own(mixture)

    def _show_own(self, mixture: Mixture) -> None:
        request = mixture.study, mixture.models
        answer = self.results.ask("Fitting each subject", own_table, *request, keep=True)
        waiting = STOPPED if own_table.__name__ in self.results.stopped else "Fitting each subject…"
        self.own_status.setText(answer.problem or waiting)
        self.own_status.setVisible(answer.value is None)
        self.own.show_table(answer.value)

    @property
    def length(self) -> int:
        if self.mixture is None or (subject := self._subject) is None:
            return 0
        return self.mixture.study.groups[self.mixture.subjects[subject].group].periods

    def show_cursor(self, period: int) -> None:
        for plot in self.person.plots:
            plot.show_cursor(period)

    def numbers(self) -> Table | None:
        if self.mixture is None:
            return None
        return kind_numbers(self.mixture, self._subject, self.person.play)
