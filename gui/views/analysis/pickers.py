"""The controls above the Analysis view, and what they ask of the data and of the paper."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.analysis.observed import PERIOD_RANGES, period_slice, periods_title
from core.analysis.published import published_for
from core.data.experiment import Experiment
from core.scenario.requests import request_of
from core.simulate.engine import MAX_PERIODS
from core.tables.analysis.catalogue import tables_for
from core.tables.analysis.printed import is_published
from gui.state.store import Store
from gui.widgets.controls import Choice, label
from gui.widgets.fields import Count
from gui.widgets.layouts import fill, horizontal, row, titled

_CUSTOM = "1-20"


class AnalysisPickers(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._edit = partial(store.edit_view, "analysis")
        ranges = [(name, periods_title(name).capitalize()) for name in PERIOD_RANGES]
        self.table = Choice("Table", "The table or test to show.")
        self.published = Choice("Published", "The paper's treatment whose numbers are shown.")
        self.treatment = Choice("Treatment", "The treatment to analyse.")
        self.factor = Choice("Factor", "Count only some rows, or show a factor's levels apart.")
        self.periods = Choice(
            "Periods", "Each group counts its own periods.", [*ranges, (_CUSTOM, "From … to …")]
        )
        self.first = Count("First period", "The first period that counts.", 1, MAX_PERIODS)
        self.last = Count("Last period", "The last period that counts.", 1, MAX_PERIODS)
        self.table.chosen.connect(lambda name: self._edit(table=name))
        self.published.chosen.connect(
            lambda pick: self._edit(published=pick[0], published_treatment=pick[1])
        )
        self.treatment.chosen.connect(self._pick_treatment)
        self.factor.chosen.connect(self._pick_factor)
        self.periods.chosen.connect(lambda periods: self._edit(periods=periods))
        self.first.valueChanged.connect(lambda n: self._span(n, max(n, self.last.value())))
        self.last.valueChanged.connect(lambda n: self._span(min(n, self.first.value()), n))
        self._paper = titled("Published", self.published)
        self._custom = row(self.first, label("to", "muted"), self.last)
        self._data = horizontal(
            (titled("Treatment", self.treatment), 8),
            (titled("Factor", self.factor), 5),
            (self.periods, 4),
            self._custom,
        )
        top = horizontal((titled("Table", self.table), 1), (row(self._paper), 1))
        fill(QVBoxLayout(self), top, self._data)

    def _span(self, first: int, last: int) -> None:
        self._edit(periods=f"{first}-{last}")

    def _pick_treatment(self, name: str | None) -> None:
        scenario = self._store.scenario.with_view_settings("analysis", every_treatment=name is None)
        if name is not None:
            selection = replace(scenario.selection, treatment=name, group=None)
            scenario = replace(scenario, selection=selection)
        self._store.set(scenario)

    def _pick_factor(self, pick: tuple[tuple[str, str] | None, str | None]) -> None:
        scenario = self._store.scenario.with_selection(level=pick[0], group=None)
        self._store.set(scenario.with_view_settings("analysis", by=pick[1]))

    def refresh(self) -> None:
        scenario = self._store.scenario
        settings, request = scenario.analysis, request_of(scenario)
        paper = published_for(scenario.game)
        self.table.offer(
            [
                (name, f"{kind.title} ({kind.in_paper})" if kind.in_paper else kind.title)
                for name, kind in tables_for(scenario.game).items()
            ]
        )
        self.table.show_value(settings.table)
        self._paper.setVisible(paper is not None and is_published(scenario.game, settings.table))
        if paper:
            options = [
                (("all", ""), "All treatments"),
                *((("one", t), t) for t in paper.treatments),
            ]
            extras = [(("alike", ""), "The treatment like yours"), (("hidden", ""), "Hidden")]
            self.published.offer([extras[0], *options, extras[1]] if request else options)
            self.published.show_value((settings.published, settings.published_treatment))
        self._data.setVisible(request is not None)
        if request is None:
            return
        self._offer(request.experiment)
        self.treatment.show_value(request.treatment)
        self.factor.show_value((request.level, request.by))
        custom = settings.periods not in PERIOD_RANGES
        self.periods.show_value(_CUSTOM if custom else settings.periods)
        self._custom.setVisible(custom)
        if custom:
            span = period_slice(settings.periods)
            self.first.show_value(span.start + 1)
            self.last.show_value(span.stop)

    def _offer(self, experiment: Experiment) -> None:
        levels = experiment.levels()
        self.treatment.offer([*((t, t) for t in experiment.treatments), (None, "All treatments")])
        self.factor.offer(
            [
                ((None, None), "All rows"),
                *(((None, factor), f"By {factor}") for factor in dict(levels)),
                *(((level, None), f"{level[0]}: {level[1] or '(empty)'}") for level in levels),
            ]
        )
        self.factor.setEnabled(bool(levels))
