"""The window as a class's projector, with a real host on loopback."""

import csv
import io
import socket
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QWidget

from core.data.sample import make_sample
from core.game.library import load_game
from core.host.addresses import LOOPBACK
from core.host.child import ChildHost
from core.host.client import Student
from core.host.new_class import create_class
from core.rules.registry import PAPER_RULES
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Lesson, Scene, Work
from core.teaching.classroom.events import Paused
from core.teaching.classroom.record import lines_of, load_class
from core.teaching.classroom.setup import ClassSetup
from gui.app import wait_until_idle
from tests.games import HORSE
from tests.lessons.captions import lesson_path, shipped

Key = Qt.Key
LEFT = {1: 10, 2: 40, 3: 70}  # how often each role takes its first action


class Hall:
    def __init__(self, window, qtbot, folder):
        self.window, self.qtbot, self.students = window, qtbot, []
        window.classroom.allow(folder, uses_network=False)
        self.view = window.classroom.view
        self.running = self.view.running

    @property
    def state(self):
        return self.running.state

    def until(self, holds):
        self.qtbot.waitUntil(lambda: bool(self.state and holds(self.state)), timeout=30_000)

    def set_up(self, results="shown", **setup):
        setup = ClassSetup(**{"periods": 2, "seconds": 0} | setup)
        self.window.store.edit_view("classroom", setup=setup, results=results)
        self.window.commands["Play with the class"].trigger()
        return self

    def open(self, names=("Ada", "Bo", "Cy")):
        self.view.setup.start.click()
        self.until(bool)
        self.students = [Student(self.running.address).join(name) for name in names]
        self.until(lambda state: len(state.students) == len(names))
        return self

    def start(self):
        self.view.controls.go_on.click()
        self.until(lambda state: state.period == 1)
        return self

    def choose(self, students=None):
        for student in students or self.students:
            seen = student.state()
            first = LEFT[seen["role"]]
            student.choose(seen["period"], [[first, 100 - first]] * len(seen["ask"]))

    def play_period(self):
        period = self.state.period
        self.choose()
        self.until(lambda state: state.play and state.play.periods == period)
        wait_until_idle(self.window)

    def press(self, *keys):
        """Where a clicker's keys land."""
        for key in keys:
            QTest.keyClick(QApplication.activePopupWidget() or self.window.windowHandle(), key)

    def pick(self, *path):
        """In the open menu, by the clicker alone."""
        for text in path:
            menu = QApplication.activePopupWidget()
            for _ in menu.actions():
                if not menu.activeAction().text().startswith(text):
                    self.press(Key.Key_PageDown)
            assert menu.activeAction().text().startswith(text)
            self.press(Key.Key_Period)
        self.qtbot.waitUntil(self.window.isActiveWindow)

    @property
    def words(self):
        parts = [part for part in self.window.findChildren(QWidget) if part.isVisible()]
        texts = [part.text() for part in parts if isinstance(part, QLabel | QAbstractButton)]
        texts += [part.displayText() for part in parts if isinstance(part, QLineEdit)]
        texts += [part.toolTip() + part.accessibleName() for part in parts]
        return "\n".join([self.window.windowTitle(), *texts])


@pytest.fixture
def hall(window, qtbot, tmp_path):
    qtbot.waitUntil(window.isActiveWindow)
    made = Hall(window, qtbot, tmp_path / "classes")
    yield made
    made.running.close()


def listens(address):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, urlsplit(address).port)) == 0


