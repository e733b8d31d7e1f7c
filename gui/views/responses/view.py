"""The Best responses view: the two curves, and beside them the payoffs that they follow from."""

from functools import partial

import numpy as np

from core.game.table import simultaneous_plays
from core.geometry.responses import Responses, best_responses, why_no_curves
from core.geometry.space import Space, space_of
from core.scenario.scenario import Scenario
from core.simulate.population import Profile
from core.tables.responses import response_numbers
from core.tables.table import Table
from gui.game.pane import Moment
from gui.views.base import View
from gui.views.info import Rows
from gui.views.responses import INFO
from gui.views.responses.curves_chart import CurvesChart
from gui.views.responses.payoff_lines import PayoffLines
from gui.widgets.controls import ShortLabel, button, label
from gui.widgets.keys import key_text
from gui.widgets.layouts import Part, empty_page, hidden_when_presenting, horizontal, vertical

_HINT = "Click or drag to try a profile. Edit a payoff, and the curves follow."


class ResponsesView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.responses: Responses | None = None
        self.chart, self.lines = CurvesChart(), [PayoffLines(0), PayoffLines(1)]
        self.sentences, self.why = label(wrap=True), label(role="muted", wrap=True)
        for chart in (self.chart, *self.lines):
            chart.picked.connect(lambda point: self.store.edit_view("responses", point=point))
        hint = ShortLabel("small")
        hint.setText(_HINT)
        pictures = horizontal((self.chart, 8), (vertical(*self.lines), 5))
        self._whole = vertical((pictures, 1), self.sentences, hidden_when_presenting(hint))
        show = partial(self.store.edit, view="equilibria")
        on = button("Show equilibria", "Any game has them.", show, "primary")
        self._empty = empty_page(label("This game is not two by two", "large"), self.why, on)
        self._empty.setContentsMargins(90, 0, 90, 0)
        return [self._whole, self._empty]

    @property
    def _space(self) -> Space | None:
        scenario = self.store.scenario
        return None if why_no_curves(scenario.tree) else space_of(scenario.tree, scenario.counts)

    @property
    def parameters(self) -> tuple[Rows, ...]:
        return self.info.parameters if self._space else ()

    def refresh(self) -> None:
        scenario = self.store.scenario
        why = why_no_curves(scenario.tree)
        self.why.setText(f"{why} The game library ({key_text('Ctrl+G')}) has several that fit.")
        self._whole.setVisible(not why)
        self._empty.setVisible(bool(why))
        self.responses = None
        if not why:
            request = scenario.tree, scenario.counts
            answer = self.results.ask("Finding responses", best_responses, *request, wait=True)
            self.responses = answer.value
        for chart in (self.chart, *self.lines):
            chart.show_responses(self.responses, scenario.responses.point)
        words = "\n".join(map(self.responses.sentence, (0, 1))) if self.responses else "\n"
        self.sentences.setText(words)

    @property
    def profile(self) -> Profile:
        scenario, space = self.store.scenario, self._space
        point = np.array(scenario.responses.point)
        return tuple((space.profiles(point) if space else scenario.tree.uniform()).tolist())

    def with_probability(self, row: int, probability: float) -> Scenario:
        scenario, space = self.store.scenario, self._space
        assert space is not None
        point = dict(zip(space.rows, scenario.responses.point, strict=True)) | {row: probability}
        return scenario.with_view_settings("responses", point=tuple(point.values()))

    def numbers(self) -> Table | None:
        point = self.store.scenario.responses.point
        return response_numbers(self.responses, point) if self.responses else None

    def moment(self, position: int) -> Moment:
        if self._space is None:
            return Moment()
        game = self.store.scenario.tree
        # A tree marks what is best once a move is reached, which the curves do not assume.
        explained = simultaneous_plays(game) is not None
        return Moment.of(game, "The chosen profile", np.array(self.profile), explained)
