"""Tells the user what went wrong and what was saved, in whichever place is in sight."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.scenario.scenario import Scenario
from gui.runtime.faults import Faults
from gui.shell.transport import Transport
from gui.state.results import Results
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.dialog import CoveringDialog
from gui.widgets.keys import key_text

_LONGEST_NAME = 30


class Messages(QObject):
    input_refused = Signal()  # the controls should show the values in force again

    def __init__(
        self,
        parent: QWidget,
        results: Results,
        transport: Transport,
        offer_remedy: Callable[[InputError], bool],
    ) -> None:
        """`offer_remedy` is true if it has opened a dialog in place of the error."""
        super().__init__(parent)
        self._parent, self._results, self._transport = parent, results, transport
        self._offer_remedy = offer_remedy
        self._is_about_typing = False  # then the next good edit takes the message away
        self.faults = Faults(self, results.failed.emit)
        self._keep: Callable[[], object] = self.dismiss
        tip = "Open the data again, with these. Saved scenarios and reports then hold them too."
        self.keep = button("Keep them", tip, lambda: self._keep())
        dismiss = button("Dismiss", "Hide this message (Esc)", self.dismiss)
        self.banner = Banner(self.keep, dismiss, error=True)
        self.keep.hide()
        results.failed.connect(self.show_error)

    @property
    def _covering(self) -> CoveringDialog | None:
        dialogs = [each for each in self._parent.children() if isinstance(each, CoveringDialog)]
        return next((dialog for dialog in dialogs[::-1] if dialog.isVisible()), None)

    def say(self, notice: str, went_well: bool = False) -> None:
        self.keep.hide()
        self.banner.say(notice, went_well)

    def offer_to_keep(self, notice: str, keep: Callable[[], object]) -> None:
        """Of the personal columns that were left out of some data."""
        self._keep = keep
        self.banner.say(notice, went_well=True)
        self.keep.show()

    def note_closed_data(self, before: Scenario, after: Scenario) -> None:
        """After an edit of the game."""
        if before.experiment and not after.experiment:
            self.say(f"The data was closed, since its game changed. {key_text('Ctrl+Z')} undoes.")

    def announce(self, saved: Path) -> None:
        name = saved.name
        name = name if len(name) <= _LONGEST_NAME else f"{name[:16]}…{name[-12:]}"
        (self._covering or self._transport).say(f"Saved {name}")

    def show_error(self, error: BaseException) -> None:
        self._is_about_typing = False
        if not isinstance(error, InputError):
            self.say(self.faults.record(error))
            return  # a refresh might raise it again, and so on for ever
        if not self._offer_remedy(error):
            if covering := self._covering:
                covering.show_error(error)
            else:
                self.say(str(error))
        self.input_refused.emit()

    def refuse(self, error: InputError | None) -> None:
        """With the error in a typed value, or None once a good one follows."""
        if error is not None:
            self.show_error(error)
        elif self._is_about_typing or self._results.has_refused:
            self.dismiss()
        self._is_about_typing = error is not None

    def dismiss(self) -> None:
        self.say("")
