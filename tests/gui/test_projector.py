"""The library's games, presented on a small projector."""

import numpy as np
import pytest

from core.game.library import GAMES, library_names, load_game
from core.scenario.opening import with_opened_game
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from tests.games import HORSE
from tests.gui.gestures import drop


def present(window, name, view, **settings):
    window.resize(1280, 720)
    window.presenter.begin(None)
    window.store.set(window.store.scenario.with_game(load_game(name)))
    window.store.edit(view=view)
    if settings:
        window.store.edit_view(view, **settings)
    wait_until_idle(window)
    assert window.size().toTuple() == (1280, 720)
    return window.view


def test_only_a_game_at_rest_opens_off_the_centre():
    moved = {}
    for name in library_names():
        game = load_game(name)
        start = with_opened_game(Scenario.of(HORSE), game).edited_start
        if start != Scenario.of(game).edited_start:
            moved[name] = start
    assert moved == {
        "matching-pennies": (0.7, 0.3) * 2,
        "rock-paper-scissors": (0.6, 0.2, 0.2) * 2,
        "shapley": (0.6, 0.2, 0.2) * 2,
    }


def test_matching_pennies_moves_as_it_opens(window):
    drop(window, GAMES / "matching-pennies.nfg")
    play = [window.view.moment(period).play for period in range(1, 250, 10)]
    assert np.ptp(play, axis=0).min() > 0.3


@pytest.mark.parametrize("name", ["selten-3", "volunteers-dilemma"])
def test_plots_keep_their_room_beside_many_sets(window, name):
    view = present(window, name, "qre")
    assert view.chart.area.width() > view.width() / 3
    view = present(window, name, "equilibria", shown="trembles")
    assert view.chart.area.height() > view.height() / 4
    assert view.legend.isVisible()


def test_a_crowded_tree_gets_room_and_outcome_columns_give_way(window):
    cells = present(window, "horse", "levels").table.cells
    usual = window.game_pane.width()
    assert not any(map(cells.isColumnHidden, range(cells.rows.columnCount())))
    present(window, "poker", "levels")
    assert window.game_pane.width() > 1.1 * usual
    assert not cells.horizontalScrollBar().maximum()
    hidden = [name for at, name in enumerate(cells.rows.table.columns) if cells.isColumnHidden(at)]
    assert tuple(hidden) == ("Cycle step", *load_game("poker").leaf_names)
    window.presenter.leave()
    wait_until_idle(window)
    assert not any(map(cells.isColumnHidden, range(cells.rows.columnCount())))


def test_a_commitment_is_scaled_to_what_it_pays(window):
    """Here that is at most 2, though an outcome that no reply reaches pays 3."""
    axes = present(window, "selten-2", "payoffs", shown="first-mover").chart.axes
    assert 2 < axes.y.high < 2.5
