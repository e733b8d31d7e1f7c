"""One person's play against each kind's prediction."""

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.analysis.comparison import block_middles
from core.arrays import Floats
from core.fitting.mixture.kinds import Mixture
from core.fitting.mixture.people import SubjectPlay, subject_play
from core.game.formula.game import NumberGame
from core.tables.kinds import drawn_means, subject_title
from gui import theme
from gui.plots.area import Zoom
from gui.plots.figure import Figure, Line
from gui.plots.legend import Legend
from gui.plots.path_plot import PathPlot
from gui.theme.series import Axis, Series, data_axis
from gui.views.base import View
from gui.views.kinds.subjects_chart import kind_series
from gui.views.shared.requests import STOPPED
from gui.widgets.controls import Choice, ShortLabel
from gui.widgets.layouts import fill, hidden_when_presenting, horizontal, row


class SubjectPage(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._store, self._results = view.store, view.results
        self.play: SubjectPlay | None = None
        self.heading, self.legend = ShortLabel("heading"), Legend()
        self.action = Choice("Action", "Which of the subject's actions is plotted.")
        self.action.chosen.connect(lambda at: view.store.edit_view("kinds", row=at))
        zoom = Zoom()
        self.choices, self.evidence = self.plots = PathPlot(zoom), PathPlot(zoom)
        for plot in self.plots:
            plot.period_picked.connect(view.cursor_picked)
        top = row(self.heading, hidden_when_presenting(self.action), stretch=0)
        plots = horizontal((self.choices, 3), (self.evidence, 2), spacing=0)
        fill(QVBoxLayout(self), top, self.legend, (plots, 1), spacing=0)

    def show_subject(self, mixture: Mixture, subject: int) -> None:
        answer = self._results.ask("Predicting", subject_play, mixture, subject, wait=True)
        self.play, title = answer.value, subject_title(mixture, subject)
        stopped = STOPPED if subject_play.__name__ in self._results.stopped else ""
        self.heading.setText(". ".join(filter(None, (title, answer.problem or stopped))))
        if (play := self.play) is None:
            for plot in self.plots:
                plot.show_axes(None)
            return
        kinds, periods = kind_series(mixture), len(play.observed)
        observed = Series(len(kinds), "Observed", theme.INK, 0)
        title, low, high, values = self._plotted(
            mixture, np.array([*play.predicted, play.observed])
        )
        block = 1
        if not isinstance(mixture.study.experiment.game, NumberGame):
            block, values = drawn_means(values)
        middles = block_middles(periods, block) if block > 1 else None
        title += f", means of {block} periods" if block > 1 else ""
        axis = Axis("Predicted a period ahead", low, high, (*kinds, observed))
        lines = tuple(Line(series, values[series.row]) for series in (observed, *kinds))
        self.choices.show_figure(Figure(title, axis, periods, lines, middles, block, False))
        self.legend.show_key(Axis("Play and predictions", 0, 1, (observed, *kinds)))
        found = tuple(series for series in kinds if mixture.kinds[series.row] in mixture.possible)
        lines = tuple(Line(series, play.probabilities[:, series.row]) for series in found)
        self.evidence.setVisible(len(found) > 1)
        axis = Axis("Probability", 0, 1, found)
        self.evidence.show_figure(
            Figure("Their kind, so far", axis, periods, lines, labelled=False)
        )

    def _plotted(self, mixture: Mixture, plays: Floats) -> tuple[str, float, float, Floats]:
        """The title, the ends and the lines: of the mean number, or of one of their actions."""
        scenario, experiment = self._store.scenario, mixture.study.experiment
        if isinstance(game := experiment.game, NumberGame):
            self.action.hide()
            low, high = game.numbers[[0, -1]].tolist()
            return "Number, and predicted mean", low, high, plays @ game.numbers
        axis = data_axis(game, scenario.counts, experiment.one_role)
        is_theirs = ~np.isnan(plays[-1]).all(axis=0)
        labels = {series.row: series.label for series in axis.lines if is_theirs[series.row]}
        self.action.offer(list(labels.items()))
        self.action.fit_to_options(22)
        self.action.setVisible(len(labels) > 1)
        at = next(iter(labels), int(is_theirs.argmax()))
        at = scenario.kinds.row if scenario.kinds.row in labels else at
        self.action.show_value(at)
        title = labels[at] if len(labels) > 1 else f"Probability of {game.row_names[at]}"
        return title, 0.0, 1.0, plays[..., at]
