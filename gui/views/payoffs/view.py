"""The Payoffs view: the feasible set with its Pareto frontier, and the first mover's advantage."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb

from PySide6.QtWidgets import QGridLayout, QWidget

from core.analysis.first_mover import describe_ranges, describe_replies, reply_to, study_first_mover
from core.data.experiment import is_synthetic
from core.errors import InputError, quoted
from core.game.numbers import parse_number
from core.geometry.payoff_space import (
    MOST_SIDE_BY_SIDE,
    EquilibriumPayoffs,
    equilibrium_payoffs,
    observed_payoffs,
    payoff_planes,
)
from core.tables.payoffs import commitment_numbers, plane_numbers
from core.tables.table import Table
from gui import theme
from gui.game.pane import Moment
from gui.plots.key import Key
from gui.views.base import View
from gui.views.payoffs import INFO
from gui.views.payoffs.commitment_chart import CommitmentChart
from gui.views.payoffs.payoff_plane import MOST_TREATMENTS, PayoffPlane, key_entries
from gui.views.shared.data_parts import synthetic_badge
from gui.views.shared.differences import difference_link, is_papers_game
from gui.views.shared.refusing import refusing
from gui.views.shared.requests import STOPPED
from gui.widgets.controls import Choice, ShortLabel, button, label
from gui.widgets.fields import SliderField
from gui.widgets.layouts import (
    Part,
    Switch,
    empty_page,
    hidden_when_presenting,
    one_at_a_time,
    row,
    titled,
    vertical,
)

_MOST_PAIRED_PLAYERS = 20
_JOBS = {payoff_planes.__name__, study_first_mover.__name__}
_PAGES = {
    "space": ("Pareto frontier", "Outcomes, equilibria and observed play, by what they pay."),
    "first-mover": ("First mover", "What follows if the first mover commits to a probability."),
}


class PayoffsView(View):
    info = INFO

    def build(self) -> list[Part]:
        self._edit = partial(self.store.edit_view, "payoffs")
        self.link = difference_link(self, "equilibria")
        self._moment = Moment()
        self.pages = Switch(_PAGES, lambda name: self._edit(shown=name))
        self.pair = Choice("Axes", "The two players whose payoffs are plotted.")
        self.pair.setMinimumContentsLength(18)
        self.pair.chosen.connect(lambda pair: self._edit(pair=pair))
        self._axes = titled("Axes", self.pair)
        self.badge = synthetic_badge()
        self.problem = label("", "muted", wrap=True)
        self._space, self._first_mover = self._space_page(), self._first_mover_page()
        self.way_on = button(
            "Show equilibria", "Any game has them.", lambda: self.store.edit(view="equilibria")
        )
        self._empty = empty_page(label(), self.problem, self.way_on)
        self._stack = one_at_a_time(self._space, self._first_mover, self._empty)
        pages = hidden_when_presenting(*self.pages.values())
        return [row(pages, None, self.badge, hidden_when_presenting(self._axes)), (self._stack, 1)]

    def _space_page(self) -> QWidget:
        self.planes = [PayoffPlane() for _ in range(comb(MOST_SIDE_BY_SIDE, 2))]
        self.key, self.notes = Key("Key to the payoff plot"), label("", "small", wrap=True)
        plots = QWidget()
        self._grid, self._arranged = QGridLayout(plots), 0
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.addWidget(self.key, len(self.planes) // 2, 0, 1, 2)
        for at, plane in enumerate(self.planes):
            self._grid.addWidget(plane, *divmod(at, 2))
        return vertical((plots, 1), self.notes, spacing=6)

    def _arrange(self, count: int) -> None:
        """Two plots a row. The key takes an empty place beside the last, or goes below."""
        if count == self._arranged:
            return
        self._arranged, (rows, odd) = count, divmod(count, 2)
        for at, plane in enumerate(self.planes):
            plane.setVisible(at < count)
            self._grid.setRowStretch(at // 2, int(at // 2 < rows + odd))
            self._grid.setColumnStretch(at % 2, int(at % 2 < count))
        self.key.one_a_line = bool(rows and odd)
        self.key.inset = 40 if self.key.one_a_line else 0  # in line with the plot above
        self._grid.removeWidget(self.key)
        if self.key.one_a_line:
            self._grid.addWidget(self.key, rows, 1)
        else:
            self._grid.addWidget(self.key, len(self.planes) // 2, 0, 1, 2)

    def _first_mover_page(self) -> QWidget:
        self.chart = CommitmentChart()
        self.commitment = SliderField([step / 100 for step in range(101)], "{:.4g}".format)
        self.commitment.entered.connect(self._commit)
        self.chart.picked.connect(lambda probability: self._commit(f"{probability:.2f}"))
        self.reply, self.ranges = ShortLabel("small"), label("", wrap=True)
        slider = titled("Commitment p", self.commitment)
        reply = row(self.reply, hidden_when_presenting(self.link), stretch=0)
        return vertical((self.chart, 1), slider, reply, self.ranges, spacing=6)

    def _commit(self, text: str) -> None:
        with refusing(self.refused):
            self._edit(commitment=_probability(text))
        self.commitment.show_value(float(self.store.scenario.payoffs.commitment))

    def refresh(self) -> None:
        self.link.setVisible(is_papers_game(self.store.scenario))
        shown = self.store.scenario.payoffs.shown
        self.pages.show_value(shown)
        space = shown == "space"
        self._axes.setVisible(space and len(self.store.scenario.tree.players) > 2)
        self.badge.setVisible(False)
        self._moment = Moment()
        problem = self._show_space() if space else self._show_first_mover()
        self.problem.setText(problem)
        self.way_on.setVisible(len(self.store.scenario.game.players) < 2)
        self._stack.setCurrentWidget(
            self._empty if problem else self._space if space else self._first_mover
        )

    def _show_space(self) -> str:
        scenario = self.store.scenario
        game, names = scenario.tree, scenario.tree.player_names
        pairs = list(combinations(range(min(len(names), _MOST_PAIRED_PLAYERS)), 2))
        pair = scenario.payoffs.pair if scenario.payoffs.pair in pairs else None
        self.pair.offer(
            [(None, "Pairs side by side"), *(((a, b), f"{names[a]}, {names[b]}") for a, b in pairs)]
        )
        self.pair.show_value(pair)
        ask = self.results.ask
        answer = ask("Finding the frontier", payoff_planes, game, pair, wait=True)
        planes = answer.value
        if planes is None:
            return answer.problem or self._waiting("Finding the Pareto frontier…")
        found = ask("Finding equilibria", equilibrium_payoffs, game)
        equilibria = found.value or EquilibriumPayoffs((), found.problem)
        experiment = scenario.experiment
        every = (experiment and ask("Averaging payoffs", observed_payoffs, experiment).value) or ()
        if own := dict(scenario.treatment_games):  # the others' points lie in other planes
            every = tuple(seen for seen in every if own[seen.treatment] == game)
        observed = every[:MOST_TREATMENTS]
        self._arrange(len(planes.planes))
        for chart, plane in zip(self.planes, planes.planes, strict=False):
            chart.equilibria, chart.observed = equilibria, observed
            chart.show_plane(game, plane)
        self.key.show_entries(key_entries(planes.planes[0], equilibria, observed))
        self.badge.setVisible(any(is_synthetic(seen.treatment) for seen in observed))
        whom = f" {len(names)} players, drawn or not" if len(names) > 2 else ""
        notes = [
            planes.note
            or "Efficient means that no lottery over plays is better for some and "
            f"as good for all{whom}.",
            equilibria.note,
        ]
        if len(every) > len(observed):
            notes.append(f"The first {MOST_TREATMENTS} treatments are drawn.")
        if not all(seen.matched for seen in observed):
            notes.append("Where matches are unknown, mean choices meet.")
        self.notes.setText(" ".join(filter(None, notes)))
        for seen in every:
            if seen.treatment == scenario.selection.treatment:
                caption = f"Mean play in {seen.treatment or 'the data'}"
                self._moment = Moment(caption, seen.play, seen.outcomes)
        return ""

    def _show_first_mover(self) -> str:
        scenario, ask = self.store.scenario, self.results.ask
        game, counts, probability = scenario.tree, scenario.counts, scenario.payoffs.commitment
        replying = ask("Finding replies", reply_to, game, counts, probability, wait=True)
        answer = ask("Trying commitments", study_first_mover, game, counts)
        study = answer.value
        if study is None:
            return answer.problem or self._waiting("Finding the replies to each commitment…")
        # A slow reply may stand in for a moment, but never one from another game.
        now = replying.value or replying.older
        now = now if now and now.game == game else None
        index = game.row_infoset[study.row]
        player, action = game.infosets[index].player, study.row - game.rows[index].start
        mover, name = game.player_names[player], game.infosets[index].names[action]
        title = f"p, the probability of {name} that {mover} commits to"
        self.chart.show_study(study, now, self.axis_for("payoffs").drawn, title)
        self.commitment.describe("Commitment", f"{title}.", theme.player_colour(player))
        self.commitment.show_value(float(probability))
        self.ranges.setText(describe_ranges(study))
        self.reply.setText(describe_replies(mover, now) if now else replying.problem)
        if now:
            caption = f"{mover} commits to p = {float(now.probability):.4g}; the others reply"
            self._moment = Moment(caption, now.profile, now.outcomes, explained=True)
        return ""

    def _waiting(self, text: str) -> str:
        return STOPPED if self.results.stopped & _JOBS else text

    def numbers(self) -> Table | None:
        page, first = self._stack.currentWidget(), self.planes[0]
        if page is self._space:
            planes = [chart.plane for chart in self.planes[: self._arranged] if chart.plane]
            return plane_numbers(planes, first.equilibria, first.observed)
        if page is self._first_mover and self.chart.study:
            players = self.axis_for("payoffs").rows
            return commitment_numbers(self.chart.study, self.chart.now, players)
        return None

    def moment(self, position: int) -> Moment:
        return replace(self._moment, named=self._stack.currentWidget() is self._space)


def _probability(text: str) -> Fraction:
    probability = parse_number(text, "Commitment")
    if not 0 <= probability <= 1:
        raise InputError(f"Commitment: {quoted(text)} is not a probability from 0 to 1.")
    return probability
