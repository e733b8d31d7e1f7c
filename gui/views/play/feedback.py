"""What a subject learns after a period: the outcomes' histogram, the sampled play, the earnings."""

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, Qt
from PySide6.QtGui import QFontMetrics

from core.data.choices import PLAYS_A_PERIOD
from core.game.tree import Game
from core.teaching.play.periods import Period, Played
from core.teaching.play.screen import euros_text, moves_text, points_text
from gui import theme
from gui.game.tree import texts
from gui.plots.axes import Axes, Scale, no_ticks
from gui.plots.chart import Chart
from gui.plots.labels import ReadOut
from gui.theme.drawing import CENTRE, width_of

_SIDE = 178  # the width of the earnings


class FeedbackChart(Chart):
    def __init__(self) -> None:
        super().__init__("Outcomes and earnings")
        self.played: Played | None = None
        self.number, self.role = 0, 0  # no period has the number 0

    @property
    def period(self) -> Period | None:
        return self.played.periods[self.number - 1] if self.played and self.number else None

    def show_period(self, played: Played | None, number: int, role: int) -> None:
        self.played, self.number, self.role = played, number, role
        self.setAccessibleDescription(". ".join(map(", ".join, self.facts())))
        across = Scale("", -0.5, len(played.game.leaves) - 0.5 if played else 0.5, no_ticks, 1)
        up = Scale("", 0, PLAYS_A_PERIOD, no_ticks, zooms=False)
        self.show_axes(Axes("", across, up) if played else None)

    def facts(self) -> list[tuple[str, str, str]]:
        """Each has a title, a figure and a remark."""
        if self.played is None or (period := self.period) is None:
            return []
        game, setup = self.played.game, self.played.session.setup
        leaf, cents = period.sampled_leaf(self.role), setup.cents
        points, total = period.points[self.role], period.totals[self.role]
        paid = "Average of the plays" if setup.pay == "average" else "From the sampled play"
        return [
            ("Sampled play", game.leaf_names[leaf], moves_text(game, leaf)),
            (paid, euros_text(points, cents), f"{points_text(points)} points"),
            ("Total so far", euros_text(total, cents), f"{points_text(total)} points"),
        ]

    def margins(self) -> QMarginsF:
        return QMarginsF(0, 52, _SIDE + 20, 48)

    def draw(self) -> None:
        assert self.played is not None
        area, scale, period = self.area, self.ui_scale, self.period
        title = f"Outcomes of the {PLAYS_A_PERIOD} plays"
        title += f" in period {self.number:,}" if period else " will appear here"
        self.page.text(0, 18 * scale, title, self.font_of(17, bold=True), room=area.width())
        self.page.line((area.left(), area.right()), area.bottom(), theme.ruler(theme.MUTED, scale))
        leaves = list(filter(self.is_in_view, range(len(self.played.game.leaves))))
        width = self.at(1, 0).x() - self.at(0, 0).x()
        self._name_leaves(self.played.game, leaves, width)
        if period:
            self._draw_bars(period, leaves, width)
            self._draw_facts(self.played.game.player_names[self.role])

    def _draw_bars(self, period: Period, leaves: list[int], width: float) -> None:
        scale, colour = self.ui_scale, theme.player_colour(self.role)
        counts, sampled = np.array(period.histogram(self.role)), period.sampled_leaf(self.role)
        x = np.arange(len(counts))
        for some, opacity in ((x != sampled, 0.4), (x == sampled, 1.0)):
            across = x[some] - 0.3, x[some] + 0.3
            self.data.bars(across, (0, counts[some]), theme.faded(colour, opacity))
        bold, small = self.font_of(min(17, 0.62 * width / scale + 1), True), self.font_of(14)
        for leaf in leaves:
            middle, y = (self.at(leaf, counts[leaf]) - QPointF(0, 11 * scale)).toTuple()
            right = self.page.text(middle, y, str(counts[leaf]), bold, align=CENTRE)
            if leaf == sampled and width_of("sampled", small) < width:
                if y < 55 * scale:  # under the title there is room only beside the count
                    self.page.text(right + 5 * scale, y, "sampled", small, theme.MUTED)
                else:
                    self.page.text(middle, y - 17 * scale, "sampled", small, theme.MUTED, CENTRE)

    def _name_leaves(self, game: Game, leaves: list[int], width: float) -> None:
        scale, colour = self.ui_scale, theme.player_colour(self.role)
        font = self.font_of(min(15, max(0.55 * width / scale, 8)))
        payoffs = {leaf: texts.payoffs(game, leaf) for leaf in leaves}
        # Everyone's payoffs where they fit, and otherwise the subject's own.
        whole = all(width_of(", ".join(p), font) < width - 6 * scale for p in payoffs.values())
        for leaf, paid in payoffs.items():
            x, y = self.at(leaf, 0).x(), self.area.bottom() + 14 * scale
            # Long names mostly differ at their ends.
            name = QFontMetrics(font).elidedText(
                game.leaf_names[leaf], Qt.TextElideMode.ElideMiddle, int(width) - 2
            )
            self.page.text(x, y, name, font, align=CENTRE)
            y += 19 * scale
            if not whole:
                self.page.text(x, y, paid[self.role], font, colour, CENTRE, width)
                continue
            x -= width_of(", ".join(paid), font) / 2
            for player, payoff in enumerate(paid):
                text = f"{payoff}, " if player < len(paid) - 1 else payoff
                x = self.page.text(x, y, text, font, theme.player_colour(player))

    def _draw_facts(self, name: str) -> None:
        scale, page, colour = self.ui_scale, self.page, theme.player_colour(self.role)
        left, room, small = self.width() - _SIDE * scale, _SIDE * scale, self.font_of(14)
        page.markers(left + 6 * scale, 18 * scale, self.role, colour, 5 * scale)
        indent = 19 * scale
        page.text(
            left + indent, 18 * scale, name, self.font_of(17, True), colour, room=room - indent
        )
        step = min(60 * scale, (self.height() - 34 * scale) / 3)
        for place, (title, figure, remark) in enumerate(self.facts()):
            y = 44 * scale + place * step
            page.text(left, y, title, small, theme.MUTED, room=room)
            x = (
                page.text(left, y + 21 * scale, figure, self.font_of(22, True), room=room)
                + 8 * scale
            )
            page.text(x, y + 23 * scale, remark, small, theme.MUTED, room=max(self.width() - x, 0))

    def read_out(self, point: QPointF) -> ReadOut | None:
        if self.played is None or (period := self.period) is None:
            return None
        game = self.played.game
        leaf = min(max(round(self.value_at(point)[0]), 0), len(game.leaves) - 1)
        plays = ("Plays", theme.MUTED, str(period.histogram(self.role)[leaf]))
        paid = ("Payoffs", theme.MUTED, ", ".join(texts.payoffs(game, leaf)))
        return ReadOut(game.leaf_names[leaf], [plays, paid])
