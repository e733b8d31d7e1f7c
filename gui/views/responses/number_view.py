"""The Best responses view for a game of numbers."""

import numpy as np

from core.game.formula.game import NumberGame
from core.geometry.best_replies import Replies, ReplyCurve, replies_to, reply_curve, reply_sentences
from core.simulate.population import Profile
from core.tables.responses import reply_numbers
from core.tables.table import Table
from gui.game.pane import Moment
from gui.plots.reply_charts import ReplyCurveChart, ValuesChart
from gui.views.base import View
from gui.views.responses import INFO
from gui.widgets.controls import ShortLabel
from gui.widgets.layouts import Part, hidden_when_presenting, horizontal

_HINT = "Click or drag on the curve to let all the others pick a number, or draw their mixture."


class ResponsesNumberView(View):
    info = INFO

    def build(self) -> list[Part]:
        self.curve: ReplyCurve | None = None
        self.replies: Replies | None = None
        self.chart, self.values = ReplyCurveChart(), ValuesChart()
        self.sentences, hint = [ShortLabel("small"), ShortLabel("small")], ShortLabel("small")
        self.sentences[1].set_lines(2)
        hint.setText(_HINT)
        self.chart.picked.connect(self._let_all_pick)
        pictures = horizontal((self.chart, 7), (self.values, 6))
        return [(pictures, 1), *self.sentences, hidden_when_presenting(hint)]

    def _let_all_pick(self, place: int) -> None:
        self.store.set(self.with_profile(np.eye(self.store.scenario.game.action_count)[place]))

    @property
    def profile(self) -> Profile:
        scenario = self.store.scenario
        return scenario.equilibria.profile or tuple(scenario.game.uniform().tolist())

    def refresh(self) -> None:
        game = self.store.scenario.game
        assert isinstance(game, NumberGame)
        curve = self.results.ask("Finding responses", reply_curve, game, wait=True, banner=True)
        self.curve, self.replies = curve.value, None
        if self.curve:
            found = self.results.ask("Finding values", replies_to, game, self.profile, wait=True)
            shown = found.value or found.older
            self.replies = shown if shown and shown.game == game else None
        self.chart.show_curve(self.curve)
        self.values.show_replies(self.replies)
        words = (
            reply_sentences(self.curve, self.replies) if self.curve and self.replies else ("", "")
        )
        for line, chart, text in zip(self.sentences, (self.chart, self.values), words, strict=True):
            line.setText(text)
            chart.setAccessibleDescription(text)

    def numbers(self) -> Table | None:
        return reply_numbers(self.curve, self.replies) if self.curve and self.replies else None

    def moment(self, position: int) -> Moment:
        return Moment("The chosen mixture", np.array(self.profile))
