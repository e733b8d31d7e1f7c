"""The encodings that the window offers, and the question for a game file that is not UTF-8."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.files import DEFAULT_ENCODING
from gui.widgets.controls import Choice, button, label
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import USUAL_MARGINS, fill, row

ENCODINGS = {
    DEFAULT_ENCODING: "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
_COMMONEST_AFTER_UTF8 = "cp1252"


class EncodingDialog(Dialog):
    def __init__(self, parent: QWidget, cause: str, then: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("The game's encoding")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cause = label(f"{cause} Choose the encoding that it was saved in.", wrap=True)
        self.encoding = Choice("Encoding", "If accents then look wrong, open the file again.")
        self.encoding.offer(list(ENCODINGS.items()))
        self.encoding.show_value(_COMMONEST_AFTER_UTF8)
        self.load = button("Open", "Read the game in this encoding.", self.accept, "primary")
        cancel = button("Cancel", "Open nothing (Esc).", self.reject)
        self.load.setDefault(True)
        controls = row(label("Encoding"), self.encoding, None, cancel, self.load)
        fill(QVBoxLayout(self), self.cause, controls, spacing=10, margins=USUAL_MARGINS)
        self.encoding.setMinimumWidth(round(200 * self.scale))
        self.accepted.connect(lambda: then(list(ENCODINGS)[self.encoding.currentIndex()]))
