"""The Analysis view: each table as a picture and in numbers, beside the published one."""

from core.analysis.observed import periods_title
from core.analysis.published import published_for
from core.data.experiment import Experiment, is_synthetic
from core.scenario.requests import request_of
from core.tables.analysis.catalogue import analyse, observed_play, tables_for
from core.tables.analysis.findings import Finding, picture_numbers
from core.tables.analysis.printed import is_published, published_table
from core.tables.table import Table
from gui.game.pane import Moment
from gui.state.results import Answer
from gui.views.analysis import INFO
from gui.views.analysis.pickers import AnalysisPickers
from gui.views.analysis.stage import AnalysisStage
from gui.views.base import View
from gui.views.shared.data_parts import data_buttons
from gui.views.shared.differences import difference_link
from gui.views.shared.requests import STOPPED
from gui.widgets.banner import Banner
from gui.widgets.controls import ShortLabel, label
from gui.widgets.layouts import Part, empty_page, hidden_when_presenting, row


class AnalysisView(View):
    info = INFO

    def build(self) -> list[Part]:
        self._moment = Moment()
        self._averaged: Experiment | None = None  # whose play the moment shows
        self.pickers = AnalysisPickers(self.store)
        self.notice, self.stage = Banner(), AnalysisStage()
        self.status, self.difference = ShortLabel("small"), difference_link(self, "msd")
        self._offers = row(*data_buttons(self, "link", "link"))
        self._foot = row(self.status, self._offers, self.difference, stretch=0)
        self._need, self._why = label("", "large"), label("", "muted", True)
        self.open_button, self.sample_button = buttons = data_buttons(self)
        self.invitation = empty_page(self._need, self._why, *buttons)
        return [
            hidden_when_presenting(self.pickers),
            self.notice,
            (self.stage, 1),
            (self.invitation, 1),
            hidden_when_presenting(self._foot),
        ]

    def set_presenting(self, presenting: bool) -> None:
        super().set_presenting(presenting)
        self.stage.show_tables(not presenting)

    def refresh(self) -> None:
        scenario = self.store.scenario
        request, name = request_of(scenario), scenario.analysis.table
        printed = is_published(scenario.game, name)
        self.pickers.refresh()
        own: Answer[Finding] = Answer()
        paper: Answer[Finding] = Answer()
        self._follow_play()
        asked_for = {}
        if printed and not (request and scenario.analysis.published == "hidden"):
            conditions = request is None or bool(request.by or request.level)
            asked = scenario.game, name, self._published_treatment(), conditions, scenario.counts
            paper = self.results.ask("Reading the paper", published_table, *asked, wait=True)
            asked_for[published_table.__name__] = paper
        if request:  # last, since other answers can change while one is waited for
            own = self.results.ask("Analysing", analyse, request)
            asked_for[analyse.__name__] = own
        awaited = {job for job, got in asked_for.items() if not (got.value or got.problem)}
        if awaited & self.results.stopped:
            self.stage.say(STOPPED)
        elif awaited:
            self.stage.say_soon("Analysing…")
        else:
            self.stage.show_findings(own.value, paper.value)
        self.notice.say(own.problem)
        empty = request is None and not printed
        self.invitation.setVisible(empty)
        self.stage.setVisible(not empty)
        self._offers.setVisible(request is None)
        self.difference.setVisible(printed and name in ("msd", "rules"))
        self._foot.setVisible(printed and (request is None or name in ("msd", "rules")))
        self.status.setText("" if request else "Open data to see your own numbers beside these.")
        self._need.setText(f"{tables_for(scenario.game)[name].title} needs data")
        self._why.setText(
            "The paper prints no numbers for this, and its raw data is not public."
            if published_for(scenario.game)
            else "The published numbers belong to a game with other moves or payoffs."
        )

    def _published_treatment(self) -> str | None:
        scenario = self.store.scenario
        settings, request = scenario.analysis, request_of(scenario)
        paper = published_for(scenario.game)
        if paper is None:
            return None
        if settings.published == "one" and settings.published_treatment in paper.treatments:
            return settings.published_treatment
        if settings.published != "alike" or request is None or request.treatment is None:
            return None
        own = request.treatment.casefold()
        return max(
            paper.treatments, key=lambda t: sum(w in own for w in t.replace("-", " ").split())
        )

    def _follow_play(self) -> None:
        request = request_of(self.store.scenario)
        if request is None or request.experiment is not self._averaged:
            self._moment, self._averaged = Moment(), request.experiment if request else None
        if request is None:
            return
        experiment, treatment = request.experiment, request.treatment
        asked = experiment, treatment, request.level, request.periods
        answer = self.results.ask("Averaging", observed_play, *asked)
        if not (answer.value or answer.older):
            self._moment = Moment()
        elif mean := answer.value:
            synthetic = is_synthetic(treatment) if treatment else experiment.synthetic
            kind = "Synthetic data" if synthetic else "Observed play"
            self._moment = Moment(
                f"{kind}, mean of the groups, {periods_title(request.periods)}", *mean
            )

    def numbers(self) -> Table | None:
        own, paper = self.stage.findings
        return picture_numbers(own, paper) if own or paper else None

    def moment(self, position: int) -> Moment:
        return self._moment
