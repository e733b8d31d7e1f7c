"""The rows of the parameters panel that set where play starts."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker

from core.game.numbers import plain_number, plain_whole_number
from core.rules.parameters import Parameter
from core.scenario.ranges import PERIODS, PROBABILITY, SPREAD
from core.scenario.scenario import Scenario
from core.simulate.population import Profile
from gui import theme
from gui.state.store import Store
from gui.theme.series import Axis, Series, axis_of
from gui.widgets.controls import Choice, Count, SliderField, label, row
from gui.widgets.form import Form

_STARTS_A_PAGE = 6
_LONGEST_NAME = 20


def in_paths(scenario: Scenario) -> bool:
    return scenario.view in ("paths", "space", "hand")


def with_rule(scenario: Scenario) -> bool:
    return scenario.view != "equilibria"


def in_data(scenario: Scenario) -> bool:
    return scenario.view == "data"


def _shortened(text: str) -> str:
    """The set's number and the action tell the sliders apart, so the player's name gives way."""
    if len(text) <= _LONGEST_NAME:
        return text
    rest = re.search(r" \(\d+\)(: .*)?$|: .*$", text)
    tail = rest[0] if rest else ""
    tail = tail if len(tail) <= _LONGEST_NAME - 5 else f"{tail[: _LONGEST_NAME - 6]}…"
    return f"{text[: _LONGEST_NAME - 1 - len(tail)]}…{tail}"


def typed_value(parameter: Parameter, text: str) -> float:
    return parameter.parse(text)


class StartsForm(Form):
    def __init__(self, store: Store, studied: Callable[[], Profile]) -> None:
        """`studied` gives the profile on the tree in the Equilibria view."""
        super().__init__(store)
        self._axis: Axis | None = None
        self._on_page: tuple[Series, ...] = ()
        self._studied = studied

    def _field(self, parameter: Parameter) -> SliderField:
        plain = plain_whole_number if parameter is PERIODS else plain_number
        field = SliderField(parameter.stops, parameter.show, plain)
        field.describe(parameter.title, parameter.meaning)
        return field

    def _add_start(self) -> None:
        self.start_mode = Choice(
            "Start",
            "Strangers and partners differ only if subjects start apart, or draw their actions.",
            [("common", "Common"), ("each", "Per subject"), ("spread", "Spread by the seed")],
        )
        self.bind(self.start_mode, lambda s: s.population.mode, Scenario.with_start_mode)
        self.subject = Choice("Subject", "Whose start the sliders set, in each role.")
        self.bind(self.subject, lambda s: s.edited_subject, lambda s, at: replace(s, subject=at))
        self.page = Count("Page", "This game has more starts than fit here.", 1, 1)
        self.page.setPrefix("Page ")
        self.page.valueChanged.connect(self._name_starts)
        self.add("Start", row(self.start_mode, self.subject), in_paths)
        self.add(None, label("Try any profile", "heading"), lambda s: not with_rule(s))
        self.add("", self.page, lambda s: not in_data(s) and self.page.maximum() > 1)
        self.starts, self._start_names = [], []
        for at in range(_STARTS_A_PAGE):
            field = SliderField(PROBABILITY.stops, PROBABILITY.show)
            self.bind(field, partial(self._read_start, at), partial(self._write_start, at))
            self._start_names.append(self.add("", field, partial(self._has_start, at)))
            self.starts.append(field)
        self.spread = self._field(SPREAD)
        self.add(SPREAD.title, self.spread, lambda s: in_paths(s) and s.population.mode == "spread")
        self.bind(
            self.spread,
            lambda s: s.population.spread,
            lambda s, text: s.with_population(spread=typed_value(SPREAD, text)),
        )

    def _has_start(self, at: int, scenario: Scenario) -> bool:
        return not in_data(scenario) and at < len(self._on_page)

    def _read_start(self, at: int, scenario: Scenario) -> float:
        series = self._on_page
        profile = scenario.edited_start if with_rule(scenario) else self._studied()
        return profile[series[at].row] if at < len(series) else 0.0

    def _write_start(self, at: int, scenario: Scenario, text: str) -> Scenario:
        if not with_rule(scenario):
            scenario = scenario.with_view_settings("equilibria", profile=self._studied())
        return scenario.with_start(self._on_page[at].row, typed_value(PROBABILITY, text))

    def _name_starts(self) -> None:
        assert self._axis is not None
        axis = self._axis
        self._on_page = axis.some((self.page.value() - 1) * _STARTS_A_PAGE, _STARTS_A_PAGE)
        for series, name, field in zip(self._on_page, self._start_names, self.starts, strict=False):
            text = series.label
            name.setText(_shortened(text))
            theme.colour_control(name, series.colour)
            field.describe(f"Start of {text}", f"{axis.title} in period 1: {text}", series.colour)
        super().refresh()

    def profile_height(self) -> int:
        rows = 1.5 + len(self._on_page) + (self.page.maximum() > 1)
        return round(rows * (self.starts[0].sizeHint().height() + self.grid.verticalSpacing()))

    def _follow_starts(self) -> bool:
        """Whether the sliders now stand for other actions."""
        scenario, population = self.store.scenario, self.store.scenario.population
        self.subject.offer([(at, f"Subject {at + 1}") for at in range(population.subjects)])
        self.subject.setVisible(population.mode == "each")
        axis = axis_of(scenario.game, scenario.counts, "probabilities")
        if axis is not self._axis:
            self._axis = axis
            pages = max(1, -(-axis.count // _STARTS_A_PAGE))
            with QSignalBlocker(self.page):
                self.page.setMaximum(pages)
            self.page.setSuffix(f" of {pages:,}")
            self._name_starts()
            return True
        return False
