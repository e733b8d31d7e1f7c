from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QPoint, QRect

from core.game.library import load_game
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from tests.core.steps.reading import recalling_tree
from tests.gui.gestures import click, pick
from tests.works import reopened


def at_step(window, step, game=None):
    if game:
        window.store.switch_to(replace(Scenario.of(game), view="steps"))
    wait_until_idle(window)
    window.playback.go_to(step)
    wait_until_idle(window)
    return window.view


def titles(view):
    return [section.title for section in view.board.sections]


def test_the_playback_bar_strikes_strategies_and_takes_them_back(window):
    view = at_step(window, 3, load_game("prisoners-dilemma"))
    assert window.transport.position.text() == "Step 3 of 4"
    assert view.moment(3).struck == {(0, 0), (1, 0)}
    click(window.transport.back)
    assert titles(view) == ["1. Method", "2. Strike out"]
    assert view.moment(2).struck == {(0, 0)}
    assert {row[0] for row in view.numbers().cells} == {1, 2}


def test_a_tie_can_be_broken_either_way_and_a_lesson_keeps_the_step(window, tmp_path):
    entry = load_game("entry-deterrence")
    fight = entry.leaf_payoffs.index((0, 0))
    view = at_step(window, 2, entry.with_payoff(fight, 1, Fraction(2)))
    assert view.moment(2).markup.carried.keys() == set(view.moment(2).markup.outlined) != {0}
    assert view.moment(4).markup.carried[0] == entry.leaf_payoffs[0]
    pick(view.option, "Share")
    assert view.moment(4).markup.carried[0] == (2, 2)
    scene = Scene(window.store.scenario, cursor=3)
    work = reopened(Work(scene.scenario, Lesson("Ties", (scene,))), tmp_path)
    window.store.edit_view("steps", picks=(), method="dominance")
    window.store.set_work(replace(work, scenario=window.store.scenario))
    window.lessons.go_to(0)
    wait_until_idle(window)
    assert view.board.sections[-1].lead == "At the start, Entrant chooses In."


def test_another_method_starts_at_its_first_step_or_says_why_not(window):
    view = at_step(window, 99, load_game("volunteers-dilemma"))
    assert view.moment(view.length).play is not None
    assert view.moment(view.length - 1).play is None
    pick(view.equilibrium, view.equilibrium.itemText(1))
    assert titles(view) == ["1. Unknowns"]
    click(view.methods["induction"])
    assert view.obstacle.isVisible()
    assert "at the same time" in view.obstacle.text()
    assert not window.transport.forward.isEnabled()
    click(view.way_on)
    assert window.store.scenario.view == "equilibria"


def test_a_long_solution_keeps_its_latest_step_in_sight(window):
    view = at_step(window, 90, recalling_tree(0, hidden=0, depth=8))
    assert titles(view)[-1].startswith("90.")
    assert len(titles(view)) < 40
    bar = view.board.verticalScrollBar()
    assert bar.value() == bar.maximum() > 0


def test_the_top_edge_of_a_scrolled_board_cuts_no_line(window):
    board = at_step(window, 99, load_game("guessing")).board
    bar = board.verticalScrollBar()
    assert bar.maximum() > 100

    def has_text(rows):
        image = window.grab(QRect(board.viewport().mapTo(window, QPoint()), board.size())).toImage()
        across = range(image.width() // 2)
        return any(image.pixelColor(x, y).lightness() < 150 for y in rows for x in across)

    for scrolled in range(bar.maximum(), bar.maximum() - 100, -9):
        bar.setValue(scrolled)
        assert not has_text([0])
        assert has_text(range(0, 70, 3))
