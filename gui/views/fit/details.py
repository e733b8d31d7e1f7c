"""One model of a ranking: its predictions, its estimates, and its fit by group and by subject."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QVBoxLayout, QWidget

from core.fitting.estimates import Fitted
from core.fitting.exact import estimate
from core.fitting.models import MIXTURE, RIVALS
from core.fitting.predictions import prediction_of, scored_of, with_yardstick
from core.fitting.ranking import Ranking, Scored
from core.rules.registry import RULES
from core.scenario.requests import shown_study, with_fitted
from core.scenario.scenario import ViewName
from core.tables.fits import METHODS, estimates_table, group_table, subject_table, title_of
from gui.plots.figure import Figure, Line
from gui.plots.legend import Legend
from gui.plots.observed_grid import ObservedGrid, shaded_sets
from gui.plots.path_plot import PathPlot
from gui.theme.series import Axis, data_axis
from gui.views.base import View
from gui.views.fit.paired_scores import PairedScores
from gui.views.shared.requests import STOPPED
from gui.widgets.controls import Choice, button, label
from gui.widgets.layouts import (
    Switch,
    fill,
    hidden_when_presenting,
    one_at_a_time,
    titled,
    vertical,
)
from gui.widgets.table import TablePanel

_PAGES = {
    "play": ("Play", "Each choice as predicted from the periods before, by a fit to others."),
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
        self._edit = partial(view.store.edit_view, "fit")
        self.fitted: Fitted | None = None
        self.pages = Switch(_PAGES, lambda name: self._edit(shown=name))
        self.close_button = button(
            "Close", "Show the ranking alone.", partial(self._edit, model=None), "link"
        )
        self.message = label("", "muted", True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.plot, self.pairs, legend = PathPlot(), PairedScores(), Legend()
        self.heats = ObservedGrid()
        self._plots = one_at_a_time(self.plot, self.heats)
        self._play_page = vertical(legend, (self._plots, 1), spacing=0)
        legend.show_key(None, ("Observed", "Predicted a period ahead"))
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
        self._estimates_page = vertical(
            titled("Fitted by", self.method),
            self.status,
            self.estimates,
            hidden_when_presenting(*self.uses.values(), None),
            (QWidget(), 1),
            spacing=6,
        )
        # In a box layout, a table with a wrapped note would take the room for all its rows.
        self._scores_page = QSplitter(Qt.Orientation.Vertical, handleWidth=0)
        self._scores_page.addWidget(self.pairs)
        self._scores_page.addWidget(self.scores)
        self._scores_page.setSizes([550, 450])
        self._stack = one_at_a_time(
            self.message, self._play_page, self._estimates_page, self._scores_page
        )
        buttons = hidden_when_presenting(*self.pages.values(), None, self.close_button)
        fill(QVBoxLayout(self), buttons, (self._stack, 1))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def _use(self, view: ViewName) -> None:
        if self.fitted:
            self._store.set(with_fitted(self._store.scenario, self.fitted, view))

    def show_model(self, ranking: Ranking | None, model: str, stopped: bool) -> None:
        shown, scored = self._store.scenario.fit.shown, scored_of(ranking, model)
        self.pages.show_value(shown)
        if why := dict(ranking.left_out if ranking else ()).get(model):
            self._say(f"{title_of(model)} is left out. {why}")
        elif shown == "estimates" and model in RIVALS:
            self._say(f"{title_of(model)} is a plain rival. It has no estimates of its own.")
        elif shown == "estimates" and model == MIXTURE:
            self._say("The shares and parameters of a mixture are in the view Kinds.")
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
        request = shown_study(scenario, method), model, method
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
        self._stack.setCurrentWidget(self._play_page if shown == "play" else self._scores_page)
        experiment = ranking.study.experiment
        self._plots.setCurrentWidget(self.heats if shaded_sets(experiment) else self.plot)
        if shown == "play" and shaded_sets(experiment):
            drawn = prediction_of(ranking, scored)
            shape = len(ranking.play), drawn.block, drawn.middles
            self.heats.show_play(
                experiment, *shape, drawn.observed, {scored.title: drawn.predicted}
            )
        elif shown == "play":
            axis = data_axis(scenario.game, scenario.counts, experiment.one_role)
            self.plot.show_figure(_prediction_figure(ranking, scored, axis))
        else:
            scores = [s.by_group if shown == "groups" else s.by_subject for s in both]
            self.pairs.show_scores([s.title for s in both], scores, shown)
            table = group_table if shown == "groups" else subject_table
            self.scores.show_table(table(ranking, both))


def _prediction_figure(ranking: Ranking, scored: Scored, axis: Axis) -> Figure:
    """A model's held-out predictions over the observed play."""
    drawn = prediction_of(ranking, scored)
    lines = tuple(
        Line(series, means[:, series.row], dashed)
        for dashed, means in ((False, drawn.observed), (True, drawn.predicted))
        for series in axis.drawn
    )
    return Figure(scored.title, axis, len(ranking.play), lines, drawn.middles, drawn.block)
