"""The slider for a belief off the path, over the range that holds the equilibrium up."""

from PySide6.QtCore import QPoint, QRectF, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.analysis.verdict import OffPath
from core.game.numbers import parse_number
from core.game.profiles import with_share
from core.game.words import bound_text, is_unbounded, number_text, subject
from core.settings import check_range
from gui import theme
from gui.state.store import Store
from gui.views.shared.refusing import refusing
from gui.widgets.controls import Choice, ShortLabel, button, label
from gui.widgets.fields import SliderField
from gui.widgets.layouts import fill, row

_STEPS, _HANDLE = 100, 16
_TIP = "No belief follows from play here. The band marks those that hold the play up."


class BeliefPanel(QWidget):
    refused = Signal(object)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[OffPath, int] | None = None  # a set, and the position of a node in it
        self.band: tuple[float, float] | None = None
        self._player = 0
        self.node = Choice("Belief off the path", "Whose belief the slider sets, and in what.")
        self.node.chosen.connect(lambda node: store.edit_view("equilibria", belief_node=node))
        self.field = SliderField((0.0, 1.0), number_text)
        self.field.entered.connect(self._enter)
        self.reset = button("Reset", "Forget the beliefs that you set.", self._forget, "link")
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the slider would move as it is dragged
        self.reset.setSizePolicy(policy)
        self.range = ShortLabel("small")
        top = row(label("Off the path", "heading"), self.node, stretch=1)
        fill(QVBoxLayout(self), top, self.field, row(self.range, self.reset, stretch=0), spacing=2)

    def show_sets(self, off_path: tuple[OffPath, ...]) -> None:
        game, settings = self._store.scenario.tree, self._store.scenario.equilibria
        nodes = {
            node: (each, at)
            for each in off_path
            for at, node in enumerate(game.members[each.infoset])
            if at == 0 or len(each.nodes) > 2 or node == settings.belief_node
        }
        self.setVisible(bool(nodes))
        if not nodes:
            self._shown = None
            return
        titles = {
            node: f"{subject(game, each.infoset)} believes that {each.nodes[at]}"
            for node, (each, at) in nodes.items()
        }
        picked = settings.belief_node if settings.belief_node in nodes else next(iter(nodes))
        self._shown = each, at = nodes[picked]
        self.node.offer(list(titles.items()))
        self.node.show_value(picked)
        held = each.supporting
        self.band = (float(held.low[at]), float(held.high[at])) if held else None
        stops = [step / _STEPS for step in range(_STEPS + 1)]
        for end in self.band or ():
            if 0 < end < 1:  # the slider can then rest where the best response turns
                stops[min(max(round(end * _STEPS), 1), _STEPS - 1)] = end
        self.field.set_stops(stops)
        self._player = game.infosets[each.infoset].player
        self.field.describe(titles[picked], _TIP, theme.player_colour(self._player))
        self.field.show_value(float(each.belief[at]))
        self.range.setText(self._range_text(each))
        self.reset.setVisible(bool(settings.beliefs))
        self.update()

    def _range_text(self, each: OffPath) -> str:
        if self.band is None:
            return "No belief holds the play there up."
        if len(each.nodes) > 2:
            needed = f"this belief is {bound_text(*self.band)}, and the others suit it"
            return f"The play there holds up if {needed}."
        if is_unbounded(*self.band):
            return "Any belief holds the play there up."
        return f"The play there holds up if this belief is {bound_text(*self.band)}."

    def _enter(self, text: str) -> None:
        if self._shown is None:
            return
        each, at = self._shown
        exact = {number_text(end): end for end in self.band or ()}
        with refusing(self.refused):
            share = exact[text] if text in exact else float(parse_number(text, "Belief"))
            check_range(share, 0, 1, "Belief")
            beliefs = dict(self._store.scenario.equilibria.beliefs)
            beliefs[each.infoset] = tuple(with_share(each.belief, at, share).tolist())
            self._store.edit_view("equilibria", beliefs=tuple(sorted(beliefs.items())))
            return
        self.field.show_value(float(each.belief[at]))

    def _forget(self) -> None:
        self._store.edit_view("equilibria", beliefs=())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.band is None:
            return
        slider, handle = self.field.slider, _HANDLE * theme.scale_of(self)
        corner, (low, high) = slider.mapTo(self, QPoint(0, 0)), self.band
        travel, colour = slider.width() - handle, QColor(theme.player_colour(self._player))
        band = QRectF(corner.x() + low * travel, 0, (high - low) * travel + handle, 1.5 * handle)
        band.moveTop(corner.y() + (slider.height() - band.height()) / 2)
        colour.setAlphaF(0.22)
        with QPainter(self) as painter:
            painter.fillRect(band, colour)
