"""Export > Homework: its dialog, and saving the worksheets and their key."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from core.teaching.homework.assignment import Assignment, answer_key, worksheets
from core.teaching.homework.paper import Paper
from gui.actions.base import Actions, Context
from gui.dialogs.homework import HomeworkDialog
from gui.export.export_task import EXPORT_JOB, ExportTask
from gui.export.worksheets import printed
from gui.widgets.file_dialogs import ask_where_to_save


class Homework(Actions):
    def __init__(self, context: Context, task: ExportTask) -> None:
        super().__init__(context)
        self._task, self._scenario = task, self._store.scenario
        self.dialog = HomeworkDialog(self._parent, self._runner, self._base)
        self.dialog.sheets_wanted.connect(partial(self._ask, "worksheets", self.save_sheets))
        self.dialog.key_wanted.connect(partial(self._ask, "key", self.save_key))
        self.dialog.stop_wanted.connect(self._stop)
        self._runner.progressed.connect(self._show_progress)

    @property
    def _base(self) -> Assignment:
        scenario = self._scenario
        return Assignment(scenario.game, scenario.rule, scenario.settings, seed=scenario.seed)

    def show(self) -> HomeworkDialog:
        self._workspace.playback.pause()
        self._scenario = self._store.scenario
        self.dialog.offer(self._base)
        self._show_progress()
        self.dialog.open()
        return self.dialog

    def save_sheets(self, path: Path) -> None:
        self._save(path, worksheets, "Making the worksheets", two_sided=True)

    def save_key(self, path: Path) -> None:
        self._save(path, answer_key, "Making the key", two_sided=False)

    def _ask(self, name: str, save: Callable[[Path], None]) -> None:
        def chosen(path: Path) -> None:
            self._menus.attempt(partial(save, path))

        def ask() -> None:
            file = f"{name}-seed-{self.dialog.assignment.seed}.pdf"
            ask_where_to_save(self.dialog, f"Save the {name}", "*.pdf", chosen, file)

        self._menus.attempt(ask)

    def _save(
        self, path: Path, make: Callable[[Assignment], list[Paper]], title: str, two_sided: bool
    ) -> None:
        """A job works out the papers. Only then are they painted."""
        self._task.check_free()
        assignment, scenario = self.dialog.assignment, self._scenario

        def paint(papers: list[Paper]) -> None:
            self._task.start(title, path, printed(assignment.title, papers, scenario, two_sided))
            self.dialog.say("Setting the pages…")

        self._task.stop()
        self._runner.submit(EXPORT_JOB, title, partial(make, assignment), paint)
        self.dialog.say("Working out the answers…")
        self._show_progress()

    def _stop(self) -> None:
        self._task.stop()
        self.dialog.say("Stopped. Nothing was saved.")
        self._show_progress()

    def _show_progress(self) -> None:
        activity = self._runner.activity
        self.dialog.show_progress(activity.done if self._task.is_busy and activity else None)
