"""Pinning runs and clearing interventions, for the views that plot a simulation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from core.errors import InputError
from core.scenario.pinning import (
    OtherRuns,
    before_intervening,
    pin_name,
    pin_of,
    simulate_other_runs,
    with_pin,
)
from core.scenario.view_settings import Pinned
from core.simulate.paths import Measure, Paths, Simulation
from gui import theme
from gui.plots.figure import ComparisonLine, comparison_pen
from gui.plots.key import Entry, Key
from gui.theme.series import Axis
from gui.views.base import View
from gui.widgets.controls import button
from gui.widgets.layouts import row


class Runs:
    def __init__(self, view: View, simulation: Callable[[], Simulation]) -> None:
        self._view, self._store, self._simulation = view, view.store, simulation
        self.others: OtherRuns | None = None
        self.key = Key("Runs for comparison", one_a_line=True)
        self.pin = button(
            "Pin run", "Keep this run in the plot, to compare others with.", self._pin
        )
        self.unpin = button("Unpin", "Take a pinned run out of the plot.", bool, "menu")
        self.menu = QMenu(self.unpin)
        self.menu.aboutToShow.connect(self._list_pinned)
        self.unpin.setMenu(self.menu)
        self.clear = button(
            "Clear interventions",
            "Let the rule run as it would have.",
            partial(view.store.edit, interventions=()),
            "link",
        )
        self.buttons = row(self.clear, self.pin, self.unpin)

    def _pin(self) -> None:
        scenario = self._store.scenario
        try:
            self._store.set(with_pin(scenario, pin_of(scenario, self._simulation().runs)))
        except InputError as error:
            self._view.failed.emit(error)

    def _list_pinned(self) -> None:
        scenario = self._store.scenario
        self.menu.clear()
        for pin in scenario.pinned:
            action = self.menu.addAction(pin_name(scenario, pin).replace("&", "&&"))
            action.triggered.connect(partial(self._unpin, pin))

    def _unpin(self, pin: Pinned, *_: object) -> None:
        self._store.edit(pinned=tuple(p for p in self._store.scenario.pinned if p != pin))

    def refresh(self) -> None:
        scenario, old = self._store.scenario, before_intervening(self._simulation())
        self.pin.setEnabled(pin_of(scenario, self._simulation().runs) not in scenario.pinned)
        self.unpin.setVisible(bool(scenario.pinned))
        self.clear.setVisible(bool(old))
        entries = [(0, "As it went before the intervention")] if old else []
        entries += [
            (at, f"Pinned: {pin_name(scenario, pin)}") for at, pin in enumerate(scenario.pinned, 1)
        ]
        self.others = None
        if entries:
            game = scenario.unedited or scenario.game
            request = game, scenario.periods, scenario.pinned, old
            answer = self._view.results.ask("Simulating", simulate_other_runs, *request, wait=True)
            self.others = answer.value
            entries = [(0, answer.problem)] if answer.problem else entries
        self.key.show_entries([Entry(name, partial(self._swatch, at), 54) for at, name in entries])

    def _swatch(self, style: int, painter: QPainter, at: QPointF, scale: float) -> None:
        painter.setPen(comparison_pen(theme.INK, style, 2.8 * theme.line_scale(self.key)))
        painter.drawLine(at - QPointF(20 * scale, 0), at + QPointF(20 * scale, 0))

    def beside(self, rule: str) -> list[tuple[int, Paths]]:
        """The other runs to draw in that rule's plot, each with its style."""
        if self.others is None:
            return []
        old = [(0, paths) for paths in self.others.old if paths.rule == rule]
        return [*old, *enumerate(self.others.pinned, 1)]

    def lines(
        self, rule: str, axis: Axis, measure: Measure, until: int | None = None
    ) -> tuple[ComparisonLine, ...]:
        return tuple(
            ComparisonLine(series, paths.curves[measure].mean[series.row, :until], style)
            for style, paths in self.beside(rule)
            for series in axis.drawn
        )
