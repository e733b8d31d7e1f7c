import random
from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.data.loading import load_experiment
from core.scenario.edits import substance
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.paper import exhibits
from core.scenario.pinning import pin_of
from core.scenario.scenario import Scenario
from core.scenario.view_settings import MAX_PINNED
from core.teaching.play.session import Session, Setup
from gui.app import wait_until_idle
from gui.state.store import Store
from tests import games
from tests.experiments import as_csv, horse_rows
from tests.games import HORSE_RULES
from tests.gui.gestures import LEFT, PLAIN, drop, enter
from tests.works import FORMAT_1, reopened, same

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def press(window, key, modifiers=CTRL):
    QTest.keyClick(window.windowHandle(), key, modifiers)
    wait_until_idle(window)


def drag(widget, *shares):
    """On the native window, as real input arrives."""
    window, height = widget.window(), widget.height() // 2
    first, *rest = (widget.mapTo(window, QPoint(round(s * widget.width()), height)) for s in shares)
    QTest.mousePress(window.windowHandle(), LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(window.windowHandle(), point)
        QApplication.processEvents()
    QTest.mouseRelease(window.windowHandle(), LEFT, pos=rest[-1])
    wait_until_idle(window)


@pytest.mark.parametrize("view", ["paths", "space"])
def test_each_drag_is_one_step(window, view):
    window.store.edit(view=view)
    wait_until_idle(window)
    dragged = window.parameters.starts[1].slider if view == "paths" else window.view.cube
    states, changes = [window.store.work], []
    window.store.changed.connect(lambda: changes.append(window.store.work))
    for shares in ((0.5, 0.4, 0.3, 0.2), (0.6, 0.7, 0.8, 0.9)):
        drag(dragged, *shares)
        states.append(window.store.work)
    assert len(changes) >= 6
    assert window.store.history.count() == 2
    for state in states[1::-1]:
        press(window, Key.Key_Z)
        assert window.store.work == state
    press(window, Key.Key_Y)
    assert window.store.work == states[1]


def test_a_held_key_is_one_step_and_two_presses_are_two(window):
    window.parameters.starts[0].slider.setFocus()
    handle = window.windowHandle()
    QTest.keyPress(handle, Key.Key_Right)
    for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress) * 4:
        QApplication.sendEvent(handle, QKeyEvent(kind, Key.Key_Right, PLAIN, "", True))
        QApplication.processEvents()
    QTest.keyRelease(handle, Key.Key_Right)
    press(window, Key.Key_Right, PLAIN)
    for start in (0.56, 0.55, 0.5):
        assert window.store.scenario.population.start[1] == start
        press(window, Key.Key_Z)


def test_undo_works_from_the_field_and_returns_to_the_view_of_the_edit(window):
    field = window.parameters.starts[0].field
    field.setFocus()
    enter(field, "0.2")
    press(window, Key.Key_Z)
    assert (window.store.scenario.population.start[1], field.text()) == (0.5, "0.50")
    press(window, Key.Key_Y)
    press(window, Key.Key_3)
    assert (window.store.scenario.view, window.store.history.count()) == ("equilibria", 1)
    press(window, Key.Key_Z)
    assert (window.store.scenario.view, field.text()) == ("paths", "0.50")
    assert not window.commands["Undo"].isEnabled()


def test_scenes_are_no_steps_unless_leaving_one_drops_an_edit(window):
    drop(window, FORMAT_1)
    store = window.store
    for at in (3, 0, 1):
        window.lessons.go_to(at)
    assert (store.history.count(), store.is_unsaved) == (1, False)
    store.edit(seed=99)
    window.lessons.go_to(0)
    press(window, Key.Key_Z)
    assert (store.work.scene, store.scenario.seed) == (1, 99)


def test_a_typed_caption_is_one_step(window):
    window.lessons.add_scene()
    store = window.store
    for text in ("W", "Wh", "Why"):
        store.set_work(replace(store.work, lesson=store.work.lesson.edited(0, caption=text)))
    assert window.commands["Undo"].text() == "&Undo the caption"
    store.undo()
    assert [scene.caption for scene in store.work.lesson.scenes] == [""]


