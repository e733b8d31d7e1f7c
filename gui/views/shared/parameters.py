"""The parameters of the open view. Any change is an edit; there is nothing to run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from core.rules.parameters import Option, Parameter
from core.rules.registry import PAPER_RULES, RULES, parameters_of, rules_for
from core.rules.symbols import symbols_of
from core.scenario.ranges import PERIODS
from core.scenario.scenario import MOST_SIDE_BY_SIDE, Scenario
from core.settings import setting_of
from core.simulate.population import Population
from gui.state.store import Store
from gui.views.base import View
from gui.views.info import Rows
from gui.views.shared.other_rules import OtherRules
from gui.views.shared.starts import StartsForm
from gui.widgets.controls import Choice, button, icon, label, name_control
from gui.widgets.fields import Count
from gui.widgets.layouts import row, vertical
from gui.widgets.setting_controls import Control, control_for, value_of


class ParametersPanel(StartsForm):
    counts_chosen = Signal(object)  # open data must be read again, so this is a job, not an edit

    def __init__(self, store: Store, open_view: Callable[[], View]) -> None:
        super().__init__(store, open_view)
        self.grid.setVerticalSpacing(3)
        self._add_rule()
        declared = sorted(parameters_of(list(RULES)).values(), key=lambda p: not p.fitted)
        self.settings: dict[str, Control] = {}  # those that have been shown
        for parameter in declared:
            self._add_parameter(parameter)
        self._add_start()
        self._add_replay()
        self.periods = self.add_setting("periods", self.when("simulation"), PERIODS)
        self._add_folded()
        self.others = OtherRules(self, self.fold.isChecked)

    def _add_rule(self) -> None:
        options = [(name, rule.title) for name, rule in RULES.items()]
        self.rule = Choice("Rule", "How subjects learn.", options)
        self.bind(self.rule, lambda s: s.rule, lambda s, name: replace(s, rule=name))
        tip = f"Show up to {MOST_SIDE_BY_SIDE - 1} other rules beside this one."
        self.side_by_side = button("Side by side", tip, bool, "menu")
        menu = QMenu(self.side_by_side)
        self.beside = {name: menu.addAction(title) for name, title in options}
        for name, action in self.beside.items():
            action.setCheckable(True)
            action.triggered.connect(partial(self._toggle_beside, name))
        self.side_by_side.setMenu(menu)
        self.add(None, row(self.rule, self.side_by_side, stretch=0), self.when("rule"))
        self.sentence, self.equation = label(role="muted", wrap=True), label(role="equation")
        self.symbols = label(role="key", wrap=True)
        for each in (self.equation, self.symbols):
            each.setTextFormat(Qt.TextFormat.RichText)
            each.setMinimumWidth(1)
        self.add(None, self.sentence, self.when("rule"))
        self.add(None, vertical(self.equation, self.symbols, spacing=0), self.when("rule"))

    def _toggle_beside(self, name: str, *_: object) -> None:
        others = [other for other in self.store.scenario.beside if other != name]
        self.store.edit(beside=(*others, name) if self.beside[name].isChecked() else tuple(others))

    def _add_replay(self) -> None:
        replay = self.when("replay")
        self.initial = self.add_setting("scoring.initial", replay)
        self.variant = Choice(
            "MSD",
            "The paper's wording allows each of these readings.",
            [
                ((per, over), f"Per {per}, {verb} over blocks")
                for per in ("role", "subject")
                for over, verb in (("mean", "averaged"), ("sum", "summed"))
            ],
        )
        self.bind(
            self.variant,
            lambda s: (s.scoring.per, s.scoring.over_blocks),
            lambda s, v: s.with_scoring(per=v[0], over_blocks=v[1]),
        )
        self.add("MSD", self.variant, replay)
        self.block = self.add_setting("scoring.block", replay)

    def _add_parameter(self, parameter: Parameter) -> None:
        def make() -> Control:
            users = ", ".join(rule.title for rule in RULES.values() if parameter in rule.parameters)
            control = control_for(parameter, f"{parameter.meaning} In: {users}.")
            self.bind(control, lambda s: s.setting(parameter), write)
            self.settings[parameter.name] = control
            return control

        def write(scenario: Scenario, entered: str | float) -> Scenario:
            return scenario.with_setting(parameter.name, value_of(parameter, entered))

        def shown(scenario: Scenario) -> bool:
            """A variant of a rule stays folded away until it is in use."""
            usual = scenario.setting(parameter) == parameter.default
            if isinstance(parameter, Option) and usual and not self.fold.isChecked():
                return False
            # The table of fits also has the paper's rules, but a rule beyond them needs the room.
            in_table = self.wants("replay") and parameter.name in parameters_of(PAPER_RULES)
            if in_table and (scenario.rule in PAPER_RULES or self.fold.isChecked()):
                return True
            return self.wants("rule") and parameter in scenario.parameters

        self.add_later(parameter.title, make, shown)

    def _add_folded(self) -> None:
        self.fold = button("", "Show or hide the other settings.", self.refresh, "fold")
        self.fold.setCheckable(True)
        self.add(None, self.fold, self.when("rule"))

        def unfolded(group: Rows) -> Callable[[Scenario], bool]:
            return lambda _: self.fold.isChecked() and self.wants(group)

        self.subjects = self.setting("population.subjects")
        self.matching = self.setting("population.matching")
        people = row(self.subjects, self.matching)
        self._subjects_name = self.add("Subjects", people, unfolded("simulation"))
        self.seed = self.add_setting("seed", unfolded("rule"))
        self.runs = self.add_setting("runs", lambda s: unfolded("runs")(s) and s.draws)
        self.add_setting("scoring.runs", unfolded("replay"))
        self.counts = Choice(
            "Counted action",
            "The action that a single number refers to, in starts, plots and data.",
        )
        self.counts.chosen.connect(self.counts_chosen)
        self.add("Counts", self.counts, lambda s: unfolded("rule")(s) and self.counts.count() > 1)

    def _name_subjects(self, players: int) -> None:
        """In a game of numbers, the same setting counts the matches."""
        usual = setting_of(Population, "subjects")
        title, unit, tip = usual.title, usual.unit, usual.meaning
        if players > 1:
            title, unit, tip = "Matches", f"of {players} players", "How many play at the same time."
        assert isinstance(self.subjects, Count)
        if self.subjects.suffix() != f" {unit}":
            self._subjects_name.setText(title)
            self.subjects.setSuffix(f" {unit}")
            name_control(self.subjects, title, tip)

    def refresh(self) -> None:
        if not self._open_view().parameters:
            return
        scenario = self.store.scenario
        rule, population = RULES[scenario.rule], scenario.population
        self.sentence.setText(rule.sentence)
        self.equation.setText(rule.equation)
        self.symbols.setText(symbols_of(rule))
        self.equation.setToolTip(rule.source)
        has_room = len(scenario.rules) < MOST_SIDE_BY_SIDE
        able = rules_for(scenario.game) | {scenario.rule: rule}  # an edit may have made it unable
        self.rule.offer([(name, own.title) for name, own in able.items()])
        for name, action in self.beside.items():
            action.setVisible(name in able)
            action.setChecked(name in scenario.rules)
            action.setEnabled(name != scenario.rule and (has_room or name in scenario.rules))
        self.side_by_side.setVisible(self.wants("side by side"))
        self.matching.setEnabled(population.subjects > 1)
        self._name_subjects(scenario.game.seats_a_role)
        summary = "Seed, runs and more" if self.wants("replay") else "Population, seed and more"
        self.fold.setText(summary)
        self.fold.setIcon(icon("down" if self.fold.isChecked() else "right"))
        if self._follow_starts():
            actions = scenario.game.countable_actions
            self.counts.offer([(None, "The second action"), *((name, name) for name in actions)])
        self.counts.show_value(scenario.counts)
        self.others.refresh()
        super().refresh()
