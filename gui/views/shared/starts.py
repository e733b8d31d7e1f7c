"""The rows of the parameters panel that set where play starts."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QSignalBlocker

from core.arrays import Floats
from core.game.mixture_shapes import many_action_sets
from core.scenario.ranges import PROBABILITY
from core.scenario.scenario import Scenario
from core.simulate.population import MAX_SUBJECTS
from gui import theme
from gui.state.store import Store
from gui.theme.series import Axis, Series, axis_of
from gui.views.base import View
from gui.views.info import Rows
from gui.views.shared.mixture_rows import MixtureRows
from gui.views.shared.refusing import refusing
from gui.widgets.controls import Choice, label
from gui.widgets.fields import Count, SliderField
from gui.widgets.form import Form
from gui.widgets.layouts import row, vertical

_STARTS_A_PAGE = 6
_LONGEST_LINE = 20


def _wrapped(text: str) -> str:
    """A long name takes two lines: the player, and then what tells their sliders apart."""
    if len(text) <= _LONGEST_LINE:
        return text
    player, *rest = re.split(r"[,:] ", text, maxsplit=1)
    return "\n".join(_shortened(line) for line in (player, *rest))


def _shortened(line: str) -> str:
    """The end says most: the last move before the set, and the action."""
    return line if len(line) <= _LONGEST_LINE + 4 else f"{line[:6]}…{line[3 - _LONGEST_LINE :]}"


class StartsForm(Form):
    def __init__(self, store: Store, open_view: Callable[[], View]) -> None:
        super().__init__(store)
        self._axis: Axis | None = None
        self._on_page: tuple[Series, ...] = ()
        self._open_view = open_view

    def wants(self, *groups: Rows) -> bool:
        """Whether the open view has declared any of these."""
        return not set(groups).isdisjoint(self._open_view().parameters)

    def when(self, *groups: Rows) -> Callable[[Scenario], bool]:
        return lambda _: self.wants(*groups)

    def _add_start(self) -> None:
        self.start_mode = Choice(
            "Start",
            "Strangers and partners differ only if subjects start apart, or draw their actions.",
            [("common", "Common"), ("each", "Per subject"), ("spread", "Spread by the seed")],
        )
        self.bind(self.start_mode, lambda s: s.population.mode, Scenario.with_start_mode)
        self.subject = Choice("Subject", "Whose start is set below, in each role.")
        self.bind(self.subject, lambda s: s.edited_subject, lambda s, at: replace(s, subject=at))
        self.page = Count("Page", "This game has more starts than fit here.", 1, 1)
        self.page.setPrefix("Page ")
        self.page.valueChanged.connect(self._name_starts)
        self.add("Start", row(self.start_mode, self.subject), self.when("simulation"))
        self.add(None, label("Try any profile", "heading"), self.when("profile"))
        self.add("", self.page, lambda s: self._has_start(0, s) and self.page.maximum() > 1)
        self.starts, self._start_names = [], []
        for at in range(_STARTS_A_PAGE):
            field = SliderField(PROBABILITY.stops, PROBABILITY.show)
            self.bind(field, partial(self._read_start, at), partial(self._write_start, at))
            self._start_names.append(self.add("", field, partial(self._has_start, at)))
            self.starts.append(field)
        self._holder = vertical()
        self.add(None, self._holder, self._has_mixture)
        self.spread = self.add_setting(
            "population.spread",
            lambda s: self.wants("simulation") and s.population.mode == "spread",
        )

    @cached_property
    def mixture(self) -> MixtureRows:
        """In place of the sliders, where the actions are many."""
        rows = MixtureRows(lambda: (self.store.scenario.game, np.array(self._open_view().profile)))
        rows.edited.connect(self._write_mixture)
        self._holder.layout().addWidget(rows)  # type: ignore[union-attr]
        return rows

    def _has_mixture(self, scenario: Scenario) -> bool:
        return self.wants("simulation", "profile") and bool(many_action_sets(scenario.game))

    def _write_mixture(self, profile: Floats) -> None:
        with refusing(self.refused):
            self.store.set(self._open_view().with_profile(profile))

    def _has_start(self, at: int, scenario: Scenario) -> bool:
        is_wanted = at < len(self._on_page) and self.wants("simulation", "profile")
        return is_wanted and not many_action_sets(scenario.game)

    def _read_start(self, at: int, _: Scenario) -> float:
        series = self._on_page
        return self._open_view().profile[series[at].row] if at < len(series) else 0.0

    def _write_start(self, at: int, _: Scenario, text: str) -> Scenario:
        return self._open_view().with_probability(self._on_page[at].row, PROBABILITY.parse(text))

    def _name_starts(self) -> None:
        assert self._axis is not None
        axis = self._axis
        self._on_page = axis.some((self.page.value() - 1) * _STARTS_A_PAGE, _STARTS_A_PAGE)
        for series, name, field in zip(self._on_page, self._start_names, self.starts, strict=False):
            text = series.label
            name.setText(_wrapped(text))
            theme.colour_control(name, series.colour)
            field.describe(f"Start of {text}", f"{axis.title} in period 1: {text}", series.colour)
        super().refresh()

    def most_height(self) -> int | None:
        """With only a profile to set, the panel leaves the rest of the side to the tree."""
        if not self.wants("profile"):
            return None
        field, gap = self.starts[0].sizeHint().height(), self.grid.verticalSpacing()
        if self._has_mixture(self.store.scenario):
            return round(self.mixture.sizeHint().height() + 1.5 * (field + gap))
        names = self._start_names[: len(self._on_page)]
        sliders = sum(max(field, name.sizeHint().height()) + gap for name in names)
        return round(sliders + (1.5 + (self.page.maximum() > 1)) * (field + gap))

    def _follow_starts(self) -> bool:
        """Whether the sliders now stand for other actions."""
        scenario, population = self.store.scenario, self.store.scenario.population
        if population.mode == "each":
            count = min(population.subjects * scenario.game.seats_a_role, MAX_SUBJECTS)
            self.subject.offer([(at, f"Subject {at + 1}") for at in range(count)])
        if self._has_mixture(scenario):
            self.mixture.refresh()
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
