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
        return self._update(state, seen, self.anchor)

    def _update(self, state: State, seen: Feedback, anchor: Floats | float) -> State:
        # A subject who made no choice has no play to move toward.
        weight = np.where(np.add.reduce(seen.own, keepdims=True) > 0, anchor, 0.0)
        return self.rule.update(self.rule.moved_toward(state, seen.own, weight), seen)


class Averaging(Anchored):
    """A subject's n-th choice weighs at least 1/n, which averages out a noisy start sooner."""

    def start(self, probabilities: Floats) -> State:
        return *self.rule.start(probabilities), np.zeros_like(probabilities[:1, ..., :1])

    def play(self, state: State) -> Floats:
        return self.rule.play(state[:-1])

    def update(self, state: State, seen: Feedback) -> State:
        count = state[-1] + 1
        return *self._update(state[:-1], seen, np.maximum(self.anchor, 1 / count)), count
