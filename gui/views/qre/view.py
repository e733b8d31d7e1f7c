"""The QRE view: the principal branch, and its point at a chosen lambda on the tree."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from core.analysis.incentives import MOST_NODES, ex_ante_incentives
from core.analysis.published import published_for
from core.tables.qre import branch_numbers
from core.tables.table import Table
from gui.game.pane import Moment
from gui.game.tree.markup import Markup
from gui.plots.equilibrium_strip import sets_to_mark, too_many_note
from gui.views.qre.branch_view import BranchView
from gui.views.qre.qre_chart import Estimate, QreChart
from gui.views.shared.requests import ask_for_marks


class QreView(BranchView):
    def _pictures(self) -> QWidget:
        self.chart = QreChart()
        self.chart.picked.connect(self._pick)
        return self.chart

    def _pick(self, lam: float, probability: float) -> None:
        """Where the branch folds, the point with a line nearest to the pointer."""
        branch, drawn = self.chart.branch, self.axis_for().drawn
        distances = [
            min((abs(profile[series.row] - probability) for series in drawn), default=0.0)
            for profile in (branch.crossings(lam) if branch else ())
        ]
        self._edit(lam=lam, crossing=distances.index(min(distances)) if distances else 0)

    def _show_branch(self, problem: str) -> list[str]:
        scenario, chart, axis = self.store.scenario, self.chart, self.axis_for()
        marks, published = ask_for_marks(self.results, scenario.tree), self._published()
        chart.show_branch(self.branch, axis, sets_to_mark(marks), self.lambda_scale)
        chart.lam, chart.profile, chart.problem = scenario.qre.lam, self.point, problem
        chart.estimates = self.estimates = (*published, *self.estimates)
        chart.flag_rows = len(published) + (scenario.experiment is not None)
        return [axis.left_out, too_many_note(marks), marks.note if marks else ""]

    def _published(self) -> list[Estimate]:
        """The paper's estimates are for the strategic form."""
        paper = published_for(self.store.scenario.tree)
        if paper is None or self.store.scenario.qre.form != "strategic":
            return []
        return [
            Estimate(f"{found['lambda']:.2f} {found['treatment']} (paper)", found["lambda"])
            for found in paper.tables["lambda"].rows
            if found["periods"] == "all"
        ]

    def numbers(self) -> Table | None:
        if self.branch is None:
            return None
        rows, chart = self.axis_for().rows, self.chart
        end, chosen = chart.lambda_scale.end, (chart.lam, chart.profile)
        return branch_numbers(self.branch, rows, end, chosen, chart.marks, self._flags())

    def moment(self, position: int) -> Moment:
        if self.branch is None:
            return Moment()
        if self.point is None:
            return Moment(f"The branch has no point {self._where}")
        caption = f"Quantal response {self._where}, {self.branch.form} form"
        game = self.store.scenario.tree
        moment = Moment.of(game, caption, self.point, explained=True)
        if self.branch.form == "agent" or len(game.nodes) > MOST_NODES:
            return moment
        return replace(moment, markup=Markup(incentives=ex_ante_incentives(game, self.point)))
