"""The Data view: observed against simulated play, beside the fit of each rule."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.analysis.comparison import Compared, Overlay, compare_groups
from core.analysis.starts import start_note
from core.arrays import Floats
from core.data.experiment import is_synthetic
from core.game.formula.game import NumberGame
from core.rules.registry import RULES
from core.tables.replays import overlay_numbers
from core.tables.table import Table
from gui.game.pane import Moment
from gui.plots.figure import Figure, Line
from gui.plots.grid import PlotGrid
from gui.plots.legend import Legend
from gui.plots.observed_grid import ObservedGrid, shaded_sets
from gui.state.results import Answer
from gui.theme.series import Axis, data_axis, mean_axis, most_played_first
from gui.views.data import INFO
from gui.views.data.msd_table import MsdTable
from gui.views.data.multiples import Multiples
from gui.views.shared.data_parts import ExperimentView
from gui.views.shared.differences import difference_link, is_papers_game
from gui.widgets.banner import Banner
from gui.widgets.controls import Choice, ShortLabel, button, label
from gui.widgets.layouts import (
    hidden_when_presenting,
    horizontal,
    one_at_a_time,
    row,
    vertical,
)

_POOLED, _EACH = (None, False), (None, True)
_PARTS_AFTER = 0.15  # seconds; by then the shown rule is usually there, and nothing flickers


class DataView(ExperimentView):
    info = INFO
    promise = "You will see observed against simulated play, and how well each rule fits."

    def _workspace(self) -> QWidget:
        self.link = difference_link(self, "msd")
        self.compared: Compared | None = None
        self.group = Choice("Group", "One group, the mean of all, or each in a small plot.")
        self.group.chosen.connect(lambda pick: self._select(group=pick[0], each_group=pick[1]))
        self.other_starts = {
            initial: button(text, tip, partial(self._start_from, initial))
            for initial, text, tip in (
                ("mean", "Start at the mean", "Start everyone at their role's mean first choice."),
                ("uniform", "Start uniform", "Start everyone with equal probabilities."),
            )
        }
        self.notice = Banner(*self.other_starts.values())
        self.legend, self.grid, self.multiples = Legend(), PlotGrid(), Multiples()
        self.multiples.chart.picked.connect(self._pick_cell)
        self.table, self.variant = MsdTable(), ShortLabel("small")
        self.table.group_picked.connect(lambda group: self._select(group=group))
        self.table.rule_picked.connect(lambda rule: self.store.edit(rule=rule))
        self.heats = ObservedGrid()
        self.grid.period_picked.connect(self.cursor_picked)
        self.heats.period_picked.connect(self.cursor_picked)
        self._plots = one_at_a_time(self.grid, self.multiples, self.heats)
        pickers = []
        for title, picker, stretch, least_letters in (
            ("Treatment", self.treatment, 13, 5),
            ("Factor", self.level, 7, 5),
            ("Group", self.group, 8, 7),
        ):
            picker.setMinimumContentsLength(least_letters)
            name = hidden_when_presenting(label(title, "muted"))
            pickers.append((row(name, picker, stretch=1), stretch))
        self.table_title, self.reading = ShortLabel("heading"), ShortLabel("small")
        plots = vertical(self.legend, self._plots, spacing=0)
        self.fits = vertical(self.table_title, self.table, spacing=0)
        source = row(self.reading, hidden_when_presenting(self.link), stretch=0)
        return vertical(
            horizontal(*pickers, self.badge),
            self.notice,
            (horizontal((plots, 1), self.fits, spacing=4), 1),
            vertical(self.variant, source, spacing=0),
        )

    def _start_from(self, initial: str) -> None:
        self.store.set(self.store.scenario.with_scoring(initial=initial))

    def _pick_cell(self, index: int) -> None:
        if (compared := self.compared) and index < len(compared.groups):
            self._select(group=compared.groups[index].group)

    @property
    def _overlay(self) -> Overlay | None:
        compared = self.compared
        return compared.overlay(self.store.scenario.selection.group) if compared else None

    @property
    def _axis(self) -> Axis:
        scenario = self.store.scenario
        one_role = scenario.experiment is not None and scenario.experiment.one_role
        axis, compared = data_axis(scenario.game, scenario.counts, one_role), self.compared
        if compared is None or compared.pooled is None:
            return axis
        return most_played_first(axis, scenario.game, compared.pooled.observed)

    @property
    def is_shaded(self) -> bool:
        return self._plots.currentWidget() is self.heats

    @property
    def length(self) -> int:
        return len(overlay.play) if (overlay := self._overlay) else 0

    def _compare(self) -> Compared | None:
        """The last comparison on the same data stands in until the new one comes."""
        scenario = self.store.scenario
        if (comparison := scenario.comparison) is None:
            return None
        has_stand_in = (
            self.compared and self.compared.comparison.experiment == comparison.experiment
        )
        answer: Answer[Compared] = self.results.ask(
            "Replaying",
            partial(compare_groups, first=scenario.rule),
            comparison,
            name="data",
            banner=True,
            parts_after=_PARTS_AFTER if has_stand_in else 0.0,
        )
        return answer.value or (answer.older if has_stand_in else None)

    def refresh(self) -> None:
        super().refresh()
        self.link.setVisible(is_papers_game(self.store.scenario))
        self.compared = compared = self._compare()
        scenario = self.store.scenario
        experiment, selection = scenario.experiment, scenario.selection
        shown_treatment = compared.comparison.treatment if compared else selection.treatment
        synthetic = is_synthetic(shown_treatment)
        self.badge.setVisible(synthetic)
        subject = "to synthetic data" if synthetic else "of each rule"
        self.table_title.setText(f"Fit {subject} (MSD)")
        if experiment is None:
            return
        self.reading.setText(" ".join([f"{experiment.name}:", *experiment.notes]))
        groups = (
            [((o.group, False), f"Group {o.group}") for o in compared.groups] if compared else []
        )
        self.group.offer([(_POOLED, "All, pooled"), (_EACH, "All, side by side"), *groups])
        each_group = selection.each_group and selection.group is None
        self.group.show_value((selection.group, each_group))
        self.table.show_fits(compared, selection.group, scenario.rule)
        if compared and (overlay := self._overlay) and not each_group and shaded_sets(experiment):
            self._shade(compared, overlay)
        else:
            self._plot(compared, each_group)
        self._explain(compared)

    def _explain(self, compared: Compared | None) -> None:
        stuck = bool(compared and compared.stuck_at_start)
        for other_start in self.other_starts.values():
            other_start.setVisible(stuck)
        if stuck:
            self.notice.say("Every first choice is 0 or 1, where some rules stay for ever.")
        elif compared and compared.why_no_replay:
            self.notice.say(f"Replay is off. {compared.why_no_replay}")
        elif compared and not compared.groups:
            self.notice.say("No row of this treatment has that value. Pick another factor.")
        else:
            self.notice.say("")
        shown = compared.comparison if compared else self.store.scenario.comparison
        assert shown is not None
        data, scoring = shown.experiment, shown.scoring
        label = scoring.label(data.select(shown.treatment, shown.level), data.one_role)
        notes = ["" if self.is_shaded else self._axis.left_out, f"{label}; choices 0 to 100."]
        if isinstance(self.store.scenario.game, NumberGame):
            notes = [f"Lines are means. {label}, of each number's share."]
        if compared:
            notes.append(start_note(data, shown.treatment, scoring.initial))
        self.variant.setText(" ".join(filter(None, notes)))

    def _shade(self, compared: Compared, overlay: Overlay) -> None:
        rules = [RULES[name] for name in self.store.scenario.rules if name in overlay.simulated]
        models = {r.short_title if rules[1:] else r.title: overlay.simulated[r.name] for r in rules}
        self.legend.show_key(None, ("Observed", "Simulated") if models else ("Observed",))
        self._plots.setCurrentWidget(self.heats)
        shape = len(overlay.play), compared.block, overlay.middles
        self.heats.show_play(compared.comparison.experiment, *shape, overlay.observed, models)

    def _plot(self, compared: Compared | None, each_group: bool) -> None:
        scenario, overlay = self.store.scenario, self._overlay
        axis, rules, game = self._axis, scenario.rules, scenario.game
        if isinstance(game, NumberGame):
            axis = mean_axis("Mean number", game.numbers[0], game.numbers[-1])
        alone = len(rules) == 1 or each_group
        dashed = RULES[scenario.rule].title if alone else "Simulated"
        styles = (
            ("Observed", dashed)
            if overlay and compared and not compared.why_no_replay
            else ("Observed",)
        )
        if overlay is None:
            self.legend.show_key(None)
        else:
            self.legend.show_key(None if alone and not each_group else axis, styles)
        self._plots.setCurrentWidget(self.multiples if each_group and overlay else self.grid)
        if compared is None or overlay is None:
            self.grid.show_figures([Figure("", axis, 10)])
            return
        block = compared.block

        def lines_of(means: Floats, dashed: bool) -> list[Line]:
            values = means @ game.numbers[:, None] if isinstance(game, NumberGame) else means
            return [Line(series, values[:, series.row], dashed) for series in axis.drawn]

        def figure(shown: Overlay, rule: str, title: str) -> Figure:
            lines = lines_of(shown.observed, False)
            if rule in shown.simulated:
                lines += lines_of(shown.simulated[rule], True)
            return Figure(title, axis, len(shown.play), tuple(lines), shown.middles, block, alone)

        if each_group:
            groups, rule = compared.groups, scenario.rule
            self.multiples.show_figures(
                len(groups), lambda at: figure(groups[at], rule, f"Group {groups[at].group}")
            )
        else:
            titles = [self._name(overlay)] if alone else [RULES[rule].title for rule in rules]
            self.grid.show_figures(
                [figure(overlay, r, t) for r, t in zip(rules, titles, strict=True)]
            )

    def _name(self, overlay: Overlay) -> str:
        groups = self.compared.groups if self.compared else ()
        if overlay.group is None and len(groups) > 1:
            return f"Mean of {len(groups):,} groups"
        return f"Group {overlay.group or groups[0].group}"

    def show_cursor(self, period: int) -> None:
        self.grid.show_cursor(period)
        self.multiples.show_cursor(period)
        self.heats.show_cursor(period)

    def numbers(self) -> Table | None:
        scenario, compared, overlay = self.store.scenario, self.compared, self._overlay
        if compared is None or overlay is None:
            return None
        rows = self._axis.every_row
        if scenario.selection.each_group and scenario.selection.group is None:
            return overlay_numbers(compared, compared.groups, [scenario.rule], rows)
        return overlay_numbers(compared, [overlay], scenario.rules, rows)

    def moment(self, period: int) -> Moment:
        overlay, compared = self._overlay, self.compared
        if overlay is None or compared is None:
            return Moment()
        kind = "Synthetic data" if is_synthetic(compared.comparison.treatment) else "Observed play"
        name, at = self._name(overlay), min(period, len(overlay.play)) - 1
        caption = f"{kind}, {name[0].lower()}{name[1:]}, period {at + 1:,}"
        return Moment(caption, overlay.play[at], overlay.outcomes[at])
