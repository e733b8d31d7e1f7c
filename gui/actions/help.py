"""The manual, and the first minute."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from core.version import VERSION
from gui.shell.welcome import Welcome
from gui.views.catalogue import VIEWS
from gui.widgets.focus_ring import FocusRing

if TYPE_CHECKING:
    from gui.dialogs.manual import Manual
    from gui.window import MainWindow

_ABOUT = f"""# About Selten Lab

Version {VERSION}. A program for seeing how people learn to play games.

## The paper

The game, the learning rules and the published numbers come from:

Tibor Neugebauer, Abdolkarim Sadrieh and Reinhard Selten, “Taming Selten's horse with impulse
response”.

[Differences](differences.md) lists where the program and the printed paper part. The sample data
is synthetic.

## Made with

Qt {qVersion()} through PySide6, pyqtgraph, NumPy, SciPy, pandas, and the typeface Source Sans Pro.
"""


class Help(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.manual: Manual | None = None
        self.welcome, self.ring = Welcome(window), FocusRing(window)
        window.desk.add_over_view(self.welcome)
        add = window.menus.add
        add("Help", "&Manual", "F1", lambda: self.open(VIEWS[window.store.scenario.view].page))
        add("Help", "&Keys", "Shift+F1", partial(self.open, "keys"))
        add("Help", "&First steps", "", self.welcome.bring_back)
        window.menus["Help"].addSeparator()
        add("Help", "&About Selten Lab", "", partial(self.open, "about"))

    def open(self, link: str) -> None:
        from gui.dialogs.manual import Manual

        if self.manual is None:
            written: dict[str, Callable[[], str]] = {"keys": self._keys, "about": lambda: _ABOUT}
            self.manual = Manual(self._window, written)
        self.manual.page.setFocus()
        self.manual.bring_up()
        self.manual.go_to(link)

    def _keys(self) -> str:
        lines = [
            "# Keys\n\nTab goes from control to control, and the arrow keys set the one that has "
            "the ring. The keys below work while presenting, too.\n",
            "| Menu | Does | Key |\n|---|---|---|",
        ]
        menus = self._window.menuBar().findChildren(QMenu)
        for menu in (menu for menu in menus if menu.parent() is self._window.menuBar()):
            for at, action in enumerate(_with_keys(menu)):
                form = QKeySequence.SequenceFormat.NativeText
                keys = " or ".join(key.toString(form) for key in action.shortcuts())
                title = "" if at else f"**{_plain(menu.title())}**"
                lines.append(f"| {title} | {_plain(action.text())} | {_plain(keys)} |")
        return "\n".join(lines)


def _with_keys(menu: QMenu) -> Iterator[QAction]:
    for each in (menu, *menu.findChildren(QMenu)):
        yield from (action for action in each.actions() if not action.shortcut().isEmpty())


def _plain(text: str) -> str:
    """Without the menu's mnemonic, and safe from being read as Markdown."""
    return re.sub(r"([\\`*_\[\]<>|&!#~])", r"\\\1", re.sub("&(.)", r"\1", text))
