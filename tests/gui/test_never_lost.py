"""Random use of the window never loses authored work.

Whatever is authored carries a number of its own, and the test notes it. After each quit or crash,
the files on disk are read as plain JSON, and must hold every number that was noted.
"""

import json
import os
import random
import re
import shutil
from dataclasses import replace
from fractions import Fraction
from itertools import count

import pytest

from core.game.library import GAMES, load_game
from core.game.writing import efg_text
from core.scenario.file import read_work, work_bytes
from core.scenario.paper import exhibits
from core.teaching.play.session import Session, Setup
from gui.app import wait_until_idle
from tests.lessons.captions import lesson_path

STEPS = {
    "type_payoff": 6,
    "play": 3,
    "add_scene": 2,
    "move_slider": 2,
    "new_game": 2,
    "open_game": 2,
    "open_exhibit": 1,
    "open_lesson": 1,
    "open_saved": 2,
    "change_scene": 3,
    "close_lesson": 1,
    "restore": 2,
    "save": 3,
    "save_elsewhere": 2,
}


class User:
    def __init__(self, seed, files):
        self.pick, self.files, self.window = random.Random(seed), files, None
        self.numbers, self.marks, self.periods = count(7_770_001), set(), {}

    def _mark(self, replacing=None):
        self.marks.discard(replacing)  # typing over a payoff is meant to end it
        self.marks.add(number := next(self.numbers))
        return number

    def type_payoff(self):
        game = self.window.store.scenario.game
        leaf = self.pick.randrange(len(game.leaves))
        number = self._mark(game.leaf_payoffs[leaf][0])
        self.window.game_pane.canvas.editor.entered.emit(leaf, 0, str(number))

    def play(self):
        scenario = self.window.store.scenario
        game, session = scenario.game, scenario.play.session
        if session is None or not session.choices:
            session = Session.begin(game, Setup(seed=next(self.numbers)).fitted_to(game))
        if session.is_of(game):
            sizes = [len(game.rows[at]) for at in session.setup.sets(game)]
            session = session.with_choice(tuple(n for k in sizes for n in [100] + [0] * (k - 1)))
            self.window.store.edit_view("play", session=session)
            seed = session.setup.seed
            self.periods[seed] = max(self.periods.get(seed, 0), len(session.choices))

    def add_scene(self):
        self.window.commands["Add this state as a scene"].trigger()
        work = self.window.store.work
        lesson = work.lesson.edited(work.scene, caption=str(self._mark()))
        self.window.store.set_work(replace(work, lesson=lesson))

    def move_slider(self):
        self.window.store.edit(periods=self.pick.randrange(2, 40))

    def new_game(self):
        self.window.commands[self.pick.choice(["New tree", "New payoff table"])].trigger()

    def open_game(self):
        (path := self.files / "other.efg").write_text(efg_text(load_game("centipede")))
        self.window.open([self.pick.choice([path, GAMES / "horse.efg"])])

    def open_exhibit(self):
        self.window.commands[exhibits()[0].title.replace("&", "")].trigger()

    def open_lesson(self):
        self.window.open([lesson_path("04-trembles")])

    def open_saved(self):
        if saved := sorted(self.files.glob("*.json")):
            self.window.open([self.pick.choice(saved)])

    def change_scene(self):
        if lesson := self.window.store.work.lesson:
            self.window.lessons.go_to(self.pick.randrange(len(lesson.scenes)))

    def close_lesson(self):
        self.window.commands["Close the lesson"].trigger()

    def restore(self):
        if copies := self.window.recovery.unsaved_menu.actions():
            self.pick.choice(copies).trigger()

    def save(self):
        path = self.window.store.document.path
        self.window.documents.save_to(path or self.files / f"{next(self.numbers) % 1000}.json")

    def save_elsewhere(self):
        """Another window opens this one's file, types a payoff, and saves."""
        if path := self.window.store.document.path:
            work = read_work(path)
            number = self._mark(work.scenario.game.leaf_payoffs[0][0])
            work = replace(work, scenario=work.scenario.with_payoff(0, 0, Fraction(number)))
            path.write_bytes(work_bytes(work))


def on_disk(paths):
    marks, periods = set(), {}
    for path in paths:
        plain = json.loads(path.read_bytes())
        scenes = (plain["lesson"] or {}).get("scenes", [])
        texts = [scene["caption"] for scene in scenes]
        for scenario in (plain["scenario"], *(scene["scenario"] for scene in scenes)):
            texts += plain["games"][scenario["game"]]
            if session := scenario["play"]["session"]:
                seed = session["setup"]["seed"]
                periods[seed] = max(periods.get(seed, 0), len(session["choices"]))
        marks |= set(map(int, re.findall(r"777\d{4}", " ".join(texts))))
    return marks, periods


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOST_WORK_SEEDS", 3))))
def test_no_sequence_of_edit_open_quit_and_crash_loses_work(launch, unsaved, tmp_path, seed):
    (files := tmp_path / "files").mkdir()
    unsaved.mkdir(parents=True)
    user, trail = User(seed, files), []
    for _ in range(4):
        ending = user.pick.choice(["quit", "crash"])
        with launch() as user.window:
            for step in user.pick.choices(list(STEPS), list(STEPS.values()), k=15):
                trail.append(step)
                getattr(user, step)()
                wait_until_idle(user.window)
            # A crash leaves the disk as it is now, with nothing of what closing would write.
            shutil.copytree(unsaved, tmp_path / "now", ignore=shutil.ignore_patterns("*.lock"))
        if ending == "crash":
            shutil.rmtree(unsaved)
            shutil.copytree(tmp_path / "now", unsaved)
        shutil.rmtree(tmp_path / "now")
        trail.append(ending)
        listed = [note.with_suffix(".json") for note in unsaved.glob("*.note")]
        marks, periods = on_disk([*files.glob("*.json"), *listed])
        assert user.marks <= marks, trail
        assert all(periods.get(key, 0) >= n for key, n in user.periods.items()), trail
    assert user.marks
