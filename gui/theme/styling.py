"""Gives the style sheet to each part of the window, and none to the window itself.

Qt restyles all that lies under a sheet when it changes, hidden or not. This way a part that is
out of sight costs nothing, and catches up when it is next shown.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from gui import theme
from gui.runtime.floor import FLOOR
from gui.runtime.turns import FIRST_PAINT
from gui.widgets.controls import renew_icons

_Step = Callable[[], None]


def strip(part: QWidget) -> None:
    """Qt replaces a sheet more slowly than it takes one off and sets another."""
    if part.styleSheet():
        part.setStyleSheet("")


def set_sheet(part: QWidget, sheet: str) -> None:
    if sheet != part.styleSheet():
        strip(part)
        part.setStyleSheet(sheet)
        renew_icons(part)


class Styler(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self.scale, self._sheet = window, 1.0, ""
        self._parts: list[QWidget] = []
        self.is_waiting = False

    def adopt(self, part: QWidget, as_it_shows: bool = True) -> None:
        """Or else it catches up only in a `restyle`."""
        self._parts = [*filter(isValid, self._parts), part]
        if as_it_shows:
            part.installEventFilter(self)

    def is_behind(self, part: QWidget) -> bool:
        return part.styleSheet() != self._sheet

    def restyle(self, scale: float, do: Callable[[_Step, _Step], None]) -> None:
        """For the theme in use. `do` gets two steps for each part, and may put them off."""
        self.scale, self._sheet = scale, theme.style_sheet(scale)
        for part in filter(isValid, self._parts):
            if part.isVisibleTo(self._window) and self.is_behind(part):
                do(partial(self._strip_in_sight, part), partial(self._catch_up_in_sight, part))

    def _strip_in_sight(self, part: QWidget) -> None:
        if isValid(part) and part.isVisibleTo(self._window) and self.is_behind(part):
            strip(part)

    def _catch_up_in_sight(self, part: QWidget) -> None:
        if isValid(part) and part.isVisibleTo(self._window):
            self.catch_up(part)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """While parts come and go and the size changes. A `restyle` has to follow."""
        before, self.is_waiting = self.is_waiting, True
        try:
            yield
        finally:
            self.is_waiting = before

    def catch_up(self, part: QWidget) -> None:
        """Showing a part does this too, but only after it has been laid out in its old style."""
        set_sheet(part, self._sheet)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and not self.is_waiting:
            self.catch_up(cast(QWidget, watched))
        return False


def style_dialog(dialog: QDialog, parent: QWidget) -> Styler | None:
    """One that belongs to a part of the window has that part's sheet already."""
    styler = parent.findChild(Styler, options=Qt.FindChildOption.FindDirectChildrenOnly)
    if styler:
        styler.adopt(dialog)
        styler.catch_up(dialog)
    return styler


class Dialog(QDialog):
    """One of the window's. It opens in the theme and the scale of the moment."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._styler = style_dialog(self, window)

    @property
    def scale(self) -> float:
        return self._styler.scale if self._styler else 1.0

    def steps_around(self, show: _Step) -> list[_Step]:
        """What showing it would otherwise do at once."""
        return [self._catch_up, show]

    def _catch_up(self) -> None:
        if self._styler:
            self._styler.catch_up(self)
        self.ensurePolished()

    def setVisible(self, visible: bool) -> None:
        if visible:
            self._catch_up()
        super().setVisible(visible)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PolishRequest:  # it would come in the turn that built it
            return True
        if event.type() == QEvent.Type.Show and self.updatesEnabled():
            FIRST_PAINT.make()
        elif event.type() in (QEvent.Type.Paint, QEvent.Type.Hide):
            FIRST_PAINT.end()
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with FLOOR.taken():
            return super().event(event)


class Covering(Dialog):
    """One that hides the window's banner and playback bar, and so shows their messages itself."""

    def steps_around(self, show: _Step) -> list[_Step]:
        def show_blank() -> None:
            self.setUpdatesEnabled(False)
            show()

        def paint() -> None:
            self.setUpdatesEnabled(True)
            FIRST_PAINT.make()

        return [self._claim_pixels, *super().steps_around(show_blank), paint]

    def _claim_pixels(self) -> None:
        """The system takes longer to hand over so many new pages than Qt takes to paint them."""
        self.winId()
        store = self.backingStore()
        store.resize(self.size())
        store.beginPaint(self.rect())
        with QPainter(store.paintDevice()) as painter:
            painter.fillRect(self.rect(), theme.paint_of(theme.PAPER))
        store.endPaint()

    def show_error(self, error: BaseException) -> None:
        raise NotImplementedError

    def say(self, news: str) -> None:
        raise NotImplementedError
