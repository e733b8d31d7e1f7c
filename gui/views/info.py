"""What a view declares in its folder's `__init__.py`, so that it is known without being loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from core.scenario.scenario import Scenario

Group = Literal["Theory", "Learning", "Data", "Play"]  # of views, in the order of their tabs

# The groups of rows in the parameters panel.
Rows = Literal[
    "rule",  # the rule, its parameters and the seed
    "side by side",  # further rules
    "simulation",  # the start, the population and the periods
    "runs",  # of a rule that draws its actions
    "replay",  # how rules are replayed and scored on data
    "profile",  # sliders for the view's own `profile`
]


def has_synthetic_data(scenario: Scenario) -> bool:
    return scenario.experiment is not None and scenario.experiment.synthetic


@dataclass(frozen=True)
class ViewInfo:
    title: str
    group: Group
    tip: str
    page: str  # of the manual
    key: str = ""  # with Ctrl
    parameters: tuple[Rows, ...] = ()  # with none, the panel is hidden
    data: Literal["unused", "optional", "needed"] = "unused"
    # For a game of numbers: the same view, the one in the folder's `number_view.py`, or none.
    numbers: Literal["same", "own", "none"] = "none"
    clock: str = "Period"  # what the cursor counts; views with one clock share a cursor
    unit: str = ""  # its name on the playback bar, if that is another
    counts_from: int = 1  # the number that the first position is shown as
    is_read: bool = False  # each position has words to read, so playback is slow however long
    is_live: bool = False  # it shows what is not in the scenario, and may use the clicker
    explains_outcomes: bool = False  # under the game, for whoever sees the program first
    needs_width: bool = False  # presented, it leaves no more of it to a crowded tree
    synthetic: Callable[[Scenario], bool] | None = None  # if the open data alone does not decide

    @property
    def shortcut(self) -> str:
        return f"Ctrl+{self.key}" if self.key else ""

    def shows_synthetic(self, scenario: Scenario) -> bool:
        """Whether an exported picture must be marked as synthetic."""
        if self.synthetic:
            return self.synthetic(scenario)
        return self.data != "unused" and has_synthetic_data(scenario)
