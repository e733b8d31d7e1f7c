"""The window's place and the sizes of its panes, from one run to the next."""

from contextlib import suppress

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QWidget

from gui.shell.layout import Panes
from gui.state.settings import Settings


def restore_layout(window: QWidget, panes: Panes, settings: Settings) -> None:
    if isinstance(geometry := settings["geometry"], QByteArray):
        window.restoreGeometry(geometry)
    with suppress(ValueError):
        side, tree = map(float, str(settings["shares"]).split())
        if 0 <= side <= 10_000 and 0 <= tree <= 1:
            panes.set_shares(side, tree)


def save_layout(window: QWidget, panes: Panes, settings: Settings) -> None:
    settings["geometry"] = window.saveGeometry()
    settings["shares"] = " ".join(map(str, panes.shares))
