"""The rows of the parameters panel in which some subjects get another rule."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from core.rules.fixed_play import FixedPlay
from core.rules.parameters import Parameter
from core.rules.registry import KIND_RULES, RULES, parameters_of, rules_for
from core.scenario.scenario import Scenario
from core.settings import setting_of
from core.simulate.mixed_population import MAX_OTHERS, Learners
from gui.views.shared.starts import StartsForm
from gui.widgets.controls import Choice, button, label
from gui.widgets.layouts import row
from gui.widgets.setting_controls import Control, control_for, count_for, value_of

_ONE_RULE = "Here everyone follows this rule. The mixed population plays in Paths."
_FITTED = "They keep to the mean play that was fitted for {}, wherever the rest start."


class OtherRules:
    """One set of controls edits whichever of the other kinds is picked."""

    def __init__(self, form: StartsForm, is_unfolded: Callable[[], bool]) -> None:
        self._form, self._store, self._at = form, form.store, 0
        self.add = button("Mix in another rule", "Let some subjects learn otherwise.", self._add)
        self.remove = button("Remove", "Let these subjects follow the first rule.", self._remove)
        self.which = Choice("Other kind", "Whose settings are shown below.")
        self.which.chosen.connect(self._pick)
        self.rule = Choice("Their rule", "How these subjects learn.")
        self.count = count_for(setting_of(Learners, "count"))
        self.role = Choice("Their role", "Whether there are so many in each role, or only in one.")
        for name, control in (("rule", self.rule), ("count", self.count), ("player", self.role)):
            form.bind(control, partial(self._read, name), partial(self._write, name))

        def is_shown(scenario: Scenario) -> bool:
            return bool(scenario.population.others) and form.wants("simulation")

        def has_room(scenario: Scenario) -> bool:
            is_offered = is_unfolded() and form.wants("simulation")
            return is_offered and len(scenario.population.others) < MAX_OTHERS

        self._is_shown = is_shown
        form.add("Kind", self.which, lambda s: is_shown(s) and len(s.population.others) > 1)
        form.add("Mixed with", row(self.rule, self.remove, stretch=0), is_shown)
        form.add("How many", row(self.count, self.role), is_shown)
        self.fitted = label("", "muted", wrap=True)
        form.add(None, self.fitted, lambda s: is_shown(s) and bool(self._picked(s).model))
        self.settings: dict[str, Control] = {}  # those that have been shown
        for parameter in parameters_of(list(RULES)).values():
            self._add_row(parameter)
        form.add(None, self.add, has_room)
        self.note = label(_ONE_RULE, "muted", wrap=True)
        form.add(None, self.note, lambda s: form.wants("replay") and bool(s.population.others))

    def _place(self, scenario: Scenario) -> int:
        return min(self._at, len(scenario.population.others) - 1)

    def _picked(self, scenario: Scenario) -> Learners:
        others = scenario.population.others
        return others[self._place(scenario)] if others else Learners(scenario.rule)

    def _read(self, name: str, scenario: Scenario) -> Any:
        return getattr(self._picked(scenario), name)

    def _write(self, name: str, scenario: Scenario, value: Any) -> Scenario:
        if not (others := list(scenario.population.others)):
            return scenario
        own = replace(self._picked(scenario), **{name: value})
        others[self._place(scenario)] = own.unfitted() if name == "rule" else own
        return scenario.with_others(others)

    def _add_row(self, parameter: Parameter) -> None:
        def read(scenario: Scenario) -> float:
            return dict(self._picked(scenario).settings).get(parameter.name, parameter.default)

        def write(scenario: Scenario, entered: str | float) -> Scenario:
            settings = dict(self._picked(scenario).settings)
            settings[parameter.name] = value_of(parameter, entered)
            return self._write("settings", scenario, tuple(sorted(settings.items())))

        def is_shown(scenario: Scenario) -> bool:
            if not self._is_shown(scenario):
                return False
            return parameter in KIND_RULES[self._picked(scenario).rule].parameters

        def make() -> Control:
            control = self.settings[parameter.name] = control_for(replace(parameter, title=title))
            self._form.bind(control, read, write)
            return control

        title = f"Their {parameter.title[0].lower()}{parameter.title[1:]}"
        self._form.add_later(title, make, is_shown)

    def _pick(self, at: int) -> None:
        self._at = at
        self._form.refresh()

    def _add(self) -> None:
        scenario = self._store.scenario
        others, self._at = scenario.population.others, len(scenario.population.others)
        taken = {scenario.rule, *(own.rule for own in others)}
        rule = next(name for name in rules_for(scenario.game) if name not in taken)
        self._store.set(scenario.with_others((*others, Learners(rule)), spare=1))

    def _remove(self) -> None:
        scenario = self._store.scenario
        others = [
            o for at, o in enumerate(scenario.population.others) if at != self._place(scenario)
        ]
        self._store.set(scenario.with_others(others))

    def refresh(self) -> None:
        scenario = self._store.scenario
        if not (others := scenario.population.others):
            return
        game, name = scenario.game, self._picked(scenario).rule
        titles = [f"{own.count:,} × {own.title}" for own in others]
        self.fitted.setText(_FITTED.format(self._picked(scenario).title))
        self.which.offer(list(enumerate(titles)))
        self.which.show_value(self._place(scenario))
        able = rules_for(game) | {own: KIND_RULES[own] for own in (name, FixedPlay.name)}
        self.rule.offer([(key, rule.title) for key, rule in able.items()])
        roles = [(at, f"as {player}") for at, player in enumerate(game.players)]
        self.role.offer([(None, "in each role"), *roles])
        self.role.setVisible(len(roles) > 1)
