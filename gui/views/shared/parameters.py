"""The parameters of the open view. Any change is an edit; there is nothing to run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from core.rules.parameters import Option, Parameter
from core.rules.registry import PAPER_RULES, RULES, parameters_of
from core.scenario.ranges import PERIODS
from core.scenario.scenario import MOST_SIDE_BY_SIDE, Scenario
from core.simulate.engine import MAX_PERIODS, MAX_RUNS
from core.simulate.population import MAX_SUBJECTS, Profile
from core.simulate.randomness import MAX_SEED
from gui.state.store import Store
from gui.views.shared.starts import StartsForm, in_data, in_paths, typed_value, with_rule
from gui.widgets.controls import Choice, Count, SliderField, button, icon, label, row

WITH_PARAMETERS = ("paths", "space", "equilibria", "data", "hand")


class ParametersPanel(StartsForm):
    counts_chosen = Signal(object)  # open data must be read again, so this is a job, not an edit

    def __init__(self, store: Store, studied: Callable[[], Profile]) -> None:
        super().__init__(store, studied)
        self._add_rule()
        declared = sorted(parameters_of(list(RULES)).values(), key=lambda p: not p.fitted)
        self.settings = {parameter.name: self._add_setting(parameter) for parameter in declared}
        self._add_start()
        self._add_replay()
        self.periods = self._field(PERIODS)
        self.add(PERIODS.title, self.periods, in_paths)
        self.bind(
            self.periods,
            lambda s: s.periods,
            lambda s, v: replace(s, periods=int(PERIODS.parse(v))),
        )
        self._add_folded()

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
        self.add(None, row(self.rule, self.side_by_side, stretch=0), with_rule)
        self.sentence, self.equation = label(role="muted", wrap=True), label(role="equation")
        self.equation.setTextFormat(Qt.TextFormat.RichText)
        self.equation.setMinimumWidth(1)
        self.add(None, self.sentence, with_rule)
        self.add(None, self.equation, with_rule)

    def _toggle_beside(self, name: str, *_: object) -> None:
        others = [other for other in self.store.scenario.beside if other != name]
        self.store.edit(beside=(*others, name) if self.beside[name].isChecked() else tuple(others))

    def _add_replay(self) -> None:
        self.initial = Choice(
            "Replay start",
            "Where each simulated subject begins. What suits the data is their first choice, or "
            "the role's mean where one action is recorded a period.",
            [
                (None, "As suits the data"),
                ("observed", "Each subject's first choice"),
                ("mean", "The role's mean first choice"),
                ("uniform", "Uniform play"),
            ],
        )
        self.block = Count("Block", "The periods in one mean.", 1, MAX_PERIODS)
        self.block.setSuffix(" periods")
        self.variant = Choice(
            "MSD",
            "The paper's wording allows each of these readings.",
            [
                ((per, over), f"Per {per}, {verb} over blocks")
                for per in ("role", "subject")
                for over, verb in (("mean", "averaged"), ("sum", "summed"))
            ],
        )
        self.bind(self.initial, lambda s: s.scoring.initial, lambda s, v: s.with_scoring(initial=v))
        self.bind(self.block, lambda s: s.scoring.block, lambda s, v: s.with_scoring(block=v))
        self.bind(
            self.variant,
            lambda s: (s.scoring.per, s.scoring.over_blocks),
            lambda s, v: s.with_scoring(per=v[0], over_blocks=v[1]),
        )
        for title, control in (
            ("Start", self.initial),
            ("MSD", self.variant),
            ("Block", self.block),
        ):
            self.add(title, control, in_data)

    def _add_setting(self, parameter: Parameter) -> SliderField | Choice:
        control: SliderField | Choice
        users = ", ".join(rule.title for rule in RULES.values() if parameter in rule.parameters)
        tip = f"{parameter.meaning} In: {users}."
        if isinstance(parameter, Option):
            words = [(float(at), word.capitalize()) for at, word in enumerate(parameter.words)]
            control = Choice(parameter.title, tip, words)
        else:
            control = self._field(parameter)
            control.describe(parameter.title, tip)

        def write(scenario: Scenario, value: str | float) -> Scenario:
            number = typed_value(parameter, value) if isinstance(value, str) else value
            return scenario.with_setting(parameter.name, number)

        def shown(scenario: Scenario) -> bool:
            """A variant of a rule stays folded away until it is in use."""
            usual = scenario.setting(parameter) == parameter.default
            if isinstance(parameter, Option) and usual and not self.fold.isChecked():
                return False
            # The table of fits also has the paper's rules, but a rule beyond them needs the room.
            in_table = in_data(scenario) and parameter.name in parameters_of(PAPER_RULES)
            if in_table and (scenario.rule in PAPER_RULES or self.fold.isChecked()):
                return True
            return with_rule(scenario) and parameter in scenario.parameters

        self.add(parameter.title, control, shown)
        self.bind(control, lambda s: s.setting(parameter), write)
        return control

    def _add_folded(self) -> None:
        self.fold = button("", "Show or hide the other settings.", self.refresh, "fold")
        self.fold.setCheckable(True)
        self.add(None, self.fold, with_rule)

        def unfolded() -> bool:
            return self.fold.isChecked() and with_rule(self.store.scenario)

        self.subjects = Count("Subjects", "How many subjects play each role.", 1, MAX_SUBJECTS)
        self.subjects.setSuffix(" per role")
        self.matching = Choice(
            "Matching",
            "Strangers are matched anew each period; partners stay together.",
            [("strangers", "Strangers"), ("partners", "Partners")],
        )
        self.seed = Count(
            "Seed", "The same seed gives the same starts, matches and draws.", 0, MAX_SEED
        )
        self.runs = Count("Runs", "How often a rule that draws its actions is run.", 1, MAX_RUNS)
        self.counts = Choice(
            "Counted action",
            "The action that a single number refers to, in starts, plots and data.",
        )
        self.counts.chosen.connect(self.counts_chosen)
        self.bind(
            self.subjects,
            lambda s: s.population.subjects,
            lambda s, v: s.with_population(subjects=v),
        )
        self.bind(
            self.matching,
            lambda s: s.population.matching,
            lambda s, v: s.with_population(matching=v),
        )
        self.bind(self.seed, lambda s: s.seed, lambda s, v: replace(s, seed=v))
        self.bind(
            self.runs,
            lambda s: s.runs if in_paths(s) else s.scoring.runs,
            lambda s, v: replace(s, runs=v) if in_paths(s) else s.with_scoring(runs=v),
        )
        self.add(
            "Subjects", row(self.subjects, self.matching), lambda s: unfolded() and in_paths(s)
        )
        self.add("Seed", self.seed, lambda _: unfolded())
        self.add(
            "Runs",
            self.runs,
            lambda s: unfolded() and ((s.draws and s.view != "hand") or in_data(s)),
        )
        self.add("Counts", self.counts, lambda _: unfolded() and self.counts.count() > 1)

    def refresh(self) -> None:
        scenario = self.store.scenario
        rule, population = RULES[scenario.rule], scenario.population
        self.sentence.setText(rule.sentence)
        self.equation.setText(rule.equation)
        self.equation.setToolTip(rule.source)
        has_room = len(scenario.rules) < MOST_SIDE_BY_SIDE
        for name, action in self.beside.items():
            action.setChecked(name in scenario.rules)
            action.setEnabled(name != scenario.rule and (has_room or name in scenario.rules))
        self.side_by_side.setVisible(scenario.view != "hand")
        self.matching.setEnabled(population.subjects > 1)
        summary = "Seed, runs and more" if in_data(scenario) else "Population, seed and more"
        if summary != self.fold.text() or self.fold.isChecked() != self.fold.property("open"):
            self.fold.setText(summary)
            self.fold.setProperty("open", self.fold.isChecked())
            self.fold.setIcon(icon("down" if self.fold.isChecked() else "right"))
        if self._follow_starts():
            actions = scenario.game.countable_actions
            self.counts.offer([(None, "The second action"), *((name, name) for name in actions)])
        self.counts.show_value(scenario.counts)
        super().refresh()
