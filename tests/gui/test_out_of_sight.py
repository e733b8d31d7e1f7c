"""What is out of sight comes back as if it had never left."""

import gc
from itertools import pairwise

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication

from core.game.library import library_names, load_game
from gui import theme
from gui.app import wait_until_idle
from tests.games import HORSE_RULES
from tests.lab_files import session, ztree_text
from tests.lessons.captions import lesson_path


def tab_stops(window):
    stops, widget = [], window.nextInFocusChain()
    while widget is not window:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        stops += [widget] * bool(takes_tab and widget.isVisible())
        widget = widget.nextInFocusChain()
    return stops


def test_tab_goes_down_the_parameters_whichever_rows_have_come_and_gone(window):
    panel = window.parameters
    panel.fold.click()
    for view in ("equilibria", "paths", "data", "hand"):
        for rule in HORSE_RULES:
            window.store.edit(view=view, rule=rule)
            panel.grid.activate()
            stops = tab_stops(window)
            own = [at for at, stop in enumerate(stops) if panel.isAncestorOf(stop)]
            assert own == list(range(own[0], own[-1] + 1))
            middles = [stops[at].mapTo(panel, QPoint(0, stops[at].height() // 2)).y() for at in own]
            assert all(low >= high - 3 for high, low in pairwise(middles))


def test_tab_goes_down_a_planned_rules_parameters_before_the_rival(window):
    dialog = window.planning.show()
    for at in range(len(HORSE_RULES)):
        dialog.rule.rule.setCurrentIndex(at)
        stops = tab_stops(dialog)
        own = [at for at, stop in enumerate(stops) if dialog.rule.isAncestorOf(stop)]
        assert len(own) > len(dialog.rule.fields)
        assert own == list(range(stops.index(dialog.rule.rule), stops.index(dialog.rival.rule)))
    dialog.close()


def test_tab_goes_down_the_import_form(window, write):
    window.importing.open([write(ztree_text(session()), "monday.xls")])
    wait_until_idle(window)
    dialog = window.importing.dialog
    for rows in (dialog.form.columns, dialog.form.meanings):
        shown = [choice for row in rows.choices for choice in row if choice.isVisible()]
        stops = tab_stops(dialog)
        assert len(shown) > 3
        assert stops[stops.index(shown[0]) :][: len(shown)] == shown
    dialog.reject()


@pytest.mark.parametrize("state", ["paths", "equilibria", "lesson", "table"])
def test_the_desk_looks_as_it_did_after_presenting_and_resizing(window, state):
    def look():
        wait_until_idle(window)
        if focus := window.focusWidget():
            focus.clearFocus()
        return window.grab().toImage()

    window.resize(theme.BASE_SIZE)
    if state == "lesson":
        window.open([lesson_path("04-trembles")])
    elif state == "table":
        window.commands["New payoff table"].trigger()
    else:
        window.store.edit(view=state)
    before = look()
    window.presenter.begin(window.screen())
    window.resize(1920, 1080)
    assert look() != before
    window.presenter.leave()
    window.resize(theme.BASE_SIZE)
    if state == "table":
        window.editing.toggle()
    assert look() == before


def test_a_presented_view_does_not_hand_the_keyboard_to_a_hidden_control(window):
    window.store.edit(view="qre")
    wait_until_idle(window)
    window.view.logarithmic.setFocus()
    window.store.edit(view="paths")
    window.presenter.begin(None)
    window.view.setFocus()
    window.store.edit(view="qre")
    wait_until_idle(window)
    assert window.focusWidget().isVisible()


def test_a_dialog_comes_back_in_the_theme_and_size_of_the_moment(window):
    window.planning.show().close()
    window.themes.show("dark")
    window.resize(1920, 1080)
    dialog = window.planning.show()
    assert (dialog.isWindow(), dialog.isModal(), dialog.parentWidget()) == (True, True, window)
    assert dialog.grab().toImage().pixelColor(1, 1).name() == theme.GROUND.lower()
    assert theme.scale_of(dialog.seed) == theme.scale_of(window.transport) > 1
    dialog.close()


def test_a_closed_dialog_can_be_thrown_away(window):
    for name in library_names()[:3]:
        window.store.set(window.store.scenario.with_game(load_game(name)))
        window.planning.show().close()
        gc.collect()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert window.planning.dialog.game == window.store.scenario.game
