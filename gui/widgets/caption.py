"""The bar with a scene's title and caption."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from core.scenario.lesson import Scene
from gui.widgets.controls import ShortLabel, button, icon, label
from gui.widgets.layouts import row

LONGEST_CAPTION = 500


class CaptionBar(QFrame):
    def __init__(self, move: Callable[[int], None], edit: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("caption")
        self.title, self.text = ShortLabel("title"), label(role="caption", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.place, self.hint = label(role="muted"), label(role="small")
        self.back = button("", "The scene before (Page Up)", lambda: move(-1), "flat")
        self.forward = button("", "The next scene (Page Down)", lambda: move(1), "flat")
        self.back.setIcon(icon("back"))
        self.forward.setIcon(icon("forward"))
        self.edit = button("Edit lesson", "Edit the scenes and their captions.", edit, "link")
        heading = QHBoxLayout()
        heading.addWidget(self.title, 1)
        heading.addWidget(row(self.hint, self.edit, self.back, self.place, self.forward))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 6, 14, 8)
        layout.setSpacing(0)
        layout.addLayout(heading)
        layout.addWidget(self.text)
        self.hide()

    def show_scene(self, scene: Scene, place: str, hint: str, controls: bool) -> None:
        self.title.setText(scene.title)
        text = re.sub(r"\s+", " ", scene.caption, flags=re.ASCII).strip()
        self.text.setText(f"{text[:LONGEST_CAPTION]}…" if len(text) > LONGEST_CAPTION else text)
        self.place.setText(place)
        self.hint.setText(f"{hint}    " if hint else "")
        for control in (self.edit, self.back, self.forward):
            control.setVisible(controls)
