import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import sleep

import pytest
from PySide6.QtWidgets import QFileDialog

from core.errors import InputError
from core.scenario.file import read_work
from core.scenario.lesson import Work, shipped_lessons
from core.scenario.scenario import Scenario
from gui.actions import documents
from gui.app import wait_until_idle
from gui.state.drafts import MOST_KEPT, Draft, Drafts
from tests.games import HORSE
from tests.gui.gestures import click, drop
from tests.works import FORMAT_1, mangled, same

ROOT = Path(__file__).parents[2]


@pytest.mark.qt_log_ignore("propagateSizeHints")
def test_save_asks_once_and_the_file_opens_as_it_was(window, tmp_path):
    window.store.edit(rule="mixed")
    wait_until_idle(window)
    window.playback.go_to(80)
    assert window.windowTitle() == "Selten's horse (unsaved) – Selten Lab"
    window.commands["Save"].trigger()
    dialog = window.findChild(QFileDialog)
    dialog.selectFile(str(tmp_path / "mine"))
    dialog.accept()
    wait_until_idle(window)
    assert window.windowTitle() == "mine.json – Selten Lab"
    window.store.edit(seed=4)
    window.commands["Save"].trigger()
    wait_until_idle(window)
    saved = window.store.work
    drop(window, FORMAT_1)
    drop(window, tmp_path / "mine.json")
    assert (window.store.work, window.playback.period) == (saved, 80)


def test_save_never_hits_a_file_that_the_work_is_not_from(window):
    drop(window, FORMAT_1)
    assert window.store.document.path == FORMAT_1
    window.lessons.close()
    assert window.store.document.path is None
    window.store.undo()
    assert window.store.document.path == FORMAT_1
    window.store.undo()
    assert (window.store.work, window.store.document.path) == (Work(Scenario.of(HORSE)), None)
    drop(window, shipped_lessons()[0][1])
    assert window.store.work.lesson
    assert window.store.document.path is None


def test_a_failed_save_and_a_damaged_file_leave_the_work(window, write, tmp_path):
    window.store.edit(seed=3)
    work = window.store.work
    window.documents.save_to(tmp_path / "nowhere" / "a.json")
    wait_until_idle(window)
    assert "cannot be saved" in window.error.message.text()
    drop(window, write(FORMAT_1.read_text("utf-8")[:5000], "cut.json"))
    assert window.error.message.text().startswith("cut.json is damaged")
    assert (window.store.work, window.store.is_unsaved) == (work, True)


def test_coming_to_rest_waits_for_a_slow_disk(window, tmp_path, monkeypatch):
    save = documents.save_bytes
    monkeypatch.setattr(documents, "save_bytes", lambda *given: (sleep(0.3), save(*given))[1])
    window.store.edit(seed=3)
    window.documents.save_to(tmp_path / "a.json")
    wait_until_idle(window)
    assert read_work(tmp_path / "a.json").scenario.seed == 3


@pytest.mark.usefixtures("few_models")
def test_whatever_opens_can_be_shown_in_every_view(window, write):
    failures, shown = [], 0
    window.runner.failed.connect(lambda _, error: failures.append(error))
    for seed in range(int(os.environ.get("MANGLED_FILES", 25))):
        under, work = ("lesson", "scenes", seed % 5, "scenario"), None
        with suppress(InputError):
            work = read_work(write(mangled(seed, under), "a.json"))
        if work is not None:
            shown += 1
            window.store.set(work.lesson.scenes[seed % 5].scenario)
            for view in window.views:
                window.store.edit(view=view)
                wait_until_idle(window)
    assert shown >= 4
    assert [error for error in failures if not isinstance(error, InputError)] == []


