"""The program as a process: from source, and frozen and started outside the checkout."""

import os
import plistlib
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from core.version import VERSION
from gui import theme
from tests import games
from tests.core.data.test_r_and_workbooks import write_ods
from tests.experiments import HEADER, as_csv, horse_rows

ROOT = Path(__file__).parents[1]
SOURCE = [sys.executable, str(ROOT / "main.py")]
_SCREEN = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
NO_SCREEN = {name: value for name, value in os.environ.items() if name not in _SCREEN}


def start(*command, env=NO_SCREEN, cwd=None):
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, timeout=400)


def pixels_of(picture, colour):
    image = QImage(str(picture)).convertToFormat(QImage.Format.Format_RGB32)
    return int((np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgb()).sum())


def test_without_a_screen_it_says_so_and_names_the_way_out():
    ended = start(*SOURCE)
    assert ended.returncode == 2
    assert "--screenshot" in ended.stderr


def test_a_wrong_file_is_in_the_screenshot_and_the_exit_code(write, tmp_path):
    ended = start(*SOURCE, write("period,role\n1,1\n"), "--screenshot", tmp_path / "out.png")
    assert ended.returncode == 2
    assert ended.stderr.startswith("selten-lab: data.csv, line 1:")
    assert pixels_of(tmp_path / "out.png", theme.ERROR) > 10_000


def test_closing_in_mid_run_exits_cleanly():
    script = """
import sys, main, gui.app
from PySide6.QtCore import QTimer
class Window(gui.app.MainWindow):
    def show(self):
        super().show()
        self.store.edit(periods=10**6)
        self.open_sample()
        self.playback.toggle()
        QTimer.singleShot(100, lambda: (print("paths" in self.runner.running), self.close()))
gui.app.MainWindow = Window
sys.exit(main.main([]))
"""
    ended = start(sys.executable, "-c", script, env=os.environ, cwd=ROOT)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "True\n", "")


def test_files_from_the_dock_open_together_but_not_behind_a_dialog(write):
    """As macOS sends them: one event each, to the application, perhaps before there is a window."""
    script = """
import sys, main, gui.app
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog
class Window(gui.app.MainWindow):
    def __init__(self, scenario):
        for name in sys.argv[1:]:
            QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(name))
        super().__init__(scenario)
        self.results.opened.connect(self.report)
        self.results.failed.connect(lambda error: self.report())
    def show(self):
        super().show()
        self.dialog = QDialog(self)
        self.dialog.open()
        QTimer.singleShot(500, self.dialog.close)
        QTimer.singleShot(100_000, self.close)
    def report(self):
        scenario = self.store.scenario
        print(self.dialog.isVisible(), scenario.tree.infosets[0].names, scenario.experiment.name)
        self.close()
gui.app.MainWindow = Window
sys.exit(main.main([]))
"""
    data = write("period,subject,role,choice\n1,1,1,L\n1,2,2,R\n1,3,3,L\n")
    files = data, write(games.HORSE_R_FIRST, "horse.efg")
    ended = start(sys.executable, "-c", script, *files, env=os.environ, cwd=ROOT)
    assert (ended.stdout, ended.stderr) == ("False ('R', 'L') data.csv\n", "")


def test_the_macos_app_declares_its_files_and_the_least_version_of_its_wheels():
    info = runpy.run_path(str(ROOT / ".ci/bundle.py"))["macos_info"]()
    info = plistlib.loads(plistlib.dumps(info))
    kinds = {
        end for kind in info["CFBundleDocumentTypes"] for end in kind["CFBundleTypeExtensions"]
    }
    assert kinds >= {"json", "efg", "nfg", "toml", "csv", "xlsx", "class"}
    # A build on a new macOS takes the newest wheel of each package.
    tags = re.findall(r"macosx_(\d+)_", (ROOT / "uv.lock").read_text("utf-8"))
    least = info["LSMinimumSystemVersion"]
    assert int(least.partition(".")[0]) == max(map(int, tags))
    assert f"macOS {least} or later" in (ROOT / "docs/install.md").read_text("utf-8")


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """Unpacked from the archive, into a read-only folder with an awkward name."""
    folder = tmp_path_factory.mktemp("frozen")
    build = ["--distpath", folder / "dist", "--workpath", folder / "work", "--log-level", "ERROR"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "build.spec", *build], cwd=ROOT, check=True
    )
    (archive,) = (folder / "dist").glob(f"selten-lab-{VERSION}-*.tar.gz")
    (unpacked := folder / "Hörsaal numéro 3").mkdir()
    subprocess.run(["tar", "-xzf", archive, "-C", unpacked], check=True)
    shutil.rmtree(folder / "dist")
    subprocess.run(["chmod", "-R", "a-w", unpacked], check=True)
    yield unpacked / "selten-lab" / "selten-lab"
    subprocess.run(["chmod", "-R", "u+w", unpacked], check=True)
    shutil.rmtree(folder)


