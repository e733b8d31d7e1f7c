"""A layout that never comes to rest would freeze the window."""

from PySide6.QtCore import QEvent, QObject

from core.game.efg import parse_efg
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle

ENDLESS = 300
NARROW = 'EFG 2 R "" { "I" } ""\np "" 1 1 "" { "A" } 0\nt "" 1 "" { 0 }'


class Resizes(QObject):
    """Counts them, until they seem endless."""

    def __init__(self, widget):
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Resize and self.count < ENDLESS:
            self.count += 1
        return False


def test_a_small_tree_comes_to_rest_in_a_squeezed_pane(window):
    window.store.set(Scenario.of(parse_efg(NARROW, "narrow")))
    wait_until_idle(window)
    resizes = Resizes(window.game_pane)
    window.panes.across.setSizes([1, 10_000])
    wait_until_idle(window)
    before = resizes.count
    wait_until_idle(window)
    assert 0 < before == resizes.count < ENDLESS
