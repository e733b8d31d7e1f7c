"""Starting the window: the process-wide settings, and the screenshot mode."""

import argparse
import atexit
import os
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import (
    QEventLoop,
    QMessageLogContext,
    QSettings,
    QStandardPaths,
    Qt,
    QTemporaryDir,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication

from core.errors import InputError
from core.game.library import DEFAULT_GAME, load_game
from core.scenario.given_games import GivenGames
from core.scenario.opening import is_work, open_files
from core.scenario.scenario import Scenario
from gui import theme
from gui.runtime.application import Application
from gui.runtime.garbage import collect_on_this_thread
from gui.runtime.guard import guard_overrides
from gui.window import MainWindow

_NO_SCREEN = "There is no screen to open a window on. --screenshot OUT.png works without one."
# The window waits this long for a busy worker at each call from Qt. Windows rounds less to 0.
_SWITCH_SECONDS = 0.001


def keep_settings_in(folder: str | None) -> None:
    """For every `QSettings()` from now on. None is the user's own place."""
    QApplication.setOrganizationName("selten-lab")
    QApplication.setApplicationName("Selten Lab")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    if folder is not None:
        for scope in QSettings.Scope:
            QSettings.setPath(QSettings.Format.IniFormat, scope, folder)
            QSettings.setPath(QSettings.Format.NativeFormat, scope, folder)  # Qt's file dialog


def prepare(app: QApplication, personal: bool = False) -> None:
    """What the window needs of its process. Only a personal one sees the user's settings."""
    if personal:
        keep_settings_in(None)
    else:
        scratch = QTemporaryDir()
        atexit.register(scratch.remove)
        keep_settings_in(scratch.path())
    theme.install(app)
    guard_overrides()
    collect_on_this_thread(app)
    sys.setswitchinterval(_SWITCH_SECONDS)


def wait_until_idle(window: MainWindow) -> None:
    loop, timer, idle_turns = QEventLoop(), QTimer(interval=10), 0

    def check() -> None:
        nonlocal idle_turns
        idle_turns = idle_turns + 1 if window.is_idle and window.writer.is_idle else 0
        if idle_turns > 2:  # layouts and paints follow a result by a turn or two
            loop.quit()

    timer.timeout.connect(check)
    timer.start()
    loop.exec()
    timer.stop()


def run_window(options: argparse.Namespace) -> int:
    attended = options.screenshot is None and not options.self_test
    app = _application(needs_screen=attended)
    prepare(app, personal=attended)
    window = MainWindow(Scenario.of(load_game()))
    window.is_attended = attended
    failures: list[BaseException] = []
    window.results.failed.connect(lambda error: failures.append(error))
    window.faults.catch_all()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    if options.theme:
        window.themes.show(options.theme)
    if options.view:
        window.store.edit(view=options.view)
    given = GivenGames(tuple(options.games), tuple(options.parameters))
    more = options.sample or options.counts or options.game not in (None, DEFAULT_GAME)
    more = more or given != GivenGames()
    if is_work(options.files) and not more:
        window.documents.open(options.files, options.view)
    elif options.files or more:
        job = partial(
            open_files,
            window.store.scenario,
            options.files,
            game=options.game,
            counts=options.counts,
            sample=options.sample,
            encoding=options.encoding,
            game_encoding=options.game_encoding,
            view=options.view,
            given=given,
            payoffs=options.payoffs,
        )
        window.results.open(job)
    if attended:
        data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        window.remember(Path(data, "selten-lab", "unsaved"))
        window.keep_on_screen()
        window.faults.log_file = Path(data, "selten-lab", "errors.log")
        papers = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        window.classroom.allow(Path(papers, "Selten Lab classes"), uses_network=True)
        if isinstance(app, Application):
            app.open_files = window.open
    if options.size:
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(*options.size)
    window.show()
    if options.present:
        window.presenter.begin(None if options.size or options.screenshot else window.screen())
    try:
        if attended:
            return app.exec()
        if options.self_test:
            from gui.self_test import self_test

            return self_test(window, wait_until_idle)
        _save_screenshot(window, options.screenshot)
    finally:
        window.close()
    if failures and isinstance(failures[0], InputError):
        raise failures[0]
    return int(bool(failures))


def _application(needs_screen: bool) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if not needs_screen:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise InputError(_NO_SCREEN)
    qInstallMessageHandler(_on_start_up_message)
    # macOS sends the arguments as files to open too. Qt drops those that it was given.
    app = Application(sys.argv if sys.platform == "darwin" else sys.argv[:1])
    qInstallMessageHandler(None)
    return app


def _on_start_up_message(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
    """Qt aborts the process if it cannot reach the screen."""
    fatal = kind == QtMsgType.QtFatalMsg
    print(f"selten-lab: {_NO_SCREEN if fatal else text}", file=sys.stderr, flush=True)
    if fatal:
        os._exit(2)


def _save_screenshot(window: MainWindow, path: Path) -> None:
    wait_until_idle(window)
    if not window.grab().save(str(path), None if path.suffix else "PNG"):
        raise InputError(f"{path}: the screenshot cannot be written there.")
