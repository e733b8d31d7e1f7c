"""A full disk or a read-only folder never damages a file that is there."""

import os
import resource
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from PySide6.QtCore import QSettings

from gui.app import wait_until_idle

WRITERS = {
    "work.json": "documents.save_to",
    "game.efg": "games.save_to",
    "game.nfg": "games.save_to",
    "numbers.csv": "numbers.save_to",
    **dict.fromkeys(("plot.png", "plot.svg", "plot.pdf"), "exports.save_plot"),
    "tree.pdf": "exports.save_tree",
    "tree.tex": "exports.save_tikz",
    "play.gif": "exports.save_animation",
    "handout.pdf": "exports.save_handout",
}
_NOBODY = 65534


@contextmanager
def full_disk(_):
    """No file of this process may grow past a few bytes. Python ignores the signal."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder):
    """Permissions do not hold for root, so then the test is somebody else for a while."""
    user = os.geteuid()
    for path in folder.iterdir():
        path.chmod(0o666)
    folder.chmod(0o555)
    os.seteuid(user or _NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def folder():
    """Unlike pytest's own folders, anybody can reach it."""
    with TemporaryDirectory() as name:
        yield Path(name)


@pytest.mark.parametrize("trouble", [full_disk, read_only])
def test_no_save_or_export_damages_a_file(window, folder, trouble):
    window.store.edit(periods=2)
    window.lessons.add_scene()
    wait_until_idle(window)
    for name, writer in WRITERS.items():
        feature, method = writer.split(".")
        write = partial(getattr(getattr(window, feature), method), folder / name)
        write()
        wait_until_idle(window)
        before = contents(folder)
        assert len(before[name]) > 40
        assert not window.error.isVisible()
        with trouble(folder):
            window.attempt(write)
            wait_until_idle(window)
        assert contents(folder) == before
        assert f"{name}: cannot be saved" in window.error.message.text()
        window.dismiss()


@pytest.mark.parametrize("trouble", [full_disk, read_only])
def test_the_last_good_draft_stays(window, folder, trouble):
    window.documents.remember(QSettings(), folder)
    window.store.edit(periods=2)
    window.documents.recovery.keep()
    wait_until_idle(window)
    before = contents(folder)
    assert any(name.endswith(".json") for name in before)
    with trouble(folder):
        window.store.edit(periods=3)
        window.documents.recovery.keep()
        wait_until_idle(window)
    assert contents(folder) == before
    assert "cannot be kept safe" in window.error.message.text()
