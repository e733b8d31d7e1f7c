"""The exports. A file is there when the window and its writer are idle."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog

from core.errors import InputError
from core.fitting.ranking import rank_models
from core.scenario.lesson import Lesson
from gui.export.animation import animation
from gui.export.export_task import Errands
from gui.export.formats import FORMATS, VECTORS, image_for_print, png
from gui.export.handout import handout
from gui.export.picture import Picture
from gui.export.picture_setup import is_light, lighten, shows_synthetic, view_picture, whole_tree
from gui.export.report import report
from gui.export.tikz import tikz
from gui.game.tree.pane import TreePane
from gui.theme.styling import strip
from gui.views.catalogue import VIEWS
from gui.widgets.file_dialogs import ask_where_to_save

if TYPE_CHECKING:
    from gui.window import MainWindow

_Posed = Callable[[], AbstractContextManager[Picture]]


class Exports(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self.dialog: QFileDialog | None = None
        self._waiting: list[Callable[[], None]] = []  # for a light view
        self._errands = Errands(window.runner, self)
        self._errands.failed.connect(window.messages.show_error)
        self._errands.saved.connect(window.writer.saved)
        self._errands.saved.connect(window.quitting.note_saved)
        window.closing.connect(self._errands.stop)

    def ask_for_plot(self, suffix: str) -> None:
        self._ask("", suffix, lambda path: self._once_light(partial(self.save_plot, path)))

    def ask_for_tree(self, suffix: str) -> None:
        save = self.save_tikz if suffix == "tex" else self.save_tree
        self._ask("tree", suffix, lambda path: self._later(partial(save, path)))

    def ask_for_animation(self) -> None:
        self._ask("", "gif", self.save_animation, self._check_playback)

    def ask_for_handout(self) -> None:
        self._ask("handout", "pdf", self.save_handout, self._lesson)

    def ask_for_report(self) -> None:
        self._ask("report", "html", self.save_report, self._check_data)

    def save_plot(self, path: Path) -> None:
        """All that the open view shows, in the format of the path's ending."""
        self._save(path, self._plot, VIEWS[self._store.scenario.view].title)

    def save_tree(self, path: Path) -> None:
        self._save(path, self._tree, self._store.scenario.game.title)

    def save_tikz(self, path: Path) -> None:
        with self._pane() as pane:
            source = tikz(pane.canvas.drawing, shows_synthetic(self._store.scenario))
        self._window.writer.save(path, source.encode)

    def save_animation(self, path: Path) -> None:
        self._check_playback()
        steps = animation(type(self._window.view), self._store.scenario)
        self._errands.start("Making the GIF", path, steps)

    def save_handout(self, path: Path) -> None:
        self._errands.start("Making the handout", path, handout(self._lesson()))

    def save_report(self, path: Path) -> None:
        self._check_data()
        steps = report(self._store.scenario, self._window.results.kept(rank_models))
        self._errands.start("Making the report", path, steps)

    def copy_plot(self) -> None:
        self._once_light(partial(self._copy, self._plot))

    def copy_tree(self) -> None:
        self._copy(self._tree)

    def _later(self, export: Callable[[], None]) -> None:
        self._window.pacer.later(partial(self._window.attempt, export))

    def _once_light(self, export: Callable[[], None]) -> None:
        self._waiting.append(export)
        if len(self._waiting) == 1:
            self._window.pacer.later(self._go_on)

    def _go_on(self) -> None:
        """Other changes come first. A dark view is then stripped, made light, and pictured."""
        window = self._window
        waiting, self._waiting = self._waiting, []  # an unexpected error leaves none behind
        if not window.pacer.has_steps and is_light(window.view):
            window.attempt(waiting.pop(0))
            window.restyle()  # also after a refusal
        elif not window.pacer.has_steps:
            (strip if window.view.styleSheet() else lighten)(window.view)
        if waiting:
            self._waiting = waiting
            window.pacer.later_unseen(self._go_on)

    @contextmanager
    def _plot(self) -> Iterator[Picture]:
        window = self._window
        if not window.view.isVisibleTo(window):
            raise InputError("This scene shows only the tree, so there is no plot to export.")
        window.pacer.finish()
        try:
            with view_picture(window.view) as picture:
                yield picture
        finally:
            window.restyle()

    def _pane(self) -> AbstractContextManager[TreePane]:
        window = self._window
        return whole_tree(self._store.scenario, window.view.moment(window.playback.period))

    @contextmanager
    def _tree(self) -> Iterator[Picture]:
        with self._pane() as pane:
            yield Picture([pane], shows_synthetic(self._store.scenario))

    def _save(self, path: Path, posed: _Posed, title: str) -> None:
        if (suffix := path.suffix[1:].lower()) not in FORMATS:
            raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf.")
        if suffix in VECTORS:
            with posed() as picture:
                self._window.writer.save(path, partial(bytes, VECTORS[suffix](picture, title)))
        else:
            self._print(posed, partial(self._write_png, path, title))

    def _write_png(self, path: Path, title: str, made: QImage) -> None:
        self._window.writer.save(path, partial(png, made, title))

    def _copy(self, posed: _Posed) -> None:
        def copy(made: QImage) -> None:
            QApplication.clipboard().setImage(made)
            self._window.transport.say("Copied")

        self._print(posed, copy)

    def _print(self, posed: _Posed, then: Callable[[QImage], None]) -> None:
        with posed() as picture:
            made, steps = image_for_print(picture)
        for step in steps:
            self._window.pacer.do(step)
        self._window.pacer.do(partial(then, made))

    def _check_free(self) -> None:
        if self._errands.is_busy:
            raise InputError("Another export is being made. Wait for it, or cancel it.")

    def _check_playback(self) -> None:
        self._check_free()
        if self._window.view.length < 2:
            raise InputError("This view has nothing to play, so there is no GIF to make.")

    def _check_data(self) -> None:
        self._check_free()
        if self._store.scenario.experiment is None:
            raise InputError("A report needs data. Open a file, or the sample, from the File menu.")

    def _lesson(self) -> Lesson:
        self._check_free()
        lesson = self._store.work.lesson
        if lesson is None or not lesson.scenes:
            raise InputError("A handout needs a lesson. Open one from the Lesson menu.")
        return lesson

    def _ask(
        self,
        name: str,
        suffix: str,
        save: Callable[[Path], None],
        check: Callable[[], object] = lambda: None,
    ) -> None:
        def chosen(path: Path) -> None:
            self._window.attempt(partial(save, path))

        check()
        self._window.playback.step(0)
        suggested = f"{name or self._store.scenario.view}.{suffix}"
        self.dialog = ask_where_to_save(self._window, "Export", f"*.{suffix}", chosen, suggested)
