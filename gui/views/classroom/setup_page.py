"""The page on which a class is set up, resumed or attached to."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QScrollArea

from core.errors import InputError
from core.game.tree import Game
from core.host.addresses import Address
from core.scenario.scenario import Scenario
from core.settings import setting_of
from core.teaching.classroom.record import SUFFIX
from core.teaching.classroom.setup import ClassSetup
from core.teaching.play.conditions import MATCHINGS
from gui.state.store import Store
from gui.views.classroom.running import RunningClass
from gui.views.shared.bots import offer_bots
from gui.views.shared.refusing import refusing
from gui.widgets.banner import Banner
from gui.widgets.controls import Choice, button, enter_button, icon, label, name_control
from gui.widgets.fields import finish_typing
from gui.widgets.file_dialogs import ask_what_to_open
from gui.widgets.form import Form
from gui.widgets.layouts import row, vertical
from gui.widgets.setting_controls import Control

_FIRST = ("setup.plays", "setup.matching", "setup.periods", "setup.seconds", "results")
_FOLDED = ("setup.pay", "setup.cents", "setup.students", "setup.rule", "setup.seed")
_FOR_TREES = ("setup.plays", "setup.pay")
_INTRODUCTION = "Students scan a code and play the open game on their phones. They need no app."


def address_choice(running: RunningClass) -> Choice:
    choice = Choice("Address", "This computer's address on the network that the phones are in.")
    choice.chosen.connect(running.choose_address)
    choice.setMinimumContentsLength(20)
    return choice


def offer_addresses(choice: Choice, addresses: Sequence[Address], chosen: str | None) -> None:
    choice.offer([(address.ip, address.label) for address in addresses])
    choice.show_value(chosen)


class SetupPage(QScrollArea):
    refused = Signal(object)
    hands_wanted = Signal()

    def __init__(self, store: Store, running: RunningClass) -> None:
        super().__init__(widgetResizable=True)
        self._store, self._running = store, running
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._build_form()
        tip = "Show the code to join. Nothing listens on the network before this."
        self.start = enter_button("Play with the class", tip, self.begin, "primary")
        tip = "With made-up students, on this computer only. Their play is marked as synthetic."
        self.rehearse = enter_button("Rehearse", tip, partial(self.begin, True))
        tip = "With no network: count hands, and type them in period by period."
        self.hands = enter_button("Show of hands", tip, self.hands_wanted.emit)
        tip = "Go on with a class from its record."
        self.resume = enter_button("Resume a class…", tip, self._ask_for_record)
        self.notice, self.folder = Banner(), label(role="small", wrap=True)
        page = vertical(
            label("Play with the class", "large"),
            label(_INTRODUCTION, "muted", wrap=True),
            row(self.form, None),
            self.notice,
            row(self.start, self.rehearse, self.hands, self.resume, None),
            self.folder,
            None,
            spacing=8,
        )
        page.setObjectName("parameters")
        page.setContentsMargins(8, 8, 8, 0)
        self.setWidget(page)

    def _build_form(self) -> None:
        self.form = form = Form(self._store)
        form.grid.setContentsMargins(0, 0, 0, 0)
        form.refused.connect(self.refused)
        self.fields = {path: self._add_setting(path) for path in _FIRST}
        self.address = address_choice(self._running)
        self.address.setMinimumContentsLength(34)
        form.add("Address", self.address)
        self.fold = button("Pay, bots and servers", "Show the other settings.", self._fold, "fold")
        self.fold.setCheckable(True)
        self.fold.setIcon(icon("right"))
        form.add(None, self.fold)
        for path in _FOLDED:
            self.fields[path] = self._add_setting(path)
        self.server = QLineEdit(echoMode=QLineEdit.EchoMode.Password)  # it holds the key
        self.server.setPlaceholderText("Paste the lecturer's address")
        name_control(self.server, "Lecturer's address", "As selten-lab host prints it.")
        self.server.returnPressed.connect(self._attach)
        self.attach = button("Attach", "Follow the class on that server.", self._attach)
        form.add("Server", row(self.server, self.attach, stretch=0), self._is_unfolded)

    def _add_setting(self, path: str) -> Control:
        def is_shown(scenario: Scenario) -> bool:
            is_of_use = path not in _FOR_TREES or isinstance(scenario.game, Game)
            return is_of_use and (path in _FIRST or self.fold.isChecked())

        return self.form.add_setting(f"classroom.{path}", is_shown)

    def _offer_matchings(self, scenario: Scenario) -> None:
        picker, every = self.fields["setup.matching"], setting_of(ClassSetup, "matching").labels
        assert isinstance(picker, Choice)
        assert every is not None
        picker.offer(list((every if isinstance(scenario.game, Game) else MATCHINGS).items()))

    def _is_unfolded(self, _: object) -> bool:
        return self.fold.isChecked()

    def _fold(self) -> None:
        self.fold.setIcon(icon("down" if self.fold.isChecked() else "right"))
        self.form.refresh()

    def begin(self, rehearsal: bool = False) -> None:
        finish_typing()
        with refusing(self.refused):
            self._running.begin(self._store.scenario, rehearsal)

    def _attach(self) -> None:
        address = self.server.text()
        self.server.setText("")
        with refusing(self.refused):
            self._running.attach(address, self._store.scenario)

    def _ask_for_record(self) -> None:
        def resume(paths: list[Path]) -> None:
            with refusing(self.refused):
                self._running.resume(paths[0])

        kinds = f"Records of classes (*{SUFFIX});;All files (*)"
        dialog = ask_what_to_open(self, "Resume a class", kinds, resume)
        if (folder := self._running.folder) and folder.is_dir():
            dialog.setDirectory(str(folder))

    def refresh(self, addresses: Sequence[Address]) -> None:
        scenario, running = self._store.scenario, self._running
        self._offer_matchings(scenario)
        offer_bots(self.fields["setup.rule"], scenario.game, scenario.classroom.setup.rule)
        self.form.refresh()
        offer_addresses(self.address, addresses, running.ip)
        try:
            scenario.classroom.setup.fitted_to(scenario.game).check(scenario.game)
            refusal = ""
        except InputError as error:
            refusal = str(error)
        self.notice.say(refusal)
        for each in (self.start, self.rehearse):
            each.setEnabled(not refusal)
        self.folder.setText(f"Records are kept in {running.folder or 'a temporary folder'}.")
