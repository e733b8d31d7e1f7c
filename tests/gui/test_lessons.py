import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.scenario.lesson import shipped_lessons
from gui import theme
from gui.app import wait_until_idle
from tests.gui.gestures import click, pick
from tests.lessons.captions import lesson_path

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
TREMBLES, LEARNING = "04-trembles", "08-impulse-response"


def press(window, key, modifier=Qt.KeyboardModifier.NoModifier):
    target = QApplication.activePopupWidget() or QApplication.focusWidget() or window
    QTest.keyClick(target, key, modifier)
    wait_until_idle(window)


def open_lesson(window, name):
    number = [path.stem for _, path in shipped_lessons()].index(name)
    press(window, Key.Key_L, Qt.KeyboardModifier.AltModifier)
    menu = window.menus["Lesson"]
    for _ in menu.actions():
        if menu.activeAction() is not menu.actions()[number]:
            QTest.keyClick(menu, Key.Key_Down)
    press(window, Key.Key_Return)
    assert window.store.work.lesson.title == shipped_lessons()[number][0]
    return window.store.work.lesson


@pytest.mark.parametrize("height", [600, 690])
def test_the_whole_horse_is_in_sight_above_a_caption(window, height):
    window.resize(1280, height)
    open_lesson(window, LEARNING)
    window.show_view("paths")
    wait_until_idle(window)
    assert window.lessons.bar.isVisible()
    assert window.game_pane.viewport.is_plain


@pytest.mark.parametrize("name", [path.stem for _, path in shipped_lessons()])
def test_a_shipped_lesson_is_given_by_keyboard_alone(window, name):
    lesson = open_lesson(window, name)
    press(window, Key.Key_F5)
    assert window.isFullScreen()
    assert not window.parameters.isVisible()
    for at, scene in enumerate(lesson.scenes):
        while window.game_pane.canvas.drawing.revealed is not None:
            before = window.game_pane.canvas.drawing.revealed
            press(window, Key.Key_PageDown)
            assert before != window.game_pane.canvas.drawing.revealed
        assert (window.store.work.scene, window.store.scenario) == (at, scene.scenario)
        assert window.playback.period == scene.cursor
        for answered in (False, True)[: 1 + scene.has_answer]:
            stage = scene.stage_when(answered)
            words = window.panes.slide if stage == "text" else window.lessons.bar.text
            assert words.isVisible()
            assert words.text().endswith((answered and scene.answer) or scene.caption)
            assert window.game_pane.isVisible() == (stage in ("both", "tree"))
            assert window.view.isVisible() == (stage in ("both", "view"))
            assert window.error.isHidden()
            press(window, Key.Key_PageDown)
    for _ in range(1 + scene.has_answer):
        press(window, Key.Key_PageUp)
    assert window.store.work.scene == len(lesson.scenes) - 2
    press(window, Key.Key_Escape)
    assert not window.isFullScreen()
    assert window.size() == theme.BASE_SIZE
    assert window.menuBar().isVisible()


def test_the_horse_is_revealed_player_by_player(window):
    open_lesson(window, TREMBLES)
    press(window, Key.Key_PageDown)
    assert window.game_pane.canvas.drawing.revealed is None
    press(window, Key.Key_F5)
    sizes = []
    while (revealed := window.game_pane.canvas.drawing.revealed) is not None:
        sizes.append(len(revealed))
        press(window, Key.Key_PageDown)
    assert sizes == [1, 3, 5]
    assert window.store.work.scene == 1


def tree_words(window):
    window.game_pane.canvas.grab()
    labels = window.game_pane.canvas.drawing.labels
    return ["".join(word.text for word in label.words) for label in labels]


@pytest.mark.parametrize(
    ("name", "words", "presses"),
    [(TREMBLES, "information set", 2), ("05-signalling", "Receiver", 3)],
)
def test_words_beside_an_information_set_wait_for_its_second_node(window, name, words, presses):
    open_lesson(window, name)
    press(window, Key.Key_PageDown)
    press(window, Key.Key_F5)
    for _ in range(presses):
        assert words not in tree_words(window)
        press(window, Key.Key_PageDown)
    assert words in tree_words(window)


def test_the_tree_writes_a_simple_fraction_as_one(window):
    window.store.set(window.store.scenario.with_payoff(0, 0, Fraction(-1, 3)))
    wait_until_idle(window)
    assert "−1/3, 0, 0" in tree_words(window)


def test_space_plays_while_presenting_and_the_controls_come_back(window, qtbot):
    press(window, Key.Key_F5)
    assert theme.scale_of(window.view) > 1.4
    press(window, Key.Key_Space)
    qtbot.waitUntil(lambda: window.playback.period > 1)
    press(window, Key.Key_F6)
    assert window.parameters.isVisible()
    assert window.transport.isVisible()


