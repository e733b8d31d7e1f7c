"""Workers take turns, and the window comes first."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import Barrier, Event
from time import sleep
from types import SimpleNamespace

import pytest

from gui.runtime.floor import Floor


def test_workers_take_turns_one_at_a_time(monkeypatch):
    monkeypatch.setattr("gui.runtime.floor._OVERDUE_SECONDS", 60)
    monkeypatch.setattr("gui.runtime.floor._TURN_SECONDS", 0)
    floor, ready, log = Floor(), Barrier(3), []

    def work(name):
        ready.wait(10)
        with floor.attended_by(SimpleNamespace(cancelled=False, name=name)):
            while len(set(log)) < 3:
                log.append(name)
                sleep(0.001)
                log.append(name)
                floor.give_way()

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(work, "abc"))
    assert set(log) == set("abc")
    assert log[::2] == log[1::2]


def test_a_step_that_waits_does_not_hold_up_the_others():
    floor, began, freed = Floor(), Event(), Event()

    def wait():
        with floor.attended_by(SimpleNamespace(cancelled=False)):
            began.set()
            return freed.wait(10)

    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(wait)
        assert began.wait(10)
        with floor.attended_by(SimpleNamespace(cancelled=False)):
            freed.set()
    assert waiting.result()


def test_only_the_import_of_a_large_library_waits_for_the_window():
    """In a process of its own, since the hook cannot be taken out again."""
    program = """
import sys, threading, time, types
end = time.monotonic() + 30
from gui.runtime import floor
floor._BLOCKED_SECONDS = 60
floor.give_way_in_large_imports()
began, go = threading.Event(), threading.Event()
def work():
    with floor.FLOOR.attended_by(types.SimpleNamespace(cancelled=False)):
        began.set(), go.wait()
        import colorsys, scipy.version
(thread := threading.Thread(target=work)).start()
began.wait()
with floor.FLOOR.taken():
    go.set()
    while "colorsys" not in sys.modules and time.monotonic() < end:
        time.sleep(0.01)
    thread.join(0.2)
    print("colorsys" in sys.modules, "scipy" in sys.modules)
floor._BLOCKED_SECONDS = 0
floor.FLOOR.reopen(), thread.join()
print("scipy" in sys.modules)
"""
    root = Path(__file__).parents[2]
    said = subprocess.check_output([sys.executable, "-c", program], cwd=root, timeout=60)
    assert said.split() == [b"True", b"False", b"True"]


@pytest.mark.parametrize(("module", "waits"), [("scipy.stats", True), ("colorsys", False)])
def test_a_thread_inside_a_large_librarys_module_waits_for_the_window(monkeypatch, module, waits):
    monkeypatch.setattr("gui.runtime.floor._BLOCKED_SECONDS", 60)
    floor = Floor()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(floor.hear, "import", (module,)).result()
        with floor.taken():
            inside = thread.submit(floor.hear, "compile", ())
            finished, _ = wait([inside], 0.1 if waits else 30)
        monkeypatch.setattr("gui.runtime.floor._BLOCKED_SECONDS", 0)
    assert bool(finished) != waits
