"""The first steps, above the view until they are dismissed."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QHBoxLayout

from core.scenario.lesson import shipped_lessons
from gui.actions.base import Context
from gui.actions.documents import Documents
from gui.widgets.controls import button, label, sample_button
from gui.widgets.layouts import USUAL, fill

_DISMISSED = "first-steps-dismissed"


class Welcome(QFrame):
    def __init__(self, context: Context, documents: Documents) -> None:
        super().__init__()
        self.setObjectName("welcome")
        self._store, self._settings = context.store, context.settings
        self._presenter, self._documents = context.presenter, documents
        self._wanted = self._settings[_DISMISSED] is None
        words = label("New here? Drag a slider on the left, and the paths follow.", wrap=True)
        title, path = shipped_lessons()[0]
        self.lesson = button("Take the first lesson", title, partial(self._take, path), "primary")
        self.sample = sample_button(documents.open_sample)
        self.dismiss = button("×", "Help › First steps brings this back.", self._dismiss, "flat")
        self.dismiss.setAccessibleName("Dismiss the first steps")
        buttons = self.lesson, self.sample, self.dismiss
        fill(QHBoxLayout(self), (words, 1), *buttons, spacing=USUAL, margins=(12, 5, 6, 5))
        self._store.changed.connect(self._refresh)
        self._presenter.changed.connect(self._refresh)
        if not self.is_due:  # showing it now, without a parent, would open a window
            self.hide()

    @property
    def is_due(self) -> bool:
        """Its words are about the paths, and a lesson or an audience needs the room."""
        work, presenting = self._store.work, self._presenter.is_on
        return self._wanted and work.scenario.view == "paths" and not (work.lesson or presenting)

    def _refresh(self) -> None:
        self.setVisible(self.is_due)

    def _take(self, lesson: Path) -> None:
        self._documents.open([lesson])
        self._dismiss()

    def _dismiss(self) -> None:
        self._settings[_DISMISSED] = True
        self._wanted = False
        self._refresh()

    def bring_back(self) -> None:
        self._settings[_DISMISSED] = None
        self._wanted = True
        self._store.edit(view="paths")
        self._refresh()
