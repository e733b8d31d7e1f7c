"""The Fit view: every model ranked out of sample, and a closer look at one of them."""

from PySide6.QtWidgets import QWidget

from core.data.experiment import is_synthetic
from core.fitting.models import RIVALS
from core.fitting.predictions import predicted_in, scored_of
from core.fitting.ranking import Ranking, Scored, rank_models
from core.fitting.study import Study
from core.scenario.requests import shown_study
from core.scenario.view_settings import FitSettings
from core.settings import setting_of
from core.tables.fits import fit_numbers, left_out_notes
from core.tables.table import Table
from gui.game.pane import Moment
from gui.plots.observed_grid import shaded_sets
from gui.state.results import Answer
from gui.theme.series import data_axis
from gui.views.fit import INFO
from gui.views.fit.details import FitDetails
from gui.views.fit.ranking_chart import RankingChart
from gui.views.shared.data_parts import ExperimentView, with_treatment
from gui.views.shared.requests import STOPPED
from gui.widgets.controls import Choice, ShortLabel, label, toggle
from gui.widgets.layouts import (
    HIDDEN_WHEN_PRESENTING,
    horizontal,
    row,
    titled,
    vertical,
)
from gui.widgets.setting_controls import choice_for

_PICK = "Click a model for more."
_SETTINGS = ("initial", "anchor", "mixture")


class FitView(ExperimentView):
    info = INFO
    promise = "You will see which model best predicts people that it was not fitted to."

    def _workspace(self) -> QWidget:
        self.ranking: Ranking | None = None
        tip = "One set of parameters for all treatments. Each is predicted from the others."
        self.pooled = toggle("Pooled", tip, self._toggle_pooled)
        self.start, self.anchor, self.mixture = map(self._control_for, _SETTINGS)
        self.headline = ShortLabel("heading")
        self.verdict, self.notes = label("", "muted", True), label("", "small", True)
        self.left_out = label("", "small", True)
        self.chart, self.details = RankingChart(), FitDetails(self)
        self.chart.picked.connect(lambda model: self.store.edit_view("fit", model=model))
        self.details.plot.period_picked.connect(self.cursor_picked)
        self.details.heats.period_picked.connect(self.cursor_picked)
        data = horizontal(
            (titled("Treatment", row(self.treatment, self.pooled, stretch=0)), 10),
            (titled("Factor", self.level), 5),
        )
        settings = horizontal(
            (titled("Start", self.start), 5),
            (titled("Anchor", self.anchor), 5),
            (titled("Mixture", self.mixture), 5),
        )
        pickers = vertical(data, settings, spacing=3)
        pickers.setContentsMargins(0, 0, 0, 2)
        for part in (pickers, self.notes):
            part.setObjectName(HIDDEN_WHEN_PRESENTING)
        heading = row(self.headline, self.badge, stretch=0)
        body = horizontal((self.chart, 8), (self.details, 10))
        below = self.left_out, self.notes
        return vertical(pickers, heading, self.verdict, (body, 1), *below, spacing=3)

    def _control_for(self, name: str) -> Choice:
        control = choice_for(setting_of(FitSettings, name))
        control.chosen.connect(lambda value: self.store.edit_view("fit", **{name: value}))
        return control

    def _toggle_pooled(self) -> None:
        self.store.edit_view("fit", pooled=not self.store.scenario.fit.pooled)

    def refresh(self) -> None:
        super().refresh()
        scenario = self.store.scenario
        study, model, self.ranking = shown_study(scenario), scenario.fit.model, None
        if study is None:
            return
        self.treatment.setEnabled(not study.pooled)
        self.pooled.setVisible(self.treatment.count() > 1)
        self.pooled.setChecked(bool(study.pooled))
        self.start.show_value(study.initial)
        self.anchor.show_value(study.anchor)
        self.mixture.show_value(scenario.fit.mixture)
        self.badge.setVisible(is_synthetic(study.treatment))
        asked = study, None, tuple(RIVALS), scenario.kinds.models if scenario.fit.mixture else ()
        answer: Answer[Ranking] = self.results.ask("Ranking models", rank_models, *asked, keep=True)
        self.ranking, stopped = answer.value, rank_models.__name__ in self.results.stopped
        self._say(study, answer.problem, stopped)
        self.chart.show_ranking(self.ranking, model)
        self.details.setVisible(model is not None and not answer.problem)
        if model is not None and not answer.problem:
            self.details.show_model(self.ranking, model, stopped)

    def _say(self, study: Study, problem: str, stopped: bool) -> None:
        ranking, scenario = self.ranking, self.store.scenario
        first, _, rest = (ranking.summary if ranking else "").partition(". ")
        if problem:
            has_more = self.treatment.count() > 1 or self.level.isEnabled()
            first = "There is no ranking"
            rest = f"{problem} Pick another treatment or factor." if has_more else problem
        elif stopped:
            first, rest = first or "There is no ranking", f"{STOPPED} {rest}"
        self.headline.setText(first or "Ranking the models…")
        self.verdict.setText(with_treatment(rest, study.treatment, study.level))
        self.left_out.setText(" ".join(left_out_notes(ranking)) if ranking else "")
        self.left_out.setVisible(bool(self.left_out.text()))
        hint = [] if scenario.fit.model else [_PICK]
        notes = [*ranking.notes, ranking.miss_note, *hint] if ranking else []
        self.notes.setText(" ".join(filter(None, notes)))

    @property
    def _played(self) -> Scored | None:
        """The model whose predictions are plotted against the periods."""
        settings = self.store.scenario.fit
        return scored_of(self.ranking, settings.model) if settings.shown == "play" else None

    @property
    def length(self) -> int:
        return len(scored.play) if (scored := self._played) else 0

    def show_cursor(self, period: int) -> None:
        self.details.plot.show_cursor(period)
        self.details.heats.show_cursor(period)

    def moment(self, period: int) -> Moment:
        if self.ranking is None or self.ranking.study.pooled or (scored := self._played) is None:
            return Moment()
        period = min(period, self.length)
        if (predicted := predicted_in(self.ranking, scored, period)) is None:
            return Moment(f"Not every move is predicted in period {period:,}")
        whose = " of synthetic data" if is_synthetic(self.ranking.study.treatment) else ""
        return Moment(f"Mean prediction{whose}, period {period:,}", *predicted)

    def numbers(self) -> Table | None:
        if (ranking := self.ranking) is None or not ranking.scored:
            return None
        scenario = self.store.scenario
        axis = data_axis(scenario.game, scenario.counts, ranking.study.experiment.one_role)
        rows = axis.every_row if shaded_sets(ranking.study.experiment) else axis.rows
        return fit_numbers(ranking, scenario.fit, rows)
