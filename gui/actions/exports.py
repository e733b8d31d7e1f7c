"""The exports. A file is there when the window and its writer are idle."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from core.errors import InputError
from core.scenario.lesson import Lesson
from core.tables.csv import csv_bytes
from core.tables.table import Table
from gui.actions.base import Actions, Context
from gui.actions.documents import SAVING_JOB, Documents
from gui.export.export_task import ExportTask
from gui.export.formats import FORMATS, VECTORS, image_for_print, png
from gui.export.picture import Picture
from gui.export.picture_setup import view_picture, whole_tree
from gui.game.pane import GamePane
from gui.views.catalogue import VIEWS
from gui.widgets.decimal_mark import has_decimal_comma
from gui.widgets.file_dialogs import ask_where_to_save

_MakePicture = Callable[[], AbstractContextManager[Picture]]
_NO_NUMBERS = "This view plots nothing now, so there are no numbers to save."
_UNFINISHED = "{} holds only what was plotted so far, since the work had not ended."
_HANDOUTS = (  # the entry, the file's name, and whether it has the answers and the notes
    ("Lesson as a PDF &handout…", "handout", False, False),
    ("The handout with &answers…", "handout-with-answers", True, False),
    ("The handout with answers and n&otes…", "handout-with-notes", True, True),
)


def _csv_of(numbers: Table, decimal_comma: bool) -> bytes:
    if not (data := csv_bytes(numbers, decimal_comma)):
        raise InputError(_NO_NUMBERS)
    return data


class Exports(Actions):
    def __init__(self, context: Context, documents: Documents) -> None:
        super().__init__(context)
        self._documents = documents
        self.task = ExportTask(self._runner, self)
        self.task.saved.connect(self._writer.saved)
        self.task.failed.connect(self._messages.show_error)
        menu, add = self._menus["Export"], partial(self._menus.add, "Export")
        add("&Copy the plot", "Ctrl+Shift+C", partial(self._copy, self._plot))
        for suffix, keys in (("png", ""), ("svg", ""), ("pdf", "Ctrl+Shift+E")):
            add(f"Plot as {suffix.upper()}…", keys, partial(self._ask, "", suffix, self.save_plot))
        add("&Numbers as CSV…", "", self.ask_for_numbers)
        menu.addSeparator()
        entries = [add("Copy the &tree", "", partial(self._copy, self._tree))]
        for suffix in FORMATS:
            ask = partial(self._ask, "tree", suffix, self.save_tree)
            entries.append(add(f"Tree as {suffix.upper()}…", "", ask))
        entries.append(add("Tree as Tik&Z…", "", partial(self._ask, "tree", "tex", self.save_tikz)))
        menu.aboutToShow.connect(partial(self._name_form, {each: each.text() for each in entries}))
        menu.addSeparator()
        gif = partial(self._ask, "", "gif", self.save_animation, self._check_playback)
        html = partial(self._ask, "report", "html", self.save_report, self._check_data)
        add("Playback as &GIF…", "", gif)
        for text, name, answers, notes in _HANDOUTS:
            save = partial(self.save_handout, answers=answers, notes=notes)
            add(text, "", partial(self._ask, name, "pdf", save, self._lesson))
        add("&Report…", "", html)

    def _name_form(self, entries: dict[QAction, str]) -> None:
        for entry, text in entries.items():
            entry.setText(text.replace("Tree", self._form.title()).replace("tree", self._form))

    @property
    def _form(self) -> str:
        pane = self._workspace.game_pane
        return "surface" if pane.shows_numbers else "table" if pane.shows_table else "tree"

    def ask_for_numbers(self) -> None:
        if self._workspace.view.numbers() is None:
            raise InputError(_NO_NUMBERS)
        name = f"{self._store.scenario.view}.csv"
        ask_where_to_save(self._parent, "Save the numbers", "*.csv", self.save_numbers, name)

    def save_numbers(self, path: Path) -> None:
        """Those behind the open view's plot."""
        if (numbers := self._workspace.view.numbers()) is None:
            self._messages.show_error(InputError(_NO_NUMBERS))
            return
        at_work = any(not job.startswith(SAVING_JOB) for job in self._runner.running)
        is_unfinished = at_work or bool(self._results.stopped)

        def warn() -> None:
            if is_unfinished:
                self._messages.say(_UNFINISHED.format(path.name))

        make = partial(_csv_of, numbers, has_decimal_comma())
        self._documents.save_by_job("numbers", path, make, warn)

    def save_plot(self, path: Path) -> None:
        """All that the open view shows, in the format of the path's ending."""
        self._save(path, self._plot, VIEWS[self._store.scenario.view].title)

    def save_tree(self, path: Path) -> None:
        self._save(path, self._tree, self._store.scenario.game.title)

    def save_tikz(self, path: Path) -> None:
        from gui.export.tikz import tikz

        with self._pane() as pane:
            source = tikz(pane, self._workspace.view.shows_synthetic)
        self._writer.save(path, source.encode)

    def save_animation(self, path: Path) -> None:
        from gui.export.animation import animation  # the window starts without Pillow

        self._check_playback()
        steps = animation(type(self._workspace.view), self._store.scenario)
        self.task.start("Making the GIF", path, steps)

    def save_handout(self, path: Path, answers: bool = False, notes: bool = False) -> None:
        from gui.export.handout import handout

        self.task.start("Making the handout", path, handout(self._lesson(), answers, notes))

    def save_report(self, path: Path) -> None:
        from core.fitting.exact import estimate  # the window starts without these
        from core.fitting.mixture.kinds import find_kinds
        from core.fitting.ranking import rank_models
        from core.tables.report_fits import Finished
        from gui.export.report import report

        self._check_data()
        kept = self._results.kept
        finished = Finished(kept(rank_models), kept(estimate), kept(find_kinds))
        steps = report(self._store.scenario, finished)
        self.task.start("Making the report", path, steps)

    def _plot(self) -> AbstractContextManager[Picture]:
        if not self._workspace.view.isVisibleTo(self._parent):
            shown = "text" if self._workspace.stage == "text" else "the tree"
            raise InputError(f"This scene shows only {shown}, so there is no plot to export.")
        return view_picture(self._workspace.view)

    def _pane(self) -> AbstractContextManager[GamePane]:
        return whole_tree(
            self._store.scenario, self._workspace.view.moment(self._workspace.playback.period)
        )

    @contextmanager
    def _tree(self) -> Iterator[Picture]:
        with self._pane() as pane:
            yield Picture([pane], self._workspace.view.shows_synthetic)

    def _save(self, path: Path, make_picture: _MakePicture, title: str) -> None:
        if (suffix := path.suffix[1:].lower()) not in FORMATS:
            raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf.")
        with make_picture() as picture:
            if suffix in VECTORS:
                data = VECTORS[suffix](picture, title)
                self._writer.save(path, lambda: data)
            else:
                self._writer.save(path, partial(png, image_for_print(picture), title))

    def _copy(self, make_picture: _MakePicture) -> None:
        with make_picture() as picture:
            QApplication.clipboard().setImage(image_for_print(picture))
        self._workspace.transport.say("Copied")

    def _check_playback(self) -> None:
        self.task.check_free()
        if self._workspace.view.info.is_live:
            raise InputError("Make the GIF of a class in the Data view, once the class has ended.")
        if self._workspace.view.length < 2:
            raise InputError("This view has nothing to play, so there is no GIF to make.")

    def _check_data(self) -> None:
        self.task.check_free()
        if self._store.scenario.experiment is None:
            raise InputError("A report needs data. Open a file, or the sample, from the File menu.")

    def _lesson(self) -> Lesson:
        self.task.check_free()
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
            self._menus.attempt(partial(save, path))

        check()
        self._workspace.playback.pause()
        name = self._form if name == "tree" else name
        suggested = f"{name or self._store.scenario.view}.{suffix}"
        ask_where_to_save(self._parent, "Export", f"*.{suffix}", chosen, suggested)
