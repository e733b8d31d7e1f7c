"""How many decimals a student must keep. It is found by running the rule with so few."""

from typing import Any, cast

import numpy as np

from core.arrays import Floats
from core.rules.directions import directions
from core.rules.rule import Feedback, Rule, State

_ALIKE = 3.5  # units of the last decimal; nobody can tell a smaller gap from their own rounding


class Rounding(Rule):
    """Another rule, with every value, line of working and remembered number rounded."""

    def __init__(self, rule: Rule, decimals: int) -> None:
        self.rule, self.decimals, self.settings = rule, decimals, rule.settings
        self.name, self.draws_actions = rule.name, rule.draws_actions  # type: ignore[misc]

    def _rounded(self, state: State) -> State:
        return tuple(part.round(self.decimals) for part in state)

    def start(self, probabilities: Floats) -> State:
        return self._rounded(self.rule.start(probabilities))

    def play(self, state: State) -> Floats:
        return self.rule.play(state).round(self.decimals)

    def update(self, state: State, seen: Feedback) -> State:
        return self._rounded(self.rule.update(state, cast(Feedback, _Seen(seen, self.decimals))))


class _Seen:
    def __init__(self, seen: Feedback, decimals: int) -> None:
        self._seen, self._decimals, self.tie = seen, decimals, _ALIKE / 10**decimals

    def __getattr__(self, name: str) -> Any:
        return getattr(self._seen, name)

    def conditional(self) -> Floats:
        return self._seen.conditional().round(self._decimals)

    def ex_ante(self) -> Floats:
        return self._seen.ex_ante().round(self._decimals)

    def note(self, title: str, values: Floats, of_others: bool = False) -> Floats:
        return np.round(values, self._decimals)

    def step(self, title: str, steps: Floats, score: Floats, tie: Floats | float) -> Floats:
        return self._seen.step(title, steps, score, self.tie)

    def directions(self, values: Floats) -> tuple[Floats, Floats]:
        return directions(values >= values.max(axis=0) - self.tie, self._seen.numbers)
