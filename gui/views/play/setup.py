"""The page on which a session is set up. It never touches the session in progress."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QWidget

from core.data.choices import PLAYS_A_PERIOD
from core.errors import InputError
from core.game.tree import Game
from core.teaching.play.conditions import movers
from core.teaching.play.session import Session, Setup
from gui.state.store import Store
from gui.views.shared.bots import offer_bots
from gui.widgets.banner import Banner
from gui.widgets.controls import Choice, enter_button, label, name_control
from gui.widgets.form import Form
from gui.widgets.layouts import row, vertical
from gui.widgets.setting_controls import Control

_SETTINGS = ("rule", "hidden", "matching", "pay", "cents", "periods", "seed")
_ROLES_A_ROW, _LONGEST_NAME = 3, 16
_IN_A_TREE = (
    f"Each period the game is played {PLAYS_A_PERIOD} times, and you say how often you take each "
    "action."
)
_WITH_NUMBERS = "Each period you choose one number."
_BOTS = "The other subjects are bots. Afterwards, see which learning rule fits your choices."


def periods_text(count: int) -> str:
    return "1 period" if count == 1 else f"{count:,} periods"


class SetupPage(QScrollArea):
    started = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._store = store
        self.roles: dict[int, QPushButton] = {}
        self._named: object = None
        self._roles = QGridLayout(roles := QWidget())
        self._roles.setContentsMargins(0, 0, 0, 0)
        self._introduction, self._form = label("", "muted", wrap=True), Form(store)
        self._form.grid.setContentsMargins(0, 0, 0, 0)
        self._form.add("You are", roles, lambda scenario: isinstance(scenario.game, Game))
        self.fields = {name: self._add_setting(name) for name in _SETTINGS}
        self.start = enter_button("Start", "Begin the session.", self._start, "primary")
        self.back = enter_button("Back to your session", "Keep it, and go on.", self._back)
        self.notice = Banner()
        heading = label("Take part in the experiment", "large")
        buttons = row(self.start, self.back, None)
        rows = row(self._form, None)
        page = vertical(heading, self._introduction, rows, self.notice, buttons, None, spacing=10)
        page.setObjectName("parameters")
        page.setContentsMargins(8, 8, 8, 0)
        self.setWidget(page)

    @property
    def _setup(self) -> Setup:
        scenario = self._store.scenario
        return scenario.play.setup.fitted_to(scenario.game)

    def _add_setting(self, name: str) -> Control:
        control = self._form.add_setting(
            f"play.setup.{name}", lambda scenario: name != "pay" or isinstance(scenario.game, Game)
        )
        if isinstance(control, Choice):
            control.setMinimumContentsLength(30)
        return control

    def _toggle(self, player: int) -> None:
        roles = set(self._setup.roles) ^ {player}
        # Letting go of the only role takes the next one.
        others = [other for other in self.roles if other > player] + list(self.roles)
        setup = replace(self._setup, roles=tuple(sorted(roles or others[:1])))
        self._store.edit_view("play", setup=setup)
        self.refresh()

    def _start(self) -> None:
        scenario = self._store.scenario
        session = Session.begin(scenario.game, self._setup, scenario.settings)
        role = session.setup.roles[0]
        self._store.edit_view("play", session=session, setting_up=False, role=role)
        self.started.emit()

    def _back(self) -> None:
        self._store.edit_view("play", setting_up=False)
        self.started.emit()

    def refresh(self, problem: str = "") -> None:
        """`problem` says why the session in progress cannot be shown."""
        scenario, setup = self._store.scenario, self._setup
        game, session = scenario.game, scenario.play.session
        self._offer_roles({player: game.player_names[player] for player in movers(game)})
        is_tree = isinstance(game, Game)
        self._introduction.setText(f"{_IN_A_TREE if is_tree else _WITH_NUMBERS} {_BOTS}")
        for player, role in self.roles.items():
            role.setChecked(player in setup.roles)
        offer_bots(self.fields["rule"], game, setup.rule)
        self._form.refresh()
        kept = len(session.choices) if session else 0
        try:
            setup.check(game)
            refusal = ""
        except InputError as error:
            refusal = str(error)
        if kept and session and not session.is_of(game):
            problem = (
                f"You played {periods_text(kept)} in another game, or with other payoffs. "
                "That session is kept: put the payoffs back or open its game to go on."
            )
        self.notice.say(f"{problem} {refusal}".strip())
        self.start.setEnabled(not refusal)
        self.start.setText(f"Discard {periods_text(kept)} and start" if kept else "Start")
        self.back.setVisible(bool(session and session.is_of(game) and not problem))

    def _offer_roles(self, names: dict[int, str]) -> None:
        if names == self._named:
            return
        self._named = names
        for old in self.roles.values():
            old.hide()
            self._roles.removeWidget(old)
            old.deleteLater()
        self.roles = {}
        for at, (player, name) in enumerate(names.items()):
            short = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
            text = " ".join(short.split()).replace("&", "&&")
            self.roles[player] = role = enter_button(text, "", partial(self._toggle, player))
            name_control(role, name, f"Play as {name}. You can take several roles.")
            role.setCheckable(True)
            role.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self._roles.addWidget(role, *divmod(at, _ROLES_A_ROW))
        for first, second in pairwise(
            [*self.roles.values(), *self.fields.values(), self.start, self.back]
        ):
            self.setTabOrder(first, second)
