from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.app import wait_until_idle
from tests.gui.gestures import click, drop, enter, pick


@pytest.fixture
def view(window):
    window.show_view("equilibria")
    wait_until_idle(window)
    return window.views["equilibria"]


@pytest.fixture
def trembling(view):
    click(view.pages["trembles"])
    return view


def pick_set(view, index):
    cells = view.table.cells
    click(cells.viewport(), QPoint(20, cells.rowViewportPosition(index) + 5))


def on_tree(window):
    return window.game_pane.canvas.drawing.play[1::2]


def test_the_sets_are_listed_exactly(view):
    assert [row[1:3] for row in view.table.table.rows] == [
        ("Player 1: R.\nPlayer 2: R.\nPlayer 3: R with probability at most 1/4.", "1, 1, 1"),
        ("Player 1: L.\nPlayer 2: R with probability at least 1/3.\nPlayer 3: R.", "3, 2, 2"),
    ]


def test_a_belief_off_the_path_turns_the_best_response(window, view):
    enter(window.parameters.starts[2].field, "0")
    assert view.beliefs.band == pytest.approx((0, 1 / 3))
    for typed, best in (("0.3", [True, False]), ("1/3", [True, True]), ("0.4", [False, True])):
        enter(view.beliefs.field.field, typed)
        seen = window.game_pane.canvas.drawing.incentives
        assert seen.best[4:].tolist() == best
        assert seen.beliefs[1] == pytest.approx(float(Fraction(typed)))
    assert "this belief does not hold it up" in view.headline.text()
    assert window.store.scenario.equilibria.beliefs == ((2, (0.4, 0.6)),)
    enter(view.beliefs.field.field, "1.5")
    assert "outside its range" in window.error.message.text()
    assert view.beliefs.field.field.text() == "2/5"
    click(view.beliefs.reset)
    assert view.headline.text() == "A Nash equilibrium"
    pick_set(view, 1)
    assert view.beliefs.isHidden()


def test_trembles_count_only_on_their_page(view, trembling):
    enter(view.trembles.fields[0].field, "0.02")
    click(view.pages["sets"])
    assert (view.table.table.title, len(view.table.table.rows)) == ("Equilibrium sets", 2)
    click(view.pages["trembles"])
    assert len(view.table.table.rows) == 1


def test_the_imperfect_set_shows_the_choice_that_is_never_tested(window, view):
    pick_set(view, 1)
    seen = window.game_pane.canvas.drawing.incentives
    assert on_tree(window).tolist() == [0, 1, 1]
    assert seen.values.tolist() == [3, 1, 4, 1, 0, 2]
    assert seen.best.tolist() == [True, False, True, False, False, True]
    assert seen.reached.tolist() == [True, False, True]
    assert "fails if a hand trembles" in view.headline.text()
    assert "Player 2 plays R, worth 1, though L is worth 4" in view.reasons.text()


def test_a_slider_moves_on_from_the_picked_profile(window, view):
    pick_set(view, 1)
    enter(window.parameters.starts[0].field, "0.5")
    assert on_tree(window).tolist() == [0.5, 1, 1]
    assert view.headline.text() == "Not an equilibrium"
    assert window.store.scenario.population.start == (0.5,) * 6


def test_a_tremble_leaves_only_the_equilibrium_near_the_perfect_set(window, view, trembling):
    pick_set(view, 1)
    enter(view.trembles.fields[0].field, "0.02")
    assert len(view.table.table.rows) == 1
    assert on_tree(window) == pytest.approx([0.98, 1 - 0.04 / 0.98, 0.25])
    assert view.headline.text() == "An equilibrium of the perturbed game"
    gaps = [1 - found.components[0].low[3] for found in view.chart.shrinking.found[2:]]
    assert (np.diff(gaps) < 0).all()


def test_a_large_tremble_of_player_2_selects_the_corner(window, view, trembling):
    pick(view.trembles.mode, "Per player")
    for field, text in zip(view.trembles.fields, ("0.01", "0.05", "0.03"), strict=False):
        enter(field.field, text)
    assert on_tree(window) == pytest.approx([0.99, 0.95, 0.03])


