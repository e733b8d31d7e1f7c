"""The triangles of a game side by side, with what their arrows assume."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from core.arrays import Floats
from core.errors import InputError, in_sentence
from core.geometry.triangles import MOST_TRIANGLES, Arrows, Triangles, first_moves_in, triangles_of
from core.rules.registry import RULES
from core.simulate.paths import Simulated
from core.tables.space import triangle_numbers
from core.tables.table import Table
from gui import theme
from gui.plots.key import Entry, Key
from gui.state.store import Store
from gui.theme.drawing import CIRCLE, draw_marker
from gui.views.space.layers import colour_of
from gui.views.space.scene import Item, Style
from gui.views.space.triangle import Triangle, path_colour
from gui.widgets.controls import button, label, name_control
from gui.widgets.layouts import fill, hidden_when_presenting, horizontal

_HARDLY = 0.05  # a step rule dithers by a few steps around a rest point
_OFF_CENTRE = np.array([0.55, 0.25, 0.2])


class TrianglePage(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._triangles: Triangles | None = None
        self._items: Sequence[Item] = ()
        self._simulated: Simulated | None = None
        self._arrows: list[Arrows] = []
        self._arrows_for: object = None
        self._period = 1
        self.charts = [Triangle(place) for place in range(MOST_TRIANGLES)]
        self.key, self.assumption = Key("Key to the triangles"), label("", "small", wrap=True)
        self.alike, self.means = QCheckBox("Same start for all"), QCheckBox("Mean of play so far")
        name_control(self.alike, self.alike.text(), "A click sets every player's start.")
        tip = "The mean of the first rule's play up to each period, as fictitious play counts it."
        name_control(self.means, self.means.text(), tip)
        self.alike.clicked.connect(lambda on: store.edit_view("space", alike=on))
        self.means.clicked.connect(lambda on: store.edit_view("space", means=on))
        tip = "Play hardly moves from this start. A click in a triangle sets any other."
        self.leave = button("Start off centre", tip, partial(self._pick, 0, _OFF_CENTRE), "primary")
        policy = self.leave.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the triangles would jump under a drag
        self.leave.setSizePolicy(policy)
        for place, chart in enumerate(self.charts):
            chart.picked.connect(partial(self._pick, place))
        options = hidden_when_presenting(self.means, self.alike, None, self.leave)
        fill(QVBoxLayout(self), options, (horizontal(*self.charts), 1), self.key, self.assumption)

    def _pick(self, place: int, mixture: Floats) -> None:
        scenario, triangles = self._store.scenario, self._triangles
        assert triangles is not None
        start, alike = np.array(scenario.edited_start), scenario.space.alike
        moved = triangles.with_mixtures(
            start, triangles.sets[place], mixture[:, None], alike and triangles.is_symmetric
        )
        self._store.set(scenario.with_start_profile(moved[:, 0]))

    def show_items(
        self, triangles: Triangles, items: Sequence[Item], simulated: Simulated | None
    ) -> None:
        scenario, count = self._store.scenario, len(triangles.sets)
        self._triangles, self._items, self._simulated = triangles, items, simulated
        start = triangles.points(np.array(scenario.edited_start))
        for place, chart in enumerate(self.charts):
            chart.setVisible(place < count)
            if place < count:
                chart.show_items(triangles, items, start)
        self.alike.setVisible(triangles.is_symmetric)
        self.alike.setChecked(scenario.space.alike)
        self.means.setChecked(scenario.space.means)
        self.leave.setVisible(self._rests_in_the_centre(start))
        self.key.show_entries(_key_entries(items))
        self.show_cursor(self._period)

    def _rests_in_the_centre(self, start: Floats) -> bool:
        paths = [item for item in self._items if item.style == "path"]
        is_still = bool(paths) and np.ptp(paths[0].drawn[0], axis=1).max() < _HARDLY
        return bool(is_still and np.abs(start - 1 / 3).max() < _HARDLY)

    def show_cursor(self, period: int) -> None:
        self._period = period
        triangles = self._triangles
        if triangles is None or triangles != triangles_of(self._store.scenario.tree):
            return
        self._follow_arrows(triangles)
        for place, index in enumerate(triangles.sets):
            own, rows = self._arrows[place] if self._arrows else None, triangles.game.rows[index]
            self.charts[place].show_cursor(
                period, (own.at[rows], own.change[rows]) if own else None
            )

    def _follow_arrows(self, triangles: Triangles) -> None:
        scenario, others = self._store.scenario, np.array(self._store.scenario.edited_start)
        alike = scenario.space.alike and triangles.plays_alike(others)
        if not alike and self._simulated and (paths := self._simulated.paths[0]).length:
            others = paths.curves["probabilities"].mean[:, min(self._period, paths.length) - 1]
        rule = scenario.rule, scenario.settings
        is_mixed = bool(scenario.population.others)
        if (wanted := (triangles, rule, is_mixed, alike or others.tobytes())) == self._arrows_for:
            return
        self._arrows_for = wanted
        try:
            self._arrows = [
                first_moves_in(triangles, index, *rule, others, alike) for index in triangles.sets
            ]
        except InputError as error:
            self._arrows = []
            self.assumption.setText(f"There are no arrows. {error}")
            return
        words = (
            f"Arrows: the first move of {in_sentence(RULES[scenario.rule].title)} from each point"
        )
        if is_mixed:
            words += " (not of the mix)"
        if alike:
            words += ", if all play that same mixture"
        elif len(triangles.game.infosets) > 1:
            words += ", against the others' play at the cursor"
        self.assumption.setText(f"{words}.")

    def numbers(self) -> Table | None:
        if self._triangles is None:
            return None
        start = self._triangles.points(np.array(self._store.scenario.edited_start))
        layers = [(item.label, item.pieces) for item in self._items]
        return triangle_numbers(
            self._triangles, [*layers, ("Start", (start[:, None],))], self._arrows
        )


def _key_entries(items: Sequence[Item]) -> list[Entry]:
    """What the layers' switches do not tell apart."""
    kinds = {i.label: i.style for i in items if i.style in ("perfect", "imperfect", "nash")}
    swatches = [(f"{name} equilibrium", partial(_set_swatch, own)) for name, own in kinds.items()]
    paths = [item for item in items if item.style == "path"]
    dashed = any(item.style == "observed" for item in items)
    swatches += [(item.label, partial(_path_swatch, at, dashed)) for at, item in enumerate(paths)]
    swatches += [(i.label, partial(_path_swatch, None, False)) for i in items if i.style == "mean"]
    return [Entry(text, swatch) for text, swatch in swatches]


def _set_swatch(style: Style, painter: QPainter, at: QPointF, scale: float) -> None:
    draw_marker(painter, at, CIRCLE, colour_of(style), 6 * scale)


def _path_swatch(
    number: int | None, dashed: bool, painter: QPainter, at: QPointF, scale: float
) -> None:
    """Without a number, of the mean so far."""
    colour = colour_of("mean") if number is None else path_colour(number)
    painter.setPen(theme.pen(colour, 2.2 * scale, dashed))
    painter.drawLine(at - QPointF(9 * scale, 0), at + QPointF(9 * scale, 0))
