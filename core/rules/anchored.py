"""A rule that keeps looking at its subject, for predicting recorded choices."""

import numpy as np

from core.arrays import Floats
from core.rules.rule import Feedback, Rule, State


class Anchored(Rule):
    """Before each update, the state moves toward the subject's own play by the weight `anchor`."""

    def __init__(self, rule: Rule, anchor: Floats | float) -> None:
        self.rule, self.anchor, self.settings = rule, anchor, rule.settings

    def start(self, probabilities: Floats) -> State:
        return self.rule.start(probabilities)

    def play(self, state: State) -> Floats:
        return self.rule.play(state)

    def update(self, state: State, seen: Feedback) -> State:
        # A subject who made no choice has no play to move toward.
        weight = np.where(np.add.reduce(seen.own, keepdims=True) > 0, self.anchor, 0.0)
        return self.rule.update(self.rule.moved_toward(state, seen.own, weight), seen)
