"""For a game of numbers: the best-reply curve, and each number's value against a mixture."""

import numpy as np
from PySide6.QtCore import QPointF, Signal

from core.game.formula.game import NumberGame
from core.game.formula.places import numbers_text
from core.geometry.best_replies import Replies, ReplyCurve, runs_of
from gui import theme
from gui.plots.axes import Axes, Scale, numbers, tick_text, whole_numbers
from gui.plots.chart import Chart
from gui.plots.labels import ReadOut, number_text
from gui.theme.series import dot

_PAD, _JUMP = 0.04, 0.1  # of the range
_MOST_MARKED = 45


def _number_scale(title: str, game: NumberGame, is_own: bool = True) -> Scale:
    low, high = game.numbers[[0, -1]].tolist()
    is_whole = not (game.numbers % 1).any() and (is_own or game.grid.count > 2)
    ticks = whole_numbers if is_whole else numbers
    return Scale(title, low - _PAD * (high - low), high + _PAD * (high - low), ticks)


class ReplyCurveChart(Chart):
    picked = Signal(int)  # a place on the grid

    def __init__(self) -> None:
        super().__init__("Best-reply curve", "Click or drag to let all the others pick a number.")
        self.curve: ReplyCurve

    def show_curve(self, curve: ReplyCurve | None) -> None:
        if curve is None:
            self.show_axes(None)
        elif self.axes is None or curve is not self.curve:
            self.curve = curve
            across = _number_scale(curve.title, curve.game, is_own=False)
            self.show_axes(Axes("Best reply", across, _number_scale("Own number", curve.game)))

    def draw(self) -> None:
        """The line breaks at a jump, or it would cross the diagonal where no equilibrium is."""
        curve, own, colour = self.curve, self.curve.game.numbers, theme.player_colour(0)
        self.line(own[[0, -1]], own[[0, -1]], theme.DISABLED, 1.2)
        x, count = curve.statistic, len(own)
        lowest, highest = curve.best.argmax(axis=0), count - 1 - curve.best[::-1].argmax(axis=0)
        for places in (lowest, highest) if (lowest != highest).any() else (lowest,):
            jumps = np.flatnonzero(abs(np.diff(places)) > max(_JUMP * count, 1)) + 1
            self.line(
                np.insert(x, jumps, np.nan), np.insert(own[places], jumps, np.nan), colour, 2.4
            )
        runs = [(at, *run) for at, best in enumerate(curve.best.T) for run in runs_of(best)]
        points, firsts, lasts = np.array(runs).T
        tied, pen = firsts != lasts, theme.pen(colour, 2.4 * theme.line_scale(self))
        ends = own[np.array([firsts[tied], lasts[tied]]).T]
        self.data.line(x[points[tied]].repeat(2), ends.ravel(), pen, pairs=True)
        radius = 4 if len(x) <= _MOST_MARKED else 1.8
        for places in (firsts, lasts) if tied.any() else (firsts,):
            self.markers(x[points], own[places], dot(colour), radius)
        met = own[curve.equilibria]
        radius = 6.5 if len(met) <= _MOST_MARKED / 2 else 3
        self.markers(met, met, dot(theme.PAPER), radius + 1.5)
        self.markers(met, met, dot(theme.INK), radius)

    def pick(self, point: QPointF) -> None:
        self.picked.emit(int(abs(self.curve.game.numbers - self.value_at(point)[0]).argmin()))

    def read_out(self, point: QPointF) -> ReadOut | None:
        curve, colour = self.curve, theme.player_colour(0)
        at = abs(curve.statistic - self.value_at(point)[0]).argmin()
        rows = [("Best reply", colour, numbers_text(curve.game, np.flatnonzero(curve.best[:, at])))]
        rows.append(("Pays", theme.MUTED, number_text(curve.paid[at])))
        return ReadOut(f"{curve.title}: {tick_text(round(curve.statistic[at], 4))}", rows)


class ValuesChart(Chart):
    has_baseline = True

    def __init__(self) -> None:
        super().__init__("Values", "What each number pays against the mixture. The best is filled.")
        self.replies: Replies

    def show_replies(self, replies: Replies | None) -> None:
        if replies is None:
            self.show_axes(None)
            return
        self.replies = replies
        low, high = float(replies.values.min()), float(replies.values.max())
        pad = max(abs(high), 1.0) if replies.best.all() else 0.08 * (high - low)
        up = Scale("Payoff", low - pad, high + pad)
        self.show_axes(Axes("Against the mixture", _number_scale("Own number", replies.game), up))

    def draw(self) -> None:
        replies, own, colour = self.replies, self.replies.game.numbers, theme.player_colour(0)
        self.line(own, replies.values, colour, 2.4)
        if len(own) <= _MOST_MARKED:
            worse = ~replies.best
            self.markers(own[worse], replies.values[worse], dot(colour), 3.4, hollow=True)
        radius = 6 if replies.best.sum() <= _MOST_MARKED / 2 else 3
        self.markers(own[replies.best], replies.values[replies.best], dot(colour), radius)

    def read_out(self, point: QPointF) -> ReadOut | None:
        replies = self.replies
        at = abs(replies.game.numbers - self.value_at(point)[0]).argmin()
        rows = [("Expected payoff", theme.player_colour(0), number_text(replies.values[at]))]
        rows.append(("Share of the mixture", theme.MUTED, number_text(replies.mixture[at])))
        return ReadOut(f"Number {replies.game.row_names[at]}", rows)
