"""The short cuts of painting leave the picture as it should be."""

import numpy as np
from PySide6.QtWidgets import QWidget

from benchmarks.inputs import write_tree
from core.game.library import load_game
from core.scenario.scenario import Scenario
from core.tables.table import Table
from gui.app import wait_until_idle
from gui.game.tree.drawing import TreeDrawing
from gui.widgets.table import TableCells


def test_a_large_tree_is_not_painted_up_close_before_it_is_fitted(window, tmp_path, monkeypatch):
    painted, paint = set(), TreeDrawing.paint

    def spy(drawing, *arguments):
        painted.add(len(drawing.game.nodes))
        paint(drawing, *arguments)

    monkeypatch.setattr(TreeDrawing, "paint", spy)  # an overview has its own
    canvas = window.game_pane.canvas
    canvas.repaint()
    window.store.set(Scenario.of(load_game(str(write_tree(tmp_path / "tree.efg", 8)))))
    window.repaint()
    wait_until_idle(window)
    assert len(canvas.drawing.game.nodes) == 511
    assert painted == {9}
    image = canvas.grab().toImage()
    assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 2


def test_a_scrolled_table_has_no_rule_across_its_rows(qtbot, themed):
    qtbot.addWidget(cells := TableCells())
    cells.show_table(Table("", ("n",), tuple((n,) for n in range(50))))
    cells.resize(300, 200)
    with qtbot.waitExposed(cells):
        cells.show()

    def on_screen():
        qtbot.wait(50)
        return cells.screen().grabWindow(cells.winId()).toImage()

    on_screen()
    cells.verticalScrollBar().setValue(2)
    scrolled = on_screen()
    cells.viewport().update()
    assert scrolled == on_screen()


def test_a_table_that_fits_has_nothing_to_scroll_across_as_soon_as_it_is_narrowed(qtbot, themed):
    qtbot.addWidget(page := QWidget())
    cells = TableCells()
    cells.setParent(page)
    cells.show_table(Table("", ("n", "m"), tuple((n, n) for n in range(3))))
    cells.resize(300, 200)
    with qtbot.waitExposed(page):
        page.show()
    qtbot.wait(50)
    cells.resize(286, 200)
    assert cells.horizontalScrollBar().maximum() == 0
