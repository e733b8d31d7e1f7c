"""Makes the manual's pictures: python -m docs.screenshots"""

import subprocess
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from core.game.library import load_game
from core.scenario.scenario import Scenario
from core.teaching.classroom.setup import ClassSetup
from gui.app import prepare, wait_until_idle
from gui.window import MainWindow

DOCS = Path(__file__).parent
PICTURES = {
    "paths.png": [],
    "data.png": ["--sample"],
    "hand.png": ["--view", "hand"],
    "presenter.png": [str(DOCS.parent / "resources/lessons/08-impulse-response.json"), "--present"],
}


def rehearsal(path: Path) -> None:
    prepare(app := QApplication(["", "-platform", "offscreen"]))
    window = MainWindow(Scenario.of(load_game()))
    window.resize(1280, 720)
    window.show()
    window.presenter.begin(None)
    window.show_view("classroom")
    window.store.edit_view("classroom", setup=ClassSetup(periods=20, students=27))
    running = window.classroom.view.running
    running.begin(window.store.scenario, rehearsal=True)
    running.reveal(equilibria=True, rules=("impulse-response",))
    while running.host and not (running.state and running.state.period >= 14):
        wait_until_idle(window)
    window.grab().save(str(path))
    window.classroom.stop()
    window.close()
    app.quit()


if __name__ == "__main__":
    for name, arguments in PICTURES.items():
        command = [sys.executable, str(DOCS.parent / "main.py"), *arguments, "--size", "1280x720"]
        subprocess.run([*command, "--screenshot", str(DOCS / name)], check=True)
    rehearsal(DOCS / "class.png")
