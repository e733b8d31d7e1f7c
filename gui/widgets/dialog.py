"""The window's dialogs. As its children, they have its style sheet."""

from PySide6.QtWidgets import QDialog, QWidget

from gui import theme


class Dialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._owner = window

    @property
    def scale(self) -> float:
        return theme.scale_of(self._owner)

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
