"""Planning a study: a design, a rule that plays it, and a rival to tell that rule from."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from core.fitting.planning import Plan, Power, tell_apart
from core.game.kinds import AnyGame
from core.settings import setting_of
from core.tables.planning import power_table
from gui.dialogs.plan_form import DesignForm, RuleForm
from gui.runtime.jobs import Runner
from gui.widgets.banner import Banner
from gui.widgets.controls import ShortLabel, button, label
from gui.widgets.dialog import CoveringDialog
from gui.widgets.layouts import row
from gui.widgets.setting_controls import count_for
from gui.widgets.table import TablePanel

JOB = "plan"
_QUESTION = "Could it tell them apart?"
_INVITATION = (
    "Each rule in turn plays this design many times, and both are ranked on every such study. "
    "You will see how often the true rule wins."
)


class PlanDialog(CoveringDialog):
    file_wanted = Signal()

    def __init__(self, window: QWidget, runner: Runner, game: AnyGame, plan: Plan) -> None:
        super().__init__(window)
        self.setWindowTitle("Plan a study")
        self.game, self._runner, design = game, runner, plan.design
        self.design = DesignForm(game, design)
        self.rule = RuleForm(
            "Rule", "How every subject learns.", game, design.rule, design.settings
        )
        self.rival = RuleForm(
            "Rival", "The rule to tell it from.", game, plan.rival, plan.rival_settings
        )
        self.seed = count_for(setting_of(Plan, "seed"))
        self.studies = count_for(setting_of(Plan, "studies"))
        self.studies.setSuffix(" studies a rule")
        self.design.rows.addRow(label("Seed"), self.seed)
        self.ask = button(_QUESTION, "Generate and rank many studies, or stop that.", self._toggle)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Studies done")
        self.verdict, self.table = label(wrap=True), TablePanel()
        self.error, self.status = Banner(error=True), label(role="muted")
        tip = "One synthetic experiment, played by the rule."
        self.save = button("Save as CSV…", tip, self.file_wanted.emit)
        self.load = button("Open this data", tip, self.accept, "primary")
        self._lay_out()
        for count, value in ((self.seed, plan.seed), (self.studies, plan.studies)):
            count.show_value(value)
            count.valueChanged.connect(self._forget)
        for form in (self.design, self.rule, self.rival):
            form.edited.connect(self._forget)
            form.refused.connect(self.show_error)
        runner.progressed.connect(self._show_progress)
        self.finished.connect(self._stop)
        self._forget()
        self.resize((QSize(980, 620) * self.scale).boundedTo(window.size()))

    def _lay_out(self) -> None:
        forms, whole, game = QHBoxLayout(), QVBoxLayout(self), ShortLabel("small")
        forms.setSpacing(28)
        for form in (self.design, self.rule, self.rival):
            forms.addWidget(form, 1, Qt.AlignmentFlag.AlignTop)
        game.setText(f"Synthetic data for {self.game.title or 'the open game'}")
        close = button("Close", "Stop, and go back to the window (Esc)", self.reject)
        whole.setSpacing(8)
        whole.addLayout(forms)
        whole.addSpacing(6)
        whole.addWidget(row(self.ask, self.studies, self.progress, None))
        for widget in (self.error, self.verdict, self.table):
            whole.addWidget(widget)
        whole.addStretch(1)
        whole.addWidget(row(game, self.status, close, self.save, self.load, stretch=0))
        for push in (self.ask, close, self.save, self.load):
            push.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # so that a click ends the typing

    @property
    def plan(self) -> Plan:
        design = replace(self.design.design, rule=self.rule.name, settings=self.rule.settings)
        rival = self.rival
        return Plan(design, rival.name, rival.settings, self.studies.value(), self.seed.value())

    def show_error(self, error: BaseException) -> None:
        self.error.say(str(error))

    def say(self, news: str) -> None:
        self.error.say("")
        self.status.setText(news)

    def _toggle(self) -> None:
        if JOB in self._runner.running:
            self._stop()
            return
        self._forget()
        self._runner.submit(JOB, "Planning", partial(tell_apart, self.game, self.plan), self._show)
        self._show_progress()

    def _stop(self) -> None:
        self._runner.cancel(JOB)
        self._show_progress()

    def _forget(self) -> None:
        """A result must not stand under another design."""
        self._stop()
        self.say("")
        self._show(None)

    def _show(self, power: Power | None) -> None:
        self.verdict.setText(power.verdict if power else _INVITATION)
        self.verdict.setProperty("role", "heading" if power else "muted")
        self.verdict.style().polish(self.verdict)
        self.table.show_table(power_table(power) if power else None)
        self.table.setVisible(power is not None)

    def _show_progress(self) -> None:
        running, activity = JOB in self._runner.running, self._runner.activity
        self.ask.setText("Stop" if running else _QUESTION)
        self.ask.setAccessibleName(self.ask.text())
        self.progress.setVisible(running)
        if running and activity:
            self.progress.setValue(round(activity.done * self.progress.maximum()))
