"""A column of named controls that follow the scenario."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGraphicsView, QGridLayout, QLabel, QLineEdit, QPushButton, QWidget

from core.errors import InputError
from core.rules.parameters import Parameter
from core.scenario.scenario import Scenario
from core.settings import setting_of, value_at, with_value
from gui.state.store import Store
from gui.widgets.controls import Choice, label
from gui.widgets.fields import Count, Slider
from gui.widgets.setting_controls import Control, control_for, edits_of, value_of

_STOPS = (Choice, Count, Slider, QLineEdit, QPushButton, QGraphicsView)


def order_tabs(first: QWidget, rows: Iterable[QWidget]) -> None:
    """Tab goes from `first` through the controls in these rows."""
    parts = (part for each in rows for part in (each, *each.findChildren(QWidget)))
    stops = [part for part in parts if isinstance(part, _STOPS) and not part.focusProxy()]
    for before, after in pairwise((first, *stops)):
        QWidget.setTabOrder(before, after)


class Form(QWidget):
    refused = Signal(object)  # the error in a typed value, or None once a good one follows

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("parameters")
        self.store = store
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(14, 6, 14, 6)
        self.grid.setVerticalSpacing(4)
        self.grid.setHorizontalSpacing(10)
        self.grid.setColumnStretch(1, 1)
        self._rows: list[tuple[list[QWidget], Callable[[Scenario], bool]]] = []
        self._unmade: dict[int, tuple[str, Callable[[], QWidget]]] = {}  # by row
        self._readers: list[tuple[Control, Callable[[Scenario], Any]]] = []

    def add(
        self,
        title: str | None,
        widget: QWidget,
        shown: Callable[[Scenario], bool] = lambda _: True,
    ) -> QLabel:
        """A row, across the whole width if it has no title."""
        return self._fill(self._new_row(shown), title, widget)

    def add_later(
        self, title: str, make: Callable[[], QWidget], shown: Callable[[Scenario], bool]
    ) -> None:
        """A row that is made when it is first shown. Hidden ones slow the start and a restyle."""
        self._unmade[self._new_row(shown)] = title, make

    def _new_row(self, shown: Callable[[Scenario], bool]) -> int:
        at = len(self._rows)
        self._rows.append(([], shown))
        self.grid.setRowStretch(at, 0)
        self.grid.setRowStretch(at + 1, 1)
        return at

    def _fill(self, at: int, title: str | None, widget: QWidget) -> QLabel:
        name, widgets = label(title or ""), self._rows[at][0]
        widgets += [widget] if title is None else [name, widget]
        for column, each in enumerate(widgets):
            each.hide()
            self.grid.addWidget(each, at, column, 1, 3 - len(widgets))
        return name

    def bind(
        self,
        control: Control,
        read: Callable[[Scenario], Any],
        write: Callable[[Scenario, Any], Scenario],
    ) -> None:
        self._readers.append((control, read))

        def edit(value: Any) -> None:
            if self._is_gone(control):  # a game or rule arrived in the middle of the gesture
                return
            try:
                scenario = write(self.store.scenario, value)
            except InputError as error:
                self.refused.emit(error)
            else:
                self.refused.emit(None)
                self.store.set(scenario)
            control.show_value(read(self.store.scenario))  # a refused value gives way

        edits_of(control).connect(edit)

    def setting(self, path: str, slider: Parameter | None = None) -> Control:
        """The control for a declared setting of the scenario, such as "population.subjects"."""
        declared = slider or setting_of(Scenario, path)
        control = control_for(declared)
        self.bind(
            control,
            lambda scenario: value_at(scenario, path),
            lambda scenario, entered: with_value(scenario, path, value_of(declared, entered)),
        )
        return control

    def add_setting(
        self, path: str, shown: Callable[[Scenario], bool], slider: Parameter | None = None
    ) -> Control:
        """That control in a row of its own."""
        control = self.setting(path, slider)
        self.add(setting_of(Scenario, path).title, control, shown)
        return control

    def _is_gone(self, control: Control) -> bool:
        rows = (shown for own, shown in self._rows if own and own[-1].isAncestorOf(control))
        return not all(shown(self.store.scenario) for shown in rows)

    def _show_rows(self, scenario: Scenario) -> None:
        has_grown = False
        for at, (widgets, shown) in enumerate(self._rows):
            if (is_wanted := shown(scenario)) and at in self._unmade:
                title, make = self._unmade.pop(at)
                self._fill(at, title, make())
            if widgets and is_wanted == widgets[0].isHidden():
                has_grown |= is_wanted
                for widget in widgets:
                    widget.setVisible(is_wanted)
        if has_grown:
            self._order_tabs()

    def refresh(self) -> None:
        scenario = self.store.scenario
        self._show_rows(scenario)
        for control, read in self._readers:
            if control.isVisibleTo(self):
                control.show_value(read(scenario))

    def _order_tabs(self) -> None:
        """A row that was added late would be last in the whole window."""
        rows = [own[-1] for own, _ in self._rows if own and not own[-1].isHidden()]
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Qt orders only what can take the focus
        order_tabs(self, rows)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
