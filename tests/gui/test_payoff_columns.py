from core.game.kinds import game_text
from core.game.library import load_game
from gui.app import wait_until_idle
from tests.gui.gestures import click, drop, pick
from tests.treatments import dilemma_rows, guard_game, other_dilemma


def picker(dialog, name):
    boxes = (box for row in dialog.form.columns.choices for box in row)
    return next(box for box in boxes if box.isVisible() and box.accessibleName() == name)


def test_a_dropped_file_stops_at_a_column_that_is_only_guessed(window, write):
    drop(window, write(game_text(load_game("prisoners-dilemma")), "dilemma.efg"))
    drop(window, write(dilemma_rows(lambda _, period, payoff: payoff), "agrees.csv"))
    assert "48 rows agree" in window.store.scenario.experiment.notes[-1]
    drop(window, write(dilemma_rows(other_dilemma)))
    dialog = window.importing.dialog
    assert "Cooperate gets 32 against Cooperate" in dialog.preview.verdict.message.text()
    assert not dialog.load.isEnabled()
    click(dialog.preview.ignore)
    assert picker(dialog, "Payoff").currentText() == "none"
    dialog.load.click()
    wait_until_idle(window)
    assert "profit in the file" in window.store.scenario.experiment.factors
    assert not window.store.scenario.treatment_games


def test_each_player_can_be_given_a_payoff_column(window, write):
    text = "round,subject,role,choice,x,y\n1,a,1,Check,9,0\n1,b,2,Pay,0,3\n"
    drop(window, write(text), write(guard_game(5), "g.nfg"))
    dialog = window.importing.dialog
    pick(picker(dialog, "Payoff"), "one for each player")
    pick(picker(dialog, "Payoff of Visitor"), "y")
    assert "1 row agrees" in dialog.preview.reading.text()
    pick(picker(dialog, "Payoff of Guard"), "x")
    assert "Guard gets 9 after Check/Pay" in dialog.preview.verdict.message.text()
    pick(picker(dialog, "Payoff"), "none")
    assert dialog.load.isEnabled()
