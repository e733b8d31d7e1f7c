"""The Space view: strategies as a cube with a slice beside it, as a square, or as triangles."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from core.arrays import Floats
from core.errors import in_sentence, quoted
from core.geometry.slices import EndMap
from core.geometry.space import why_no_space
from core.geometry.triangles import Triangles, triangles_of
from core.rules.registry import RULES
from core.scenario.ranges import PROBABILITY
from core.scenario.view_settings import Layer, Shading
from core.simulate.paths import Simulated
from core.tables.space import space_numbers
from core.tables.table import Table
from gui.game.pane import Moment
from gui.views.base import View
from gui.views.shared.data_parts import synthetic_badge
from gui.views.shared.refusing import refusing
from gui.views.shared.requests import ask_for_paths
from gui.views.space import INFO
from gui.views.space.cube import Cube
from gui.views.space.legend import LayerSwitch
from gui.views.space.requests import ask_for_scene, ask_for_triangles
from gui.views.space.scene import Item, Scene, Style
from gui.views.space.square import Square
from gui.views.space.triangle_page import TrianglePage
from gui.widgets.controls import Choice, ShortLabel, button, label
from gui.widgets.fields import SliderField
from gui.widgets.layouts import Part, empty_page, hidden_when_presenting, horizontal, row, vertical

_LEVEL = replace(PROBABILITY, name="level")
_LAYERS: dict[Layer, tuple[str, str, tuple[Style, ...]]] = {
    "equilibria": ("Equilibria", "The sets of Nash equilibria.", ("perfect", "imperfect")),
    "pareto": ("Pareto efficient", "Profiles that no lottery improves on.", ("pareto",)),
    "qre": ("Quantal response", "The principal logit branch, in strategic form.", ("qre",)),
    "paths": ("Simulated", "The mean path of each rule, from the ring.", ("path",)),
    "observed": ("Observed", "Ten-period means of the selected data.", ("observed",)),
}
_SHADINGS: tuple[tuple[Shading, str], ...] = (
    ("time", "How long each start takes to rest"),
    ("ends", "Where each start ends"),
    ("replies", "Best responses"),
    ("motion", "Direction of motion"),
)


class SpaceView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.simulated: Simulated | None = None
        self.cube, self.square, self.caption = Cube(), Square(), ShortLabel("small")
        self.triangles = TrianglePage(self.store)
        self.switches = {layer: LayerSwitch(*about) for layer, about in _LAYERS.items()}
        self.badge = synthetic_badge()
        self.shading = Choice("Map", "What is shown for each point of the slice.", _SHADINGS)
        self.axis = Choice("Slice axis", "The choice that is held fixed on the slice.")
        self.level = SliderField(PROBABILITY.stops, PROBABILITY.show)
        self.why = label(role="muted", wrap=True)
        self._lay_out()
        edit = partial(self.store.edit_view, "space")
        for layer, switch in self.switches.items():
            switch.clicked.connect(partial(self._switch, layer))
        self.shading.chosen.connect(lambda shading: edit(shading=shading))
        self.axis.chosen.connect(lambda axis: edit(axis=axis))
        self.level.entered.connect(self._set_level)
        self.cube.turned.connect(lambda turn, tilt: edit(turn=turn, tilt=tilt))
        self.cube.picked.connect(self._set_start)
        self.square.picked.connect(self._set_start)
        return [self._whole, self._empty]

    def _lay_out(self) -> None:
        self._holder = vertical(self.axis, self.level, spacing=4)
        self.shading.setMinimumContentsLength(24)
        side = vertical(
            hidden_when_presenting(self.shading), self._holder, (self.square, 1), spacing=6
        )
        side.setContentsMargins(0, 8, 0, 0)
        self._boxes = horizontal((self.cube, 3), (side, 2), spacing=0)
        self._whole = vertical(
            row(*self.switches.values(), None, self.badge),
            (self._boxes, 1),
            (self.triangles, 1),
            hidden_when_presenting(self.caption),
            spacing=0,
        )
        show = partial(self.store.edit, view="paths")
        back = button("Show paths", "Any game's paths can be drawn.", show, "primary")
        self._empty = empty_page(
            label("This game has no square, cube or triangle", "large"), self.why, back
        )
        self._empty.setContentsMargins(90, 0, 90, 0)

    def _switch(self, layer: Layer) -> None:
        hidden = set(self.store.scenario.space.hidden) ^ {layer}
        self.store.edit_view("space", hidden=tuple(sorted(hidden)))

    def _set_level(self, text: str) -> None:
        with refusing(self.refused):
            self.store.edit_view("space", level=_LEVEL.parse(text))
        self.level.show_value(self.store.scenario.space.level)

    def _set_start(self, point: Floats) -> None:
        scenario = self.store.scenario
        assert self.square.scene
        for action, probability in zip(self.square.scene.plane.space.rows, point, strict=True):
            scenario = scenario.with_start(action, float(probability))
        self.store.set(scenario)

    @property
    def _why_empty(self) -> str:
        game = self.store.scenario.tree
        return "" if triangles_of(game) else why_no_space(game)

    def refresh(self) -> None:
        scenario = self.store.scenario
        self.simulated = ask_for_paths(self.results, scenario.simulation)
        why, triangles = self._why_empty, triangles_of(scenario.tree)
        self.why.setText(why)
        self._whole.setVisible(not why)
        self._empty.setVisible(bool(why))
        if why:
            return
        self._boxes.setVisible(triangles is None)
        self.triangles.setVisible(triangles is not None)
        items = self._show_triangles(triangles) if triangles else self._show_scene()
        self._show_legend(items, offers_pareto=triangles is None)
        self.badge.setVisible(any(item.label == self.badge.text() for item in items))

    def _show_legend(self, items: Sequence[Item], offers_pareto: bool) -> None:
        """A layer with nothing to draw has no entry. While work runs, none goes, lest it blink."""
        scenario, drawn = self.store.scenario, {item.style for item in items}
        if "nash" in drawn:  # which has no swatch of its own
            drawn.add("perfect")
        possible = {"observed": scenario.experiment is not None, "pareto": offers_pareto}
        for layer, switch in self.switches.items():
            is_off = layer in scenario.space.hidden
            stays = self.results.is_waiting and not switch.isHidden()
            has_items = not drawn.isdisjoint(_LAYERS[layer][2])
            switch.setChecked(not is_off)
            switch.setVisible(possible.get(layer, True) and (is_off or has_items or stays))

    def _show_triangles(self, triangles: Triangles) -> Sequence[Item]:
        scenario = self.store.scenario
        items, notes = ask_for_triangles(scenario, triangles, self.results, self.simulated)
        self.triangles.show_items(triangles, items, self.simulated)
        notes += [*self._data_remarks(items), "Click or drag to set the start."]
        self.caption.setText(" ".join(notes))
        return items

    def _show_scene(self) -> Sequence[Item]:
        scene, notes = ask_for_scene(self.store.scenario, self.results, self.simulated)
        self.shading.show_value(scene.settings.shading)
        held = scene.plane.held
        self.cube.setVisible(held is not None)
        self._holder.setVisible(held is not None)
        if held is not None:
            self.axis.offer([(axis, f"{s.label} at") for axis, s in enumerate(scene.series)])
            self.axis.show_value(held)
            tip = f"The probability of {scene.plane.space.actions(held)[1]} on the slice."
            self.level.describe("Slice level", tip, scene.series[held].colour)
            self.level.show_value(scene.plane.level)
            self.cube.show_scene(scene)
        self.square.show_scene(scene)
        self.caption.setText(" ".join([*notes, *self._remarks(scene)]))
        return scene.items

    def _data_remarks(self, items: Sequence[Item]) -> list[str]:
        if not any(item.style == "observed" for item in items):
            return []
        chosen = self.store.scenario.selection
        group = "" if chosen.group is None else f", group {chosen.group}"
        level = "" if chosen.level is None else f", {': '.join(chosen.level)}"
        return [f"Dots are the observed means of {quoted(chosen.treatment)}{level}{group}."]

    def _remarks(self, scene: Scene) -> list[str]:
        remarks = self._data_remarks(scene.items)
        if isinstance(scene.slice, EndMap):
            periods = scene.slice.periods
            span = f", over {periods:,} periods" if periods else ""
            span = (
                f" alone, not of the mix{span}" if self.store.scenario.population.others else span
            )
            remarks.append(f"The map is of {in_sentence(RULES[scene.slice.rule].title)}{span}.")
        elif scene.settings.shading == "motion" and self.store.scenario.population.others:
            rule = in_sentence(RULES[self.store.scenario.rule].title)
            remarks.append(f"The arrows are of {rule} alone, not of the mix.")
        if len(remarks) > 1:
            return remarks
        if scene.plane.held is None:
            return [*remarks, "Click or drag to set the start."]
        return [*remarks, "Drag the cube to turn it; click the slice to set the start."]

    @property
    def length(self) -> int:
        scenario = self.store.scenario
        return 0 if self._why_empty else scenario.periods

    def show_cursor(self, position: int) -> None:
        self.cube.show_cursor(position)
        self.square.show_cursor(position)
        self.triangles.show_cursor(position)

    def numbers(self) -> Table | None:
        if triangles_of(self.store.scenario.tree):
            return self.triangles.numbers()
        if self._why_empty or (scene := self.square.scene) is None:
            return None
        layers = [(item.label, item.pieces) for item in scene.items]
        layers.append(("Start", (scene.start[:, None],)))
        return space_numbers(scene.plane.space, layers, scene.slice)

    def moment(self, position: int) -> Moment:
        return Moment.of_paths(self.simulated, position)