def test_too_large_a_tremble_is_refused(window, view, trembling):
    enter(view.trembles.fields[0].field, "0.9")
    assert "outside its range" in window.error.message.text()
    assert view.trembles.fields[0].field.text() == "0"


def test_a_payoff_is_edited_on_the_tree_and_the_sets_follow(window, view):
    canvas = window.game_pane.canvas
    click(canvas, canvas.drawing.payoff_places[3, 1].center().toPoint())
    enter(canvas.editor, "8")
    assert window.store.scenario.game.leaf_payoffs[3] == (4, 8, 0)
    assert view.table.table.rows[0][1].endswith("at most 1/8.")
    click(window.game_pane.restore)
    assert view.table.table.rows[0][1].endswith("at most 1/4.")


def test_payoffs_are_edited_from_the_keyboard(window, view):
    canvas = window.game_pane.canvas
    QTest.keyClick(canvas, Qt.Key.Key_Return)
    QTest.keyClick(canvas.editor, Qt.Key.Key_Tab)
    enter(canvas.editor, "1/3")
    assert window.store.scenario.game.leaf_payoffs[0] == (0, Fraction(1, 3), 0)
    assert canvas.editor.isHidden()


def test_a_payoff_that_is_no_number_changes_nothing(window, view):
    before, canvas = window.store.scenario, window.game_pane.canvas
    click(canvas, canvas.drawing.payoff_places[0, 0].center().toPoint())
    enter(canvas.editor, "lots")
    assert window.store.scenario is before
    assert "lots" in window.error.message.text()


def test_among_many_sets_the_picture_follows_the_picked_one(window, view, tmp_path):
    cells = " ".join(f"{int(a == b)} {int(a == b)}" for a in range(4) for b in range(4))
    (path := tmp_path / "agree.nfg").write_text(f'NFG 1 R "" {{ "A" "B" }} {{ 4 4 }} {cells}')
    drop(window, path)
    click(view.pages["trembles"])
    assert len(view.table.table.rows) == 2**4 - 1
    for index in (0, 3):
        pick_set(view, index)
        shrinking, used = view.chart.shrinking, np.array(view.profile) > 0
        for size, found in zip(shrinking.sizes, shrinking.found, strict=True):
            (only,) = found.components
            rest = (1 - size * (~used[:4]).sum()) / used[:4].sum()
            assert only.low == pytest.approx(np.where(used, rest, size))
    assert "too many sets" in view.caption.text()


def test_an_empty_picture_says_why(window, view):
    window.store.edit_view("equilibria", per_player=True, trembles=(Fraction(1, 10), 0, 0))
    assert "Solving" in view.chart.problem
    window.escape()
    assert "stopped" in view.chart.problem
    window.results.run_again()
    wait_until_idle(window)
    assert (view.chart.problem, view.chart.shrinking.most_sets > 0) == ("", True)


def test_the_absent_minded_driver_is_shown_at_his_optimum(window, view, tmp_path):
    # Going on with probability p pays 4p(1 - p) + p², so 1/2 beats both pure plans, but not 2/3.
    move = 'p "" 1 1 "" { "Exit" "On" } 0'
    ends = [f't "" {at} "" {{ {pay} }}' for at, pay in enumerate((0, 4, 1), 1)]
    text = "\n".join(['EFG 2 R "" { "Driver" }', move, ends[0], move, *ends[1:]])
    (path := tmp_path / "driver.efg").write_text(text)
    drop(window, path)
    assert view.profile == pytest.approx((1 / 3, 2 / 3))
    assert view.headline.text() == "A Nash equilibrium"


def test_long_reasons_are_not_cut(view):
    view.reasons.setText(
        "\n".join(["A reason that is long enough to need a second line here."] * 5)
    )
    wait_until_idle(view.window())
    assert view.reasons.height() >= view.reasons.heightForWidth(view.reasons.width())


def test_a_long_table_leaves_room_for_the_verdict(window, view, tmp_path):
    cells = " ".join(f"{int(a == b)} {int(a == b)}" for a in range(5) for b in range(5))
    (path := tmp_path / "agree.nfg").write_text(f'NFG 1 R "" {{ "A" "B" }} {{ 5 5 }} {cells}')
    drop(window, path)
    assert view.table.cells.verticalScrollBar().maximum() > 0
    assert not view.reasons.visibleRegion().isEmpty()
