"""The tremble sliders: one for all, or one for each player."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from core.analysis.trembles import parse_tremble, proportions, tremble_stops
from core.game.tree import Game
from gui import theme
from gui.state.store import Store
from gui.views.shared.refusing import refusing
from gui.widgets.controls import Choice, label
from gui.widgets.fields import SliderField

_MOST_PLAYERS, _SLIDERS_A_ROW = 6, 3
_MEANING = "The least probability with which each action is played."


class TremblePanel(QWidget):
    refused = Signal(object)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        options = [(False, "Common tremble"), (True, "Per player")]
        self.mode = Choice("Trembles", "One tremble for all, or one for each player.", options)
        self.mode.setMinimumContentsLength(13)
        self.mode.chosen.connect(self._set_mode)
        self.fields: list[SliderField] = []
        self._names: list[QLabel] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.mode, 0, 0)
        for player in range(_MOST_PLAYERS):
            self._names.append(label(str(player + 1)))
            self.fields.append(SliderField((0.0,), "{:g}".format))
            self.fields[-1].entered.connect(partial(self._enter, player))
            line, place = divmod(player, _SLIDERS_A_ROW)
            grid.addWidget(self._names[-1], line, 1 + 2 * place)
            grid.addWidget(self.fields[-1], line, 2 + 2 * place)
        self._grid = grid

    @property
    def _game(self) -> Game:
        return self._store.scenario.tree

    @property
    def sizes(self) -> tuple[Fraction, ...]:
        return self._store.scenario.equilibria.trembles_of(len(self._game.players))

    def set_largest(self, size: Fraction) -> None:
        self._set(tuple(size * share for share in proportions(self.sizes)))

    def _set(self, trembles: tuple[Fraction, ...]) -> None:
        picked = self._store.scenario.equilibria.picked_set or 0
        self._store.edit_view("equilibria", trembles=trembles, picked_set=picked, shown="trembles")

    def _set_mode(self, per_player: bool) -> None:
        trembles = self.sizes
        common = (max(trembles),) * len(trembles)
        self._store.edit_view(
            "equilibria", per_player=per_player, trembles=common, shown="trembles"
        )

    def _enter(self, player: int, text: str) -> None:
        with refusing(self.refused):
            size = parse_tremble(self._game, text)
            own = self._store.scenario.equilibria.per_player
            self._set(
                tuple(old if own and at != player else size for at, old in enumerate(self.sizes))
            )
        self.refresh()

    def refresh(self) -> None:
        game, own = self._game, self._store.scenario.equilibria.per_player
        self.mode.show_value(own)
        self.mode.setEnabled(len(game.players) <= _MOST_PLAYERS)
        shown = len(game.players) if own else 1
        for player, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            name.setVisible(own and player < shown)
            field.setVisible(player < shown)
            if player < _SLIDERS_A_ROW:
                self._grid.setColumnStretch(2 + 2 * player, int(player < shown))
            if player < shown:
                title = f"Tremble of {game.player_names[player]}" if own else "Tremble"
                field.describe(
                    title,
                    f"{title}. {_MEANING}",
                    theme.player_colour(player) if own else theme.ACCENT,
                )
                field.set_stops(tremble_stops(game))
                field.show_value(float(self.sizes[player]))