def random_edit(pick, work, csv):
    scenario, game, lesson = work.scenario, work.scenario.game, work.lesson or Lesson()
    row = pick.choice([row for rows in game.rows if len(rows) > 1 for row in rows])
    leaf, at = pick.randrange(len(game.leaves)), pick.randrange(len(lesson.scenes) or 1)
    data = game.infosets == games.HORSE.infosets
    edits = [
        lambda: scenario.with_start(row, pick.random()),
        lambda: scenario.with_start_mode(pick.choice(("common", "each", "spread"))),
        lambda: scenario.with_setting("step", 1 / pick.randint(1, 999)),
        lambda: scenario.with_payoff(leaf, 0, Fraction(pick.randint(-9, 9), 7)),
        lambda: scenario.with_intervention(pick.randint(1, 9), game.uniform(), row, pick.random()),
        lambda: replace(scenario, pinned=(pin_of(scenario, 3), *scenario.pinned)[:MAX_PINNED]),
        lambda: replace(scenario, rule=pick.choice(list(HORSE_RULES)), seed=pick.randrange(2**31)),
        lambda: replace(scenario, view=pick.choice(("paths", "equilibria", "qre"))),
        lambda: scenario.with_game(pick.choice((games.HORSE, games.game(games.POKER)))),
        lambda: scenario.with_experiment(load_experiment([csv], game) if data else None),
        lambda: scenario.with_view_settings("play", session=Session.begin(game, Setup())),
        lambda: pick.choice(exhibits()).shown_in(scenario),
        lambda: Work(scenario, lesson.with_scene(at, Scene(scenario)), at),
    ]
    if lesson.scenes:
        edits += [
            lambda: Work(lesson.scenes[at].scenario, lesson, at),
            lambda: Work(scenario, lesson.edited(at, caption=str(pick.random())), at),
            lambda: Work(scenario, lesson.moved(at, 0)),
            lambda: Work(scenario, lesson.without(at)),
            lambda: Work(scenario),
        ]
    edited = pick.choice(edits)()
    return edited if isinstance(edited, Work) else replace(work, scenario=edited)


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_edits_undoes_redoes_and_survives_saving(qapp, write, tmp_path, seed):
    pick, csv = random.Random(seed), write(as_csv(horse_rows(periods=3)))
    store = Store(Scenario.of(games.HORSE), qapp)
    start = store.work
    for _ in range(40):
        store.gesture = pick.choice((None, object(), store.gesture))
        if pick.random() < 0.1:
            store.undo()
        store.set_work(random_edit(pick, store.work, csv))
    end, steps = store.work, len(store.history.done)
    assert steps > 5
    assert same(reopened(end, tmp_path), end)
    for _ in range(steps):
        store.undo()
    assert (substance(store.work), store.is_unsaved) == (substance(start), False)
    for _ in range(steps):
        store.redo()
    assert substance(store.work) == substance(end)


def test_each_click_in_the_lesson_editor_is_a_step_that_its_keys_undo(window):
    for _ in range(3):
        press(window, Key.Key_M)
    QTest.keyPress(window.windowHandle(), Key.Key_L, CTRL)  # its release goes to the editor
    editor = window.lessons.editor
    assert QTest.qWaitForWindowActive(editor)
    for _ in range(2):
        at = editor.remove.mapTo(editor, editor.remove.rect().center())
        QTest.mouseClick(editor.windowHandle(), LEFT, pos=at)
        wait_until_idle(window)
    editor.scenes.setFocus()
    for scenes in (1, 2, 3):
        assert len(window.store.work.lesson.scenes) == editor.scenes.count() == scenes
        QTest.keyClick(editor.windowHandle(), Key.Key_Z, CTRL)


def test_interventions_pins_and_played_periods_undo_and_survive_saving(window, tmp_path):
    canvas, handle, states = window.game_pane.canvas, window.windowHandle(), [window.store.work]
    window.playback.go_to(20)
    wait_until_idle(window)
    _, place, track = next(iter(canvas.handles.knobs.values()))
    first, *rest = (canvas.mapTo(window, (place - track * at / 10).toPoint()) for at in range(4))
    QTest.mousePress(handle, LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(handle, point)
        wait_until_idle(window)
    QTest.mouseRelease(handle, LEFT, pos=rest[-1])
    states.append(window.store.work)
    drag(window.views["paths"].runs.pin, 0.5, 0.5)
    states.append(window.store.work)
    press(window, Key.Key_0)
    drag(window.view.setup.start, 0.5, 0.5)
    states.append(window.store.work)
    for digit in (Key.Key_3, Key.Key_7):
        press(window, digit, PLAIN)
        press(window, Key.Key_Return, PLAIN)
        states.append(window.store.work)
    end = window.store.scenario
    assert (len(end.interventions), len(end.pinned), len(end.play.session.choices)) == (1, 1, 2)
    assert reopened(states[-1], tmp_path) == states[-1]
    for state in states[-2::-1]:
        press(window, Key.Key_Z)
        assert substance(window.store.work) == substance(state)
    assert not window.commands["Undo"].isEnabled()


def test_a_prediction_that_was_rubbed_out_survives_saving(window, tmp_path):
    window.store.edit(view="hand")
    window.view.predict.click()
    wait_until_idle(window)
    field = window.view.prediction.fields[0]
    enter(field, "0.4")
    field.selectAll()
    QTest.keyClick(field, Key.Key_Delete)
    QTest.keyClick(field, Key.Key_Return)
    assert not any(typed for _, typed in window.store.scenario.hand.guesses)
    assert reopened(window.store.work, tmp_path) == window.store.work
