"""The rows of the parameters panel that set a mixture over many actions: a shape, or a drawing."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from core.arrays import Floats
from core.game.action_sets import ActionSets
from core.game.mixture_shapes import PLACED, SHAPES, Shape, many_action_sets, mixture_of, shape_of
from gui import theme
from gui.plots.distribution import ActionAxis, Distribution, top_share
from gui.plots.mixture_pad import HOW_TO_DRAW, SmallMixturePad
from gui.widgets.controls import Choice, name_picture
from gui.widgets.layouts import fill, row

_PAD_HEIGHT, _HEADROOM = 76, 1.3


class MixtureRows(QWidget):
    edited = Signal(object)  # a profile

    def __init__(self, current: Callable[[], tuple[ActionSets, Floats]]) -> None:
        super().__init__()
        self._current = current
        self._sets: tuple[int, ...] = (0,)  # those that are set together
        self._owners: list[tuple[tuple[int, ...], str]] = []
        self.whose = Choice("Whose", "Whose mixture is set.")
        self.shape = Choice("Shape", "A ready shape for the mixture. Or draw it below.")
        self.place = Choice("At", "The action at which the shape lies.")
        self.pad = SmallMixturePad("Mixture")
        self.pad.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        name_picture(self.pad, "Mixture", f"The probability of each action. {HOW_TO_DRAW}")
        fill(QVBoxLayout(self), row(self.whose, self.shape, self.place), self.pad)
        self.whose.chosen.connect(self._on_whose)
        self.shape.chosen.connect(lambda name: self._shape(name, self._shown_place))
        self.place.chosen.connect(lambda at: self._shape(self._shown_name, at))
        self.pad.drawn.connect(lambda profile: self._set(profile[self._rows_of(self._sets[0])]))
        self._shown: object = None
        self._shown_name: str | None = None
        self._shown_place: int | None = None
        self._fit()

    def _rows_of(self, infoset: int) -> range:
        return self._current()[0].rows[infoset]

    def _on_whose(self, sets: tuple[int, ...]) -> None:
        """Everyone takes the mixture that is shown."""
        shown, self._sets = self._current()[1][self._rows_of(self._sets[0])], sets
        if sets[1:]:
            self._set(shown)
        self.refresh()

    def _shape(self, name: str | None, place: int | None) -> None:
        if name:
            self._set(mixture_of(self._current()[0].infosets[self._sets[0]], Shape(name, place)))

    def _set(self, mixture: Floats) -> None:
        profile = self._current()[1].copy()
        for infoset in self._sets:
            profile[self._rows_of(infoset)] = mixture
        self.edited.emit(profile)

    def refresh(self) -> None:
        game, profile = self._current()
        sets = many_action_sets(game)
        if (wanted := (game.infosets, game.players, tuple(profile), self._sets)) == self._shown:
            return  # such as while a payoff is dragged
        self._shown = wanted
        owners: list[tuple[tuple[int, ...], str]] = [((at,), game.mover_name(at)) for at in sets]
        if sets[1:] and len({game.infosets[at].names for at in sets}) == 1:
            owners.insert(0, (tuple(sets), "Everyone"))
        are_alike = len({tuple(profile[game.rows[at]]) for at in sets}) == 1
        if owners != self._owners:
            self._owners, self._sets = owners, owners[0][0]
        if not are_alike:  # one drawing cannot stand for them all
            self._sets = self._sets[:1]
        self.whose.offer(owners)
        self.whose.show_value(self._sets)
        self.whose.setVisible(len(owners) > 1)
        actions, infoset = ActionAxis(game, self._sets[0]), game.infosets[self._sets[0]]
        shape = shape_of(infoset, profile[game.rows[actions.infoset]])
        self._shown_name, self._shown_place = shape or (None, None)
        titles = SHAPES | ({"only": "One action"} if actions.numbers is None else {})
        self.shape.offer([*titles.items(), *([] if shape else [(None, "Drawn")])])
        self.shape.show_value(self._shown_name)
        self.place.setVisible(self._shown_name in PLACED)
        if self._shown_name in PLACED:
            self.place.offer([(at, f"at {name}") for at, name in enumerate(actions.names)])
            self.place.show_value(self._shown_place)
        top = top_share(_HEADROOM * profile[actions.rows])  # so that a bar can be drawn higher
        self.pad.show_distributions("", actions, [Distribution("Probability", profile)], top)

    def _fit(self) -> None:
        self.pad.setFixedHeight(round(_PAD_HEIGHT * theme.scale_of(self)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()
        super().changeEvent(event)
