"""Presenter mode: the whole screen, large type, and the controls out of the way."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen

if TYPE_CHECKING:
    from gui.window import MainWindow


class Presenter(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.is_on, self._with_controls = False, False
        self._desk_geometry: QByteArray | None = None
        add = window.menus.add
        window.menus["View"].addSeparator()
        add("View", "&Present", "F5; Shift+F5", self.toggle)
        add("View", "Present on the &next screen", "Ctrl+F5", self.to_next_screen)
        self._controls = add("View", "&Controls while presenting", "F6", self._toggle_controls)
        self._controls.setEnabled(False)
        window.closing.connect(self.leave)  # so that the desk's layout is the one that is kept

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
        self._switch(True)
        if screen is not None:
            if self._desk_geometry is None:
                self._desk_geometry = window.saveGeometry()
            window.showNormal()  # a full-screen window does not move
            window.setScreen(screen)
            window.setGeometry(screen.geometry())
            window.showFullScreen()

    def leave(self) -> None:
        if not self.is_on:
            return
        if self._desk_geometry is not None:
            self._window.setWindowState(Qt.WindowState.WindowNoState)
            self._window.restoreGeometry(self._desk_geometry)
            self._desk_geometry = None
        self._switch(False)

    def _switch(self, on: bool) -> None:
        self.is_on, self._with_controls = on, False
        self._controls.setEnabled(on)
        self.changed.emit()

    def _toggle_controls(self) -> None:
        self._with_controls = not self._with_controls
        self.changed.emit()