def test_a_class_from_the_code_to_its_data_and_earnings(hall, window, qtbot, tmp_path):
    hall.set_up()
    assert hall.running.host is None
    assert str(tmp_path / "classes") in hall.words
    hall.open()
    address, record = hall.running.address, hall.running.host.record
    assert hall.view.joining.code.address == address
    assert "3 joined" in hall.words
    hall.start().choose(hall.students[:1])
    hall.until(lambda state: len(state.awaited) == 2)
    assert "Period 1 of 2" in hall.words
    assert "2 of 3 still to choose" in hall.words
    assert hall.view.playing.code.isVisible()
    hall.play_period()
    hall.play_period()
    for line in hall.view.playing.grid.plots[0].figure.lines:
        share = LEFT[HORSE.row_player[line.series.row] + 1] / 100
        assert line.y == pytest.approx([share if line.series.row % 2 == 0 else 1 - share] * 2)
    assert window.playback.period == 2
    assert window.game_pane.caption.text() == "The class, period 2"
    experiment = window.store.scenario.experiment
    assert window.store.scenario.view == "classroom"
    assert not experiment.synthetic
    assert experiment.groups[0].choices[:, ::2, 0] == pytest.approx(np.array([[0.1, 0.4, 0.7]] * 2))

    key = load_class(record).header.key
    assert not any(secret in hall.words for secret in (key, "Ada"))
    assert not any(secret.encode() in work_bytes(window.store.work) for secret in (key, "Ada"))
    hall.view.controls.earnings.click()
    hall.view.dialog.filesSelected.emit([str(tmp_path / "earnings.csv")])
    hall.view.dialog.reject()
    wait_until_idle(window)
    rows = csv.DictReader(io.StringIO((tmp_path / "earnings.csv").read_text("utf-8-sig")))
    paid = {row["name"]: float(row["points"]) for row in rows}
    on_phones = [student.state()["earnings"] for student in hall.students]
    assert [paid[name] for name in ("Ada", "Bo", "Cy")] == pytest.approx(on_phones)

    hall.view.controls.go_on.click()
    qtbot.waitUntil(lambda: window.store.scenario.view == "data")
    assert listens(address)
    hall.running.close()
    qtbot.waitUntil(lambda: not listens(address))
    assert record.exists()
    assert window.store.scenario.experiment is experiment


def test_a_clicker_runs_a_class_in_a_lesson_and_reveals_what_is_held_back(hall, window, qtbot):
    ready = hall.set_up("held", periods=5).window.store.scenario
    ready = replace(ready, matrix=replace(ready.matrix, form="table", best_replies=True))
    scenes = (Scene(ready), Scene(replace(ready, view="data")))
    window.store.set_work(Work(ready, Lesson("Play", scenes)))
    window.presenter.begin(None)
    hall.press(Key.Key_PageDown)
    assert window.store.work.scene == 1
    assert hall.running.host is None
    hall.press(Key.Key_PageUp)
    hall.open(("", "", "", "")).press(Key.Key_PageDown)
    hall.until(lambda state: state.period == 1)
    hall.press(Key.Key_PageDown, Key.Key_B)  # nobody has chosen, so the period stays open
    hall.until(lambda state: state.is_paused)
    assert hall.state.period == 1
    assert "Paused" in hall.words
    hall.pick("Resume")
    hall.until(lambda state: not state.is_paused)
    hall.choose(hall.students[:3])
    hall.until(lambda state: state.awaited == {"4"})
    hall.press(Key.Key_PageDown)
    hall.until(lambda state: state.period == 2)
    for path in (
        ("Remove a student", "Student 4"),
        ("Add periods", "5"),
        ("End the class", "End it"),
    ):
        hall.press(Key.Key_B)
        hall.pick(*path)
    hall.until(lambda state: state.phase == "ended")
    assert (hall.state.students, hall.state.periods) == (("1", "2", "3"), 10)
    wait_until_idle(window)

    grid, table = hall.view.playing.grid, window.game_pane.table.canvas
    assert not grid.isVisible()
    assert hall.view.numbers() is None
    assert not window.playback.length
    assert table.shown.play is None
    assert not table.shown.best_replies
    hall.press(Key.Key_PageDown)
    assert table.shown.play is not None
    assert not table.shown.best_replies
    assert grid.isVisible()
    assert not grid.strips[0].isVisible()
    hall.press(Key.Key_PageDown)
    qtbot.waitUntil(grid.strips[0].isVisible)
    assert table.shown.best_replies
    hall.press(Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp)
    wait_until_idle(window)
    assert hall.running.revealed.rules == PAPER_RULES[:1]
    assert [line.dashed for line in grid.plots[0].figure.lines] == [False] * 3 + [True] * 3
    hall.press(*[Key.Key_PageDown] * (len(PAPER_RULES) + 1))
    assert window.store.work.scene == 1
    assert window.store.scenario.experiment.name == hall.running.host.record.name


