"""Opens every view, lesson and library game, writes and reads each kind of file, and hosts a class.

It is there to show that a build has all of its modules and resources.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

from PySide6.QtCore import QCoreApplication, QDeadlineTimer, qInstallMessageHandler
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication, QDialog

from core.commands.pipes import send
from core.data.choices import PLAYS_A_PERIOD
from core.data.generate import Design
from core.fitting.planning import Plan
from core.game.formula.typed import NEW_GAME
from core.game.library import DEFAULT_GAME, library_names, load_game
from core.host.client import Student
from core.rules.registry import PAPER_RULES, RULES
from core.scenario.lesson import shipped_lessons
from core.scenario.opening import open_files
from core.scenario.paper import exhibits
from core.tables.analysis.catalogue import TABLES
from core.teaching.classroom.setup import ClassSetup
from core.workers import WORTH_A_POOL, as_finished
from gui import theme
from gui.actions.planning import generated_csv
from gui.dialogs.manual import DOCS
from gui.export.formats import FORMATS
from gui.theme.palettes import PALETTES
from gui.widgets.controls import icon
from gui.widgets.text.maths import Formula, typeset
from gui.window import MainWindow

# What is done, how, and what must hold afterwards.
Step = tuple[str, Callable[[], object], Callable[[], object]]
_LEAST_BYTES, _MOST_MILLISECONDS = 100, 60_000
# From the off-screen platform, and from Windows: it has only 16 precise timers, and Qt starts one
# for each new drop-down list. The others are coarse.
_HARMLESS = re.compile("plugin does not|downgrading to a coarse one")


def self_test(window: MainWindow, wait_until_idle: Callable[[MainWindow], None]) -> int:
    """Prints each step that fails, and returns the exit code."""
    problems: list[str] = []
    sys.excepthook = lambda _, error, __: problems.append(repr(error))
    qInstallMessageHandler(
        lambda _, __, text: None if _HARMLESS.search(text) else problems.append(text)
    )
    steps = failed = 0
    with TemporaryDirectory() as folder, ExitStack() as after:
        after.callback(setattr, sys, "excepthook", sys.__excepthook__)
        after.callback(qInstallMessageHandler, None)
        for name, act, check in _steps(window, Path(folder)):
            try:
                act()
                wait_until_idle(window)
                window.grab()
                if not check():
                    problems.append("its result is missing")
            except Exception as error:
                problems.append(repr(error))
            if window.error.isVisible():
                problems.append(window.error.message.text())
            for problem in problems:
                send(f"FAILED {name}: {problem}\n", sys.stdout)
            steps, failed = steps + 1, failed + bool(problems)
            problems.clear()
            window.messages.dismiss()
    send(f"{steps - failed} of {steps} steps passed.\n", sys.stdout)
    return int(failed > 0)


def _steps(window: MainWindow, folder: Path) -> Iterator[Step]:
    yield "the font", bool, lambda: QFontInfo(window.font()).family() == theme.FAMILY
    for name in (*PALETTES, "light"):
        yield f"the {name} theme", partial(window.themes.show, name), _has_icons
    yield "the process pool", bool, _has_a_pool
    yield from _games(window)
    yield from _matrix(window)
    yield from _numbers(window, folder)
    yield from _lessons(window, folder)
    yield from _data(window, folder)
    yield from _files(window, folder)
    yield from _class(window, folder)
    yield "the manual", partial(window.help.open, "window.md"), (DOCS / "paths.png").exists
    for page in DOCS.glob("*.md"):
        yield page.name, partial(window.help.open, page.name), partial(_has_page, window)


def _has_icons() -> bool:
    return not icon("play").pixmap(16).isNull()


def _has_a_pool() -> bool:
    """From a thread, as the window's jobs are. On one core, the main thread would use no pool."""
    results = partial(as_finished, _power_and_process, 2, {3: WORTH_A_POOL, 4: WORTH_A_POOL})
    with ThreadPoolExecutor(1) as thread:
        found = thread.submit(lambda: dict(results())).result()
    (eight, first), (sixteen, second) = found[3], found[4]
    return (eight, sixteen) == (8, 16) and os.getpid() not in (first, second)


