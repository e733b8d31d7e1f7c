"""The exports. A file is there when the window and its writer are idle."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QFileDialog

from core.errors import InputError
from core.fitting.ranking import rank_models
from core.scenario.lesson import Lesson
from gui.export.animation import animation
from gui.export.export_task import ExportTask
from gui.export.formats import FORMATS, VECTORS, image_for_print, png
from gui.export.handout import handout
from gui.export.picture import Picture
from gui.export.picture_setup import shows_synthetic, view_picture, whole_tree
from gui.export.report import report
from gui.export.tikz import tikz
from gui.game.tree.pane import TreePane
from gui.views.catalogue import VIEWS
from gui.widgets.file_dialogs import ask_where_to_save

if TYPE_CHECKING:
    from gui.window import MainWindow

_MakePicture = Callable[[], AbstractContextManager[Picture]]


class Exports(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self.dialog: QFileDialog | None = None
        self._task = ExportTask(window.runner, self)
        self._task.failed.connect(window.messages.show_error)
        self._task.saved.connect(window.writer.saved)
        self._task.saved.connect(window.quitting.note_saved)
        window.closing.connect(self._task.stop)

    def ask_for_plot(self, suffix: str) -> None:
        self._ask("", suffix, self.save_plot)

    def ask_for_tree(self, suffix: str) -> None:
        save = self.save_tikz if suffix == "tex" else self.save_tree
        self._ask("tree", suffix, save)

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
        self._task.start("Making the GIF", path, steps)

    def save_handout(self, path: Path) -> None:
        self._task.start("Making the handout", path, handout(self._lesson()))

    def save_report(self, path: Path) -> None:
        self._check_data()
        steps = report(self._store.scenario, self._window.results.kept(rank_models))
        self._task.start("Making the report", path, steps)

    def copy_plot(self) -> None:
        self._copy(self._plot)

    def copy_tree(self) -> None:
        self._copy(self._tree)

    def _plot(self) -> AbstractContextManager[Picture]:
        window = self._window
        if not window.view.isVisibleTo(window):
            raise InputError("This scene shows only the tree, so there is no plot to export.")
        return view_picture(window.view)

    def _pane(self) -> AbstractContextManager[TreePane]:
        window = self._window
        return whole_tree(self._store.scenario, window.view.moment(window.playback.period))

    @contextmanager
    def _tree(self) -> Iterator[Picture]:
        with self._pane() as pane:
            yield Picture([pane], shows_synthetic(self._store.scenario))

    def _save(self, path: Path, make_picture: _MakePicture, title: str) -> None:
        if (suffix := path.suffix[1:].lower()) not in FORMATS:
            raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf.")
        with make_picture() as picture:
            if suffix in VECTORS:
                data = VECTORS[suffix](picture, title)
                self._window.writer.save(path, lambda: data)
            else:
                self._window.writer.save(path, partial(png, image_for_print(picture), title))

    def _copy(self, make_picture: _MakePicture) -> None:
        with make_picture() as picture:
            QApplication.clipboard().setImage(image_for_print(picture))
        self._window.transport.say("Copied")

    def _check_free(self) -> None:
        if self._task.is_busy:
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
