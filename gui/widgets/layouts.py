"""The arrangements that views are built from."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from gui.widgets.controls import label, toggle

HIDDEN_WHEN_PRESENTING = "hidden-when-presenting"
# A widget or a layout, perhaps with its share of the spare room. None is the room that is left.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Box = TypeVar("Box", bound=QBoxLayout)
Margins = tuple[int, int, int, int]
USUAL = -1  # Qt then takes a spacing or a margin from the style
USUAL_MARGINS: Margins = USUAL, USUAL, USUAL, USUAL


def fill(layout: Box, *parts: Part, spacing: int = 4, margins: Margins = (0, 0, 0, 0)) -> Box:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout


def row(*widgets: QWidget | None, stretch: int | None = None) -> QWidget:
    """Widgets side by side. None is empty room; the widget at `stretch` takes what is left."""
    layout = fill(QHBoxLayout(holder := QWidget()), *widgets, spacing=USUAL)
    for at, widget in enumerate(widgets):
        layout.setStretch(at, int(widget is None or at == stretch))
    return holder


def hidden_when_presenting(*widgets: QWidget | None) -> QWidget:
    """A row of widgets that presenter mode and exported pictures leave out."""
    holder = row(*widgets)
    holder.setObjectName(HIDDEN_WHEN_PRESENTING)
    return holder


def column(*parts: Part, spacing: int = 0) -> QVBoxLayout:
    """For use within another layout."""
    return fill(QVBoxLayout(), *parts, spacing=spacing)


def vertical(*parts: Part, spacing: int = 4) -> QWidget:
    fill(QVBoxLayout(box := QWidget()), *parts, spacing=spacing)
    return box


def horizontal(*parts: Part, spacing: int = 14) -> QWidget:
    fill(QHBoxLayout(box := QWidget()), *parts, spacing=spacing)
    return box


def one_at_a_time(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


class ScrollArea(QScrollArea):
    """It widens its widget to fit, shows what is behind it, and takes no focus of its own."""

    def __init__(self, widget: QWidget | None = None, sideways: bool = True) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAutoFillBackground(False)
        if not sideways:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if widget:
            self.setWidget(widget)


def titled(title: str, control: QWidget) -> QWidget:
    return row(label(title, "muted"), control, stretch=1)


class Switch(dict[Any, QPushButton]):
    """A button for each option's text and tip, with one down. Tab would pass over the others in
    a QButtonGroup."""

    def __init__(
        self, options: Mapping[Any, tuple[str, str]], choose: Callable[[Any], None]
    ) -> None:
        def press(name: object) -> None:
            self.show_value(name)  # a click on the button that is down must leave it down
            choose(name)

        for name, (text, tip) in options.items():
            self[name] = toggle(text, tip, partial(press, name))

    def show_value(self, chosen: object) -> None:
        for name, button in self.items():
            button.setChecked(name == chosen)


def empty_page(heading: QLabel, explanation: QLabel, *buttons: QWidget) -> QWidget:
    """Says why there is nothing to show, and offers a way on."""
    for text in (heading, explanation):
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    offers = row(None, *buttons, None)
    return vertical((QWidget(), 2), heading, explanation, offers, (QWidget(), 3), spacing=14)