def test_a_class_takes_the_place_of_the_shipped_lessons_rehearsal(hall, window, unsaved):
    window.remember(unsaved)
    window.open([lesson_path("07-class-plays-the-horse")])
    wait_until_idle(window)
    store, go_to = window.store, window.lessons.go_to
    scenes = store.work.lesson.scenes
    play = [scene.scenario.view for scene in scenes].index("classroom")
    go_to(play)
    store.edit_view("classroom", setup=ClassSetup(periods=2, seconds=0))
    hall.open().start().play_period()
    go_to(0)
    go_to(play + 2)
    assert store.scenario.experiment.is_rehearsal
    hall.play_period()  # the last, while another scene is shown
    assert store.scenario.experiment.is_rehearsal  # since the results are held back
    go_to(play)
    wait_until_idle(window)
    data = store.scenario.experiment
    assert (data.name, data.synthetic) == (hall.running.host.record.name, False)
    hall.running.close()
    store.switch_to(store.scenario.with_game(load_game("chicken")))
    for at, scene in enumerate(scenes):
        go_to(at)
        assert store.scenario.experiment is data
        if at < play and scene.stage == "tree":  # the next class must not see how this one played
            wait_until_idle(window)
            assert window.game_pane.canvas.drawing.play is None
    window.open([lesson_path("09-experiment")])
    wait_until_idle(window)
    go_to(2)
    assert store.scenario.experiment is None


def test_opened_data_takes_the_place_of_a_scenes_rehearsal_but_of_no_other_data(window):
    rehearsed = shipped("07-class-plays-the-horse").scenes[-1].scenario
    own, opened = (rehearsed.with_experiment(make_sample(HORSE, seed)) for seed in (1, 2))
    scenes = tuple(map(Scene, (rehearsed, rehearsed, rehearsed, own, rehearsed)))
    window.store.set_work(Work(opened, Lesson("", scenes)))
    for at, shown in enumerate((opened, opened, own, rehearsed), 1):
        window.lessons.go_to(at)
        assert window.store.scenario.experiment is shown.experiment


def test_a_class_outlives_edits_and_its_host_and_takes_no_work_away(hall, window, qtbot, unsaved):
    window.remember(unsaved)
    hall.set_up().open().start().play_period()
    window.store.undo()
    other = load_game("prisoners-dilemma")
    window.store.switch_to(replace(window.store.scenario.with_game(other), view="paths"))
    window.open_sample()
    wait_until_idle(window)
    sample, child = window.store.scenario.experiment, hall.running.host.child
    hall.choose(hall.students[:1])
    child.process.kill()
    qtbot.waitUntil(lambda: hall.running.host.child is not child, timeout=30_000)
    hall.choose(hall.students[1:])
    hall.until(lambda state: state.phase == "ended")
    wait_until_idle(window)
    assert window.store.scenario.experiment is sample

    window.show_view("classroom")
    wait_until_idle(window)
    scenario = window.store.scenario
    assert scenario.game == HORSE
    assert scenario.experiment.groups[0].periods == 2
    kept = [read_work(path).scenario for path in unsaved.glob("*.json")]
    assert any(each.game == other and each.experiment for each in kept)


