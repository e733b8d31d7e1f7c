"""A model's held-out predictions over the observed play."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.fitting.predictions import prediction_of
from core.fitting.ranking import Ranking, Scored
from gui.plots.figure import Figure, Line
from gui.plots.legend import Legend
from gui.plots.path_plot import PathPlot
from gui.theme.series import Axis


def prediction_figure(ranking: Ranking, scored: Scored, axis: Axis) -> Figure:
    drawn = prediction_of(ranking, scored)
    lines = tuple(
        Line(series, means[:, series.row], dashed)
        for dashed, means in ((False, drawn.observed), (True, drawn.predicted))
        for series in axis.drawn
    )
    return Figure(scored.title, axis, len(ranking.play), lines, drawn.middles, drawn.block)


class PredictionPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.legend, self.plot = Legend(), PathPlot()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.legend)
        layout.addWidget(self.plot, 1)

    def show_prediction(self, ranking: Ranking, scored: Scored, axis: Axis) -> None:
        self.legend.show_key(None, ("Observed", "Predicted a period ahead"))
        self.plot.show_figure(prediction_figure(ranking, scored, axis))