def _power_and_process(base: int, exponent: int) -> tuple[int, int]:
    return base**exponent, os.getpid()


def _closes(window: MainWindow) -> bool:
    """Closes the dialogs. False if none was open."""
    closed = [each.close() for each in window.findChildren(QDialog) if each.isVisible()]
    return any(closed)


def _has_page(window: MainWindow) -> bool:
    return bool(window.help.manual and window.help.manual.page.toPlainText())


def _game_step(window: MainWindow, name: str) -> Step:
    store = window.store
    job = partial(open_files, store.scenario.with_experiment(None), [], game=name)
    return name, partial(window.results.open, job), lambda: store.scenario.game == load_game(name)


def _views(window: MainWindow, what: str) -> Iterator[Step]:
    for view in window.views:
        yield f"{what}, {view}", partial(window.store.edit, view=view), window.isVisible


def _games(window: MainWindow) -> Iterator[Step]:
    yield "the library", window.games.show_library, partial(_closes, window)
    for name in library_names():
        yield _game_step(window, name)
        if not window.game_pane.shows_numbers:  # some of those take long to solve
            yield from _views(window, name)
    yield _game_step(window, DEFAULT_GAME)
    yield "the editor", window.editing.toggle, window.editing.panel.isVisible
    yield "the views again", window.editing.toggle, window.tabs.isVisible
    for exhibit in exhibits():
        yield exhibit.title, window.commands[exhibit.title].trigger, window.isVisible


def _matrix(window: MainWindow) -> Iterator[Step]:
    store, pane, table = window.store, window.game_pane, window.commands["Payoff table"]

    def paste() -> None:
        QApplication.clipboard().setText("Ann \\ Bob\tL\tR\nT\t3, 1\t0, 0\nB\t0, 0\t1, 3\n")
        window.matrix.paste()
        window.messages.dismiss()  # the banner says how it was read

    def is_pasted() -> bool:
        return pane.shows_table and store.scenario.tree.player_names == ("Ann", "Bob")

    yield _game_step(window, DEFAULT_GAME)
    store.edit(view="paths")
    yield "the payoff table", table.trigger, lambda: pane.shows_table
    yield "best replies", window.matrix.underline, lambda: store.scenario.matrix.best_replies
    yield "no best replies", window.matrix.underline, pane.table.isVisible
    yield "the tree again", table.trigger, lambda: pane.shows_tree
    if QApplication.platformName() == "offscreen":  # a real clipboard is the user's
        yield "a pasted table", paste, is_pasted


def _numbers(window: MainWindow, folder: Path) -> Iterator[Step]:
    store, path = window.store, folder / "game.toml"
    formula = "bonus * others_min - cost * own ** 2"
    typing = partial(window.editing.numbers.form.payoff.setPlainText, formula)
    yield "a game of numbers", window.commands["New game of numbers"].trigger, window.isVisible
    yield "its formula", typing, lambda: store.scenario.game != NEW_GAME
    yield from _views(window, "numbers")
    yield "its paths", partial(window.show_view, "paths"), lambda: window.view.length
    yield _written(path, window.games.save_to)
    yield f"opening {path.name}", partial(window.open, [path]), lambda: window.view.length


def _lessons(window: MainWindow, folder: Path) -> Iterator[Step]:
    yield "maths", window.update, lambda: isinstance(typeset(r"$\frac{\lambda}{2}$"), Formula)
    yield "the lessons", partial(window.presenter.begin, None), shipped_lessons
    for title, path in shipped_lessons():
        yield title, partial(window.open, [path]), lambda: window.store.work.lesson
        lesson = window.store.work.lesson
        for at in range(len(lesson.scenes) if lesson else 0):
            shown = window.lessons.bar.isVisible
            yield f"{title}, scene {at + 1}", partial(window.lessons.go_to, at), shown
    yield "leaving the presentation", window.presenter.leave, window.transport.isVisible
    yield _written(folder / "handout.pdf", window.exports.save_handout)
    yield "no lesson", window.lessons.close, window.lessons.bar.isHidden


