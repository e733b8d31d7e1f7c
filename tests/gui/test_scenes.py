"""Text scenes, maths, held-back answers, the speaker's notes, and their editor."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtTest import QTest

from core.scenario.file import read_work
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from gui.widgets.caption import problems_in, slide_passages
from gui.widgets.controls import label
from gui.widgets.text.box import fit_page
from gui.widgets.text.maths import typeset
from tests.games import HORSE
from tests.gui.gestures import click, pick

Key, ROOT = Qt.Key, Path(__file__).parents[2]
PLAIN = Scenario.of(HORSE)
ASKING = Scene(PLAIN, "First", "Why?", stage="text", answer="Since $x>1$.", notes="Wait.")
SECOND = Scene(PLAIN, "Second", "And?", stage="tree", answer="So.", answer_stage="both")


def give(window, *scenes):
    window.store.set_work(Work(scenes[0].scenario, Lesson("Mine", scenes)))
    wait_until_idle(window)


def press(window, key, target=None):
    QTest.keyClick((target or window).windowHandle(), key)
    wait_until_idle(window)


def test_an_answer_is_held_back_until_the_lecturer_goes_on(window):
    def seen(scene):
        give(window, scene, SECOND)
        return window.grab().toImage()

    window.presenter.begin(None)
    assert seen(replace(ASKING, answer="Other $y<2$.", notes="Other.")) == (asked := seen(ASKING))
    press(window, Key.Key_PageDown)
    assert window.panes.slide.text().endswith(ASKING.answer)
    assert window.grab().toImage() != asked
    press(window, Key.Key_PageDown)
    assert (window.lessons.bar.text.text(), window.view.isVisible()) == ("And?", False)
    press(window, Key.Key_PageDown)
    assert (window.lessons.bar.text.text(), window.view.isVisible()) == ("And?\nSo.", True)
    press(window, Key.Key_PageUp)
    assert (window.lessons.bar.text.text(), window.view.isVisible()) == ("And?", False)
    for _ in range(2):
        press(window, Key.Key_PageUp)
    assert window.grab().toImage() == asked


def test_another_lesson_and_presenting_begin_with_the_answer_held_back(window, tmp_path):
    give(window, ASKING)
    window.documents.save_to(path := tmp_path / "mine.json")
    wait_until_idle(window)
    for begin in (lambda: window.open([path]), lambda: window.presenter.begin(None)):
        press(window, Key.Key_PageDown)
        assert ASKING.answer in window.panes.slide.text()
        begin()
        wait_until_idle(window)
        assert window.panes.slide.text() == "First\nWhy?"


def test_captions_of_format_1_look_as_they_did(window, tmp_path):
    saved = json.loads((ROOT / "tests/core/scenario/format-1.json").read_bytes())
    captions = ["Pay $x$ or **y**,\n- <b>z</b>", "1. One", "No marks at all. " * 25]
    for scene, caption in zip(saved["lesson"]["scenes"], captions, strict=False):
        scene["caption"] = caption
    (path := tmp_path / "old.json").write_text(json.dumps(saved))
    window.open([path])
    wait_until_idle(window)
    window.documents.save_to(again := tmp_path / "again.json")
    wait_until_idle(window)
    window.open([again])  # in today's format
    wait_until_idle(window)
    bar = window.lessons.bar
    old = label(role="caption", wrap=True)  # as version 1.0 showed them
    old.setParent(bar)
    old.setAlignment(Qt.AlignmentFlag.AlignTop)
    for at, caption in enumerate(captions):
        window.lessons.go_to(at)
        wait_until_idle(window)
        old.setText(" ".join(caption.split()))
        old.resize(bar.text.size())
        assert bar.text.grab().toImage() == old.grab().toImage(), caption


def test_maths_is_set_and_not_spelt_out(themed):
    one, fraction, power = (typeset(typed).box for typed in ("$1$", r"$\frac{1}{2}$", "$1^2$"))
    assert fraction.top() < one.top() < 0 < one.bottom() < fraction.bottom()
    assert power.top() < one.top()
    assert typeset(r"$\lambda$").box.width() < 1


@pytest.mark.parametrize("typed", [r"$\frac{1}{$", r"$\lamda$", "$x^$", r"$\href{a}{b}$", "$}{$"])
def test_broken_maths_is_shown_as_typed_and_its_writer_is_told(themed, typed):
    scene = Scene(PLAIN, caption=f"a {typed} b", stage="text")
    (row,) = fit_page(slide_passages(scene, False))[0].rows
    assert (row.layout.text(), row.formulas) == (scene.caption, ())
    assert next(problems_in(scene, "caption")).startswith(f"{typed} is shown as typed")


def test_maths_that_would_take_minutes_to_set_is_refused(themed):
    assert typeset("$" + "x^{" * 25 + "x" + "}" * 25 + "$") == "it is nested too deeply"
    assert typeset(r"$\left(\rule{1em}{99999em}\right)$") == "a length in it is too large"
    logit = r"\frac{e^{\lambda \sum_{k} u_{i_k}}}{\sum_j e^{\left(u_j - \frac{1}{2}\right)}}"
    assert typeset(f"${logit}$").box.height() > 1


@pytest.mark.parametrize("size", [(1280, 680), (960, 505)])
def test_a_full_slide_shrinks_to_fit_and_an_overfull_one_says_so(themed, size):
    wide = "$" + "x+" * 45 + "x$"
    full = Scene(PLAIN, "Title", "- item\n" * 13 + wide, stage="text", answer="So.")
    text, room = fit_page(slide_passages(full, True), QSizeF(*size))
    assert not text.is_cut
    assert text.height <= room.height()
    (row,) = (row for row in text.rows if row.formulas)
    ((left, em, formula),) = row.formulas
    assert row.left + left + em * formula.box.width() <= room.width()
    assert not list(problems_in(full, "caption"))
    assert "do not all fit" in next(problems_in(replace(full, answer="a\n" * 40), "caption"))


def test_all_that_the_editor_writes_is_undone_saved_and_recovered(launch, unsaved, tmp_path):
    with launch() as window:
        window.commands["Add a scene of text"].trigger()
        editor, states = window.lessons.editor, [window.store.work.lesson]
        for at, field in enumerate((editor.caption, editor.answer, editor.notes)):
            click(editor.tabs, editor.tabs.tabRect(at).center())
            assert field.isVisible()
            field.insertPlainText(f"{at}\u00a0%\n")
            QTest.keyClicks(field, "- $x$")
            states.append(window.store.work.lesson)
        assert window.panes.slide.text().endswith("1\u00a0%\n- $x$")
        pick(editor.answer_stage, "The tree alone")
        states.append(window.store.work.lesson)
        editor.plain.click()
        lesson, (scene,) = window.store.work.lesson, window.store.work.lesson.scenes
        texts = [f"{at}\u00a0%\n- $x$" for at in range(3)]
        assert [scene.caption, scene.answer, scene.notes] == texts
        assert (scene.stage, scene.answer_stage, scene.plain) == ("text", "tree", True)
        for state in reversed(states):
            window.store.undo()
            assert window.store.work.lesson == state
        assert editor.notes.toPlainText() == ""
        for _ in states:
            window.store.redo()
        wait_until_idle(window)
        (copy,) = unsaved.glob("*.json")  # what a crash would leave
        assert read_work(copy).lesson == lesson
        window.documents.save_to(tmp_path / "mine.json")
        wait_until_idle(window)
        assert read_work(tmp_path / "mine.json").lesson == lesson
        window.presenter.begin(None)
        assert editor.caption.isVisible()
        assert not editor.notes.isVisible()


def test_keys_pressed_in_the_notes_drive_the_lesson(window):
    hand = replace(PLAIN, view="hand").with_view_settings("hand", predicting=True)
    give(window, ASKING, Scene(hand, "Predict"))
    press(window, Key.Key_F8)
    notes = window.lessons.notes.window
    notes.activateWindow()
    assert QTest.qWaitForWindowActive(notes)
    assert all(part in notes.text.text() for part in ("Wait.", "held back", ASKING.answer))
    assert notes.coming.text() == "1 of 2 · Next: Predict"
    press(window, Key.Key_PageDown, notes)
    assert "The answer is shown" in notes.text.text()
    press(window, Key.Key_PageDown, notes)
    assert notes.coming.text() == "2 of 2 · The end"
    press(window, Key.Key_7, notes)
    assert window.focusWidget().text() == "7"
    window.presenter.begin(None)
    assert not notes.isVisible()


def test_the_notes_stay_on_the_laptop(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1366, "height": 768},
        {"name": "hall", "x": 1366, "y": 0, "width": 1280, "height": 720},
    ]
    (config := tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    script = """
from PySide6.QtWidgets import QApplication
from core.game.library import load_game
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario
from gui import app
app.prepare(QApplication([]))
window = app.MainWindow(scenario := Scenario.of(load_game()))
window.store.set_work(Work(scenario, Lesson("", (Scene(scenario, stage="text", notes="Hush"),))))
window.show()
here, onward = window.presenter.toggle, window.presenter.to_next_screen
notes = window.lessons.notes
for act in (here, here, onward, onward, onward, here, lambda: window.move(1366, 0), here,
            notes.toggle):
    act()
    app.wait_until_idle(window)
    print(window.screen().name(), notes.window.screen().name() if notes.is_open else "-")
window.close()
"""
    env = {**os.environ, "QT_QPA_PLATFORM": f"offscreen:configfile={config}"}
    ended = subprocess.run(
        [sys.executable, "-c", script], env=env, cwd=ROOT, capture_output=True, text=True
    )
    assert ended.stdout.splitlines() == [
        *("laptop -", "laptop -"),  # presenting on the laptop puts nothing on the projector
        *("hall laptop", "laptop -", "hall laptop", "laptop -"),
        *("hall -", "hall -", "hall laptop"),  # dragged there, either could be the projector
    ], ended.stderr
