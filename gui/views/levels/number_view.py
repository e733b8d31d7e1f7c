"""Levels for a game of numbers: what each level picks, and mixtures of levels beside the data."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from core.arrays import Floats
from core.game.formula.game import NumberGame
from core.game.formula.places import nearest_place, place_of
from core.game.numbers import parse_number
from core.scenario.view_settings import LevelsSettings
from core.settings import setting_of
from core.solve.levels import MOST_TAU, Levels
from core.tables.levels import level_numbers
from core.tables.profiles import profile_table
from core.tables.symmetric import fitted_levels, hierarchy_play, levels_with_reasons
from core.tables.table import Table
from gui import theme
from gui.game.pane import Moment
from gui.plots.axes import Scale, whole_numbers
from gui.plots.distribution import ActionAxis, Distribution
from gui.plots.heat_map import Heat, HeatMap
from gui.plots.histogram import Histogram
from gui.views.base import View
from gui.views.info import Rows
from gui.views.levels import INFO, PERIODS
from gui.views.shared.observed import observed
from gui.views.shared.refusing import refusing
from gui.views.shared.requests import STOPPED
from gui.widgets.controls import Choice, ShortLabel
from gui.widgets.fields import SliderField
from gui.widgets.layouts import Part, Switch, hidden_when_presenting, row, titled
from gui.widgets.setting_controls import choice_for, count_for

_PAGES = {
    "levels": ("Responses", "What each level picks against the one below."),
    "mixture": ("Mixture", "A cognitive hierarchy, and the mix of levels that fits the data."),
}
_TAUS = [tenths / 10 for tenths in range(round(10 * MOST_TAU) + 1)]


class LevelsNumberView(View):
    info = INFO

    def build(self) -> list[Part]:
        self._edit = partial(self.store.edit_view, "levels")
        self._levels: Levels | None = None
        self._reasons: tuple[str, ...] = ()
        self._mixtures: list[Distribution] = []
        self._observed: list[Distribution] = []
        self.pages = Switch(_PAGES, lambda name: self._edit(shown=name))
        self.map, self.histogram = HeatMap("What each level picks"), Histogram()
        self.map.picked.connect(lambda level: self.cursor_picked.emit(round(level) + 1))
        self.reason = ShortLabel("small")
        self.reason.set_lines(2)
        return [*self._controls(), (self.map, 3), (self.histogram, 2), self.reason]

    def _controls(self) -> list[QWidget]:
        self.zero = choice_for(setting_of(LevelsSettings, "zero"))
        self.zero.setMinimumContentsLength(13)
        self.zero.chosen.connect(lambda zero: self._edit(zero=zero))
        self.highest = count_for(setting_of(LevelsSettings, "highest"))
        self.highest.valueChanged.connect(lambda level: self._edit(highest=level))
        self.periods = Choice("Periods", "The periods of the data that are shown.", PERIODS)
        self.periods.setMinimumContentsLength(11)
        self.periods.chosen.connect(lambda periods: self._edit(periods=periods))
        self.number, self.tau = (SliderField(_TAUS, "{:.15g}".format) for _ in range(2))
        self.number.describe("Level 0's number", "The number that level 0 picks.")
        self.number.entered.connect(partial(self._enter, "number"))
        self.tau.describe("Mean level", setting_of(LevelsSettings, "tau").meaning)
        self.tau.entered.connect(partial(self._enter, "tau"))
        self._highest, self._periods = titled("Up to", self.highest), titled("Data", self.periods)
        self._number = row(self.number)  # it keeps its room while the slider is hidden
        self._tau = titled("Mean level", self.tau)
        return [
            hidden_when_presenting(*self.pages.values(), None, self._highest, self._periods),
            row(titled("Level 0", self.zero), self._number, stretch=1),
            self._tau,
        ]

    def _enter(self, name: str, text: str) -> None:
        with refusing(self.refused):
            game, value = self.store.scenario.game, float(parse_number(text, name))
            if name == "tau":
                self._edit(tau=setting_of(LevelsSettings, "tau").check(value))
            elif isinstance(game, NumberGame):
                self._edit(number=float(game.numbers[place_of(game, value, name)]))
        self.refresh()  # the field shows the value in force

    @property
    def parameters(self) -> tuple[Rows, ...]:
        return ("simulation",) if self.store.scenario.levels.zero == "start" else ()

    def _level_zero(self, game: NumberGame) -> Floats:
        settings = self.store.scenario.levels
        place = -1 if settings.number is None else nearest_place(game, settings.number)
        self.number.set_stops(game.numbers.tolist())
        self.number.show_value(float(game.numbers[place]))
        if settings.zero == "start":
            return np.array(self.store.scenario.edited_start)
        return np.eye(game.grid.count)[place] if settings.zero == "number" else game.uniform()

    def refresh(self) -> None:
        scenario = self.store.scenario
        game, settings, is_mixture = scenario.game, scenario.levels, self._is_mixture
        assert isinstance(game, NumberGame)
        self.pages.show_value(settings.shown)
        self.zero.show_value(settings.zero)
        self.highest.show_value(settings.highest)
        self.periods.show_value(settings.periods or "all")
        self.tau.show_value(settings.tau)
        self.number.setVisible(settings.zero == "number")
        self._periods.setVisible(scenario.experiment is not None)
        self._tau.setVisible(is_mixture)
        self._highest.setVisible(not is_mixture)
        self.map.setVisible(not is_mixture)
        self._observed = observed(self, settings.periods or "all")
        zero = tuple(self._level_zero(game).tolist())
        if is_mixture:
            self._show_mixtures(game, zero)
        else:
            self._show_levels(game, zero)

    @property
    def _is_mixture(self) -> bool:
        return self.store.scenario.levels.shown == "mixture"

    def _waiting(self, job: str, problem: str) -> str:
        return problem or (STOPPED if job in self.results.stopped else "Finding the levels…")

    def _show_levels(self, game: NumberGame, zero: tuple[float, ...]) -> None:
        highest = self.store.scenario.levels.highest
        request = levels_with_reasons, game, highest, zero
        answer = self.results.ask("Finding levels", *request, wait=True)
        self._levels, self._reasons = answer.value or (None, ())
        if self._levels is None:
            self.map.show_heat(None)
            self.histogram.show_axes(None)
            self.reason.setText(self._waiting(levels_with_reasons.__name__, answer.problem))
            return
        across = Scale("Level", -0.5, highest + 0.5, whole_numbers, least=3)
        play, x = Distribution("Level-k", self._levels.profiles), np.arange(highest + 1.0)
        self.map.show_heat(Heat(play.label, ActionAxis(game), across, x, play))

    def _show_mixtures(self, game: NumberGame, zero: tuple[float, ...]) -> None:
        scenario, settings = self.store.scenario, self.store.scenario.levels
        request = hierarchy_play, game, settings.tau, zero
        answer = self.results.ask("Finding levels", *request, wait=True)
        self._mixtures = []
        if answer.value is None:
            self.histogram.show_axes(None)
            self.reason.setText(self._waiting(hierarchy_play.__name__, answer.problem))
            return
        self._mixtures.append(Distribution("Hierarchy", answer.value, bool(self._observed)))
        words = (
            f"In a cognitive hierarchy each level answers the mix of those below it. With a mean "
            f"level of {settings.tau:g}, the mean number is {game.numbers @ answer.value:z.4g}."
        )
        if self._observed:
            selection, periods = scenario.selection, settings.periods or "all"
            data = game, scenario.experiment, selection.treatment, selection.level, periods
            fit = self.results.ask("Fitting levels", fitted_levels, *data, zero, scenario.seed)
            words = fit.problem or words
            if fit.value:
                play, words = fit.value
                self._mixtures.append(Distribution("Fitted levels", play, True, theme.ACCENT))
        shown = [*self._observed, *self._mixtures]
        title = "Mixtures" if shown[1:] else "Cognitive hierarchy"
        self.histogram.show_distributions(title, ActionAxis(game), shown)
        self.reason.setText(words)

    @property
    def length(self) -> int:
        return 0 if self._is_mixture else self.store.scenario.levels.highest + 1

    def show_cursor(self, position: int) -> None:
        if self._is_mixture or self._levels is None:
            return
        level, levels = min(position, self.length) - 1, self._levels
        title, data = f"Level {level}", self._observed
        shown = [*data, Distribution(title, levels.profiles[:, level], dashed=bool(data))]
        self.map.show_cursor(level)
        self.histogram.show_distributions(title, ActionAxis(levels.game), shown)
        self.reason.setText(f"{self._reasons[level]} {levels.summary}")

    def numbers(self) -> Table | None:
        if not self._is_mixture:
            return level_numbers(self._levels) if self._levels else None
        series = [(each.label.lower(), each.shares) for each in (*self._observed, *self._mixtures)]
        table = profile_table(self.store.scenario.game, "series", series)
        return replace(table, synthetic=self.shows_synthetic) if self._mixtures else None

    def moment(self, position: int) -> Moment:
        if self._is_mixture:
            return (
                Moment("Cognitive hierarchy", self._mixtures[0].shares)
                if self._mixtures
                else Moment()
            )
        if self._levels is None:
            return Moment()
        level = min(position, self.length) - 1
        caption = f"Level {level} plays. The best responses to it make level {level + 1}."
        return Moment(caption, self._levels.profiles[:, level])
