"""The control for a declared setting, or for a rule's parameter."""

from typing import Any

from PySide6.QtCore import SignalInstance

from core.game.numbers import plain_number, plain_whole_number
from core.rules.parameters import Option, Parameter
from core.scenario.ranges import WholeParameter, slider_for
from core.settings import Setting
from gui.widgets.controls import Choice
from gui.widgets.fields import Count, SliderField

Control = Choice | Count | SliderField
Declared = Setting | Parameter


def control_for(declared: Declared, tip: str = "") -> Control:
    """A list for a choice, a field for a whole number, and otherwise a slider."""
    title, tip = declared.title, tip or declared.meaning
    if isinstance(declared, Option):
        words = [(float(at), word.capitalize()) for at, word in enumerate(declared.words)]
        return Choice(title, tip, words)
    if isinstance(declared, Parameter):
        plain = plain_whole_number if isinstance(declared, WholeParameter) else plain_number
        field = SliderField(declared.stops, declared.show, plain)
        field.describe(title, tip)
        return field
    if declared.labels is not None:
        return choice_for(declared)
    return count_for(declared) if declared.kind is int else control_for(slider_for(declared), tip)


def choice_for(setting: Setting) -> Choice:
    assert setting.labels is not None
    return Choice(setting.title, setting.meaning, list(setting.labels.items()))


def count_for(setting: Setting) -> Count:
    count = Count(setting.title, setting.meaning, setting.low, setting.high)
    if setting.unit:
        count.setSuffix(f" {setting.unit}")
    return count


def edits_of(control: Control) -> SignalInstance:
    """The signal of what the user enters."""
    if isinstance(control, Choice):
        return control.chosen
    return control.valueChanged if isinstance(control, Count) else control.entered


def value_of(declared: Declared, entered: Any) -> Any:
    """A slider sends text, which is read here. A wrong one raises `InputError`."""
    if not isinstance(entered, str):
        return entered
    if isinstance(declared, Parameter):
        return declared.parse(entered)
    return entered if declared.labels is not None else slider_for(declared).parse(entered)
