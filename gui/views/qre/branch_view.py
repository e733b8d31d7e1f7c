"""What QRE has for both kinds of game: the branch, the chosen lambda, and its estimate."""

from functools import partial
from math import inf, isnan

from PySide6.QtWidgets import QWidget

from core.arrays import Floats
from core.fitting.qre_fit import LambdaFit, fit_treatment
from core.game.tree import Game
from core.solve.qre import Branch, parse_lambda, trace_branch
from core.solve.qre_equations import Form
from gui.views.base import View
from gui.views.info import has_synthetic_data
from gui.views.qre import INFO
from gui.views.qre.qre_chart import Estimate, LambdaScale, scale_for
from gui.views.shared.differences import difference_link, is_papers_game
from gui.views.shared.refusing import refusing
from gui.widgets.controls import ShortLabel, button, label, toggle
from gui.widgets.fields import SliderField
from gui.widgets.layouts import Part, Switch, hidden_when_presenting, row

_STOPS = 200
_FORMS: dict[Form, tuple[str, str]] = {
    "strategic": ("Strategic", "Logit on payoffs in the whole game (ex ante), as in the paper."),
    "agent": ("Agent", "Logit on payoffs given that the move comes up (conditional)."),
}


def lambda_text(lam: float) -> str:
    return "∞" if lam == inf else f"{lam:.10g}"


class BranchView(View):
    info = INFO

    def build(self) -> list[Part]:
        self._edit = partial(self.store.edit_view, "qre")
        self.branch: Branch | None = None
        self.point: Floats | None = None  # at the chosen lambda
        self.estimates: tuple[Estimate, ...] = ()
        self.lambda_scale = LambdaScale(1.0)
        self.caption, self.fitted = ShortLabel("small"), ShortLabel("small")
        self.forms = Switch(_FORMS, lambda form: self._edit(form=form, crossing=0))
        self.logarithmic = toggle(
            "Log scale", "Show lambda on a logarithmic scale.", self._switch_scale
        )
        self.lam = SliderField((0.0, inf), lambda_text)
        self.lam.describe(
            "Lambda", "How sharply players respond to payoffs: 0 is at random, and inf the limit."
        )
        self.turn = button(
            "Next point", "The branch folds. Go to its next point at this lambda.", self._turn
        )
        self.way_on = button(
            "Use the agent form", _FORMS["agent"][1], lambda: self._edit(form="agent", crossing=0)
        )
        forms = hidden_when_presenting(*self.forms.values())
        tools = (forms, label("  Lambda"), self.lam, hidden_when_presenting(self.logarithmic))
        self.link = difference_link(self, "qre")
        self.lam.entered.connect(self._enter)
        return [
            row(*tools, self.way_on, stretch=2),
            (self._pictures(), 1),
            self.fitted,
            hidden_when_presenting(row(self.caption, self.turn, self.link, stretch=0)),
        ]

    def _pictures(self) -> QWidget:
        raise NotImplementedError

    def _switch_scale(self) -> None:
        self._edit(logarithmic=not self.store.scenario.qre.logarithmic)

    def _enter(self, text: str) -> None:
        with refusing(self.refused):
            self._edit(lam=parse_lambda(text), crossing=0)
        self.refresh()  # the field shows the value in force

    def _turn(self) -> None:
        at, points = self._chosen()
        self._edit(crossing=(at + 1) % len(points))

    def _chosen(self) -> tuple[int, list[Floats]]:
        settings, branch = self.store.scenario.qre, self.branch
        points = branch.crossings(settings.lam) if branch else []
        return min(settings.crossing, len(points) - 1), points

    def refresh(self) -> None:
        game, settings = self.store.scenario.game, self.store.scenario.qre
        request = game, settings.form
        answer = self.results.ask("Tracing the branch", trace_branch, *request, name="qre")
        older = answer.older
        # After a payoff edit, the last branch stands in for a moment.
        self.branch = branch = answer.value or (
            older if older and older.game.rows == game.rows else None
        )
        self.lambda_scale = scale_for(branch, settings.logarithmic) if branch else LambdaScale(10.0)
        at, points = self._chosen()
        self.point, self.estimates = points[at] if points else None, tuple(self._fit(answer.value))
        self.turn.setVisible(len(points) > 1)
        self.link.setVisible(is_papers_game(self.store.scenario))
        has_other_form = isinstance(game, Game) and bool(game.infosets) and settings.form != "agent"
        self.way_on.setVisible(bool(answer.problem) and has_other_form)
        self._show_controls(self.lambda_scale)
        waiting = "The tracing was stopped." if "qre" in self.results.stopped else "Tracing…"
        folds = f"The branch folds: this is point {at + 1} of {len(points)} at this lambda."
        notes = [folds if len(points) > 1 else "", branch.ended if branch else ""]
        notes = list(filter(None, (*notes, *self._show_branch(answer.problem or waiting))))
        if branch is not None and len(notes) == 1:
            notes.append("Drag in the plot to pick a lambda.")
        self.caption.setText(" ".join(notes))

    def _show_branch(self, problem: str) -> list[str]:
        """Draws it, or the problem if there is none to draw. Returns notes on the picture."""
        raise NotImplementedError

    def _show_controls(self, scale: LambdaScale) -> None:
        settings = self.store.scenario.qre
        self.forms.show_value(settings.form)
        self.logarithmic.setChecked(settings.logarithmic)
        along_the_plot = (float(f"{scale.lam(at / _STOPS):.4g}") for at in range(_STOPS + 1))
        self.lam.set_stops((*along_the_plot, inf))
        self.lam.show_value(settings.lam)

    def _fit(self, branch: Branch | None) -> list[Estimate]:
        scenario = self.store.scenario
        experiment, selection = scenario.experiment, scenario.selection
        self.fitted.setVisible(experiment is not None)
        self.fitted.setText("")
        if experiment is None or branch is None:
            return []
        request = (branch, experiment, selection.treatment, selection.level, scenario.seed)
        answer = self.results.ask("Estimating lambda", fit_treatment, *request)
        if (fit := answer.value) is None:
            self.fitted.setText(answer.problem)
            return []
        whose = "synthetic data" if experiment.synthetic else "your data"
        level = " is ".join(selection.level or ())
        name = ", ".join(filter(None, (selection.treatment or experiment.name, level)))
        self.fitted.setText(f"{name}: {_summary(fit)}")
        if isnan(fit.estimate):
            return []
        return [
            Estimate(f"{_rounded(fit.estimate)} {whose}", fit.estimate, fit.low, fit.high, True)
        ]

    def _flags(self) -> list[tuple[str, float, float, float, bool]]:
        synthetic = has_synthetic_data(self.store.scenario)
        return [(e.label, e.lam, e.low, e.high, e.own and synthetic) for e in self.estimates]

    @property
    def _where(self) -> str:
        lam = self.store.scenario.qre.lam
        return "in the limit" if lam == inf else f"at lambda {lambda_text(lam)}"


def _rounded(lam: float) -> str:
    return lambda_text(float(f"{lam:.3g}"))


def _summary(fit: LambdaFit) -> str:
    if isnan(fit.estimate):
        return fit.note
    text = f"lambda {_rounded(fit.estimate)} by maximum likelihood"
    if not isnan(fit.low):
        text += f", 95% interval {_rounded(fit.low)} to {_rounded(fit.high)} ({fit.groups} groups)"
    return f"{text}. {fit.note}".strip()
