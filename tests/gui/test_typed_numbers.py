"""A typed number has one reading, or the window asks."""

from fractions import Fraction

import pytest

from core.errors import InputError
from core.game.typed import typed_number, typed_payoffs
from gui.app import wait_until_idle
from gui.widgets.fields import SliderField
from tests.gui.gestures import click, enter


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(("0,5", "1/2"), ("0,125", "1/8"), (",125", "1/8"), ("−1,25", "-5/4"), ("1.125", "9/8")),
        *(("1,0000", "1"), ("1000,000", "1000"), ("1,000,000", "1e6"), ("1.000.000", "1e6")),
        *(("1,000.5", "1000.5"), ("1.000,5", "1000.5"), ("12,5%", "1/8"), ("1/1,000,000", "1e-6")),
    ],
)
def test_one_reading(text, value):
    assert typed_number(text, "payoff") == Fraction(value)


@pytest.mark.parametrize("text", ["1,000", "-12,500", " 999,999 ", "1/1,000", "1,500%", "1,000e3"])
def test_two_readings(text):
    with pytest.raises(InputError, match=r"meant as \d+ or as [\d.]+\?"):
        typed_number(text, "payoff")


@pytest.mark.parametrize("text", ["1,2,3", "1,00.5", "0,000,000"])
def test_no_reading(text):
    with pytest.raises(InputError, match=f"{text}. is not a number"):
        typed_number(text, "payoff")


def test_a_list_of_payoffs():
    for text in ("3,1", "3, 1", "3 ,1", "3 , 1", "(3 1)", "3; 1,0"):
        assert typed_payoffs(text, 2) == [3, 1]
    assert typed_payoffs("0,5, 1,000,000", 2) == [Fraction(1, 2), 10**6]
    assert typed_payoffs("1,2, 0,100", 4) == [1, 2, 0, 100]
    for text, players in (("1,000", 2), ("-1,500, 2", 3), ("1,000, 2", 2), ("1,000; 2", 2)):
        with pytest.raises(InputError, match=r"^Is "):
            typed_payoffs(text, players)


def test_a_payoff_on_the_tree_is_asked_about(window):
    before = window.store.scenario
    window.game_pane.canvas.editor.entered.emit(0, 0, "1,000")
    assert window.error.message.text() == "Is 1,000 meant as 1000 or as 1? Type one of these."
    assert window.store.scenario == before


def test_every_field_beside_a_slider_asks(window):
    asked = set()
    window.store.edit(rule="reinforcement")
    for view in window.views:
        window.show_view(view)
        wait_until_idle(window)
        for control in window.findChildren(SliderField):
            if control.isVisible() and control is not window.parameters.periods:
                before, shown = window.store.scenario, control.field.text()
                window.messages.dismiss()
                enter(control.field, "1,000", wait=False)
                assert "meant as 1000 or as 1?" in window.error.message.text()
                assert (window.store.scenario, control.field.text()) == (before, shown)
                asked.add(view)
    assert asked >= {"paths", "equilibria", "qre"}
    window.show_view("qre")
    enter(window.view.lam.field, "0,5")
    assert (window.store.scenario.qre.lam, window.error.isVisible()) == (0.5, False)


def test_a_whole_number_is_judged_as_it_was_typed(window):
    click(window.parameters.fold)
    seed = window.parameters.seed
    for text, value in (("1,000", 1000), ("2.000", 2000), ("3 000", 3000), ("7", 7)):
        enter(seed, text)
        assert (window.store.scenario.seed, seed.text()) == (value, str(value))
    for text in ("2.5", "0,5", "0,500", "-3", "x", "99999999999"):
        window.messages.dismiss()
        enter(seed, text)
        assert (window.store.scenario.seed, seed.text()) == (7, "7")
        assert text in window.error.message.text()
    enter(window.parameters.periods.field, "1,000")
    assert (window.store.scenario.periods, window.error.isVisible()) == (1000, False)
