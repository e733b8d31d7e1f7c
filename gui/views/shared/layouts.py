"""The arrangements that views are built from."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QLabel, QPushButton, QStackedWidget, QWidget

from gui.widgets.controls import label, row, toggle

# A widget, perhaps with its share of the spare room. None is the room that no other part takes.
Part = QWidget | tuple[QWidget, int] | None


def vertical(*parts: Part, spacing: int = 4) -> QWidget:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing)


def horizontal(*parts: Part, spacing: int = 14) -> QWidget:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing)


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int) -> QWidget:
    box = QWidget()
    layout = QBoxLayout(direction, box)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, tuple):
            layout.addWidget(*part)
        else:
            layout.addWidget(part)
    return box


def one_at_a_time(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


def titled(title: str, control: QWidget) -> QWidget:
    return row(label(title, "muted"), control, stretch=1)


def exclusive_buttons(
    parent: QWidget, options: Mapping[Any, tuple[str, str]], choose: Callable[[Any], object]
) -> dict[Any, QPushButton]:
    """One for each option's text and tip. Just one of them is down."""
    group = QButtonGroup(parent)
    buttons = {name: toggle(*words, partial(choose, name)) for name, words in options.items()}
    for each in buttons.values():
        group.addButton(each)
    return buttons


def empty_page(heading: QLabel, explanation: QLabel, *buttons: QWidget) -> QWidget:
    """Says why there is nothing to show, and offers a way on."""
    for text in (heading, explanation):
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    offers = row(None, *buttons, None)
    return vertical((QWidget(), 2), heading, explanation, offers, (QWidget(), 3), spacing=14)
