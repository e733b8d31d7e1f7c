"""Presenter mode: the whole screen, large type, and the controls out of the way."""

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget


class Presenter(QObject):
    changed = Signal()
    started = Signal()  # before that change
    placed = Signal(QScreen)  # on the screen where it now presents

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.is_on, self._with_controls = False, False
        self._usual_geometry: QByteArray | None = None
        self._coming_size: QSize | None = None
        self._home: QScreen | None = None

    @property
    def home(self) -> QScreen | None:
        """The screen that the window was on before, unless it has been unplugged."""
        return next((each for each in QGuiApplication.screens() if each is self._home), None)

    @property
    def size(self) -> QSize:
        """The window's, or the one that it is about to get, so that it is restyled only once."""
        return self._coming_size or self._window.size()

    @property
    def shows_controls(self) -> bool:
        return self._with_controls or not self.is_on

    def toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self.begin(self._window.screen())

    def to_next_screen(self) -> None:
        screens = QGuiApplication.screens()
        self.begin(screens[(screens.index(self._window.screen()) + 1) % len(screens)])

    def begin(self, screen: QScreen | None) -> None:
        """Without a screen the window keeps its size."""
        window = self._window
        if not self.is_on:
            self._home = window.screen()
            self.started.emit()
        self._coming_size = screen.size() if screen else None
        self._switch(True)
        if screen is not None:
            if self._usual_geometry is None:
                self._usual_geometry = window.saveGeometry()
            window.showNormal()  # a full-screen window does not move
            window.setScreen(screen)
            window.setGeometry(screen.geometry())
            window.showFullScreen()
        self._coming_size = None
        self.placed.emit(screen or window.screen())

    def leave(self) -> None:
        if not self.is_on:
            return
        self.is_on = False  # before the window shrinks, which restyles it
        if self._usual_geometry is not None:
            self._window.setWindowState(Qt.WindowState.WindowNoState)
            self._window.restoreGeometry(self._usual_geometry)
            self._usual_geometry = None
        self._switch(False)

    def _switch(self, on: bool) -> None:
        self.is_on, self._with_controls = on, False
        self.changed.emit()

    def toggle_controls(self) -> None:
        self._with_controls = not self._with_controls
        self.changed.emit()
