import threading
import time
from functools import partial

import numpy as np
from numpy.testing import assert_array_equal

from core.jobs import checkpoint
from gui.app import wait_until_idle
from gui.runtime.jobs import Runner
from tests.gui.gestures import click, enter


def test_a_late_result_never_arrives(window):
    started, release, delivered = threading.Event(), threading.Event(), []

    def slow():
        started.set()
        release.wait(10)
        return "old"

    def quick():
        return threading.current_thread()

    window.runner.submit("test", "", slow, delivered.append)
    assert started.wait(10)
    window.runner.submit("test", "", quick, delivered.append)
    release.set()
    wait_until_idle(window)
    (worker,) = delivered
    assert isinstance(worker, threading.Thread)
    assert worker is not threading.main_thread()


def test_an_abandoned_worker_is_awaited_only_when_the_window_closes(window):
    started, release, threads = threading.Event(), threading.Event(), []

    def slow():
        threads.append(threading.current_thread())
        started.set()
        release.wait(10)

    (runner := Runner(window)).submit("test", "", slow, print)
    assert started.wait(10)
    runner.abandon()
    assert threads[0].is_alive()
    threading.Timer(0.1, release.set).start()
    window.close()
    assert not threads[0].is_alive()


def test_jobs_that_come_one_after_another_share_one_thread(window):
    """Each new thread would keep freed memory of its own."""
    threads = []
    for name in "abcde":
        window.runner.submit(name, "", threading.current_thread, threads.append)
        window.runner.finish(name)
    assert len(threads) == 5
    assert len(set(threads)) == 1


def test_a_long_job_holds_up_only_the_next_of_its_name(window):
    started, release, delivered = threading.Event(), threading.Event(), []
    window.runner.submit("long", "", lambda: started.set() or release.wait(10), print)
    assert started.wait(10)
    window.runner.submit("long", "", release.is_set, delivered.append)
    window.runner.submit("short", "", release.is_set, delivered.append)
    window.runner.finish("short")
    release.set()
    window.runner.finish("long")
    assert delivered == [False, True]


def test_waiting_for_one_job_delivers_no_other(window):
    finished, delivered = threading.Event(), []
    window.runner.submit("other", "", lambda: finished.set() or "other", delivered.append)
    assert finished.wait(10)
    window.runner.submit("awaited", "", lambda: "awaited", delivered.append, wait=True)
    if not delivered:
        window.runner.finish("awaited")
    assert delivered == ["awaited"]


def test_a_pause_stops_a_job_at_its_next_checkpoint(window, monkeypatch):
    monkeypatch.setattr("gui.runtime.jobs._LONGEST_WAIT_SECONDS", 60)
    paused, passed = threading.Event(), threading.Event()

    def work():
        paused.wait(10)
        checkpoint()
        passed.set()

    window.runner.submit("test", "", work, print)
    with window.runner.workers_paused():
        paused.set()
        assert not passed.wait(0.1)
    assert passed.wait(10)


def test_a_drag_that_is_faster_than_its_jobs_still_shows_results(window, monkeypatch):
    monkeypatch.setattr("gui.runtime.jobs._FRAME_SECONDS", 0)
    monkeypatch.setattr("gui.runtime.jobs._LONGEST_WAIT_SECONDS", 60)
    shown = []

    def endless(step):
        while True:
            time.sleep(0.02)
            yield step

    for step in range(10):
        window.runner.submit("test", "", partial(endless, step), shown.append, wait=True)
    window.runner.cancel("test")
    assert len(shown) >= 5
    assert shown == sorted(shown)


def test_long_work_grows_shows_progress_and_can_be_cancelled(window, qtbot):
    plot, bar = window.views["paths"].grid.plots[0], window.transport
    enter(window.parameters.periods.field, "1,000,000", wait=False)
    qtbot.waitUntil(lambda: bar.cancel.isVisible() and plot.figure.periods == 10**6)
    early, limits = np.array(plot.figure.lines[0].y), plot.ranges
    qtbot.waitUntil(lambda: plot.figure.points > len(early))
    qtbot.waitUntil(lambda: 0 < bar.bar.value() < bar.bar.maximum())
    assert plot.ranges == limits
    click(bar.cancel)
    assert_array_equal(plot.figure.lines[0].y[: len(early)], early)
    assert plot.figure.points < 10**6
    assert bar.status.text() == "Stopped"
    bar.again.click()
    assert window.runner.running == ["paths"]


def test_a_newer_request_replaces_a_long_one(window, qtbot):
    enter(window.parameters.periods.field, "1000000", wait=False)
    enter(window.parameters.periods.field, "30")
    qtbot.wait(150)
    assert window.views["paths"].grid.plots[0].figure.points == 30


def test_refused_work_leaves_no_older_answer_on_screen(window):
    window.store.edit(periods=10**6, beside=("mixed", "reinforcement", "stochastic-reinforcement"))
    wait_until_idle(window)
    assert "over the limit" in window.error.message.text()
    assert not window.views["paths"].grid.plots[0].figure.lines
    enter(window.parameters.periods.field, "30")
    assert window.error.isHidden()


def test_an_unexpected_error_leaves_the_window_working(window, capsys):
    def broken():
        return 1 / 0

    window.runner.submit("test", "", broken, print)
    wait_until_idle(window)
    assert "Your work is still open" in window.error.message.text()
    assert "ZeroDivisionError" in capsys.readouterr().err
    enter(window.parameters.periods.field, "30")
    assert window.views["paths"].grid.plots[0].figure.points == 30


def test_saving_many_files_leaves_few_threads_and_every_file(window, tmp_path):
    before = threading.active_count()
    for at in range(20):
        window.games.save_to(tmp_path / f"{at}.efg")
        wait_until_idle(window)
    assert threading.active_count() <= before + 2
    for at in range(3):
        window.exports.save_tree(tmp_path / f"{at}.png")
    wait_until_idle(window)
    assert len(list(tmp_path.glob("*.png"))) == 3
