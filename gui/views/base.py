"""What the window asks of a view."""

from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.arrays import Floats
from core.scenario.scenario import Scenario
from core.simulate.paths import Measure
from core.simulate.population import Profile
from core.tables.table import Table
from gui.game.pane import Moment
from gui.plots.area import PlotArea, signals
from gui.state.results import Results
from gui.state.store import Store
from gui.theme.series import Axis, axis_of
from gui.views.info import Rows, ViewInfo
from gui.widgets.layouts import HIDDEN_WHEN_PRESENTING, Part, fill


class View(QWidget):
    """A view keeps no state of its own: `refresh` draws the scenario and the results."""

    info: ClassVar[ViewInfo]

    cursor_picked = Signal(int)
    cursor_held = Signal()  # playback should pause
    zoomed = Signal()
    failed = Signal(object)  # an InputError for the banner
    refused = Signal(object)  # the error in a typed value, or None once a good one follows
    files_wanted = Signal()
    sample_wanted = Signal()
    manual_wanted = Signal(str)  # a page, and perhaps a heading

    def __init__(self, store: Store, results: Results) -> None:
        super().__init__()
        self.store, self.results = store, results
        self.body = QVBoxLayout(self)
        fill(self.body, *self.build())
        self.body.setContentsMargins(0, 2, 0, 0)
        signals.zoomed.connect(self.zoomed)

    def build(self) -> list[Part]:
        """Makes the view's widgets, and returns its parts from top to bottom."""
        raise NotImplementedError

    @property
    def parameters(self) -> tuple[Rows, ...]:
        """The groups of rows that the panel shows now."""
        return self.info.parameters

    def axis_for(self, measure: Measure = "probabilities") -> Axis:
        return axis_of(self.store.scenario.game, self.store.scenario.counts, measure)

    def refresh(self) -> None:
        """Called after every edit and every result while the view is open, so keep it quick."""

    @property
    def length(self) -> int:
        """The cursor's positions, from 1. With none, the playback bar is off."""
        return 0

    def position_text(self, position: int) -> str:
        unit, shift = self.info.unit or self.info.clock, self.info.counts_from - 1
        return f"{unit} {position + shift:,} of {self.length + shift:,}"

    @property
    def profile(self) -> Profile:
        """What the sliders of the parameters panel show."""
        return self.store.scenario.edited_start

    def with_probability(self, row: int, probability: float) -> Scenario:
        """The scenario after one of those sliders has moved."""
        return self.store.scenario.with_start(row, probability)

    def with_profile(self, profile: Floats) -> Scenario:
        """The same for a mixture that was drawn there: the start, or the profile under study."""
        scenario = self.store.scenario
        if "profile" not in self.parameters:
            return scenario.with_start_profile(profile)
        studied = tuple(profile.tolist())
        return scenario.with_view_settings("equilibria", profile=studied, picked_set=None)

    def set_presenting(self, presenting: bool) -> None:
        for widget in self.findChildren(QWidget, HIDDEN_WHEN_PRESENTING):
            widget.setHidden(presenting)

    def take_keyboard(self) -> None:
        """Focuses the field in which the view awaits an answer, if there is one."""

    def take_clicker(self, by: int) -> bool:
        """Page Down is 1 and Page Up is -1. If false, the press goes to the lesson."""
        return False

    @property
    def shows_synthetic(self) -> bool:
        return self.info.shows_synthetic(self.store.scenario)

    def show_cursor(self, position: int) -> None:
        """Moves the cursor without redrawing the rest."""

    def numbers(self) -> Table | None:
        """What is plotted now, if anything."""
        return None

    def moment(self, position: int) -> Moment:
        """What the tree shows."""
        return Moment()

    @property
    def is_zoomed(self) -> bool:
        return any(c.is_zoomed and c.isVisibleTo(self) for c in self.findChildren(PlotArea))

    def reset_zoom(self) -> None:
        for each in self.findChildren(PlotArea):
            each.reset_zoom()
