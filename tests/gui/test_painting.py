"""The short cuts of painting leave the picture as it should be."""

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from benchmarks.inputs import write_tree
from core.game.library import load_game
from core.scenario.scenario import Scenario
from core.tables.table import ResultTable
from gui import theme
from gui.app import wait_until_idle
from gui.game.tree.drawing import TreeDrawing
from gui.plots import curves
from gui.plots.figure import Figure
from gui.plots.other_runs import FaintLine, faint_pen
from gui.plots.strokes import draw_polyline, draw_rightwards
from gui.plots.thinning import thinned_alike
from gui.theme.series import Series
from gui.widgets.table import TableCells

X = np.linspace(10, 390, 60)


def greys(draw):
    image = QImage(400, 120, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter)
    return np.array(image.constBits()).reshape(120, 400, 4)[..., 0]


def inked(draw):
    return greys(draw) < 128


@pytest.mark.parametrize(
    "y",
    [
        60 + 40 * np.sin(X / 40),
        60 + 7.0 * (np.arange(60) % 2),
        np.full(60, 60.0),
        60 + 9 * np.random.default_rng(0).normal(size=60),
    ],
)
@pytest.mark.parametrize("width", [4, 12])
def test_a_wide_line_covers_what_qts_own_path_does(qapp, y, width):
    pen = theme.pen("black", width)
    pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    own = 1 - greys(lambda painter: draw_polyline(painter, X, y, pen)) / 255
    path = 1 - greys(lambda painter: painter.strokePath(pg.arrayToQPath(X, y), pen)) / 255
    assert abs(own - path).max() < 0.5  # no hole and no spur: only the edges' shades differ
    assert abs(own - path).sum() < 0.01 * path.sum()


@pytest.mark.parametrize("scale", [1, 0.77])
@pytest.mark.parametrize("style", [0, 1, 3])
def test_a_zigzag_drawn_in_strips_has_no_seams(qapp, style, scale):
    y, pen = np.random.default_rng(0).uniform(5, 115, 60), faint_pen("black", style, 6)
    strips, whole = (
        greys(lambda p, draw=draw: (p.scale(scale, scale), draw(p, X, y, pen))).astype(int)
        for draw in (draw_rightwards, draw_polyline)
    )
    assert abs(np.diff(y)).sum() > 2000
    assert abs(strips - whole).max() <= 8 < 255 - whole.min()


def test_a_faint_line_turns_thin_only_if_it_jitters(qapp, monkeypatch):
    periods, widths = np.arange(250), []
    wave, wander = np.sin(periods / 9), np.random.default_rng(0).normal(size=250).cumsum()
    paths = 0.5 + 0.01 * np.array([wave, wander, periods % 2, periods % 3 == 0])
    faint = tuple(FaintLine(Series(0, "", "#000000", 0), y, 1) for y in paths)
    figure = Figure("", None, 250, faint=faint)
    monkeypatch.setattr(curves, "draw_rightwards", lambda *drawn: widths.append(drawn[3].widthF()))
    greys(lambda p: curves.draw_lines(p, figure, QRectF(0, 0, 250, 1), QRectF(0, 0, 400, 120), 4))
    assert [width > 1 for width in widths] == [True, True, False, False]


def test_a_flat_line_has_no_specks_at_its_points(qapp):
    x = np.repeat(X, 2)  # a point may come twice
    shades = greys(lambda painter: draw_polyline(painter, x, 0 * x + 60, theme.pen("black", 2.8)))
    assert len(set(shades[:, 200].tolist())) == 3
    assert np.ptp(shades[:, 12:388], axis=1).max() <= 1


@pytest.mark.parametrize("width", [1, 4])
def test_a_missing_value_leaves_a_gap(qapp, width):
    y, pen = np.where(abs(X - 200) < 30, np.nan, 60.5), theme.pen("black", width)
    columns = inked(lambda painter: draw_polyline(painter, X, y, pen)).any(axis=0)
    assert columns[12:160].all()
    assert columns[240:388].all()
    assert not columns[175:225].any()
    for none in (X[:0], X[:1], X * np.nan):
        assert not inked(lambda p, y=none: draw_polyline(p, X[: len(y)], y, pen)).any()


def test_each_line_of_a_crowd_keeps_its_own_ends_and_peaks():
    lines = np.random.default_rng(0).normal(size=(7, 1003)).cumsum(axis=1)
    for line, kept in zip(lines, thinned_alike(lines, 5, 990, 60), strict=True):
        assert len(kept) <= 64
        assert (np.diff(kept) >= 0).all()
        assert {5, 990, 5 + line[5:991].argmin(), 5 + line[5:991].argmax()} <= set(kept)


def test_a_plot_that_keeps_its_picture_still_follows_the_slider(window):
    plot = window.view.grid.plots[0]
    window.store.edit(rule="reinforcement")
    wait_until_idle(window)
    fresh = plot.grab().toImage()
    window.store.edit(rule="impulse-response")
    window.playback.go_to(100)
    wait_until_idle(window)
    window.playback.go_to(1)
    assert plot.grab().toImage() != fresh
    window.store.edit(rule="reinforcement")
    wait_until_idle(window)
    assert plot.grab().toImage() == fresh


def test_a_large_tree_is_not_painted_up_close_before_it_is_fitted(window, tmp_path, monkeypatch):
    painted, paint = set(), TreeDrawing.paint

    def spy(drawing, *arguments):
        painted.add(len(drawing.game.nodes))
        paint(drawing, *arguments)

    monkeypatch.setattr(TreeDrawing, "paint", spy)  # an overview has its own
    canvas = window.tree.canvas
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
    cells.show_table(ResultTable("", ("n",), tuple((n,) for n in range(50))))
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
