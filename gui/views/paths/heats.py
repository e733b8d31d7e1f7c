"""Simulated play over many actions, as heat maps."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.game.formula.game import NumberGame
from core.rules.registry import KIND_RULES
from core.simulate.paths import Paths, Simulation
from gui import theme
from gui.plots.distribution import ActionAxis, Distribution, top_share
from gui.plots.heat_map import MOST_MIXED, Heat, over_periods
from gui.views.paths.panels import panels_of
from gui.views.shared.runs import Runs


def heats_of(
    simulation: Simulation,
    paths: dict[str, Paths],
    actions: ActionAxis,
    runs: Runs,
    equilibria: Sequence[Floats],
) -> list[Heat]:
    """One for each panel, all shaded on one scale."""
    game, heats = simulation.game, []
    panels = [
        panel
        for panel in panels_of(simulation, paths)
        if not panel.paths
        or not np.isnan(panel.paths.curves["probabilities"].mean[actions.rows, :1]).any()
    ]
    alone, is_split = len(panels) == 1, any(panel.is_kind for panel in panels)
    drawn = [panel.paths for panel in panels if panel.paths]
    is_numbers = isinstance(game, NumberGame)
    top = top_share(*(own.curves["probabilities"].mean[actions.rows] for own in drawn))
    # Equilibria that differ only in the others' play look the same here.
    distinct = list({own[actions.rows].round(9).tobytes(): own for own in equilibria}.values())
    for at, (whose, name, own, is_kind) in enumerate(panels, 1):
        rule, shaded = KIND_RULES[name], None
        if own:
            band = own.curves["outcomes"].band if is_numbers else None
            short = "All" if is_split and not is_kind else rule.short_title
            shaded = Distribution(
                whose if alone else short,
                own.curves["probabilities"].mean,
                hue="" if alone else theme.OUTCOMES[at % len(theme.OUTCOMES)],
                band=band and (band[0][0], band[1][0]),
            )
        title = whose if is_numbers else f"{game.mover_name(actions.infoset)}: {whose}"
        beside = [] if is_kind else runs.beside(name)
        others = [(style, run.curves["probabilities"].mean) for style, run in beside]
        across = over_periods(simulation.periods)
        heats.append(Heat(title, actions, *across, shaded, (), others, distinct, top))
    return heats


def heat_note(heats: Sequence[Heat]) -> str:
    """What the line and the marks are."""
    words = ["The line is the mean."] if any(h.actions.numbers is not None for h in heats) else []
    sizes = [[int((own[h.actions.rows] > 0).sum()) for own in h.equilibria] for h in heats]
    pure, mixed = any(1 in own for own in sizes), max(len(own) - own.count(1) for own in sizes)
    if 0 < mixed <= MOST_MIXED:
        words.append("Diamonds are equilibria, hollow if mixed.")
    elif pure:
        words.append("Diamonds are pure equilibria.")
    if mixed > MOST_MIXED:
        words.append("The mixed equilibria are too many to mark.")
    return " ".join(words)
