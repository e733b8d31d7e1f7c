"""The controls of a planned study. Those of a rule come from the parameters that it declares."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from core.data.generate import MAX_GROUPS, MAX_PLAYS, Design
from core.errors import InputError
from core.game.numbers import plain_signs
from core.rules.parameters import Option, Parameter, share
from core.rules.registry import RULES, parameters_of
from core.simulate.engine import MAX_PERIODS
from core.simulate.population import MAX_SUBJECTS
from gui.widgets.controls import Choice, Count, SliderField, label
from gui.widgets.form import order_tabs

Settings = tuple[tuple[str, float], ...]
_COUNTS = (
    ("groups", "Groups", "Independent groups. A ranking holds whole groups out.", MAX_GROUPS),
    ("subjects", "Subjects a role", "How many play each role in a group.", MAX_SUBJECTS),
    ("periods", "Periods", "How long each group plays.", MAX_PERIODS),
    ("plays", "Plays a period", "Shared out among the actions. With 1, one is picked.", MAX_PLAYS),
)
_SHARES = (
    share("spread", "Spread", "How far each start is from uniform play.", Design.spread),
    share("noise", "Noise", "The share of plays that are picked at random.", Design.noise),
)


class _Form(QWidget):
    edited = Signal()
    refused = Signal(object)  # the error in a typed value

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(5)
        self.rows.addRow(label(heading, "heading"))

    def _add(
        self, parameter: Parameter, value: float, write: Callable[[str, float], None]
    ) -> Choice | SliderField:
        def enter(typed: str | float) -> None:
            nonlocal value
            try:
                value = parameter.parse(plain_signs(typed)) if isinstance(typed, str) else typed
            except InputError as error:
                self.refused.emit(error)
            else:
                write(parameter.name, value)
            control.show_value(value)

        control: Choice | SliderField
        if isinstance(parameter, Option):
            words = [(float(at), word.capitalize()) for at, word in enumerate(parameter.words)]
            control = Choice(parameter.title, parameter.meaning, words)
            control.chosen.connect(enter)
        else:
            control = SliderField(parameter.stops, parameter.show)
            control.describe(parameter.title, parameter.meaning)
            control.entered.connect(enter)
        control.show_value(value)
        self.rows.addRow(label(parameter.title), control)
        return control


class RuleForm(_Form):
    def __init__(self, heading: str, tip: str, name: str, settings: Settings) -> None:
        super().__init__(heading)
        self.name, self._values = name, dict(settings)
        self.rule = Choice(heading, tip, [(key, rule.title) for key, rule in RULES.items()])
        self.rule.show_value(name)
        self.rule.chosen.connect(self._pick)
        self.rows.addRow(self.rule)
        self.fields: dict[str, Choice | SliderField] = {}
        self._pick(name)

    @property
    def settings(self) -> Settings:
        own = parameters_of([self.name])
        return tuple((key, value) for key, value in self._values.items() if key in own)

    def _set(self, name: str, value: float) -> None:
        self._values[name] = value
        self.edited.emit()

    def _pick(self, name: str) -> None:
        self.name = name
        for field in self.fields.values():
            self.rows.removeRow(field)
        self.fields = {
            key: self._add(parameter, self._values.get(key, parameter.default), self._set)
            for key, parameter in parameters_of([name]).items()
        }
        for field in self.fields.values():
            field.show()
        order_tabs(self.rule, self.fields.values())  # or the new ones would be the dialog's last
        self.edited.emit()


class DesignForm(_Form):
    def __init__(self, design: Design) -> None:
        super().__init__("Design")
        self.design, self.counts = design, {}
        for name, title, tip, most in _COUNTS:
            count = self.counts[name] = Count(title, tip, 1, most)
            count.show_value(getattr(design, name))
            count.valueChanged.connect(lambda value, name=name: self._set(name, value))
            self.rows.addRow(label(title), count)
        self.matching = Choice(
            "Matching",
            "Strangers are matched anew each period; partners stay together.",
            [("strangers", "Strangers"), ("partners", "Partners")],
        )
        self.matching.show_value(design.matching)
        self.matching.chosen.connect(lambda value: self._set("matching", value))
        self.rows.addRow(label("Matching"), self.matching)
        self.shares = {p.name: self._add(p, getattr(design, p.name), self._set) for p in _SHARES}

    def _set(self, name: str, value: Any) -> None:
        self.design = replace(self.design, **{name: value})
        self.edited.emit()
