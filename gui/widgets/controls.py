"""Small controls. Each shows a value that it is given, and signals only what the user does."""

from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QPointF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolTip,
    QWidget,
)

from core.files import RESOURCES
from gui import theme
from gui.theme.drawing import draw_text, wrapped

_PIXELS = {"small": 14, "heading": 17, "title": 21}
_icon_names: dict[int, str] = {}


@cache
def _icon(folder: str, name: str) -> QIcon:
    made = QIcon(str(RESOURCES / "icons" / folder / f"{name}.svg"))
    _icon_names[made.cacheKey()] = name
    return made


def icon(name: str) -> QIcon:
    return _icon(theme.ICONS, name)


def renew_icons(part: QWidget) -> None:
    """After a change of theme."""
    for control in part.findChildren(QPushButton):
        if name := _icon_names.get(control.icon().cacheKey()):
            control.setIcon(icon(name))


def name_control(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(f"<qt>{escape(tip)}</qt>")


def show_tip(widget: QWidget, event: QHelpEvent, lines: Sequence[str]) -> None:
    """As plain text. No lines hide the tip."""
    text = f"<qt>{'<br>'.join(map(escape, lines))}</qt>" if lines else ""
    QToolTip.showText(event.globalPos(), text, widget)


def name_picture(widget: QWidget, name: str, tip: str) -> None:
    """Tab stops at a picture too, so that a screen reader comes to it."""
    name_control(widget, name, tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Plain text always, since it may be the user's."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:  # one long word must not widen the window
        made.setMinimumWidth(1)
    return made


def button(text: str, tip: str, pressed: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)  # in a dialog, Enter presses only its default
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    name_control(made, text or tip, tip)
    made.clicked.connect(lambda: pressed())
    return made


def enter_button(text: str, tip: str, pressed: Callable[[], object], role: str = "") -> QPushButton:
    """Enter presses it, since Space belongs to the playback."""
    made = button(text, tip, pressed, role)
    made.setAutoDefault(True)
    return made


def icon_button(name: str, tip: str, pressed: Callable[[], object]) -> QPushButton:
    made = button("", tip, pressed, "flat")
    made.setIcon(icon(name))
    return made


def toggle(text: str, tip: str, pressed: Callable[[], object]) -> QPushButton:
    made = button(text, tip, pressed)
    made.setCheckable(True)
    return made


def sample_button(pressed: Callable[[], object], role: str = "") -> QPushButton:
    return button("Open sample", "Synthetic data in the paper's design.", pressed, role)


class ShortLabel(QWidget):
    """Text that ends in an ellipsis when its lines are full, and never moves a layout."""

    def __init__(self, role: str) -> None:
        super().__init__()
        self._text, self._role, self._lines = "", role, 1
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            name_control(self, text, text)
            self.update()

    def set_lines(self, lines: int) -> None:
        self._lines = lines
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(1, round(1.38 * self._lines * _PIXELS[self._role] * theme.scale_of(self)))

    def show_all(self) -> None:
        """With as many lines as it needs at this width."""
        self.set_lines(max(len(self.lines_within(self.width())), self._lines))

    def _font(self) -> QFont:
        return theme.font(self, _PIXELS[self._role], bold=self._role != "small")

    def lines_within(self, width: int) -> list[str]:
        layout = wrapped(" ".join(self._text.split()), self._font(), width - 1)
        units = layout.text().encode("utf-16-le", "surrogatepass")  # as Qt counts
        starts = [2 * layout.lineAt(at).textStart() for at in range(layout.lineCount())]
        parts = (units[start:stop] for start, stop in pairwise((*starts, len(units))))
        return [part.decode("utf-16-le", "surrogatepass") for part in parts]

    def paintEvent(self, event: QPaintEvent) -> None:
        last = self._lines - 1
        lines = self.lines_within(self.width()) if last else [" ".join(self._text.split())]
        colour = theme.MUTED if self._role == "small" else theme.INK
        with QPainter(self) as painter:
            painter.setFont(self._font())
            for number, line in enumerate([*lines[:last], "".join(lines[last:])]):
                at = QPointF(0, (number + 0.5) * self.height() / self._lines)
                draw_text(painter, at, line.rstrip(), colour, room=self.width())


class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str, tip: str, options: Sequence[tuple[Any, str]] = ()) -> None:
        super().__init__(maxVisibleItems=22)
        name_control(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        # Qt replaces its own delegate at a change of style, and never frees the old one.
        self.setItemDelegate(QStyledItemDelegate(self))
        self._options: Sequence[tuple[Any, str]] = ()
        self.offer(options)
        self.currentIndexChanged.connect(lambda at: self.chosen.emit(self._options[at][0]))

    def offer(self, options: Sequence[tuple[Any, str]]) -> None:
        if options != self._options:
            self._options = options
            with QSignalBlocker(self):
                self.clear()
                self.addItems([text for _, text in options])

    def fit_to_options(self, most_letters: int) -> None:
        """As wide as its longest option. Qt counts in the widest letters, and so has room spare."""
        longest = max((len(text) for _, text in self._options), default=0)
        self.setMinimumContentsLength(min(max(round(0.85 * longest), 9), most_letters))

    def show_value(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(
                next((i for i, (v, _) in enumerate(self._options) if v == value), 0)
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel
