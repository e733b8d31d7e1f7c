"""QRE for a game of numbers: the distribution along lambda, and at the chosen lambda."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from core.arrays import Floats
from core.solve.qre import Branch
from core.tables.qre import branch_numbers
from core.tables.table import Table
from gui import theme
from gui.game.pane import Moment
from gui.plots.distribution import ActionAxis, Distribution
from gui.plots.heat_map import Heat, HeatMap
from gui.plots.histogram import Histogram
from gui.plots.labels import ReadOut
from gui.views.qre.branch_view import BranchView, lambda_text
from gui.views.qre.qre_chart import Estimate, LambdaScale
from gui.views.shared.observed import observed
from gui.widgets.controls import label
from gui.widgets.layouts import vertical

_PLACES = np.linspace(0, 1, 401)


def _first_reached(branch: Branch, scale: LambdaScale) -> Floats:
    """The profiles at `_PLACES`. A part of the branch that folds back is left out."""
    first = branch.lambdas >= np.maximum.accumulate(branch.lambdas)
    known, wanted = branch.lambdas[first], [scale.lam(place) for place in _PLACES]
    beyond = np.nan if branch.limit is None else None
    return np.array(
        [np.interp(wanted, known, row, right=beyond) for row in branch.profiles[:, first]]
    )


class BranchMap(HeatMap):
    """Its `x` is a place on the scale of lambda."""

    def __init__(self) -> None:
        super().__init__("The quantal response distribution along lambda")
        self.lambda_scale = LambdaScale(1.0)
        self.estimates: tuple[Estimate, ...] = ()

    def draw(self) -> None:
        super().draw()
        for estimate in self.estimates:
            x, area = self.at(self.lambda_scale.place(estimate.lam), 0).x(), self.area
            if estimate.lam <= self.lambda_scale.end and area.left() <= x <= area.right():
                self.page.line(
                    x, (area.top(), area.bottom()), theme.ruler(theme.INK, self.ui_scale)
                )
                gap, font = 5 * self.ui_scale, self.font_of(14, bold=True)
                is_left = x < area.center().x()
                at = x + (gap if is_left else -gap), area.top() + 2 * gap
                self.page.text(*at, estimate.label, font, theme.INK, 0.0 if is_left else 1.0)

    def read_out(self, point: QPointF) -> ReadOut | None:
        lam = self.lambda_scale.lam(self.heat.x[self._point_at(point)])
        found = super().read_out(point)
        return found and replace(found, title=f"Lambda {lam:.4g}")


class QreNumberView(BranchView):
    def _pictures(self) -> QWidget:
        self.map, self.histogram = BranchMap(), Histogram("The distribution at this lambda")
        self.map.picked.connect(self._pick)
        for form in self.forms.values():
            form.hide()  # everyone moves once, so the two are the same
        self.problem = label(wrap=True)
        return vertical(self.problem, (self.map, 3), (self.histogram, 2))

    def _pick(self, place: float) -> None:
        self._edit(lam=float(f"{self.lambda_scale.lam(place):.3g}"), crossing=0)

    def _show_branch(self, problem: str) -> list[str]:
        scenario, branch, scale = self.store.scenario, self.branch, self.lambda_scale
        self.problem.setText(problem)
        self.problem.setVisible(branch is None)
        if self.point is None:
            self.histogram.show_axes(None)
        if branch is None:
            self.map.show_heat(None)
            return []
        actions, lam = ActionAxis(scenario.game), scenario.qre.lam
        if scale != self.map.lambda_scale and self.map.is_zoomed:
            self.map.reset_zoom()
        self.map.lambda_scale, self.map.estimates = scale, self.estimates
        along = Distribution("Quantal response", _first_reached(branch, scale))
        limit = [] if branch.limit is None else [branch.limit.round(6)]
        self.map.show_heat(
            Heat(along.label, actions, scale.across, _PLACES, along, equilibria=limit)
        )
        self.map.show_cursor(scale.place(lam))
        if self.point is not None:
            data = observed(self)
            shown = [*data, Distribution(along.label, self.point, dashed=bool(data))]
            self.histogram.show_distributions(f"At lambda {lambda_text(lam)}", actions, shown)
        return ["Diamonds mark that limit."] if limit else []

    def numbers(self) -> Table | None:
        if self.branch is None:
            return None
        rows = range(self.branch.game.action_count)
        chosen = self.store.scenario.qre.lam, self.point
        return branch_numbers(self.branch, rows, self.lambda_scale.end, chosen, (), self._flags())

    def moment(self, position: int) -> Moment:
        if self.point is None:
            return Moment(f"The branch has no point {self._where}" if self.branch else "")
        return Moment(f"Quantal response {self._where}", self.point)
