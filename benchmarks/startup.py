"""The executable's start-up against a bare one: python -m benchmarks.startup dist/selten-lab

Each is started as a user would, and timed until the screen shows the first player's colour: in the
horse, or in the bare window's curve. A second, stricter time runs to the end of `--screenshot`,
which also waits for the paths and the equilibria. The bare program is frozen here.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import numpy as np
from PySide6.QtGui import QColor, QGuiApplication

from benchmarks.targets import holds
from gui import theme

TARGET = 1.7
_ROUNDS, _POLL_SECONDS = 21, 0.005
_COLOUR = theme.PLAYERS[0]
_BARE = f"""
import sys
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg
app = QApplication([])
window = pg.PlotWidget()
window.plot([0, 1, 4], pen=pg.mkPen("{_COLOUR}", width=3))
window.resize(1280, 720)
window.show()
if len(sys.argv) == 1:
    sys.exit(app.exec())
app.processEvents()
window.grab().save(sys.argv[2])
"""


def freeze_bare(folder: Path) -> Path:
    (folder / "bare.py").write_text(_BARE, encoding="utf-8")
    unused = ("scipy", "pandas", "PIL", "setuptools", "tkinter", "PySide6.QtTest")
    options = [f"--exclude-module={name}" for name in unused]
    command = [sys.executable, "-m", "PyInstaller", "--log-level", "ERROR", *options, "bare.py"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "dist" / "bare" / "bare"


def is_painted() -> bool:
    image = QGuiApplication.primaryScreen().grabWindow(0).toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32)
    return bool((pixels == QColor(_COLOUR).rgb()).any())


def seconds_until(is_done: Callable[[], bool], *command: str | Path) -> float:
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        began = perf_counter()
        with subprocess.Popen(command, env=env) as process:
            while not is_done() and process.poll() is None:
                sleep(_POLL_SECONDS)
            seconds = perf_counter() - began
            assert is_done(), f"{command[0]} showed nothing"
            process.kill()
    return seconds


def seconds_to_screen(program: Path) -> float:
    sleep(0.1)  # for the last window to go
    assert not is_painted(), "The screen must be empty."
    return seconds_until(is_painted, program)


def seconds_to_screenshot(program: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "out.bmp")  # not compressed, which is no part of starting
        return seconds_until(picture.exists, program, "--screenshot", picture)


def _ratio(title: str, measure: Callable[[Path], float], programs: tuple[Path, Path]) -> float:
    rounds = [[measure(program) for program in programs] for _ in range(_ROUNDS + 1)]
    ours, bare = map(median, zip(*rounds[1:], strict=True))
    print(f"{title}: Selten Lab {ours:.2f} s, bare {bare:.2f} s, {ours / bare:.2f} times")
    return float(ours / bare)


def starts_quickly(built: Path) -> bool:
    """`built` is the executable's folder. It needs a Qt application, and an empty screen."""
    with tempfile.TemporaryDirectory() as folder:
        programs = (built / "selten-lab").resolve(), freeze_bare(Path(folder))
        _ratio("Start, with paths and equilibria", seconds_to_screenshot, programs)
        painted = _ratio("Start, until the horse is on the screen", seconds_to_screen, programs)
    return holds("times the bare window", painted, most=TARGET)


if __name__ == "__main__":
    _app = QGuiApplication([])
    sys.exit(int(not starts_quickly(Path(sys.argv[1]))))
