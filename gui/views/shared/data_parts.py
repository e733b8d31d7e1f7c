"""What the views of an experiment share: the page without data, the pickers and the badge."""

from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from gui.views.base import View
from gui.widgets.controls import Choice, button, label, sample_button
from gui.widgets.layouts import Part, empty_page, one_at_a_time

_FORMAT = (
    "The file has a row for each subject and period, with the columns\n"
    "treatment, group, period, subject, role, match and choice."
)


def data_buttons(view: View, open_role: str = "primary", role: str = "") -> tuple[QWidget, QWidget]:
    """They open the user's own files, and the sample."""
    return (
        button("Open files…", "Open CSV data or a game.", view.files_wanted.emit, open_role),
        sample_button(view.sample_wanted.emit, role),
    )


def with_treatment(text: str, treatment: str, level: tuple[str, str] | None) -> str:
    """An audience and an exported picture do not see the pickers."""
    part = ", ".join(filter(None, [treatment, ": ".join(level or ())]))
    return (f"{text} (Treatment: {part})" if part else text).strip()


def synthetic_badge() -> QLabel:
    badge = label("Synthetic data", "badge")
    badge.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return badge


class ExperimentView(View):
    promise: str  # what the view will show, once there is data

    def build(self) -> list[Part]:
        self.open_button, self.sample_button = buttons = data_buttons(self)
        self.badge = synthetic_badge()
        self.treatment = Choice("Treatment", "The treatment to show.")
        self.level = Choice("Factor", "Count only the rows with this value in another column.")
        self.treatment.chosen.connect(lambda name: self._select(group=None, treatment=name))
        self.level.chosen.connect(lambda level: self._select(group=None, level=level))
        heading = label("Drop an experiment's CSV file here", "large")
        invitation = empty_page(
            heading, label(f"{self.promise}\n{_FORMAT}", "muted", True), *buttons
        )
        self._pages = one_at_a_time(invitation, self._workspace())
        return [self._pages]

    def _workspace(self) -> QWidget:
        """The page with data, which lays out the pickers and the badge too."""
        raise NotImplementedError

    def _select(self, **changes: object) -> None:
        self.store.set(self.store.scenario.with_selection(**changes))

    def refresh(self) -> None:
        experiment, selection = self.store.scenario.experiment, self.store.scenario.selection
        self._pages.setCurrentIndex(int(experiment is not None))
        if experiment is None:
            return
        self.treatment.offer([(name, name) for name in experiment.treatments])
        self.treatment.show_value(selection.treatment)
        levels = [((f, value), f"{f}: {value or '(empty)'}") for f, value in experiment.levels()]
        every = "People only" if experiment.leaves_out_bots else "All rows"
        self.level.offer([(None, every), *levels])
        self.level.show_value(selection.level)
        self.level.setEnabled(bool(levels))
