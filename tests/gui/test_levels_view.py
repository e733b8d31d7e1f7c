from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest

from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui import theme
from gui.app import wait_until_idle
from tests.core.commands.test_fit import data
from tests.games import game, rock_paper_scissors
from tests.gui.gestures import click, drop, pick


@pytest.fixture
def view(window):
    window.store.edit(view="levels")
    wait_until_idle(window)
    return window.view


def test_a_click_on_a_level_shows_it_on_the_tree_with_its_reason(window, view):
    click(view.strips, view.strips.at(4, 0.5).toPoint())
    assert view.position_text(window.playback.period) == "Level 4 of 12"
    assert view.table.cells.current_row == 4
    assert view.table.table.rows[4] == (4, 3, 0.5, 1, 0, 0.5, 0, 0, 0, 0.5)
    assert view.moment(window.playback.period).play[1::2].tolist() == [0.5, 1, 0]
    assert window.game_pane.caption.text().startswith("Level 4 plays")
    assert view.reason.text() == (
        "Level 4 answers level 3: Player 1 is indifferent; "
        "Player 2 plays R (1 against 0); Player 3 plays L (1 against 0)."
    )


def test_the_highest_level_and_payoff_edits_are_followed(window, view):
    view.highest.setValue(5)
    window.store.set(window.store.scenario.with_payoff(4, 0, Fraction(9)))
    wait_until_idle(window)
    assert window.playback.length == len(view.table.table.rows) == 6
    assert view.table.table.rows[1][2] == 1


def test_the_published_mixtures_show_alone_and_then_below_the_datas(window, view, write):
    click(view.pages["mixture"])
    assert view.sample_button.isVisible()
    assert view.mixtures.table.rows[1][3:] == (0.65, 0.3, 0.05, 0)
    right = {1: (0.5, 0, 1), 2: (0.5, 0.5, 0.5)}
    drop(view, write(data(lambda t, role: right[t][role], groups=5, periods=2)))
    window.store.edit(view="levels")
    wait_until_idle(window)
    assert view.mixtures.table.rows[0][3:] == pytest.approx((0.5, 0.5, 0, 0))
    assert view.mixtures.table.rows[1][1] == "95% interval"
    assert len(view.bars.mixtures) == 6
    pick(view.periods, "First period")
    assert view.mixtures.table.rows[0][3:] == pytest.approx((0, 1, 0, 0))


def test_another_game_has_no_published_mixture(window, view, write):
    drop(view, write(rock_paper_scissors(), "game.efg"))
    window.store.edit(view="levels")
    wait_until_idle(window)
    assert "from level 0 on" in view.table.notes.text()
    click(view.pages["mixture"])
    assert not view.mixtures.isVisible()
    assert view.hint.text().startswith("Open an experiment")


def test_leaving_the_view_in_mid_typing_keeps_the_number(window):
    window.store.edit(view="levels")
    wait_until_idle(window)
    field = window.view.highest
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "7")
    window.store.edit(view="paths")  # as a file does when it has been read
    wait_until_idle(window)
    assert window.views["paths"].isVisible()
    assert not field.isVisible()
    assert window.store.scenario.levels.highest == 7


@pytest.mark.parametrize("size", [theme.BASE_SIZE, QSize(1000, 600), QSize(960, 460)])
def test_every_line_of_rock_paper_scissors_has_a_strip(window, view, size):
    window.resize(size)
    window.store.set(window.store.scenario.with_game(game(rock_paper_scissors())))
    wait_until_idle(window)
    assert len(view.strips.read_out(view.strips.at(0, 0.5)).rows) == 6
    assert window.size() == size


def test_long_titles_leave_each_action_of_the_centipede_in_sight(window, view):
    window.store.switch_to(replace(Scenario.of(load_game("centipede")), view="levels"))
    window.resize(1280, 720)
    window.presenter.begin(None)
    wait_until_idle(window)
    cells = view.table.cells
    last = view.table.table.columns.index("Player 2, second move: Pass")
    assert cells.columnViewportPosition(last) + cells.columnWidth(last) <= cells.viewport().width()
