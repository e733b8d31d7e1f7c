"""The Help menu and the manual."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from core.version import VERSION
from gui.actions.base import Actions, Context
from gui.views.catalogue import VIEWS

if TYPE_CHECKING:
    from gui.dialogs.manual import Manual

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


class Help(Actions):
    def __init__(self, context: Context, show_first_steps: Callable[[], None]) -> None:
        super().__init__(context)
        self.manual: Manual | None = None
        add = partial(self._menus.add, "Help")
        add("&Manual", "F1", lambda: self.open(VIEWS[self._store.scenario.view].page))
        add("&Keys", "Shift+F1", partial(self.open, "keys"))
        add("A five-minute &tour", "", partial(self.open, "index.md"))
        add("&First steps", "", show_first_steps)
        self._menus["Help"].addSeparator()
        add("&About Selten Lab", "", partial(self.open, "about"))

    def open(self, link: str) -> None:
        from gui.dialogs.manual import Manual

        if self.manual is None:
            self.manual = Manual(self._parent, {"keys": self._keys(), "about": _ABOUT})
        self.manual.page.setFocus()
        self.manual.bring_up()
        self.manual.go_to(link)

    def _keys(self) -> str:
        lines = [
            "# Keys\n\nTab goes from control to control, and the arrow keys set the one that has "
            "the ring. The keys below work while presenting, too.\n",
            "| Menu | Does | Key |\n|---|---|---|",
        ]
        for menu in self._menus.values():
            with_keys = [action for action in _entries(menu) if not action.shortcut().isEmpty()]
            for at, action in enumerate(with_keys):
                form = QKeySequence.SequenceFormat.NativeText
                keys = " or ".join(key.toString(form) for key in action.shortcuts())
                title = "" if at else f"**{_plain(menu.title())}**"
                lines.append(f"| {title} | {_plain(action.text())} | {_plain(keys)} |")
        return "\n".join(lines)


def _entries(menu: QMenu) -> list[QAction]:
    """With those of its submenus first."""
    inner = [action for submenu in menu.findChildren(QMenu) for action in submenu.actions()]
    return inner + menu.actions()


def _plain(text: str) -> str:
    """Without the menu's mnemonic, and safe from being read as Markdown."""
    return re.sub(r"([\\`*_\[\]<>|&!#~])", r"\\\1", re.sub("&(.)", r"\1", text))