def test_the_archive_passes_its_self_test_and_writes_nothing_into_itself(frozen, tmp_path):
    def contents():
        return {path: path.lstat().st_mtime_ns for path in frozen.parent.rglob("*")}

    before = contents()
    ended = start(frozen, "--self-test", env={"LANG": "C.UTF-8", "PATH": ""}, cwd=tmp_path)
    assert (ended.returncode, ended.stderr) == (0, ""), ended.stdout
    assert re.fullmatch(r"(\d{3,}) of \1 steps passed.\n", ended.stdout)
    assert contents() == before


def test_the_archive_has_its_notices_and_no_unused_qt(frozen):
    names = {path.name for path in frozen.parent.rglob("*")}
    assert names >= {"selten-lab.png", "selten-lab.desktop", "LICENSE", "CITATION.cff"}
    assert not [name for name in names if re.search(r"Qt6(Network|Qml|EglFS)|gtk|\.qm$", name)]
    notices = (frozen.parent / "NOTICES.txt").read_text(encoding="utf-8")
    libraries = "Python", "numpy", "scipy", "pandas", "pyqtgraph", "font-source-sans-pro"
    for library in (
        *libraries,
        "aiohttp",
        "yarl",
        "truststore",
        "segno",
        "ifaddr",
        "rdata",
        "xlrd",
        "odfdo",
        "lxml",
    ):
        assert re.search(rf"=\n{library} \d", notices), library
    assert "SIL OPEN FONT LICENSE" in notices.upper()
    for name, title in (("LGPL-3", "LESSER GENERAL"), ("GPL-3", "GENERAL")):
        assert re.search(rf"\n{name}\n=+\s+GNU {title} PUBLIC LICENSE\s+Version 3", notices)


def test_the_self_test_fails_without_a_resource(tmp_path):
    for part in ("core", "gui", "resources"):
        shutil.copytree(ROOT / part, tmp_path / part)
    shutil.rmtree(tmp_path / "resources/icons/dark")
    script = (
        "import sys, main, gui.self_test as test, itertools; steps = test._steps; "
        "test._steps = lambda *given: itertools.islice(steps(*given), 4); "
        "sys.exit(main.main(['--self-test']))"
    )
    shutil.copy(ROOT / "main.py", tmp_path)
    ended = start(sys.executable, "-c", script, cwd=tmp_path)
    assert ended.returncode == 1
    assert "FAILED the dark theme" in ended.stdout


LOADED_LATER = (
    *("scipy", "pandas", "rdata", "xarray", "xlrd", "odfdo", "PIL", "aiohttp", "jinja2"),
    *("numpy.ma", "numpy.polynomial"),
    *("core.workers", "core.fitting.search", "core.fitting.models", "core.host", "core.geometry"),
    *("core.data.loading", "core.data.formats", "core.data.generate", "core.analysis.replay"),
    *("core.scenario.file", "core.teaching.by_hand", "core.game.pasted", "core.solve.many_players"),
    *("core.solve.numbers.equilibria", "gui.dialogs", "gui.export.tikz", "gui.export.handout"),
)


def test_the_window_starts_without_what_its_first_screen_does_not_need(tmp_path):
    script = "import sys, main; main.main(['--screenshot', sys.argv[1]]); print(*sys.modules)"
    loaded = start(sys.executable, "-c", script, tmp_path / "out.png", cwd=ROOT).stdout.split()
    assert [name for name in loaded if name.endswith(".view")] == ["gui.views.paths.view"]
    assert [name for name in LOADED_LATER if name in loaded] == []


def test_the_wheel_runs_the_main_job_from_outside_the_checkout(write, tmp_path):
    uv, site = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "site"
    subprocess.run([*uv, "build", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    install = ["pip", "install", "--python", sys.executable, "--no-deps", "--target", site]
    subprocess.run([*uv, *install, *tmp_path.glob("*.whl")], check=True)
    env, data = {**NO_SCREEN, "PYTHONPATH": str(site)}, write(as_csv(horse_rows()))
    ended = start(site / "bin/selten-lab", data, "--screenshot", "out.png", env=env, cwd=tmp_path)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert pixels_of(tmp_path / "out.png", theme.MARKED) > 1000  # the table's minima
    assert (site / "docs/window.md").exists()


@pytest.mark.parametrize("env", [NO_SCREEN, os.environ], ids=["no screen", "screen"])
def test_the_frozen_executable_takes_a_screenshot_with_data_loaded(frozen, write, tmp_path, env):
    data, game = write(as_csv(horse_rows())), write(games.HORSE_R_FIRST, "horse.efg")
    options = ("--counts", "R", "--size", "1280x720", "--screenshot", "out.png")
    ended = start(frozen, data, game, *options, env=env, cwd=tmp_path)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert QImage(str(tmp_path / "out.png")).size().toTuple() == (1280, 720)
    assert pixels_of(tmp_path / "out.png", theme.MARKED) > 1000  # the table's minima
    assert pixels_of(tmp_path / "out.png", theme.ERROR) == 0


def test_the_frozen_commands_give_the_sources_numbers(frozen, tmp_path):
    write_ods(data := tmp_path / "data.ods", [HEADER.split(","), *horse_rows()])
    ours, source = start(frozen, "compare", data, cwd=tmp_path), start(*SOURCE, "compare", data)
    assert ours.stdout == source.stdout
    assert ours.stdout.count("\n") == 17