def test_the_layout_and_recent_files_come_back(launch, window):
    with launch() as first:
        drop(first, FORMAT_1)
        first.lessons.go_to(0)
        first.panes.across.moveSplitter(first.panes.side.width() + 20, 1)
        first.panes.side.moveSplitter(first.game_pane.height() + 40, 1)
        shares = first.panes.shares
        assert all(new > old for new, old in zip(shares, window.panes.shares, strict=True))
    with launch() as second:
        assert second.panes.shares == shares
        assert not second.recovery.banner.isVisible()
        second.menus["File"].aboutToShow.emit()
        second.documents.recent_menu.actions()[0].trigger()
        wait_until_idle(second)
        assert second.windowTitle().startswith("format-1.json")


def test_closing_keeps_all_but_offers_only_what_was_authored(launch, unsaved, tmp_path):
    with launch() as first:
        first.store.edit(seed=5)
    with launch() as second:
        assert not second.recovery.banner.isVisible()
        second.recovery.unsaved_menu.actions()[0].trigger()
        wait_until_idle(second)
        assert second.store.scenario.seed == 5
        second.lessons.add_scene()
        lesson = second.store.work
        drop(second, FORMAT_1)
    with launch() as third:
        assert "was closed with unsaved work" in third.recovery.banner.message.text()
        click(third.recovery.restore_button)
        wait_until_idle(third)
        assert same(third.store.work, lesson)
        third.documents.save_to(tmp_path / "mine.json")
    assert list(unsaved.iterdir()) == []


def test_closing_stops_once_if_the_work_cannot_be_kept(launch, unsaved):
    unsaved.parent.mkdir(parents=True)
    unsaved.write_text("in the way")
    with launch() as opened:
        opened.store.edit(seed=5)
        assert not opened.close()
        assert "quit again" in opened.error.message.text()
        assert opened.isVisible()


def test_the_window_leaves_the_screen_before_its_last_writes(launch):
    seen = []
    with launch() as opened:
        opened.resize(1100, 650)
        opened.presenter.begin(opened.screen())
        wait_until_idle(opened)
        opened.presenter.changed.connect(lambda: seen.append(opened.isVisible()))
    with launch() as again:
        assert (seen, again.size().toTuple()) == ([False], (1100, 650))


@pytest.mark.parametrize("way", ["window.commands['Quit'].trigger()", "signal.raise_signal(2)"])
def test_closing_in_mid_run_ends_the_program(way):
    script = f"""
import main, gui.app, signal, sys
from PySide6.QtCore import QTimer
class Window(gui.app.MainWindow):
    def show(window):
        super().show()
        QTimer.singleShot(300, window.run_and_close)
    def run_and_close(window):
        window.store.edit(periods=1_000_000)
        {way}
gui.app.MainWindow = Window
sys.exit(main.main([]))
"""
    env = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, timeout=60)
    assert run.returncode == 0


def test_old_drafts_go_but_moved_sliders_never_push_out_a_lesson(tmp_path):
    drafts = Drafts(tmp_path)
    for time in range(MOST_KEPT + 5):
        drafts.write(Draft(str(time), "", "", time, settings_only=time > 0), b"")
    drafts.close()
    assert [draft.time for draft in drafts.found()] == [*range(MOST_KEPT + 4, 4, -1), 0]


def test_work_is_offered_after_a_kill_and_not_while_its_window_lives(launch, unsaved, qtbot):
    script = """
import main, gui.app
class Window(gui.app.MainWindow):
    def show(self):
        super().show()
        self.store.edit(seed=1234)
gui.app.MainWindow = Window
main.main([])
"""
    env = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, env=env) as other:
        try:
            qtbot.waitUntil(lambda: any(unsaved.glob("*.note")), timeout=60_000)
            with launch() as beside:
                assert not beside.recovery.unsaved_menu.isEnabled()
        finally:
            other.kill()
    with launch() as after:
        assert "stopped unexpectedly" in after.recovery.banner.message.text()
        click(after.recovery.restore_button)
        wait_until_idle(after)
        assert (after.store.scenario.seed, after.store.is_unsaved) == (1234, True)
