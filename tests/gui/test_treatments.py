import pytest
from PySide6.QtTest import QTest

from gui.app import wait_until_idle
from tests.gui.gestures import click, drop, enter, pick
from tests.treatments import FINES, guard_game, guard_rows


def fines(window):
    return [game.payoff_table[0, 0] for _, game in window.store.scenario.treatment_games]


def test_each_treatment_gets_its_game_by_typing_or_from_a_file(window, write, few_models):
    drop(window, write(guard_rows(FINES)), write(guard_game(5), "small.nfg"))
    bar, table = window.game_pane.treatments, window.game_pane.table.canvas
    assert not bar.isVisible()
    window.commands["A game for each treatment"].trigger()
    pick(bar.treatment, "large")
    table.setFocus()
    QTest.keyClicks(table, "5")
    enter(table.editor, "50,0")
    assert fines(window) == [5, 50]
    assert window.store.document.lacks_authored(window.store.work)
    for view in ("data", "fit"):
        window.show_view(view)
        assert window.view.treatment.count() == 2
    window.show_view("analysis")
    pick(window.view.pickers.treatment, "small")
    assert (bar.treatment.currentText(), window.store.scenario.tree.payoff_table[0, 0]) == (
        "small",
        5,
    )
    window.treatments.open([write(guard_game(9), "other.nfg")])
    wait_until_idle(window)
    assert (fines(window), window.store.scenario.tree.payoff_table[0, 0]) == ([9, 50], 9)
    displaced = []
    window.store.displaced.connect(displaced.append)
    window.commands["Close data"].trigger()
    assert len(displaced) == 1
    window.store.undo()
    window.store.undo()
    assert fines(window) == [5, 50]


@pytest.mark.parametrize(("answer", "games"), [("implied", [5, 50]), ("other_units", [])])
def test_contradicting_payoffs_lead_to_the_dialog_and_its_offers(window, write, answer, games):
    drop(window, write(guard_rows(FINES, paid=True)), write(guard_game(5), "small.nfg"))
    dialog = window.importing.dialog
    assert not dialog.load.isEnabled()
    assert dialog.draft.mapping.sources("payoff") == ("payoff",)
    assert "50, where the game pays 5" in dialog.preview.problems.item(0).text()
    click(getattr(dialog.preview, answer))
    dialog.load.click()
    wait_until_idle(window)
    assert window.store.scenario.experiment.treatments == tuple(FINES)
    assert fines(window) == games


def test_the_fit_view_pools_the_treatments(window, write, few_models):
    drop(window, write(guard_rows(FINES)), write(guard_game(5), "small.nfg"))
    window.show_view("fit")
    click(window.view.pooled)
    assert "Each of 2 treatments is held out" in window.view.notes.text()
    window.store.edit_view("fit", model="reinforcement", shown="estimates")
    wait_until_idle(window)
    assert window.view.details.fitted.p_same > 0.3  # two pairs can be dealt in three ways
