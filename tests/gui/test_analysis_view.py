from fractions import Fraction
from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsSimpleTextItem

from core.tables.analysis import theories
from core.tables.analysis.catalogue import TABLES
from core.tables.csv import csv_text
from core.tables.latex import latex_text
from core.tables.table import Table
from gui import theme
from gui.app import wait_until_idle
from gui.widgets.table import TablePanel
from tests.experiments import as_csv, horse_rows
from tests.gui.gestures import click, drop, enter, file_dialog, has_colour, pick


def show(window):
    window.store.edit(view="analysis")
    wait_until_idle(window)
    return window.view


def test_published_numbers_need_no_data_and_go_with_the_payoffs(window):
    view = show(window)
    own, published = view.stage.tables
    pick(view.pickers.table, "Learning direction (Table 2)")
    pick(view.pickers.published, "long-run partners")
    assert published.table.rows[2] == ("Player 3", 18, 6, 12)
    assert "Sadrieh" in published.notes.text()
    assert not own.isVisible()
    window.store.set(window.store.scenario.with_payoff(0, 0, Fraction(1)))
    wait_until_idle(window)
    assert not published.isVisible()
    assert view.invitation.isVisible()


def test_the_sample_is_offered_and_every_table_fits_beside_the_papers(window):
    view = show(window)
    pick(view.pickers.table, "Early and late (Figure 4)")
    click(view.sample_button)
    show(window)
    own, published = view.stage.tables
    for at, (name, kind) in enumerate(TABLES.items()):
        pick(view.pickers.table, view.pickers.table.itemText(at))
        QApplication.processEvents()
        assert own.title.text() == f"{kind.title} (synthetic data)"
        assert published.isVisible() == (name not in ("early-late", *theories.SHOWN))
        shown = [w for w in (*view.stage.charts, own, published) if w.isVisible()]
        assert not view.stage.charts[0].area.isEmpty()
        for widget in shown:
            assert view.stage.page.rect().contains(widget.geometry())
            assert [w for w in shown if w.geometry().intersects(widget.geometry())] == [widget]
        assert not own.cells.horizontalScrollBar().maximum()
    assert window.size() == theme.BASE_SIZE


def test_both_pictures_keep_their_height_for_all_treatments(window):
    window.open_sample()
    wait_until_idle(window)
    view = show(window)
    pick(view.pickers.treatment, "All treatments")
    for name in ("outcomes", "strategies", "shares", "direction"):
        window.store.edit_view("analysis", table=name)
        wait_until_idle(window)
        parts = (*view.stage.charts, *view.stage.tables)
        for part in parts:
            assert part.isVisible()
            assert view.stage.page.rect().contains(part.geometry())
            assert [p for p in parts if p.geometry().intersects(part.geometry())] == [part]
        assert min(chart.area.height() for chart in view.stage.charts) > 90
        assert view.stage.page.width() <= view.stage.viewport().width()


def test_another_treatments_result_gives_way_to_slow_or_stopped_work(window, write, qtbot):
    drop(window, write(as_csv(horse_rows())))
    view = show(window)
    chart, message, free = view.stage.charts[0], view.stage.message, Event()
    assert chart.isVisible()
    window.runner.submit("analyse", "Busy", lambda: free.wait(10), print)
    try:
        qtbot.wait(20)
        view.pickers.treatment.setCurrentText("B")
        qtbot.waitUntil(message.isVisible)
        assert (message.text(), chart.isVisible()) == ("Analysing…", False)
        window.escape()
        assert "stopped" in message.text()
    finally:
        free.set()
    window.results.run_again()
    wait_until_idle(window)
    assert (message.isVisible(), chart.isVisible()) == (False, True)


def test_the_pickers_reach_the_table_the_picture_and_the_tree(window, write):
    rows = horse_rows()
    drop(window, write(as_csv(rows)))
    view = show(window)
    pickers, chart = view.pickers, view.stage.charts[0]
    pick(pickers.table, "Early and late (Figure 4)")
    pick(pickers.treatment, "B")
    pick(pickers.periods, "From … to …")
    enter(pickers.last, "7")
    enter(pickers.first, "5")
    own = [row[6] / 100 for row in rows if row[0] == "B" and 5 <= row[2] <= 7 and row[4] == 3]
    mean = sum(own) / len(own)
    assert view.stage.tables[0].table.rows[0][-1] == pytest.approx(mean)
    assert has_colour(chart, chart.at(0.5, mean).toPoint(), theme.player_colour(2))
    assert view.moment(1).play[5] == pytest.approx(mean)
    enter(pickers.first, "90")
    assert "No choice was recorded" in view.notice.message.text()
    assert not chart.isVisible()
    assert view.moment(1).play is None


@pytest.mark.qt_log_ignore("propagateSizeHints")  # said of any dialog when there is no screen
def test_a_table_is_picked_from_copied_and_saved(window, tmp_path):
    panel, table = TablePanel(), Table("T", ("name", "x"), (("=λ", 0.5), ("b", 2)))
    window.view.body.addWidget(panel)
    panel.show_table(table)
    wait_until_idle(window)
    picked = []
    panel.row_clicked.connect(picked.append)
    cell = panel.cells.visualRect(panel.cells.model().index(1, 0)).center()
    QTest.mouseClick(panel.cells.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    panel.cells.highlight(1)
    QTest.keyClick(panel.cells, Qt.Key.Key_Up)
    assert picked == [1, 0]
    panel.copy_button.click()
    assert QApplication.clipboard().text() == "name\tx\n'=λ\t0.5\nb\t2\n"
    for export, path in (
        (panel.csv_button, tmp_path / "t.csv"),
        (panel.latex_button, tmp_path / "t.tex"),
        (panel.csv_button, tmp_path / "missing" / "t.csv"),
    ):
        export.click()
        file_dialog(panel).filesSelected.emit([str(path)])
        file_dialog(panel).close()
    window.writer.wait()
    assert (tmp_path / "t.csv").read_text(encoding="utf-8-sig") == csv_text(table)
    assert (tmp_path / "t.tex").read_text(encoding="utf-8") == latex_text(table)
    assert "t.csv: cannot be saved" in window.error.message.text()


def test_a_number_that_was_not_published_says_so(window):
    chart = show(window).stage.charts[1]
    chart.grab()
    items = chart.scene().items()
    words = [i.text() for i in items if isinstance(i, QGraphicsSimpleTextItem) and i.isVisible()]
    assert words.count("not published") == 3 * 3  # z1, z3 and z4, in each treatment
