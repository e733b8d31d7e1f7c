"""The first screen says what its signs mean."""

import re

import pytest

from core.game.library import load_game
from core.rules.registry import RULES
from core.rules.symbols import symbols_of
from gui.app import wait_until_idle
from tests.gui.gestures import pick


def letters(markup):
    return set("".join(re.findall("<i>(.*?)</i>", markup))) | set(re.findall("[′Σ]", markup))


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_symbol_of_an_equation_is_explained_and_no_other(rule):
    named = "".join(entry.partition(":")[0] for entry in symbols_of(rule).split("; "))
    assert letters(named) == letters(rule.equation)


def test_columns_outcomes_and_symbols_are_explained_in_sight(window):
    columns, outcomes = window.view.columns, window.game_pane.outcome_key
    symbols = window.parameters.symbols
    for words in (columns, outcomes, symbols):
        assert words.visibleRegion().boundingRect().height() >= words.heightForWidth(words.width())
    assert re.findall(r"(\w+):", columns.text()) == ["Perfect", "Imperfect"]
    assert outcomes.text().startswith("z1 to z5 are outcomes")
    pick(window.parameters.rule, "EWA")
    assert "attraction" in symbols.text()
    window.presenter.begin(None)
    assert not any(words.isVisible() for words in (columns, outcomes, symbols))


def test_the_words_follow_the_game(window):
    def show(name):
        window.store.set(window.store.scenario.with_game(load_game(name)))
        wait_until_idle(window)

    columns, outcomes = window.view.columns, window.game_pane.outcome_key
    show("stag-hunt")
    assert re.findall(r"(\w+):", columns.text()) == ["Perfect"]
    assert outcomes.text().startswith("z1 to z4 are outcomes")
    show("guessing")
    assert not columns.isVisible()
    assert not outcomes.isVisible()
