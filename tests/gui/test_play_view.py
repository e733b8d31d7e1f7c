from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from core.game.library import load_game
from core.scenario.file import read_work, work_bytes
from core.teaching.play.session import Setup
from gui.app import wait_until_idle
from tests.games import HORSE, POKER, game, rock_paper_scissors
from tests.gui.gestures import click, pick

Key = Qt.Key
PAYS_PLAYER_2 = (0, 2, 0, 4, 1)


def press(window, key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)
    wait_until_idle(window)
    QApplication.processEvents()


def tab_to(window, widget):
    for _ in range(60):
        if widget.hasFocus():
            return
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
    pytest.fail(f"Tab never reaches {widget.accessibleName()}")


def answer(window, *texts):
    for text in texts:
        QTest.keyClicks(QApplication.focusWidget(), str(text))
        press(window, Key.Key_Return)


@pytest.fixture
def view(window, qtbot):
    qtbot.waitUntil(window.isActiveWindow)
    press(window, Key.Key_0, Qt.KeyboardModifier.ControlModifier)
    return window.views["play"]


def record(view):
    table = view.table.table
    return [dict(zip(table.columns, row, strict=True)) for row in reversed(table.rows)]


@pytest.mark.parametrize("pay", ["average", "random"])
def test_a_session_by_keyboard_pays_what_its_histograms_say(window, view, pay):
    fields = view.setup.fields
    tab_to(window, view.setup.roles[0])
    press(window, Key.Key_Return)  # which passes on to player 2
    tab_to(window, fields["pay"])
    if pay == "random":
        press(window, Key.Key_Down)
    tab_to(window, fields["periods"])
    answer(window, 8)
    tab_to(window, view.setup.start)
    press(window, Key.Key_Return)
    total, typed = Fraction(0), [90, 80, 50, 56, 0, 100, 7, 7]
    for number, text in enumerate([*typed[:-1], ""], 1):  # Enter alone repeats
        assert "Player 1: R" not in view.table.table.columns
        answer(window, text)
        row, bars = record(view)[-1], view.chart.period.histogram(1)
        assert (view.chart.number, row["Your R"]) == (number, typed[number - 1])
        assert [row[name] for name in HORSE.leaf_names] == bars
        assert sum(bars) == 100
        sampled = HORSE.leaf_names.index(row["Sampled"])
        assert bars[sampled] > 0
        assert window.game_pane.canvas.drawing.flow[HORSE.leaves[sampled]] == 1
        mean = Fraction(int(np.dot(bars, PAYS_PLAYER_2)), 100)
        points = mean if pay == "average" else Fraction(PAYS_PLAYER_2[sampled])
        total += points
        assert (row["Points"], row["Total"]) == (float(points), float(total))
        money = [figure for _, figure, _ in view.chart.facts()[1:]]
        assert money == [f"€{float(points / 5):.2f}", f"€{float(total / 5):.2f}"]
    assert total > 0
    assert f"€{float(total / 5):.2f}" in view.entry.prompt.text()
    assert all(row["z1"] + row["z2"] == 100 - row["Player 1: R"] for row in record(view))
    press(window, Key.Key_Return)
    press(window, Key.Key_Down)
    assert (view.length, view.chart.number) == (8, 7)
    tab_to(window, view.fit_button)
    press(window, Key.Key_Return)
    assert window.view is window.views["data"]
    assert window.views["data"].level.currentText() == "People only"
    assert window.views["data"].compared.groups[0].play[:, 3] == pytest.approx(
        np.array(typed) / 100
    )


def test_a_wrong_number_plays_nothing(window, view):
    press(window, Key.Key_Return)
    for text in ("", "101", "-1", "2.5", "many"):
        answer(window, text)
        assert "from 0 to 100" in window.error.message.text()
    answer(window, 40)
    assert [row["Your R"] for row in record(view)] == [40]
    assert not window.error.isVisible()


