from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.rules.parameters import PROPENSITY, Parameter
from core.rules.rule import Feedback, Rule, State, blend


class PropensityRule(Rule):
    """A rule that plays in proportion to propensities, which are all of its state."""

    parameters: ClassVar[tuple[Parameter, ...]] = (PROPENSITY,)
    remembers = ("Propensities",)

    def start(self, probabilities: Floats) -> State:
        return (probabilities * self.settings["propensity"],)

    def play(self, state: State) -> Floats:
        return shares(state[0])

    def moved_to(self, state: State, probabilities: Floats) -> State:
        return (rescaled(state[0], probabilities),)

    def moved_toward(self, state: State, probabilities: Floats, weight: Floats) -> State:
        return (blend(state[0], rescaled(state[0], probabilities), weight),)


class Reinforcement(PropensityRule):
    name = "reinforcement"
    title = "Reinforcement"
    short_title = "RL"
    sentence = "Each action gains what it earned last period; play in proportion to the totals."
    equation = (
        "<i>α</i>′ = <i>α</i> + <i>p</i> · ex-ante value,  <i>p</i>′ = <i>α</i>′ / Σ<i>α</i>′"
    )
    symbols = ("<i>α</i>: propensity, the rewards so far",)
    source = "Erev and Roth 1998; Neugebauer, Sadrieh and Selten, equation 4"

    def update(self, state: State, seen: Feedback) -> State:
        return (reinforced(state[0], seen),)


def shares(propensities: Floats) -> Floats:
    share: Floats = propensities / np.add.reduce(propensities)
    return share


def rescaled(propensities: Floats, probabilities: Floats) -> Floats:
    """With the same sum, so that an intervention does not change the speed of learning."""
    moved: Floats = probabilities * np.add.reduce(propensities)
    return moved


def reinforced(propensities: Floats, seen: Feedback) -> Floats:
    return seen.note("New propensities", propensities + seen.own * seen.reward(seen.ex_ante()))