def test_quitting_asks_and_the_next_window_resumes(hall, window, launch, qtbot, tmp_path):
    hall.set_up().open().start().choose(hall.students[:2])
    address = hall.running.address
    assert not window.close()
    assert listens(address)
    window.classroom.quit_button.click()
    assert not window.isVisible()
    assert not listens(address)
    with launch() as second:
        again = Hall(second, qtbot, tmp_path / "classes")
        assert second.classroom.offer.isVisible()
        assert not listens(address)
        second.classroom.resume_button.click()
        again.until(lambda state: state.awaited == {"3"})
        assert again.running.address == address
        assert "The results are held back" in again.words
        hall.choose(hall.students[2:])
        again.until(lambda state: state.period == 2)
        again.running.close()
    with launch() as third:
        Hall(third, qtbot, tmp_path / "classes")
        assert not third.classroom.offer.isVisible()


def test_attaching_hides_the_key_and_a_lost_server_shows(hall, window, qtbot, tmp_path, caplog):
    game = load_game("prisoners-dilemma")
    create_class(tmp_path / "far.class", game, ClassSetup())
    with (tmp_path / "far.class").open("ab") as record:
        record.write(lines_of([Paused("The disk is full.")]))
    key, server = load_class(tmp_path / "far.class").header.key, None
    page = hall.set_up().view.setup
    page.fold.click()
    try:
        server = ChildHost(tmp_path / "far.class", LOOPBACK)
        address = server.students_address(LOOPBACK)
        for wrong in (f"{address}#{key}", f"{address}lecturer#{key}x"):
            window.messages.dismiss()
            page.server.setText(wrong)
            assert key not in hall.words
            page.attach.click()
            qtbot.waitUntil(lambda: window.error.isVisible() and page.isVisible())
            assert key not in hall.words
        page.server.setText(f" {address}lecturer#{key} ")
        page.attach.click()
        hall.until(bool)
        assert hall.running.address == address
        assert hall.view.other_game.isVisible()
        assert "Play is paused. The disk is full." in hall.words
        hall.view.own_game.click()
        assert window.store.scenario.game == game
        assert not hall.view.other_game.isVisible()
    finally:
        if server:
            server.stop()
    hall.until(lambda state: state.lost)
    assert "The connection is lost" in hall.words
    assert key not in hall.words + caplog.text + repr(hall.state)


def test_a_rehearsal_is_marked_as_synthetic(hall, window, tmp_path):
    hall.set_up(periods=1, students=6).view.setup.rehearse.click()
    hall.until(lambda state: state.phase == "ended")
    wait_until_idle(window)
    assert hall.view.badge.isVisible()
    assert hall.view.numbers().synthetic
    assert window.store.scenario.experiment.synthetic
    window.exports.save_tikz(tmp_path / "tree.tex")
    wait_until_idle(window)
    assert "Synthetic data" in (tmp_path / "tree.tex").read_text()


def test_a_class_that_cannot_start_says_why_and_harms_no_file(hall, window, qtbot, tmp_path):
    (tmp_path / "classes").write_text("in the way")
    hall.set_up().view.setup.start.click()
    qtbot.waitUntil(lambda: "cannot be made" in hall.words and hall.view.setup.isVisible())
    hall.running.resume(tmp_path / "classes")
    qtbot.waitUntil(lambda: "class's record" in hall.words and hall.view.setup.isVisible())
    assert (tmp_path / "classes").read_text() == "in the way"


def test_the_set_up_is_saved_and_undone_and_leads_to_a_show_of_hands(hall, window, tmp_path):
    hall.set_up().view.setup.fields["setup.periods"].setValue(7)
    (tmp_path / "work.json").write_bytes(work_bytes(window.store.work))
    assert read_work(tmp_path / "work.json").scenario.classroom.setup.periods == 7
    window.store.undo()
    assert hall.view.setup.fields["setup.periods"].value() == 2
    hall.view.setup.hands.click()
    assert window.hands.bar.isVisible()
