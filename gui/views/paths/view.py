"""The Paths view: each rule's simulation, beside the equilibrium sets."""

from dataclasses import replace
from typing import get_args

import numpy as np

from core.analysis.marks import Marks
from core.arrays import Floats
from core.game.formula.game import NumberGame
from core.game.mixture_shapes import many_action_sets
from core.game.tree import Game
from core.simulate.paths import BAND, Measure, Paths, Simulated, Simulation
from core.simulate.rounding import rounding_note
from core.tables.table import Table
from gui.game.pane import Moment
from gui.game.tree.handles import Grip
from gui.plots.distribution import ActionAxis
from gui.plots.distribution_grid import DistributionGrid
from gui.plots.equilibrium_strip import columns_note, sets_to_mark, too_many_note
from gui.plots.figure import Figure, Line
from gui.plots.grid import PlotGrid
from gui.plots.legend import Legend
from gui.theme.series import Axis, mean_axis
from gui.views.base import View
from gui.views.paths import INFO
from gui.views.paths.heats import heat_note, heats_of
from gui.views.paths.panels import panels_of
from gui.views.shared.differences import difference_link, is_papers_game
from gui.views.shared.requests import ask_for_marks, ask_for_paths, ask_for_symmetric
from gui.views.shared.runs import Runs
from gui.widgets.controls import ShortLabel, label, toggle
from gui.widgets.layouts import Part, Switch, hidden_when_presenting, row

_MEASURES = {name: (name.title(), f"Plot the {name}.") for name in get_args(Measure)}
_OF_NUMBERS = {"probabilities": "Distribution", "payoffs": "Mean payoff", "outcomes": "Mean number"}
_HINT = "Drag in the plot to pick a period, or {} to intervene."


