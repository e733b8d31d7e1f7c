import numpy as np

from core.rules.reinforcement import PropensityRule, reinforced
from core.rules.rule import Feedback, State


class StochasticReinforcement(PropensityRule):
    name = "stochastic-reinforcement"
    title = "Stochastic reinforcement"
    short_title = "Stoch."
    sentence = "Draw one action each period; only that action gains, by the payoff that came of it."
    equation = (
        "<i>α</i>′<sub>drawn</sub> = <i>α</i><sub>drawn</sub> + payoff,  "
        "<i>p</i>′ = <i>α</i>′ / Σ<i>α</i>′"
    )
    symbols = ("<i>α</i>: propensity, the rewards so far",)
    source = "Erev and Roth 1998; Neugebauer, Sadrieh and Selten, footnote 15"
    draws_actions = True

    def update(self, state: State, seen: Feedback) -> State:
        own = np.asarray(seen.own)
        if np.vdot(own, 1 - own):  # recorded frequencies: each action gains what its own plays paid
            return (reinforced(state[0], seen),)
        return (seen.note("New propensities", state[0] + seen.earnings()),)
