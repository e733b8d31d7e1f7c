"""Observed beside simulated play over many actions: heat maps, and histograms at the cursor."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.data.experiment import Experiment
from core.game.mixture_shapes import many_action_sets
from gui import theme
from gui.plots.distribution import ActionAxis, Distribution, top_share
from gui.plots.distribution_grid import DistributionGrid
from gui.plots.figure import block_name
from gui.plots.heat_map import Heat, over_periods
from gui.plots.histogram import Histogram


def shaded_sets(experiment: Experiment) -> list[int]:
    """Those whose play is drawn as heat maps. Data without roles is all in the first."""
    return many_action_sets(experiment.game)[: 1 if experiment.one_role else None]


class ObservedGrid(DistributionGrid):
    """A model's map has the observed mean too, and a set's maps are shaded on one scale."""

    def __init__(self) -> None:
        super().__init__()
        self._periods, self._block = 1, 1

    def _new_histogram(self, name: str) -> Histogram:
        return Histogram(name)  # which cannot be drawn on

    def show_play(
        self,
        experiment: Experiment,
        periods: int,
        block: int,
        middles: Floats,
        observed: Floats,
        models: Mapping[str, Floats],
    ) -> None:
        """The means are of shape (blocks, actions), and `models` has them by title."""
        self._periods, self._block, game = periods, block, experiment.game
        shown = [Distribution("Observed", observed.T)]
        for at, (title, means) in enumerate(models.items(), 2):
            shown.append(
                Distribution(title, means.T, True, theme.OUTCOMES[at % len(theme.OUTCOMES)])
            )
        across, by_set = over_periods(periods)[0], []
        for infoset in shaded_sets(experiment):
            actions = ActionAxis(game, infoset)
            whose = "" if experiment.one_role else f"{game.mover_name(infoset)}: "
            top = top_share(*(own.shares[actions.rows] for own in shown))
            heat = Heat("", actions, across, middles, None, top=top)
            heats = [replace(heat, title=whose + own.label, shaded=own) for own in shown]
            by_set.append([heats[0], *(replace(each, means=shown[:1]) for each in heats[1:])])
        self.show_heats(by_set)

    def show_cursor(self, period: int) -> None:
        self._period, block = period, self._block
        for chart in self.maps:
            chart.show_cursor(period)
        at = (min(max(period, 1), self._periods) - 1) // block
        title = block_name(at, block, self._periods)
        for histogram, heats in zip(self.histograms, self._by_set, strict=False):
            shown = [replace(h.shaded, shares=h.shaded.shares[:, at]) for h in heats if h.shaded]
            is_empty = np.isnan(shown[0].shares[heats[0].actions.rows]).all()
            named = f"{title}: no choice counts" if is_empty else title
            histogram.show_distributions(named, heats[0].actions, [] if is_empty else shown)
