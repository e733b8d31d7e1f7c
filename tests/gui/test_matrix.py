import json
from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.game.library import load_game
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario
from gui import theme
from gui.app import wait_until_idle
from gui.game.matrix.marks import Shape, Words
from gui.game.pane import Moment
from tests.games import game, simultaneous_text
from tests.gui.gestures import LEFT, click, enter, has_colour

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
DILEMMA = load_game("prisoners-dilemma")


def show(window, shown, **changes):
    shown = load_game(shown) if isinstance(shown, str) else shown
    window.store.switch_to(replace(Scenario.of(shown), **changes))
    wait_until_idle(window)
    return window.game_pane.table.canvas


def press(window, key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget() or window, key, modifier)
    wait_until_idle(window)


def runs(table):
    return [run for mark in table.drawing().marks() if isinstance(mark, Words) for run in mark.runs]


def texts(table):
    return [run.text for run in runs(table)]


def corner(table, cell):
    return (table.on_screen(table.table.rect(cell)).topLeft() + QPointF(7, 7)).toPoint()


def forms(window):
    return window.game_pane.canvas.isVisible(), window.game_pane.table.canvas.isVisible()


@pytest.fixture(autouse=True)
def active(window, qtbot):
    qtbot.waitUntil(window.isActiveWindow)


def test_a_simultaneous_game_is_a_table_shaded_by_play(window):
    table = show(window, DILEMMA)
    assert forms(window) == (False, True)
    assert {"Row", "Column", "Cooperate", "Defect", "0.50", "25%"} <= set(texts(table))
    window.playback.go_to(250)
    picture = table.grab().toImage()
    shades = [picture.pixelColor(corner(table, cell)).lightness() for cell in ((0, 0), (1, 1))]
    assert shades[0] == 255 > shades[1] + 20


def test_the_form_and_the_underlining_are_saved_and_undone(window, tmp_path):
    table = show(window, DILEMMA)
    press(window, Key.Key_U, CONTROL)
    assert [run.text for run in runs(table) if run.underlined] == ["5", "5", "1", "1"]
    press(window, Key.Key_T, CONTROL)
    assert forms(window) == (True, False)
    window.documents.save_to(path := tmp_path / "work.json")
    wait_until_idle(window)
    window.store.undo()
    assert forms(window) == (False, True)
    window.open([path])
    wait_until_idle(window)
    assert forms(window) == (True, False)
    assert window.store.scenario.matrix.best_replies


def test_an_older_file_keeps_a_tree_that_was_laid_out_by_hand(window, tmp_path):
    for places, wanted in (([], (False, True)), ([[1, 0.2, 0.3]], (True, False))):
        scenario = {"game": "chicken", "arrangement": {"places": places}}
        (path := tmp_path / "old.json").write_text(json.dumps({"format": 1, "scenario": scenario}))
        window.open([path])
        wait_until_idle(window)
        assert forms(window) == wanted


def test_payoffs_are_edited_by_mouse_and_keys(window):
    table = show(window, DILEMMA)
    click(table, table.on_screen(table.table.payoff_rects((0, 1))[1]).center().toPoint())
    QTest.keyClicks(table.editor, "1/3")
    press(window, Key.Key_Tab)
    enter(table.editor, "7")
    press(window, Key.Key_Right)
    press(window, Key.Key_2)
    QTest.keyClicks(table.editor, ",9")
    press(window, Key.Key_Return)
    assert window.store.scenario.game.leaf_payoffs == ((3, 3), (0, Fraction(1, 3)), (7, 0), (2, 9))
    assert "Row plays Defect and gets 2." in table.accessibleDescription()
    for _ in range(3):
        window.store.undo()
    assert window.store.scenario.game == DILEMMA