def _data(window: MainWindow, folder: Path) -> Iterator[Step]:
    store, table = window.store, folder / "made.csv"

    def has_data() -> object:
        return store.scenario.experiment

    def convert(path: Path) -> None:
        import pandas as pd
        from rdata import write_rds

        rows = pd.read_csv(table)
        if path.suffix == ".rds":
            write_rds(path, rows)
        else:
            rows.to_excel(path, index=False) if path.suffix == ".xlsx" else rows.to_stata(path)
        store.set(store.scenario.with_experiment(None))
        window.open([path])

    yield _game_step(window, DEFAULT_GAME)
    yield "the sample", window.open_sample, has_data
    yield "the planner", window.planning.show, partial(_closes, window)
    plan = Plan(Design(next(iter(RULES)), groups=5, subjects=1, periods=12), next(iter(RULES)), ())
    make = partial(generated_csv, store.scenario.tree, None, plan, decimal_comma=False)
    yield _written(table, lambda path: path.write_bytes(make()))
    for path in (folder / "made.xlsx", folder / "made.dta", folder / "made.rds"):
        yield path.name, partial(convert, path), has_data
    yield "the import dialog", partial(window.importing.open, [table]), partial(_closes, window)
    yield table.name, partial(window.open, [table]), has_data
    yield from _views(window, "data")
    store.edit(view="analysis")
    for name in TABLES:
        yield name, partial(store.edit_view, "analysis", table=name), window.view.numbers
    yield _written(folder / "report.html", window.exports.save_report)


def _files(window: MainWindow, folder: Path) -> Iterator[Step]:
    exports = window.exports
    yield (
        "the paths",
        partial(window.store.edit, view="paths", periods=10),
        lambda: window.view.length,
    )
    for suffix in FORMATS:
        yield _written(folder / f"plot.{suffix}", exports.save_plot)
        yield _written(folder / f"tree.{suffix}", exports.save_tree)
    yield _written(folder / "tree.tex", exports.save_tikz)
    yield "the homework dialog", window.homework.show, partial(_closes, window)
    window.homework.dialog.students.setValue(2)
    yield _written(folder / "worksheets.pdf", window.homework.save_sheets)
    yield _written(folder / "key.pdf", window.homework.save_key)
    yield _written(folder / "playback.gif", exports.save_animation)
    yield _written(folder / "numbers.csv", exports.save_numbers)
    for name in ("work.json", "game.efg", "game.nfg"):
        path = folder / name
        yield _written(path, (window.documents if path.suffix == ".json" else window.games).save_to)
        window.store.set(window.store.scenario.with_experiment(None))
        yield f"opening {name}", partial(window.open, [path]), window.view.numbers


def _class(window: MainWindow, folder: Path) -> Iterator[Step]:
    """On loopback, with one scripted student among bots."""
    store, view = window.store, window.classroom.view
    running = view.running

    def start() -> None:
        window.classroom.allow(folder, uses_network=False)
        store.set(store.scenario.with_experiment(None))
        store.edit_view("classroom", setup=ClassSetup(periods=1, students=1))
        window.show_view("classroom")
        view.setup.start.click()
        _wait(lambda: running.state or not running.host)

    def play() -> None:
        student = Student(running.address).join()
        asked = [len(each["actions"]) for each in student.state()["ask"]]
        student.choose(1, [[PLAYS_A_PERIOD] + [0] * (actions - 1) for actions in asked])
        _wait(lambda: store.scenario.experiment)

    yield "hosting a class", start, view.joining.code.isVisible
    yield "the students' page", bool, lambda: "<script" in Student(running.address).page()
    yield "a student's choice", play, lambda: store.scenario.experiment
    yield "a prediction", partial(running.reveal, results=False, rules=PAPER_RULES), view.numbers
    yield "closing the class", running.shut_down, view.setup.isVisible


def _wait(until: Callable[[], object]) -> None:
    deadline = QDeadlineTimer(_MOST_MILLISECONDS)
    while not until() and not deadline.hasExpired():
        QCoreApplication.processEvents()
        sleep(0.01)


def _written(path: Path, write: Callable[[Path], object]) -> Step:
    return path.name, partial(write, path), lambda: path.stat().st_size > _LEAST_BYTES
