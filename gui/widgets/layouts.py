"""The arrangements that views are built from."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from gui.widgets.controls import label, toggle

HIDDEN_WHEN_PRESENTING = "hidden-when-presenting"
# A widget, perhaps with its share of the spare room. None is the room that no other part takes.
Part = QWidget | tuple[QWidget, int] | None


def row(*widgets: QWidget | None, stretch: int | None = None) -> QWidget:
    """Widgets side by side. None is empty room; the widget at `stretch` takes what is left."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for at, widget in enumerate(widgets):
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget, int(at == stretch))
    return holder


def hidden_when_presenting(*widgets: QWidget | None) -> QWidget:
    """A row of widgets that presenter mode and exported pictures leave out."""
    holder = row(*widgets)
    holder.setObjectName(HIDDEN_WHEN_PRESENTING)
    return holder


def column(*widgets: QWidget) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def vertical(*parts: Part, spacing: int = 4) -> QWidget:
    fill(QVBoxLayout(box := QWidget()), *parts, spacing=spacing)
    return box


def horizontal(*parts: Part, spacing: int = 14) -> QWidget:
    fill(QHBoxLayout(box := QWidget()), *parts, spacing=spacing)
    return box


def fill(layout: QBoxLayout, *parts: Part, spacing: int = 4) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, tuple):
            layout.addWidget(*part)
        else:
            layout.addWidget(part)


def one_at_a_time(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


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
