"""Fields and sliders for numbers, and typing that is not finished."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QLineEdit,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionSlider,
    QWidget,
)
from shiboken6 import isValid

from core.errors import InputError
from core.game.numbers import parse_number, plain_number, plain_whole_number
from gui import theme
from gui.widgets.controls import name_control
from gui.widgets.layouts import USUAL, fill
from gui.widgets.requests import requests


def _typed_in() -> tuple[QWidget, QLineEdit] | None:
    """The control whose typing is unfinished, and its field."""
    focus = QApplication.focusWidget()
    if isinstance(focus, QSpinBox) and (field := focus.findChild(QLineEdit)):
        # Qt takes the field for unmodified once it has put a suffix back.
        return (focus, field) if focus.cleanText() != focus.textFromValue(focus.value()) else None
    return (focus, focus) if isinstance(focus, QLineEdit) and focus.isModified() else None


def drop_typing(refresh: Callable[[], object]) -> bool:
    """`refresh` shows the value in force. False if that brings back nothing."""
    if not (typed := _typed_in()):
        return False
    (control, field), text = typed, typed[1].text()
    field.setModified(False)
    if isinstance(control, QSpinBox):
        control.setValue(control.value())
    refresh()
    return not isValid(field) or field.text() != text


def finish_typing() -> None:
    """As if the focus had left the field. A shortcut, or a click on a tab, leaves it there."""
    if typed := _typed_in():
        focus = typed[0]
        focus.clearFocus()
        if isValid(focus) and focus.isVisible() and QApplication.focusWidget() is None:
            focus.setFocus()


class Count(QSpinBox):
    """It takes every key and judges the whole text. Qt's own drops keys, so 2.5 would be 25."""

    def __init__(self, name: str, tip: str, low: int, high: int) -> None:
        super().__init__(minimum=low, maximum=high)
        self.setKeyboardTracking(False)
        self._refusal: InputError | None = None
        self.editingFinished.connect(self._on_finished)
        name_control(self, name, tip)

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def valueFromText(self, text: str) -> int:
        try:
            return self._read(text)
        except InputError:
            return self.value()

    def _read(self, text: str) -> int:
        name, low, high = self.accessibleName(), self.minimum(), self.maximum()
        text = text.removeprefix(self.prefix()).removesuffix(self.suffix()).strip()
        number = parse_number(plain_whole_number(text), name)
        if number.denominator != 1 or not low <= number <= high:
            raise InputError(f"{name}: {text} is not a whole number from {low:,} to {high:,}.")
        return int(number)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        try:
            self._read(text)
        except InputError:
            return QValidator.State.Intermediate, text, position
        return QValidator.State.Acceptable, text, position

    def fixup(self, text: str) -> str:
        """Qt calls this for a finished text that is not valid, and then shows the old value."""
        try:
            self._read(text)
        except InputError as error:
            self._refusal = error
        return text

    def _on_finished(self) -> None:
        refusal, self._refusal = self._refusal, None
        if refusal:
            requests.typing_refused.emit(self, refusal)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    """A press anywhere brings the handle to the pointer, ready to be dragged."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def show_value(self, value: int) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        handle = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        at, middle = event.position(), Qt.MouseButton.MiddleButton
        if event.button() == Qt.MouseButton.LeftButton and not handle.contains(at.toPoint()):
            # Qt does this for the middle button, and takes a page step for the left one.
            event = QMouseEvent(
                event.type(), at, event.globalPosition(), middle, middle, event.modifiers()
            )
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SliderField(QWidget):
    """A slider over handy values, and a field for any other. Both send a number as text."""

    entered = Signal(str)

    def __init__(
        self,
        stops: Sequence[float],
        show: Callable[[float], str],
        plain: Callable[[str], str] = plain_number,
    ) -> None:
        super().__init__()
        self._stops, self._show, self._plain, self._value = stops, show, plain, stops[0]
        self.slider, self.field = Slider(), QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.set_stops(stops)
        self.slider.valueChanged.connect(lambda at: self.entered.emit(show(self._stops[at])))
        self.field.editingFinished.connect(self._typed)
        fill(QHBoxLayout(self), (self.slider, 1), self.field, spacing=USUAL)
        self._fit()

    def set_stops(self, stops: Sequence[float]) -> None:
        self._stops, self._places = stops, np.array(stops, float)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(stops) - 1)
        self.slider.setPageStep(max(1, len(stops) // 10))

    def describe(self, name: str, tip: str, colour: str = "") -> None:
        for widget in (self.slider, self.field):
            name_control(widget, name, tip)
        theme.colour_control(self.slider, colour)

    def show_value(self, value: float) -> None:
        self._value = value
        gaps = np.abs(self._places - value) if np.isfinite(value) else self._places != value
        self.slider.show_value(int(gaps.argmin()))
        if not self.field.isModified() and self.field.text() != self._show(value):
            self.field.setText(self._show(value))
            self.field.setCursorPosition(0)

    def _typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            try:
                text = self._plain(self.field.text())
            except InputError as error:
                self.show_value(self._value)
                requests.typing_refused.emit(self, error)
            else:
                requests.typing_refused.emit(self, None)
                self.entered.emit(text)

    def _fit(self) -> None:
        self.field.setFixedWidth(round(70 * theme.scale_of(self)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()
        super().changeEvent(event)
