"""After a period of a game of numbers: what each number would have paid, and the one chosen."""

from PySide6.QtCore import QPointF

from core.game.formula.values import number_values
from core.teaching.play.number_words import number_text, others_text, others_title
from core.teaching.play.periods import NumberPeriod, PlayedNumbers
from core.teaching.play.screen import points_text
from gui import theme
from gui.plots.axes import Axes, padded
from gui.plots.chart import Chart
from gui.plots.distribution import ActionAxis
from gui.plots.labels import ReadOut


class NumberFeedbackChart(Chart):
    def __init__(self) -> None:
        super().__init__("The payoff of each number")
        self._played: PlayedNumbers | None = None
        self._period: NumberPeriod | None = None

    def show_period(self, played: PlayedNumbers | None, number: int) -> None:
        """No period has the number 0."""
        self._played, self._period = played, None
        if played is None or not number:
            self.show_axes(None)
            return
        game = played.game
        self._period = period = played.periods[number - 1]
        self._payoffs = payoffs = number_values(game).table[:, period.case]
        title = (
            f"Period {number:,}: you chose {number_text(game.numbers[period.own])}, and "
            f"{others_title(game)} was {others_text(game, period.case)}."
        )
        self.setAccessibleDescription(f"{title} You got {points_text(period.points)} points.")
        across = ActionAxis(game).scale("What each number would have paid")
        self.show_axes(Axes(title, across, padded("Points", payoffs, 0.15)))

    def draw(self) -> None:
        assert self._period is not None
        own, colour, scale = self._period.own, theme.player_colour(0), self.ui_scale
        self.line(range(len(self._payoffs)), self._payoffs, theme.MUTED, 1.6)
        if self.is_in_view(own):
            x, y = self.at(own, self._payoffs[own]).toTuple()
            self.page.markers(x, y, 0, colour, 6 * scale)
            text, font = points_text(self._period.points), self.font_of(17, bold=True)
            self.page.text(x, y - 18 * scale, text, font, colour, own / (len(self._payoffs) - 1))

    def read_out(self, point: QPointF) -> ReadOut | None:
        assert self._played is not None
        place = ActionAxis(self._played.game).nearest(self.value_at(point)[0])
        paid = "Points", theme.MUTED, number_text(round(self._payoffs[place], 6))
        return ReadOut(f"Number {self._played.game.row_names[place]}", [paid])
