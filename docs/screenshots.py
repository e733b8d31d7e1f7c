"""Makes the manual's pictures by following its tour: python -m docs.screenshots"""

from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui.app import prepare, wait_until_idle
from gui.dialogs.library import Library
from gui.window import MainWindow

DOCS = Path(__file__).parent
_SCENE = 6  # of the lesson, from 0: one with the paths half drawn


class Tour:
    def __init__(self) -> None:
        self.window = MainWindow(Scenario.of(load_game()))
        self.window.show()
        wait_until_idle(self.window)

    def press(self, key: str) -> None:
        self.window.activateWindow()
        wait_until_idle(self.window)
        QTest.keySequence(self.window, QKeySequence(key))
        wait_until_idle(self.window)

    def choose(self, entry: str) -> None:
        next(each for text, each in self.window.commands.items() if entry in text).trigger()
        wait_until_idle(self.window)

    def click(self, text: str) -> None:
        while not (found := [each for each in self._buttons() if each.text() == text]):
            wait_until_idle(self.window)  # a class takes a moment to open
        found[0].click()
        wait_until_idle(self.window)

    def _buttons(self) -> list[QPushButton]:
        buttons = self.window.findChildren(QPushButton)
        return [each for each in buttons if each.isVisible() and each.isEnabled()]

    def open_game(self, first_letters: str) -> None:
        self.press("Ctrl+G")
        library = self.window.findChild(Library)
        assert library is not None
        QTest.keyClicks(library.gallery, first_letters)
        QTest.keyClick(library.gallery, Qt.Key.Key_Return)
        wait_until_idle(self.window)

    def save(self, name: str) -> None:
        """In 256 colours, which takes a third of the room."""
        wait_until_idle(self.window)
        picture = ImageQt.fromqpixmap(self.window.grab()).convert("RGB")
        picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(
            DOCS / name, optimize=True
        )

    def follow(self) -> None:
        window = self.window
        self.save("paths.png")
        self.press("Ctrl+9")
        self.save("hand.png")
        self.press("Ctrl+3")
        self.save("equilibria.png")
        self.open_game("Stag")
        self.press("Ctrl+U")
        self.choose("Best responses")
        self.save("matrix.png")
        self.choose("Learning by impulse response")
        window.presenter.begin(None)  # as F5 does, but at this size
        while window.store.work.scene < _SCENE:
            self.press("PgDown")
        self.save("presenter.png")
        self.press("Esc")
        self.choose("Close the lesson")
        self.press("Ctrl+Shift+O")
        self.save("data.png")
        self.press("Ctrl+K")
        self.click("Rehearse")
        self.click("Start")
        running = window.classroom.view.running
        running.reveal(equilibria=True, rules=("impulse-response",))
        window.presenter.begin(None)
        while running.host and not (running.state and running.state.period >= 8):
            wait_until_idle(window)
        self.save("class.png")


if __name__ == "__main__":
    prepare(app := QApplication(["", "-platform", "offscreen"]))
    tour = Tour()
    try:
        tour.follow()
    finally:
        tour.window.classroom.stop()
        tour.window.close()
