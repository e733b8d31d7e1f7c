"""The Levels view: what each level plays (Table 3), and their mixture in the data (Table 4)."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from core.fitting.level_fit import FITTED_LEVELS
from core.scenario.view_settings import LevelsSettings
from core.settings import setting_of
from core.tables.levels import (
    LevelReport,
    fit_mixtures,
    level_numbers,
    mixture_numbers,
    mixture_table,
    published_mixtures,
    report_levels,
)
from core.tables.table import Table
from gui.game.pane import Moment
from gui.views.base import View
from gui.views.levels import INFO, PERIODS
from gui.views.levels.level_charts import LevelStrips, MixtureBars
from gui.views.shared.data_parts import data_buttons
from gui.widgets.controls import Choice, ShortLabel, label
from gui.widgets.layouts import (
    Part,
    Switch,
    hidden_when_presenting,
    one_at_a_time,
    row,
    titled,
    vertical,
)
from gui.widgets.setting_controls import count_for
from gui.widgets.table import TablePanel

_MOST_LEVELS = 60  # that the strips have room for
_TREE_BESIDE_MIXTURE = 0.38  # of the window: the table of weights needs the rest
_PAGES = {
    "levels": ("Responses", "What each level plays, as in the paper's Table 3."),
    "mixture": ("Mixture", "The mix of levels that fits the data, as in the paper's Table 4."),
}


class LevelsView(View):
    info = INFO

    def build(self) -> list[Part]:
        self._edit = partial(self.store.edit_view, "levels")
        self._report: LevelReport | None = None
        self.pages = Switch(_PAGES, lambda name: self._edit(shown=name))
        self.highest = count_for(setting_of(LevelsSettings, "highest"))
        self.highest.setMaximum(_MOST_LEVELS)
        self.highest.valueChanged.connect(lambda level: self._edit(highest=level))
        self.periods = Choice(
            "Periods",
            "The periods to fit. The paper fits the first and the last fifty of a long run.",
            [(None, "As in the paper"), *PERIODS],
        )
        self.periods.setMinimumContentsLength(13)
        self.periods.chosen.connect(lambda periods: self._edit(periods=periods))
        self._options = titled("Up to level", self.highest), titled("Periods", self.periods)
        self._stack = one_at_a_time(self._responses_page(), self._mixture_page())
        return [
            hidden_when_presenting(*self.pages.values(), None, *self._options),
            (self._stack, 1),
        ]

    def _responses_page(self) -> QWidget:
        self.strips, self.reason, self.table = LevelStrips(), ShortLabel("small"), TablePanel()
        for source in (self.strips.picked, self.table.row_clicked):
            source.connect(lambda level: self.cursor_picked.emit(level + 1))
        return vertical((self.strips, 1), self.reason, (self.table, 2), None)

    def _mixture_page(self) -> QWidget:
        self.bars, self.mixtures, self.hint = MixtureBars(), TablePanel(), label("", "muted", True)
        self.mixtures.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.open_button, self.sample_button = buttons = data_buttons(self, open_role="")
        self._invitation = row(self.hint, hidden_when_presenting(*buttons), stretch=0)
        return vertical(self._invitation, self.bars, (self.mixtures, 1), None)

    def set_presenting(self, presenting: bool) -> None:
        super().set_presenting(presenting)
        self.reason.set_lines(2 if presenting else 1)  # an audience sees no tool tip

    def refresh(self) -> None:
        scenario = self.store.scenario
        game, settings = scenario.tree, scenario.levels
        mixture = settings.shown == "mixture"
        self.pages.show_value(settings.shown)
        self._stack.setCurrentIndex(int(mixture))
        self._options[0].setVisible(not mixture)
        self._options[1].setVisible(mixture and scenario.experiment is not None)
        self.highest.show_value(settings.highest)
        self.periods.show_value(settings.periods)
        request = (game, scenario.counts, settings.highest)
        answer = self.results.ask("Finding levels", report_levels, *request, wait=True)
        self._report = report = answer.value
        if mixture:
            self._show_mixtures()
        else:
            self.strips.show_levels(report.levels if report else None, self.axis_for())
            self.table.show_table(report.table if report else None)

    def _show_mixtures(self) -> None:
        scenario = self.store.scenario
        mixtures, experiment = published_mixtures(scenario.tree), scenario.experiment
        hint = "Open an experiment's data to fit the mixture of levels 0 to 3."
        if experiment:
            request = (experiment, scenario.levels.periods, scenario.seed)
            answer = self.results.ask("Fitting levels", fit_mixtures, *request)
            mixtures, hint = (*(answer.value or ()), *mixtures), answer.problem
        elif mixtures:
            hint = "These are the paper's estimates. Open data to see its own beside them."
        self.hint.setText(hint)
        self._invitation.setVisible(bool(hint))
        self.bars.show_mixtures(mixtures)
        self.mixtures.setVisible(bool(mixtures))
        self.mixtures.show_table(mixture_table(scenario.tree, mixtures))

    @property
    def length(self) -> int:
        settings = self.store.scenario.levels
        count = settings.highest + 1
        return min(count, FITTED_LEVELS) if settings.shown == "mixture" else count

    def show_cursor(self, position: int) -> None:
        level = min(position, self.length) - 1
        self.strips.show_level(level)
        self.table.cells.highlight(level)
        self.reason.setText(self._report.reasons[level] if self._report else "")

    def numbers(self) -> Table | None:
        if self.store.scenario.levels.shown == "mixture":
            return mixture_numbers(self.bars.mixtures) if self.bars.mixtures else None
        return level_numbers(self._report.levels, self.axis_for().rows) if self._report else None

    def moment(self, position: int) -> Moment:
        if self._report is None:
            return Moment()
        levels, level = self._report.levels, min(position, self.length) - 1
        caption = f"Level {level} plays. The best responses to it make level {level + 1}."
        play, outcomes = levels.profiles[:, level], levels.outcomes[:, level]
        widest = _TREE_BESIDE_MIXTURE if self.store.scenario.levels.shown == "mixture" else 0.0
        return Moment(caption, play, outcomes, explained=True, widest=widest)
