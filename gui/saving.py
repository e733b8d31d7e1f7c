"""Writing a file whole or not at all, and asking the user for a file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSaveFile, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from core.errors import InputError
from core.jobs import Job
from gui.jobs import Runner
from gui.pacing import Pacer
from gui.styling import style_dialog

SAVING_LANE = "saving "


def save_bytes(path: Path, data: bytes) -> None:
    """What was at `path` stays if the write fails. A worker may call this."""
    if (name := str(path).encode(errors="replace").decode()) != str(path):  # Qt would alter it
        raise InputError(f"{name}: cannot be saved, since the name is not UTF-8. Choose another.")
    file = QSaveFile(name)
    # Qt takes a write that the disk cuts short for a success, and would commit the stump.
    if not (
        file.open(QSaveFile.OpenModeFlag.WriteOnly | QSaveFile.OpenModeFlag.Unbuffered)
        and file.write(data) == len(data)
        and file.commit()
    ):
        known = file.error() != QSaveFile.FileError.NoError
        cause = file.errorString() if known else "the disk has no room for it"
        raise InputError(f"{path}: cannot be saved: {cause}.")


def save_by_job(
    runner: Runner,
    what: str,
    path: Path,
    job: Job[Path],
    then: Callable[[Path], None] = lambda _: None,
) -> None:
    """Each file has its own lane, so that a second one does not cancel the first."""
    runner.submit(f"{SAVING_LANE}{path}", f"Saving the {what}", job, then)


def _open(dialog: QFileDialog, parent: QWidget) -> None:
    style_dialog(dialog, parent)
    pacer = parent.window().findChild(Pacer, options=Qt.FindChildOption.FindDirectChildrenOnly)
    if pacer:
        pacer.open(dialog)
    else:
        dialog.open()


def ask_where_to_save(
    parent: QWidget, title: str, suffix: str, then: Callable[[Path], object], name: str = ""
) -> QFileDialog:
    """Returns at once. `suffix` has no dot, and `name` is the file that the dialog suggests."""
    dialog = QFileDialog(parent, title, name, f"*.{suffix}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    _open(dialog, parent)
    return dialog


def ask_what_to_open(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], None], many: bool = False
) -> QFileDialog:
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if many else modes.ExistingFile)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    _open(dialog, parent)
    return dialog
