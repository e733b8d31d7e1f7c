"""One model of a ranking: its predictions, its estimates, and its fit by group and by subject."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from core.fitting.estimates import Fitted
from core.fitting.exact import estimate
from core.fitting.models import RIVALS
from core.fitting.predictions import scored_of, with_yardstick
from core.fitting.ranking import Ranking, Scored
from core.rules.registry import RULES
from core.scenario.requests import study_of, with_fitted
from core.scenario.scenario import ViewName
from core.tables.fits import METHODS, estimates_table, group_table, subject_table, title_of
from gui.theme.series import data_axis
from gui.views.base import View
from gui.views.fit.paired_scores import PairedScores
from gui.views.fit.prediction_plot import PredictionPlot
from gui.widgets.controls import Choice, button, hidden_when_presenting, label, row, toggle
from gui.widgets.table import TablePanel

STOPPED = "The work was stopped before it ended."
_PAGES = {
    "play": ("Play", "Each choice as predicted from the periods before, in a held-out group."),
    "estimates": ("Estimates", "The parameters that fit all the groups best."),
    "groups": ("Groups", "The score in each group, against the best other model."),
    "subjects": ("Subjects", "The score of each subject, against the best other model."),
}
_USES: dict[ViewName, tuple[str, str]] = {
    "data": ("Replay in Data", "Replay the groups with these parameters, less noise and anchor."),
    "paths": ("Run in Paths", "Simulate the rule with these parameters, less noise and anchor."),
}


class FitDetails(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._store, self._results = view.store, view.results
        self.fitted: Fitted | None = None
        self._drawn: object = None
        self.pages = {
            name: toggle(text, tip, partial(self._show_page, name))
            for name, (text, tip) in _PAGES.items()
        }
        self.close_button = button(
            "Close", "Show the ranking alone.", partial(self._edit, model=None), "link"
        )
        self.message = label("", "muted", True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.prediction, self.pairs = PredictionPlot(), PairedScores()
        self.scores, self.estimates = TablePanel(), TablePanel()
        self.scores.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.method = Choice(
            "Method",
            "The likelihood of each next choice, or the paper's MSD of a replay.",
            list(METHODS.items()),
        )
        self.method.chosen.connect(lambda method: self._edit(method=method))
        self.uses = {
            name: button(text, tip, partial(self._use, name)) for name, (text, tip) in _USES.items()
        }
        self.status = label("", "muted", True)
        self._estimates_page = _stacked(
            (row(label("Fitted by", "muted"), self.method, stretch=1), 0),
            (self.status, 0),
            (self.estimates, 0),
            (hidden_when_presenting(*self.uses.values(), None), 0),
            (QWidget(), 1),
        )
        # In a box layout, a table with a wrapped note would take the room for all its rows.
        self._scores_page = QSplitter(Qt.Orientation.Vertical, handleWidth=0)
        self._scores_page.addWidget(self.pairs)
        self._scores_page.addWidget(self.scores)
        self._scores_page.setSizes([550, 450])
        self._stack = QStackedWidget()
        for shown in (self.message, self.prediction, self._estimates_page, self._scores_page):
            self._stack.addWidget(shown)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(hidden_when_presenting(*self.pages.values(), None, self.close_button))
        layout.addWidget(self._stack, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def _edit(self, **changes: object) -> None:
        self._store.edit_view("fit", **changes)

    def _show_page(self, name: str) -> None:
        self._edit(shown=name)
        self.pages[name].setChecked(True)  # a click on the button that is down must leave it down

    def _use(self, view: ViewName) -> None:
        if self.fitted:
            self._store.set(with_fitted(self._store.scenario, self.fitted, view))

    def show_model(self, ranking: Ranking | None, model: str, stopped: bool) -> None:
        shown, scored = self._store.scenario.fit.shown, scored_of(ranking, model)
        for name, page in self.pages.items():
            page.setChecked(name == shown)
        if why := dict(ranking.left_out if ranking else ()).get(model):
            self._say(f"{title_of(model)} is left out. {why}")
        elif shown == "estimates" and model in RIVALS:
            self._say(f"{title_of(model)} is a plain rival. It has no estimates of its own.")
        elif shown == "estimates":
            self._show_estimates(model)
        elif ranking and scored:
            self._show_scored(ranking, scored)
        else:
            self._say(STOPPED if stopped else f"{title_of(model)} has no score yet.")

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self._stack.setCurrentWidget(self.message)

    def _show_estimates(self, model: str) -> None:
        scenario = self._store.scenario
        method = scenario.fit.method
        request = study_of(scenario, method), model, method
        answer = self._results.ask("Estimating", estimate, *request, keep=True)
        self.fitted = fitted = answer.value
        stopped = estimate.__name__ in self._results.stopped
        self.status.setText(answer.problem or (STOPPED if stopped else "Estimating…"))
        self.status.setVisible(fitted is None)
        self.estimates.setVisible(fitted is not None)
        self.estimates.show_table(estimates_table([fitted]) if fitted else None)
        self.estimates.cells.setVisible(bool(fitted and (fitted.estimates or fitted.totals)))
        self.method.show_value(method)
        for use in self.uses.values():
            use.setVisible(fitted is not None and model in RULES)
        self._stack.setCurrentWidget(self._estimates_page)

    def _show_scored(self, ranking: Ranking, scored: Scored) -> None:
        scenario, both = self._store.scenario, with_yardstick(ranking, scored)
        shown = scenario.fit.shown
        self._stack.setCurrentWidget(self.prediction if shown == "play" else self._scores_page)
        if (drawn := (ranking.study, [s.model for s in both], shown)) == self._drawn:
            return
        self._drawn = drawn
        if shown == "play":
            axis = data_axis(scenario.game, scenario.counts, ranking.study.experiment.one_role)
            self.prediction.show_prediction(ranking, scored, axis)
        else:
            scores = [s.by_group if shown == "groups" else s.by_subject for s in both]
            self.pairs.show_scores([s.title for s in both], scores, shown)
            table = group_table if shown == "groups" else subject_table
            self.scores.show_table(table(ranking, both))


def _stacked(*parts: tuple[QWidget, int]) -> QWidget:
    page = QWidget()
    layout = QVBoxLayout(page)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for widget, stretch in parts:
        layout.addWidget(widget, stretch)
    return page