class PathsView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.simulated: Simulated | None = None
        self.marks: Marks | None = None
        self.grid, self.distributions = PlotGrid(), DistributionGrid()
        self.legend, self.caption, self.hint = Legend(), ShortLabel("small"), ShortLabel("small")
        self.columns = label(role="small", wrap=True)
        self.measures = Switch(_MEASURES, lambda measure: self.store.edit(measure=measure))
        self.so_far = toggle("So far", "End the paths at the cursor.", self._switch_so_far)
        self._period = 1
        self.runs = Runs(self, lambda: self.store.scenario.simulation)
        self.link = difference_link(self, "impulse", "reinforcement")
        self.grid.period_picked.connect(self.cursor_picked)
        self.distributions.period_picked.connect(self.cursor_picked)
        self.distributions.drawn.connect(self._intervene)
        return [
            hidden_when_presenting(*self.measures.values(), None, self.so_far, self.runs.buttons),
            self.legend,
            (self.grid, 1),
            (self.distributions, 1),
            self.runs.key,
            self.caption,
            hidden_when_presenting(self.columns),
            hidden_when_presenting(row(self.hint, self.link, stretch=0)),
        ]

    def _switch_so_far(self) -> None:
        self.store.edit(so_far=not self.store.scenario.so_far)

    @property
    def length(self) -> int:
        return self.store.scenario.periods

    @property
    def _shaded_sets(self) -> list[int]:
        """Those that are shown as heat maps, in place of lines."""
        scenario = self.store.scenario
        return many_action_sets(scenario.game) if scenario.measure == "probabilities" else []

    def refresh(self) -> None:
        scenario, game, sets = self.store.scenario, self.store.scenario.game, self._shaded_sets
        self.link.setVisible(is_papers_game(scenario))
        self.marks = ask_for_marks(self.results, game) if isinstance(game, Game) else None
        self.simulated = simulated = ask_for_paths(self.results, scenario.simulation)
        for name, switch in self.measures.items():
            switch.setText(name.title() if isinstance(game, Game) else _OF_NUMBERS[name])
            switch.setAccessibleName(switch.text())
        self.measures.show_value(scenario.measure)
        self.so_far.setChecked(scenario.so_far)
        self.runs.refresh()
        simulation = simulated.simulation if simulated else scenario.simulation
        paths = {path.rule: path for path in simulated.paths} if simulated else {}
        self.grid.setVisible(not sets)
        self.distributions.setVisible(bool(sets))
        notes = self._show_heats(simulation, paths) if sets else self._show_lines(simulation, paths)
        notes.append(rounding_note(simulation))
        self.caption.setText(" ".join(filter(None, notes)))
        self.caption.setVisible(any(notes))
        self.columns.setText("" if sets else columns_note(sets_to_mark(self.marks)))
        self.columns.setVisible(bool(self.columns.text()))
        hint = _HINT.format("draw in the histogram" if sets else "a handle on the game")
        self.hint.setText(hint if sets or isinstance(game, Game) else hint.split(",")[0] + ".")

    def _show_heats(self, simulation: Simulation, paths: dict[str, Paths]) -> list[str]:
        game, marks = simulation.game, self.marks
        equilibria = [np.array(mark.example) for mark in marks.sets] if marks else []
        if isinstance(game, NumberGame):
            equilibria = self._symmetric(game)
        by_set = [
            heats_of(simulation, paths, ActionAxis(game, infoset), self.runs, equilibria)
            for infoset in self._shaded_sets
        ]
        if self.store.scenario.so_far:
            by_set = [[heat.until(self._period) for heat in own] for own in by_set]
        self.legend.show_key(None)
        self.distributions.show_heats(by_set)
        heats = [heat for own in by_set for heat in own]
        has_band = any(heat.shaded and heat.shaded.band for heat in heats)
        notes = [heat_note(heats), marks.note if marks else ""]
        return [*_means_notes(simulation, paths, has_band), *notes]

    def _symmetric(self, game: NumberGame) -> list[Floats]:
        """The pure equilibria, or else the mixed ones, whose search would slow a drag."""
        from core.solve.numbers.equilibria import pure_equilibria

        pure = self.results.ask("Finding equilibria", pure_equilibria, game, wait=True).value
        if pure is not None and not len(pure) and (found := ask_for_symmetric(self.results, game)):
            return list(found.profiles.T)
        return [] if pure is None else list(np.eye(game.action_count)[pure])

    def _show_lines(self, simulation: Simulation, paths: dict[str, Paths]) -> list[str]:
        panels = panels_of(simulation, paths)
        measure, marks, alone = self.store.scenario.measure, self.marks, len(panels) == 1
        axis = self._axis(paths)
        figures = [
            Figure(
                title,
                axis,
                simulation.periods,
                self._lines(own, axis) if own else (),
                labelled=alone,
                comparisons=() if is_kind else self.runs.lines(rule, axis, measure),
            )
            for title, rule, own, is_kind in panels
        ]
        if self.store.scenario.so_far:
            figures = [figure.until(self._period) for figure in figures]
        self.legend.show_key(None if alone else axis)
        self.grid.show_figures(figures, sets_to_mark(marks), measure)
        lines = [line for figure in figures for line in figure.lines]
        has_crowd = any(line.crowd is not None for line in lines)
        means = _means_notes(simulation, paths, any(line.band for line in lines), has_crowd)
        return [*means, axis.left_out, marks.note if marks else "", too_many_note(marks)]

    def _axis(self, paths: dict[str, Paths]) -> Axis:
        """A formula's payoffs can reach far beyond those of any play, so the paths set the ends."""
        game, measure = self.store.scenario.game, self.store.scenario.measure
        if isinstance(game, Game) or measure == "probabilities":
            return self.axis_for(measure)
        ends = game.numbers
        if measure == "payoffs":
            runs = [*paths.values(), *(run for rule in paths for _, run in self.runs.beside(rule))]
            runs += [kind for own in paths.values() for kind in own.kinds]
            curves = [run.curves[measure] for run in runs if run.length]
            drawn = [line[0] for own in curves for line in (own.mean, *(own.band or ()))]
            ends = np.concatenate(drawn or [np.zeros(1)])
        return mean_axis(_OF_NUMBERS[measure], float(ends.min()), float(ends.max()))

    def _intervene(self, period: int, infoset: int, profile: Floats) -> None:
        self.cursor_held.emit()
        mixture = profile[self.store.scenario.game.rows[infoset]]
        self.store.set(self.store.scenario.with_mixture(period, infoset, mixture))

    def _lines(self, paths: Paths, axis: Axis) -> tuple[Line, ...]:
        curves = paths.curves[self.store.scenario.measure]
        return tuple(
            Line(
                series,
                curves.mean[series.row],
                band=curves.band and (curves.band[0][series.row], curves.band[1][series.row]),
                crowd=None if curves.subjects is None else curves.subjects[series.row],
            )
            for series in (axis.drawn if paths.length else ())
            if not np.isnan(curves.mean[series.row, 0])
        )

    def show_cursor(self, period: int) -> None:
        has_moved, self._period = period != self._period, period
        if has_moved and self.store.scenario.so_far:
            self.refresh()
        self.grid.show_cursor(period)
        self.distributions.show_cursor(period)

    def numbers(self) -> Table | None:
        from core.tables.paths import path_numbers

        if self.simulated is None:
            return None
        measure, sets = self.store.scenario.measure, sets_to_mark(self.marks)
        axis = self._axis({})
        rows = axis.every_row if self._shaded_sets else axis.rows
        return path_numbers(self.simulated, self.runs.others, rows, measure, sets)

    def moment(self, period: int) -> Moment:
        scenario, simulated = self.store.scenario, self.simulated
        there = simulated is not None and period <= simulated.paths[0].length
        there &= isinstance(scenario.game, Game)
        grip = Grip(period, scenario.grain, scenario.counts) if there else None
        return replace(Moment.of_paths(simulated, period), grip=grip)


def _means_notes(
    simulation: Simulation, paths: dict[str, Paths], has_band: bool, has_crowd: bool = False
) -> list[str]:
    """Over whom and over how many runs the means are taken."""
    people, players, notes = simulation.population, simulation.game.seats_a_role, []
    if people.subjects > 1:
        whom = f"{people.subjects:,} {people.matching} per role"
        if players > 1:
            whom = f"{people.subjects:,} matches of {players} {people.matching}"
        notes.append(f"Mean of {whom}{'; thin lines are subjects' if has_crowd else ''}.")
    elif has_crowd:
        notes.append(f"Thin lines are the {players} players.")
    if any(own.runs > 1 for own in paths.values()):
        band = f"; the band holds the middle {BAND[1] - BAND[0]:.0%}" if has_band else ""
        notes.append(f"Mean of {simulation.runs:,} runs{band}.")
    return notes
