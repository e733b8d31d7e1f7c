"""A layout that never comes to rest would freeze the window."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from core.game.efg import parse_efg
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle

ENDLESS = 300
NARROW = 'EFG 2 R "" { "I" } ""\np "" 1 1 "" { "A" } 0\nt "" 1 "" { 0 }'


class Resizes(QObject):
    """Counts them, and calls `each` until they seem endless."""

    def __init__(self, widget, each=lambda: None):
        super().__init__(widget)
        self.count, self._each = 0, each
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Resize and self.count < ENDLESS:
            self.count += 1
            self._each()
        return False


def test_a_small_tree_comes_to_rest_in_a_squeezed_pane(window):
    window.store.set(Scenario.of(parse_efg(NARROW, "narrow")))
    wait_until_idle(window)
    resizes = Resizes(window.tree)
    window.desk.across.setSizes([1, 10_000])
    wait_until_idle(window)
    before = resizes.count
    wait_until_idle(window)
    assert 0 < before == resizes.count < ENDLESS


def test_the_event_loop_turns_even_if_a_layout_never_rests(window):
    window.desk.across.setSizes([1, 10_000])
    wait_until_idle(window)
    tree = window.tree
    resizes = Resizes(tree, lambda: tree.edit.setMinimumWidth(600 - tree.edit.minimumWidth()))
    tree.edit.setMinimumWidth(250)
    for _ in range(6):
        QApplication.processEvents()
    assert 3 < resizes.count < ENDLESS
    resizes.count = ENDLESS
