"""Plots side by side, with one zoom and one cursor."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from core.analysis.marks import Mark
from core.simulate.paths import Measure
from gui.plots.equilibrium_strip import EquilibriumStrip
from gui.plots.figure import Figure
from gui.plots.path_plot import PathPlot

_COLUMNS = 2
_PLOTS_A_TURN, _TURN_MILLISECONDS = 3, 30


class PlotGrid(QWidget):
    period_picked = Signal(int)
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[PathPlot] = []
        self.strips: list[EquilibriumStrip] = []
        self._period = 1
        self._figures: Sequence[Figure] = ()
        self._marks: tuple[Mark, ...] = ()
        self._measure: Measure = "probabilities"
        self._waiting: list[int] = []
        self._more = QTimer(self, singleShot=True, interval=_TURN_MILLISECONDS)
        self._more.timeout.connect(self._take_turn)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._add_plot()

    @property
    def is_drawn(self) -> bool:
        return not self._waiting

    @property
    def is_zoomed(self) -> bool:
        return self.plots[0].is_zoomed

    def show_figures(
        self,
        figures: Sequence[Figure],
        marks: tuple[Mark, ...] = (),
        measure: Measure = "probabilities",
    ) -> None:
        if len(figures) != len(self._figures):
            self._share_room(len(figures))
        self._figures, self._marks, self._measure = figures, marks, measure
        waiting = dict.fromkeys([*self._waiting, *range(len(figures))])
        self._waiting = [at for at in waiting if at < len(figures)]
        if not self._more.isActive() or len(figures) <= _PLOTS_A_TURN:
            self._take_turn()

    def _share_room(self, count: int) -> None:
        for unused in self.plots[count:]:
            unused.hide()
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, int(column < count))
        for row in range(max(self._grid.rowCount(), -(-count // _COLUMNS))):
            self._grid.setRowStretch(row, int(row * _COLUMNS < count))

    def _take_turn(self) -> None:
        """Draws a few of the waiting plots, or adds one. All at once would stall the window."""
        for turn, at in enumerate(self._waiting[:_PLOTS_A_TURN]):
            joins = at >= len(self.plots) or self.plots[at].isHidden()
            if joins and turn:
                break
            if at >= len(self.plots):
                self._add_plot()
                break
            self._waiting.remove(at)
            self.plots[at].show_figure(self._figures[at])
            if joins:
                self.plots[at].zoom_to(self.plots[0].box.viewRange())
                self.plots[at].show()
                break
        for row, strip in enumerate(self.strips):
            strip.setVisible(bool(self._marks) and not self.plots[row * _COLUMNS].isHidden())
            strip.show_marks(self._marks, self._figures[0].axis.drawn, self._measure)
        if self._waiting:
            self._more.start()

    def show_cursor(self, period: int) -> None:
        self._period = period
        for plot in self.plots:
            plot.show_cursor(period)

    def reset_zoom(self) -> None:
        for plot in self.plots:
            plot.zoom_to()
        self.zoomed.emit()

    def _add_plot(self) -> None:
        plot = PathPlot()
        row, column = divmod(len(self.plots), _COLUMNS)
        self._grid.addWidget(plot, row, column)
        plot.hide()
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.ensurePolished()
        plot.show_cursor(self._period)
        plot.period_picked.connect(self.period_picked)
        plot.zoomed.connect(partial(self._follow, plot))
        self.plots.append(plot)
        if column == 0:
            self.strips.append(EquilibriumStrip(plot))
            self._grid.addWidget(self.strips[-1], row, _COLUMNS)
            self.strips[-1].hide()

    def _follow(self, leader: PathPlot) -> None:
        for plot in self.plots:
            if plot is not leader and not plot.isHidden():
                plot.zoom_to(leader.box.viewRange())
        self.zoomed.emit()
