import gc
import os
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from core.fitting import ranking
from core.scenario.scenario import Scenario
from gui import theme
from gui.app import keep_settings_in, wait_until_idle
from gui.runtime.guard import guard_overrides
from gui.window import MainWindow
from tests.games import HORSE

FEW_MODELS = ("reinforcement", "replicator", "impulse-balance")


@pytest.fixture
def few_models(monkeypatch):
    """A ranking of them all takes seconds."""
    titles = {name: ranking.model_titles()[name] for name in FEW_MODELS}
    monkeypatch.setattr(ranking, "model_titles", lambda: titles)


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory):
    keep_settings_in(str(tmp_path_factory.mktemp("settings")))


@pytest.fixture
def light_afterwards(qapp):
    yield
    theme.use("light")
    qapp.setPalette(theme.qt_palette())


@pytest.fixture(scope="session")
def themed(qapp, tmp_path_factory):
    keep_settings_in(str(tmp_path_factory.mktemp("settings")))
    theme.install(qapp)
    guard_overrides()


@pytest.fixture
def window(qtbot, themed):
    """The real window on the horse. It must leave no thread behind."""
    gc.disable()  # as in the program: a worker must never collect a widget
    opened = MainWindow(Scenario.of(HORSE))
    with qtbot.waitExposed(opened):
        opened.show()
    opened.activateWindow()
    wait_until_idle(opened)
    yield opened
    opened.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("selten")]
    opened.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()


@pytest.fixture
def unsaved():
    return Path(os.environ["XDG_DATA_HOME"], "selten-lab", "unsaved")


@pytest.fixture
def launch(window, unsaved):
    """Starts a window that remembers, as the program does."""

    @contextmanager
    def launch():
        opened = MainWindow(Scenario.of(HORSE))
        opened.remember(unsaved)
        opened.show()
        wait_until_idle(opened)
        try:
            yield opened
        finally:
            assert opened.close()
            opened.deleteLater()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    return launch