def test_edits_neither_rewrite_a_session_nor_lose_it(window, view):
    press(window, Key.Key_Return)
    answer(window, 10, 20, 30)
    before, store = record(view), window.store
    store.set(replace(store.scenario.with_setting("step", 0.5), seed=9, rule="mixed"))
    wait_until_idle(window)
    assert record(view) == before
    for changed in (HORSE.with_payoff(1, 0, Fraction(7)), game(POKER)):
        store.set(store.scenario.with_game(changed))
        assert not view.table.isVisible()
        assert "You played 3 periods" in view.setup.notice.message.text()
        store.set(store.scenario.with_game(HORSE))
        wait_until_idle(window)
        assert view.table.isVisible()
        assert record(view) == before
    click(view.new_button)
    pick(view.setup.fields["pay"], "Random: the sampled play")
    assert view.setup.start.text() == "Discard 3 periods and start"
    click(view.setup.back)
    answer(window, 40)
    assert record(view)[:3] == before
    click(view.end_button)
    assert "after 4 periods" in view.entry.heading.text()
    click(view.new_button)
    click(view.setup.start)
    assert record(view) == []


def test_several_roles_and_actions(window, view):
    window.store.set(window.store.scenario.with_game(game(rock_paper_scissors())))
    window.store.edit_view("play", setup=Setup(roles=(0, 1), matching="partners"))
    click(view.setup.start)
    answer(window, 60, 50, 0, 0)
    assert "sum to 110" in window.error.message.text()
    answer(window, 100, 0, 0, 0)  # paper against rock
    assert record(view)[0]["Points"] > 0
    tab_to(window, view.role)
    press(window, Key.Key_Down)
    assert record(view)[0]["Points"] < 0


@pytest.mark.qt_log_ignore(".*propagateSizeHints")  # said of any dialog without a screen
def test_the_saved_file_gives_the_same_fit(window, view, tmp_path):
    press(window, Key.Key_Return)
    answer(window, *range(30, 42))
    click(view.save_button)
    view.dialog.filesSelected.emit([str(path := tmp_path / "mine.csv")])
    view.dialog.close()
    window.writer.wait()
    lines = path.read_text().splitlines()
    assert [sum(f",{who}," in line for line in lines) for who in ("human", "bot")] == [12, 96]
    click(view.fit_button)
    fit = window.views["data"].compared.msd
    window.open([path])
    wait_until_idle(window)
    pick(window.views["data"].level, "who: human")
    assert window.store.scenario.experiment.name == "mine.csv"
    assert (window.views["data"].compared.msd == fit).all()
    assert window.views["data"].badge.isVisible()


def test_a_session_survives_saving_the_scenario(window, view, tmp_path):
    press(window, Key.Key_Return)
    answer(window, 10, 20, 30)
    before, path = record(view), tmp_path / "work.json"
    click(view.fit_button)
    path.write_bytes(work_bytes(window.store.work))
    window.store.edit(view="play")
    click(view.new_button)
    click(view.setup.start)
    window.store.set(replace(read_work(path).scenario, view="play"))
    wait_until_idle(window)
    assert record(view) == before
    assert window.store.scenario.experiment.leaves_out_bots


def test_every_option_of_the_set_up_can_be_read_whole(window):
    window.store.edit(view="play")
    window.presenter.begin(None)
    wait_until_idle(window)
    for choice in window.view.setup.findChildren(QComboBox):
        widest = max(
            choice.fontMetrics().horizontalAdvance(choice.itemText(at))
            for at in range(choice.count())
        )
        assert widest < choice.width() - 1.2 * choice.height()  # the arrow and the padding


def test_a_game_of_numbers_is_played_and_opened_as_data(window):
    game = load_game("weakest-link")
    window.store.switch_to(replace(window.store.scenario.with_game(game), view="play"))
    view = window.views["play"]
    view.setup.start.click()
    for typed in ("8", "1", "1"):  # 8 is refused
        view.entry.fields[0].setText(typed)
        view.entry.ok.click()
        wait_until_idle(window)
    assert view.length == 2
    assert view.number_chart.isVisible()
    assert "You got 70.00 points" in view.number_chart.accessibleDescription()
    view.fit_button.click()
    wait_until_idle(window)
    assert window.store.scenario.experiment.groups[0].choices.shape == (2, 7, 18)
