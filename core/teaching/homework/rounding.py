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
        self._seen, self._decimals, self._alike = seen, decimals, _ALIKE / 10**decimals
        # Rounded beliefs and chances are multiplied by payoffs, which magnifies their error.
        self._error = seen.payoff_range / 4 / 10**decimals
        self.tie = self._alike + 2 * self._error

    def __getattr__(self, name: str) -> Any:
        return getattr(self._seen, name)

    def conditional(self) -> Floats:
        return self._rough(self._seen.conditional())

    def ex_ante(self) -> Floats:
        return self._rough(self._seen.ex_ante())

    def _rough(self, values: Floats) -> Floats:
        signs = (-1.0) ** np.arange(len(values)).reshape(-1, 1, 1, 1)
        rough: Floats = np.round(values + signs * self._error, self._decimals)
        return rough

    def note(self, title: str, values: Floats, of_others: bool = False) -> Floats:
        return np.round(values, self._decimals)

    def step(self, title: str, steps: Floats, score: Floats, tie: Floats | float) -> Floats:
        return self._seen.step(title, steps, score, np.maximum(tie, self._alike))

    def directions(self, values: Floats) -> tuple[Floats, Floats]:
        return directions(values >= values.max(axis=0) - self.tie, self._seen.numbers)
