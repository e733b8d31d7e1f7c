"""Says why period 1 of a rule that moves in steps may not be the start that was set."""

import numpy as np

from core.rules.parameters import STEP
from core.rules.registry import RULES
from core.rules.steps import StepRule
from core.simulate.paths import Simulation

_DRAGGED = 0.01  # by which a slider moves a probability


def rounding_note(simulation: Simulation) -> str:
    """It stays wherever a drag could leave the steps, or the plot would jump with each move."""
    stepping = [RULES[name].title for name in simulation.rules if issubclass(RULES[name], StepRule)]
    people, step = simulation.population, dict(simulation.settings).get(STEP.name, STEP.default)
    own_starts = people.own_starts if people.mode == "each" else ()
    steps = np.hstack([_DRAGGED, people.start, *own_starts]) / step
    is_binary = all(len(rows) <= 2 for rows in simulation.game.rows)
    if not stepping or (is_binary and abs(steps - steps.round()).max() < 1e-6):
        return ""
    who = f"{stepping[0]} rounds" if len(stepping) == 1 else "The rules that move in steps round"
    return f"{who} the start to whole steps of {STEP.show(step)}."
