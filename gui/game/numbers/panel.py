"""What stands in the tree's place for a game of numbers: the formula, the surface and sliders."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from core.arrays import Floats
from core.game.formula.game import NumberGame
from core.game.formula.syntax import OTHER, PLAYERS, tidied
from core.game.formula.typed import NEW_GAME
from core.game.numbers import plain_whole_number
from core.scenario.number_editing import PLAYER_COUNT, stops_around
from gui.game.numbers.canvas import SurfaceCanvas
from gui.widgets.controls import ShortLabel, label
from gui.widgets.fields import SliderField
from gui.widgets.layouts import ScrollArea, fill

_ROWS_IN_SIGHT, _LONGEST_NAME = 3, 14
_MOST_LINES, _MARGIN = 3, 14
_ONLY_TWO = f"A formula with {OTHER} is for two players."


class _Rows(ScrollArea):
    """As high as its rows. If room is short, those after the first few scroll."""

    def __init__(self) -> None:
        super().__init__(sideways=False)
        self.holder, self.count = QWidget(), 1
        self.holder.setObjectName("parameters")
        self.grid = QGridLayout(self.holder)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(2)
        self.grid.setColumnStretch(1, 1)
        self.setWidget(self.holder)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        return self.holder.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height() * min(_ROWS_IN_SIGHT, self.count) // self.count)


class NumberPanel(QWidget):
    entered = Signal(str, str)  # a parameter's name or "players", and a number

    def __init__(self) -> None:
        super().__init__()
        self.formula, self.canvas = ShortLabel("small"), SurfaceCanvas(NEW_GAME)
        self._rows = _Rows()
        self.players = SliderField(PLAYER_COUNT.stops, PLAYER_COUNT.show, plain_whole_number)
        self.players.entered.connect(lambda text: self.entered.emit(PLAYERS, text))
        self._rows.grid.addWidget(label(PLAYER_COUNT.title), 0, 0)
        self._rows.grid.addWidget(self.players, 0, 1)
        self.sliders: list[SliderField] = []
        self._labels: list[QLabel] = []
        self._names: list[str] = []
        self._stops: dict[int, tuple[float, ...]] = {}
        self._shown: NumberGame | None = None
        parts = self.formula, (self.canvas, 1), self._rows
        fill(QVBoxLayout(self), *parts, spacing=3, margins=(_MARGIN, 2, _MARGIN, 4))

    def _add_row(self, at: int) -> None:
        name, slider = label(), SliderField((0, 1), "{:.10g}".format)
        slider.entered.connect(lambda text: self._on_entered(at, text))
        self._rows.grid.addWidget(name, at + 1, 0)
        self._rows.grid.addWidget(slider, at + 1, 1)
        last = (self.sliders[-1] if at else self.players).field
        self.setTabOrder(last, slider.slider)
        self.setTabOrder(slider.slider, slider.field)
        self._labels.append(name)
        self.sliders.append(slider)

    def _on_entered(self, at: int, text: str) -> None:
        if at < len(self._names):  # another game may have arrived in the middle of the gesture
            self.entered.emit(self._names[at], text)

    def show_play(self, game: NumberGame, play: Floats | None, replies: bool = True) -> None:
        self.canvas.show_play(game, play, replies)
        if game != self._shown:
            self.show_sliders(game)

    def show_sliders(self, game: NumberGame) -> None:
        if self._shown is None or self._shown.payoff != game.payoff:
            self._show_formula(game)
        if (names := [name for name, _ in game.parameters]) != self._names or not self._shown:
            self._show_names(names)
        self._shown = game
        self.players.show_value(game.player_count)
        for at, (_, value) in enumerate(game.parameters):
            stops = self._stops.get(at)
            if stops is None or not (value == 0 or stops[0] <= value <= stops[-1]):
                self._stops[at] = stops = stops_around(value)
                self.sliders[at].set_stops(stops)
            self.sliders[at].show_value(value)

    def _show_formula(self, game: NumberGame) -> None:
        text, is_pair = f"payoff = {tidied(game.payoff)}", game.formula.uses(OTHER)
        self.formula.setText(text)
        self._fit_formula()
        self.players.describe(PLAYER_COUNT.title, _ONLY_TWO if is_pair else PLAYER_COUNT.meaning)
        self.players.slider.setEnabled(not is_pair)
        self.players.field.setEnabled(not is_pair)

    def _fit_formula(self) -> None:
        lines = self.formula.lines_within(self.width() - 2 * _MARGIN)
        self.formula.set_lines(min(len(lines), _MOST_LINES))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_formula()

    def _show_names(self, names: list[str]) -> None:
        self._names, self._stops, self._rows.count = names, {}, len(names) + 1
        for at in range(len(self.sliders), len(names)):
            self._add_row(at)
        for at, (shown, slider) in enumerate(zip(self._labels, self.sliders, strict=True)):
            slider.field.setModified(False)
            shown.setVisible(at < len(names))
            slider.setVisible(at < len(names))
        for name, shown, slider in zip(names, self._labels, self.sliders, strict=False):
            shown.setText(name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…")
            slider.describe(name, f"The parameter {name} of the formula.")
        self._rows.updateGeometry()