def test_a_handle_sets_a_probability(window):
    table = show(window, DILEMMA)
    window.playback.go_to(10)
    table.grab()
    row, place, _ = table.handles.knobs[0]
    QTest.mousePress(table, LEFT, pos=place.toPoint())
    QTest.mouseMove(table, place.toPoint() - QPoint(100, 0))
    QTest.mouseRelease(table, LEFT)
    wait_until_idle(window)
    (made,) = window.store.scenario.interventions
    assert (made.period, made.infoset, table.shown.play[row]) == (10, DILEMMA.row_infoset[row], 0)
    press(window, Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert table.shown.play[row] == pytest.approx(0.01)


def test_values_stand_beside_the_actions(window):
    table = show(window, DILEMMA)
    window.game_pane.show_moment(
        window.store.scenario, Moment.of(DILEMMA, "", DILEMMA.uniform(), True)
    )
    assert texts(table).count("1.5") == 2
    best = [m for m in table.drawing().marks() if isinstance(m, Shape) and m.colour == theme.MARKED]
    assert len(best) == 2


def test_a_cell_of_a_tree_lights_its_path(window):
    table, tree = show(window, "entry-deterrence"), window.game_pane.canvas
    click(window.game_pane.switch)
    assert forms(window) == (True, True)
    click(table, corner(table, (1, 0)))
    shown = window.store.scenario.game
    assert [shown.row_names[row] for row in shown.rows_to(max(tree.lit))] == ["In", "Fight"]
    end = QPointF(*tree.drawing.points()[max(tree.lit)]).toPoint()
    assert has_colour(tree, end + QPoint(7, 0), theme.MARKED)
    QTest.mouseMove(table, corner(table, (0, 1)))
    wait_until_idle(window)
    assert [shown.row_names[row] for row in shown.rows_to(max(tree.lit))] == ["Out"]


def test_expected_payoffs_cannot_be_edited(window):
    table = show(window, "beer-quiche")
    click(window.game_pane.switch)
    table.setFocus()
    press(window, Key.Key_Return)
    assert not table.editor.isVisible()
    assert "expected payoffs" in window.error.message.text()


def test_a_large_table_scrolls_and_a_huge_one_is_refused(window):
    large = game(simultaneous_text([f"a{at}" for at in range(20)], lambda _: (1, 1)))
    table = show(window, large, periods=1)
    table.pick((19, 19))
    assert table.visibleRegion().contains(corner(table, (19, 19)))
    assert not table.visibleRegion().contains(corner(table, (0, 0)))
    show(window, game(simultaneous_text(["a", "b"], lambda _: [1] * 9, players=9)), periods=1)
    assert "at most 8 players" in window.game_pane.key.text()
    press(window, Key.Key_T, CONTROL)
    assert "at most 8 players" in window.error.message.text()
    assert forms(window) == (True, False)


def test_a_lesson_reveals_the_rows_before_the_rest(window):
    scenario, table = Scenario.of(DILEMMA), window.game_pane.table.canvas
    window.store.set_work(Work(scenario, Lesson("", (Scene(scenario, reveal=True),))))
    window.presenter.begin(None)
    window.lessons.go_to(0, whole=False)
    seen = []
    for _ in range(3):
        seen.append((texts(table).count("Defect"), texts(table).count("3")))
        window.lessons.move(1)
    assert seen == [(0, 0), (1, 0), (2, 2)]


def test_a_pasted_block_is_a_new_work_and_a_bad_one_changes_nothing(window):
    table = show(window, DILEMMA)
    window.store.set(window.store.scenario.with_payoff(0, 0, Fraction(-8)))
    before, document = window.store.scenario, window.store.document
    QApplication.clipboard().setText("1, 1\t2, x\n")
    press(window, Key.Key_V, CONTROL)
    assert "Cell B1" in window.error.message.text()
    assert window.store.scenario == before
    window.editing.toggle()
    table.setFocus()
    press(window, Key.Key_C, CONTROL)
    press(window, Key.Key_V, CONTROL)
    assert window.store.scenario.game.leaf_payoffs == before.game.leaf_payoffs
    assert window.store.document is not document
    assert window.editing.is_on
    assert forms(window) == (True, True)
    window.store.undo()
    assert window.store.scenario == before


def test_exports_show_the_table_and_its_names_stay_text(window, tmp_path):
    show(window, replace(DILEMMA, players=("R&D", "<b>")))
    press(window, Key.Key_U, CONTROL)
    window.exports.save_tree(tmp_path / "game.svg")
    window.exports.save_tikz(tmp_path / "game.tex")
    wait_until_idle(window)
    svg, tex = ((tmp_path / f"game.{kind}").read_text() for kind in ("svg", "tex"))
    assert "R&amp;D" in svg
    assert svg.count("Cooperate") == tex.count("Cooperate") == 2
    assert r"R\&D" in tex
    assert tex.count(r"\underline") == 4


@pytest.mark.parametrize("view", ["payoffs", "levels"])
def test_a_view_that_names_outcomes_has_them_named_in_the_cells(window, view):
    table = show(window, DILEMMA, view=view)
    assert [text for text in map(str.strip, texts(table)) if text in DILEMMA.leaf_names] == [
        *DILEMMA.leaf_names
    ]


def test_the_names_stay_in_sight_when_a_table_scrolls(window):
    head = "".join(f"\tc{column}" for column in range(20))
    QApplication.clipboard().setText(head + "".join(f"\nr{r}" + "\t1, 2" * 20 for r in range(40)))
    show(window, DILEMMA, view="play")
    press(window, Key.Key_V, CONTROL)
    assert not window.messages.banner.property("error")
    scroll, table = window.game_pane.table, window.game_pane.table.canvas
    table.pick((39, 19))
    assert scroll.horizontalScrollBar().value() > 0 < scroll.verticalScrollBar().value()
    seen = table.visibleRegion().boundingRect()
    strips = {0: (30, range(80, seen.height(), 4)), 1: (range(80, seen.width(), 4), 25)}
    picture = scroll.viewport().grab().toImage()
    for player, (xs, ys) in strips.items():
        points = [QPoint(x, ys) for x in xs] if player else [QPoint(xs, y) for y in ys]
        assert all(table.cell_at(QPointF(seen.topLeft() + at)) is None for at in points)
        assert all(picture.pixelColor(at).name() != theme.PAPER.lower() for at in points)
    assert table.cell_at(table.on_screen(table.table.rect((39, 19))).center()) == (39, 19)


@pytest.mark.parametrize("view", ["equilibria", "steps"])
def test_a_wide_tree_is_presented_wider_where_the_view_has_room(window, view):
    window.resize(1280, 720)
    show(window, "centipede", view=view)
    window.presenter.begin(None)
    wait_until_idle(window)
    wide = window.game_pane.width()
    show(window, "centipede", view="data")
    assert wide > 1.15 * window.game_pane.width()
