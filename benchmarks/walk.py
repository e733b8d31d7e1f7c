"""A seeded random walk over the real window: python -m benchmarks.walk [ACTIONS [SEED [MINUTES]]]

Each action has dice of its own, made from the seed and its number. Few actions wait for jobs, so a
replay meets other moments of them. Each fault is therefore printed with the actions before it.
"""

import faulthandler
import gc
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from random import Random
from time import perf_counter

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from benchmarks.walk_actions import User
from benchmarks.walk_files import write_files
from benchmarks.walk_visits import Visits
from benchmarks.walk_watch import Watch, allocated_megabytes, megabytes, objects_of
from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui.app import prepare
from gui.window import MainWindow

KINDS = ("exception", "warning", "stale", "thread", "memory", "freeze")
_CENSUSES = 20  # in the life of a window
_SLACK_OBJECTS, _SLACK_THREADS, _SLACK_MEGABYTES = 1000, 8, 100
_HANG_SECONDS = 120


class Walk:
    def __init__(
        self,
        seed: int,
        folder: Path,
        compare_every: int = 50,
        patience: float = 0.4,
        before_action: Callable[[], object] = lambda: None,
    ) -> None:
        self._before_action = before_action
        self.seed, self.done, self.watch = seed, 0, Watch()
        self.visits = Visits()
        self.megabytes: list[float] = []
        self.allocated: list[float] = []
        self.lives: list[str] = []
        self._folder, self._compare_every, self._patience = folder, compare_every, patience
        for name in ("in", "out"):
            (folder / name).mkdir()
        self._files = write_files(folder / "in", Random(seed))

    def live(
        self, actions: int, until: float = inf, opened: Callable[[MainWindow], object] = id
    ) -> None:
        """Opens a window, walks over it, and closes it in the middle of whatever it is doing."""
        threads, widgets = set(threading.enumerate()), len(QApplication.allWidgets())
        with self.watch.listening():
            self._use_window(actions, until, opened)
            gc.collect()
            self.watch.turn()
            self.watch.check_closed(threads, widgets)

    def _use_window(
        self, actions: int, until: float, opened: Callable[[MainWindow], object]
    ) -> None:
        watch, window = self.watch, MainWindow(Scenario.of(load_game()))
        window.remember(self._folder / "drafts")
        hooks = sys.excepthook, threading.excepthook
        window.faults.catch_all()
        window.show()
        window.activateWindow()
        watch.action = "start"
        watch.wait(lambda: window.is_idle, 10)
        opened(window)
        user, objects, threads = User(window, watch, self._files, self._folder / "out"), [], []
        for at in range(1, actions + 1):
            if perf_counter() > until:
                break
            self._before_action()
            self.visits.note(window)
            user.act(Random(f"{self.seed} {self.done}"))
            self.done += 1
            if at % self._compare_every == 0:
                watch.action = "wait"
                watch.compare(window, self._patience)
            if at % max(actions // _CENSUSES, 1) == 0:
                objects.append(objects_of(window))
                threads.append(threading.active_count())
                self.megabytes.append(megabytes())
                self.allocated.append(allocated_megabytes())
        watch.check_growth("Qt objects", objects, _SLACK_OBJECTS)
        watch.check_growth("threads", threads, _SLACK_THREADS)
        self.lives.append(
            f"after {self.done:,} actions: {megabytes():.0f} MB resident, "
            f"{allocated_megabytes():.0f} allocated, {threading.active_count()} threads, "
            f"Qt objects {objects[3::4]}, {window.store.history.count()} steps to undo"
        )
        watch.close(window)
        sys.excepthook, threading.excepthook = hooks
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def report(self) -> str:
        watch = self.watch
        lines = [
            f"Seed {self.seed}: {self.done:,} actions in {len(self.lives)} windows, "
            f"{watch.turns:,} turns, {watch.comparisons} views and {watch.screens} screens "
            "compared with fresh ones",
            *(f"{k}: {sum(n for f, n in watch.faults.items() if f[0] == k)}" for k in KINDS),
            *(f"  {n} × {kind}: {text}" for (kind, text), n in watch.faults.items()),
            f"longest turn {watch.longest_turn:.2f} s",
            *self.visits.lines(),
            f"{len(watch.actions)} different actions:",
            "; ".join(f"{n} × {name}" for name, n in watch.actions.most_common()),
        ]
        return "\n".join(lines)


def main(actions: int = 10_000, seed: int = 0, minutes: float = inf) -> int:
    faulthandler.enable()
    prepare(QApplication([]))
    began = perf_counter()
    watch_for_a_hang = partial(faulthandler.dump_traceback_later, _HANG_SECONDS, exit=True)
    with tempfile.TemporaryDirectory() as folder:
        walk, until = Walk(seed, Path(folder), before_action=watch_for_a_hang), began + 60 * minutes
        while walk.done < actions and perf_counter() < until:
            walk.live(min(2500, actions - walk.done), until)
            print(f"{perf_counter() - began:.0f} s, {walk.lives[-1]}", flush=True)
    faulthandler.cancel_dump_traceback_later()
    walk.watch.check_growth("resident megabytes", walk.megabytes, _SLACK_MEGABYTES)
    walk.watch.check_growth("allocated megabytes", walk.allocated, _SLACK_MEGABYTES / 5)
    print(f"\n{walk.report()}")
    return int(bool(walk.watch.faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