def test_a_lecturer_makes_a_lesson(window):
    window.playback.go_to(57)
    press(window, Key.Key_M, CTRL)
    window.store.edit(view="qre")
    press(window, Key.Key_M, CTRL)
    press(window, Key.Key_L, CTRL)
    editor = window.lessons.editor
    QTest.keyClicks(editor.caption, "<b>Noise</b> & more")
    pick(editor.stage, "The view alone")
    QTest.mouseClick(editor.up, Qt.MouseButton.LeftButton)
    first, second = window.store.work.lesson.scenes
    assert (first.scenario.view, first.stage, first.caption) == (
        "qre",
        "view",
        "<b>Noise</b> & more",
    )
    assert window.lessons.bar.text.passages[0].text == "<b>Noise</b> & more"
    click(window.lessons.bar.forward)
    assert (window.store.scenario, window.playback.period) == (second.scenario, 57)
    QTest.mouseClick(editor.remove, Qt.MouseButton.LeftButton)
    assert window.store.work.lesson.scenes == (first,)
    assert window.view is window.views["qre"]


def test_a_scene_that_asks_takes_the_answers_and_then_frees_the_keys(window):
    lesson = open_lesson(window, LEARNING)
    press(window, Key.Key_F5)
    while not window.store.scenario.hand.predicting:
        press(window, Key.Key_PageDown)
    for answer in ("0.59", "0.42", "0.6"):
        QTest.keyClicks(QApplication.focusWidget(), answer)
        press(window, Key.Key_Return)
    assert window.store.scenario.game == lesson.scenes[0].scenario.game
    assert [mark.right for mark in window.view.working.marks] == [True, False, True]
    press(window, Key.Key_PageDown)
    press(window, Key.Key_Space)
    assert window.playback.playing


def test_a_half_typed_payoff_stays_in_its_scene(window):
    lesson, editor = open_lesson(window, LEARNING), window.game_pane.canvas.editor
    window.lessons.go_to(3)
    editor.begin(window.store.scenario.game, 0, 0, QRectF(50, 50, 20, 20))
    QTest.keyClicks(editor, "7")
    press(window, Key.Key_PageDown)
    assert editor.isHidden()
    assert window.store.scenario == lesson.scenes[4].scenario
    window.store.undo()
    assert (window.store.work.scene, window.store.scenario.game.leaf_payoffs[0][0]) == (3, 7)
    wait_until_idle(window)
    assert window.playback.period == lesson.scenes[3].cursor != lesson.scenes[4].cursor


def test_the_editor_has_the_keys_that_add_and_save(window, tmp_path, qtbot):
    (path := tmp_path / "mine.json").write_bytes(lesson_path(LEARNING).read_bytes())
    window.open([path])
    wait_until_idle(window)
    count = len(window.store.work.lesson.scenes)
    press(window, Key.Key_L, CTRL)
    qtbot.waitUntil(window.lessons.editor.isActiveWindow)
    assert window.lessons.editor.name.cursorPosition() == 0
    press(window, Key.Key_M, CTRL)
    press(window, Key.Key_S, CTRL)
    assert len(json.loads(path.read_bytes())["lesson"]["scenes"]) == count + 1


def test_removing_a_scene_shows_the_next_at_its_own_period(window):
    lesson = open_lesson(window, LEARNING)
    window.lessons.go_to(3)
    window.lessons.edit()
    click(window.lessons.editor.remove)
    assert window.playback.period == lesson.scenes[4].cursor != lesson.scenes[3].cursor
    window.store.undo()
    assert window.store.work.lesson == lesson


def test_it_presents_on_a_second_screen_of_another_scale(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1366, "height": 768, "dpr": 1},
        {"name": "hall", "x": 1366, "y": 0, "width": 3840, "height": 2160, "logicalDpi": 192},
    ]
    (config := tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    script = """
from PySide6.QtWidgets import QApplication
from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui import app, theme
app.prepare(QApplication([]))
window = app.MainWindow(Scenario.of(load_game()))
window.show()
for act in (window.presenter.to_next_screen, window.presenter.leave):
    act()
    app.wait_until_idle(window)
    print(window.screen().name(), *window.grab().size().toTuple(), window.view.font().pixelSize())
window.close()
"""
    env = {**os.environ, "QT_QPA_PLATFORM": f"offscreen:configfile={config}"}
    ended = subprocess.run(
        [sys.executable, "-c", script],
        env=env,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert ended.stdout.splitlines() == ["hall 3840 2160 27", "laptop 1280 720 15"], ended.stderr


def test_a_session_played_in_a_scene_is_not_lost_with_it(window):
    open_lesson(window, TREMBLES)
    press(window, Key.Key_0, CTRL)
    click(window.view.setup.start)
    session = window.store.scenario.play.session
    window.lessons.go_to(1)
    window.lessons.go_to(2)
    assert window.store.scenario.play.session is session is not None
    assert window.store.is_unsaved
