"""The window's dialogs. As its children, they have its style sheet."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QScrollArea, QVBoxLayout, QWidget

from gui import theme
from gui.widgets.layouts import fill
from gui.widgets.screen import fit_to_screen, room_for


class Dialog(QDialog):
    """It opens within its screen. If its contents cannot shrink so far, they scroll."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._owner, self.scrolls = window, False

    @property
    def scale(self) -> float:
        return theme.scale_of(self._owner)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)  # which places it over the window
        if not event.spontaneous():
            self._fit()

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible() and self._is_too_large:
            self._fit()
        return is_handled

    @property
    def _is_too_large(self) -> bool:
        room = room_for(self).size()
        return self.minimumSize().expandedTo(room) != room

    def _fit(self) -> None:
        if self._is_too_large and (layout := self.layout()) and not self.scrolls:
            self.scrolls = True
            area = QScrollArea(widgetResizable=True)
            inside = QWidget()
            inside.setLayout(layout)  # which takes the controls along
            area.setWidget(inside)
            fill(QVBoxLayout(self), area)
            area.show()
            self.setMinimumSize(area.minimumSizeHint())
        fit_to_screen(self)

    def bring_up(self) -> None:
        """Beside the window, which stays in use."""
        self.show()
        self.raise_()
        self.activateWindow()


class CoveringDialog(Dialog):
    """One that hides the window's banner and playback bar, and so shows their messages itself."""

    def show_error(self, error: BaseException) -> None:
        raise NotImplementedError

    def say(self, news: str) -> None:
        raise NotImplementedError
