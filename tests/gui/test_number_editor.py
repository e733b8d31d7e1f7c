from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from core.game.formula.typed import NEW_GAME
from core.game.library import load_game
from core.scenario.file import read_work
from gui.app import wait_until_idle
from tests.gui.gestures import drop, enter, settle

WEAKEST_LINK = load_game("weakest-link")
LARGEST = """players = 500
payoff = "own * (demand - own - others_sum)"
actions = { from = 0, to = 200 }
parameters = { demand = 50000 }
"""


@pytest.fixture
def shown(window):
    window.store.switch_to(window.store.scenario.with_game(WEAKEST_LINK))
    wait_until_idle(window)
    return window


def type_formula(window, text):
    field = window.editing.numbers.form.payoff
    field.setFocus()
    field.selectAll()
    for letter in text:
        QTest.keyClicks(field, letter)
    QTest.keyClick(field, Qt.Key.Key_Return)
    wait_until_idle(window)


def test_one_drag_of_the_players_is_one_undo_and_keeps_the_start(shown):
    store, slider = shown.store, shown.game_pane.numbers.players.slider
    store.set(store.scenario.with_start_profile(np.eye(7)[5]))
    before, native = store.scenario, shown.windowHandle()
    settle(shown)
    places = [slider.mapTo(shown, QPoint(x, slider.height() // 2)) for x in (120, 90, 40, 2)]
    QTest.mousePress(native, Qt.MouseButton.LeftButton, pos=places[0])
    for place in places[1:]:
        QTest.mouseMove(native, place)
    QTest.mouseRelease(native, Qt.MouseButton.LeftButton, pos=places[-1])
    wait_until_idle(shown)
    assert store.scenario == replace(
        before, game=replace(WEAKEST_LINK, player_count=2), unedited=WEAKEST_LINK
    )
    assert store.document.lacks_authored(store.work)
    store.undo()
    assert store.scenario == before
    assert shown.game_pane.numbers.players.field.text() == "6"
    store.redo()
    shown.game_pane.restore.click()
    wait_until_idle(shown)
    assert store.scenario == before


def test_a_typed_name_becomes_a_slider_and_the_typing_is_one_undo(shown):
    shown.commands["Edit the game"].trigger()
    type_formula(shown, "bonus*others_max-tax*own")
    assert shown.store.scenario.game.parameters == (("bonus", 20), ("tax", 1))
    enter(shown.game_pane.numbers.sliders[1].field, "1/4")
    wait_until_idle(shown)
    assert shown.game_pane.numbers.canvas.surface.payoffs[1, 2] == 20 * 3 - 2 / 4
    shown.store.undo()
    shown.store.undo()
    assert shown.store.scenario.game == WEAKEST_LINK
    assert shown.editing.numbers.form.payoff.toPlainText() == WEAKEST_LINK.payoff


def test_a_wrong_formula_is_marked_and_outlasts_the_editor_and_a_save(shown, tmp_path):
    form, text = shown.editing.numbers.form, "1 +  1 / (own - 3)"
    shown.editing.toggle()
    form.payoff.setPlainText(text)
    wait_until_idle(shown)
    assert "divides by zero when own is 3" in form.problem.text()
    assert form.payoff.extraSelections()[0].cursor.selectedText() == "1 / (own - 3)"
    assert shown.store.scenario.game == WEAKEST_LINK
    assert shown.store.document.lacks_authored(shown.store.work)
    shown.editing.leave()
    shown.documents.save_to(tmp_path / "work.json")
    wait_until_idle(shown)
    shown.commands["New tree"].trigger()
    drop(shown, tmp_path / "work.json")
    wait_until_idle(shown)
    assert form.payoff.toPlainText() == text


def test_a_slider_that_would_divide_by_zero_goes_back(shown):
    shown.editing.toggle()
    shown.editing.numbers.form.payoff.setPlainText("own / cost")
    wait_until_idle(shown)
    slider = shown.game_pane.numbers.sliders[0]
    slider.slider.setValue(0)
    wait_until_idle(shown)
    assert "divides by zero" in shown.error.message.text()
    assert (shown.store.scenario.game.parameters, slider.field.text()) == ((("cost", 10),), "10")


def test_a_new_game_takes_its_grid_through_a_wrong_one_and_is_saved(window, tmp_path):
    window.commands["New game of numbers"].trigger()
    form = window.editing.numbers.form
    enter(form.step, "4")
    wait_until_idle(window)
    assert window.store.scenario.game == NEW_GAME
    assert "do not end on 10" in form.problem.text()
    enter(form.high, "12")
    wait_until_idle(window)
    assert window.store.scenario.game.numbers.tolist() == [0, 4, 8, 12]
    assert form.problem.isHidden()
    assert window.games.ask().close()
    window.games.save_to(tmp_path / "mine.toml")
    window.commands["Add this state as a scene"].trigger()
    window.documents.save_to(tmp_path / "lesson.json")
    wait_until_idle(window)
    game = window.store.scenario.game
    assert load_game(tmp_path / "mine.toml") == game
    assert read_work(tmp_path / "lesson.json").lesson.scenes[0].scenario.game == game


def test_the_largest_game_is_worked_out_behind_the_window(window, tmp_path):
    (path := tmp_path / "large.toml").write_text(LARGEST)
    window.store.edit(view="space")
    drop(window, path)
    wait_until_idle(window)
    panel = window.game_pane.numbers
    panel.sliders[0].entered.emit("40000")
    panel.players.entered.emit("499")
    assert window.store.scenario.game.player_count == 500
    wait_until_idle(window)
    game = window.store.scenario.game
    assert (game.player_count, game.parameters) == (499, (("demand", 40000),))


def test_what_needs_a_tree_or_more_than_two_players_is_off(window):
    window.store.switch_to(window.store.scenario.with_game(load_game("eleven-twenty")))
    window.editing.toggle()
    assert not window.game_pane.numbers.players.slider.isEnabled()
    for name in ("Payoff table", "Underline best replies", "Copy the subtree"):
        assert not window.commands[name].isEnabled()
    window.store.undo()
    assert window.editing.inspector.isVisible()
    assert window.commands["Payoff table"].isEnabled()


def test_the_surface_is_exported(shown, tmp_path):
    shown.exports.save_tree(tmp_path / "surface.svg")
    shown.exports.save_tikz(tmp_path / "surface.tex")
    wait_until_idle(shown)
    assert ">130<" in (tmp_path / "surface.svg").read_text()
    assert (tmp_path / "surface.tex").read_text().count("{130}") == 2  # its cell and the key


def test_a_save_waits_for_the_formula_that_is_being_worked_out(window, tmp_path):
    (path := tmp_path / "large.toml").write_text(LARGEST)
    window.store.edit(view="space")
    drop(window, path)
    wait_until_idle(window)
    window.documents.save_to(tmp_path / "work.json")
    wait_until_idle(window)
    window.editing.toggle()
    window.editing.numbers.form.payoff.setPlainText(text := "own * (demand - others_sum) - own")
    assert window.store.scenario.game.payoff != text
    window.commands["Save"].trigger()
    wait_until_idle(window)
    assert read_work(tmp_path / "work.json").scenario.game.payoff == text
