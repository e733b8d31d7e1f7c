"""What the hall sees in play and after it: the period, the clock, and what has been revealed."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from core.analysis.marks import Marks
from core.arrays import Floats
from core.game.formula.game import NumberGame
from core.rules.registry import RULES
from core.solve.numbers.equilibria import SymmetricEquilibria
from gui.plots.equilibrium_strip import sets_to_mark, too_many_note
from gui.plots.figure import Figure, Line
from gui.plots.grid import PlotGrid
from gui.plots.legend import Legend
from gui.theme.series import Axis
from gui.views.classroom.class_play import ClassPlay
from gui.views.classroom.follower import ClassState
from gui.views.classroom.joining import AddressLine
from gui.views.classroom.number_plots import NumberPlots
from gui.views.classroom.qr_code import QrCode
from gui.widgets.controls import ShortLabel, label
from gui.widgets.layouts import empty_page, fill, horizontal, one_at_a_time, row, vertical


class PlayPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.period, self.clock = label(role="huge"), label(role="huge")
        self.count = label(role="large")
        self.code, self.address = QrCode(124), AddressLine(18)
        self.code.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.legend, self.grid, self.note = Legend(), PlotGrid(), ShortLabel("small")
        self.held, self._why = label(role="large"), label(role="muted", wrap=True)
        self.numbers = NumberPlots()
        self._plots = vertical(self.legend, (self.grid, 1), (self.numbers, 1), self.note, spacing=0)
        self._pages = one_at_a_time(empty_page(self.held, self._why), self._plots)
        self._drawn: tuple[object, ...] = ()
        words = vertical(row(self.period, None, self.clock), self.count, self.address, spacing=0)
        fill(QVBoxLayout(self), horizontal((words, 1), self.code), (self._pages, 1))

    def show_state(self, state: ClassState, address: str) -> None:
        is_on, left = state.phase == "choosing", state.seconds_left
        time = "" if left is None or state.lost else f"{left // 60}:{left % 60:02}"
        self.clock.setText(f"Paused {time}".strip() if state.is_paused else time)
        students = len(state.students)
        if is_on:
            self.period.setText(f"Period {state.period:,} of {state.periods:,}")
            self.count.setText(f"{len(state.awaited):,} of {students:,} still to choose")
        else:
            self.period.setText("The class has ended")
            who = "1 student" if students == 1 else f"{students:,} students"
            played = "1 period" if state.period == 1 else f"{state.period:,} periods"
            self.count.setText(f"{who}, {played}")
        for part in (self.code, self.address):
            part.show_address(address)
            part.setVisible(is_on)

    def show_nothing(self, heading: str, why: str) -> None:
        self.held.setText(heading)
        self._why.setText(why)
        self._pages.setCurrentIndex(0)

    def _turn_to(
        self, plots: QWidget, asked: object, predicted: dict[str, Floats], equilibria: object
    ) -> bool:
        """Whether they must be drawn anew. The count changes far more often."""
        self._pages.setCurrentWidget(self._plots)
        for each in (self.grid, self.numbers):
            each.setVisible(each is plots)
        asked = asked, list(map(id, predicted.values())), id(equilibria)
        is_new = not self._drawn or asked != self._drawn[0]
        self._drawn = asked, predicted, equilibria
        return is_new

    def show_numbers(
        self,
        game: NumberGame,
        periods: int,
        play: ClassPlay | None,
        predicted: dict[str, Floats],
        found: SymmetricEquilibria | None,
        note: str,
    ) -> None:
        if not self._turn_to(self.numbers, (game, periods, play, note), predicted, found):
            return
        equilibria = [each.points[:, 0] for each in found.components] if found else []
        observed = play.path.play if play else None
        self.numbers.show_play(game, periods, observed, predicted, equilibria)
        solid = "The class's mean" if play else "The class (held back)"
        dashed = RULES[next(iter(predicted))].title if len(predicted) == 1 else "Predicted"
        self.legend.show_key(None, (solid, dashed) if predicted else ())
        if found:
            marked = "Diamonds mark symmetric equilibria." if equilibria else ""
            note = " ".join(filter(None, (note, marked, "" if found.complete else found.note)))
        self.note.setText(note)

    def show_paths(
        self,
        axis: Axis,
        periods: int,
        play: ClassPlay | None,
        rules: tuple[str, ...],
        predicted: dict[str, Floats],
        marks: Marks | None,
        note: str,
    ) -> None:
        """`play` is None while the results are held back."""
        if not self._turn_to(self.grid, (axis, periods, play, rules, note), predicted, marks):
            return
        is_alone = len(rules) < 2

        def figure(rule: str | None) -> Figure:
            lines = [Line(s, play.path.play[:, s.row]) for s in axis.drawn] if play else []
            if rule in predicted:
                lines += [Line(s, predicted[rule][:, s.row], dashed=True) for s in axis.drawn]
                lines = [replace(line, y=_padded(line.y, periods)) for line in lines]
            title = RULES[rule].title if rule and not is_alone else ""
            marked = np.arange(1.0, len(lines[0].y) + 1) if lines else None  # each period's point
            return Figure(title, axis, periods, tuple(lines), marked, 1, is_alone and bool(play))

        dashed = RULES[rules[0]].title if len(rules) == 1 else "Predicted"
        styles = ("The class" if play else "The class (held back)", dashed) if rules else ()
        self.legend.show_key(None if is_alone and play else axis, styles)
        self.grid.show_figures([figure(rule) for rule in rules or [None]], sets_to_mark(marks))
        notes = (note, axis.left_out, marks.note if marks else "", too_many_note(marks))
        self.note.setText(" ".join(filter(None, notes)))


def _padded(values: Floats, periods: int) -> Floats:
    return np.pad(values, (0, periods - len(values)), constant_values=np.nan)
