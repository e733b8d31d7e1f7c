"""What a learning rule is: declared parameters, and pure functions on batches.

Every array has the actions of an information set on its first axis, sorted by name. The other
axes are a batch of sets, subjects and runs, which a rule never looks into. A number that is the
same for all actions has a first axis of 1. While a rule is fitted, a setting is an array over runs.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.rules.parameters import Parameter

State = tuple[Floats, ...]
FEW_ACTIONS = 10
OTHERS_SO_FAR = "The others so far"  # the title of a part of the state that is like `others()`


class Feedback(Protocol):
    """The period just played, as a subject saw it in their own match."""

    @property
    def own(self) -> Floats:
        """The share of plays in which the subject took each action."""

    @property
    def tie(self) -> Floats:
        """Two values that are no further apart than this are equal."""

    @property
    def payoff_range(self) -> Floats:
        """From the player's lowest payoff to their highest; 1 if those are the same."""

    @property
    def maximin(self) -> Floats:
        """The most that the player can make sure of with a pure strategy."""

    @property
    def other_sets(self) -> Floats:
        """The number of the other players' information sets, and 1 if there are none."""

    @property
    def numbers(self) -> Floats:
        """Each action's number, for a rule whose `why_not` makes sure that they have one."""

    @property
    def neighbours(self) -> tuple[Ints, Ints]:
        """`directions.neighbours` of those numbers."""

    def others(self) -> Floats:
        """What was played at those, with all their actions on the first axis."""

    def conditional(self) -> Floats:
        """Each action's value, given that its information set is reached."""

    def ex_ante(self) -> Floats:
        """Each action's value in the whole game."""

    def payoff(self) -> Floats:
        """What the subject earned."""

    def earnings(self) -> Floats:
        """`own * reward(payoff())`: what came of the action taken, and 0 for the others."""

    def reward(self, values: Floats) -> Floats:
        """`values` counted from the player's lowest payoff, where that is negative."""

    def note(self, title: str, values: Floats, of_others: bool = False) -> Floats:
        """`values` as they are. By hand, the sum that made them gets lines under this title."""

    def step(self, title: str, steps: Floats, score: Floats, tie: Floats | float) -> Floats:
        """`steps.one_step`. By hand, the comparison that decides it is shown under this title."""

    def directions(self, values: Floats) -> tuple[Floats, Floats]:
        """`directions.directions`, toward the numbers whose value is highest."""


class Rule(ABC):
    name: ClassVar[str]  # at the command line
    title: ClassVar[str]
    short_title: ClassVar[str]  # for a table's head
    sentence: ClassVar[str]
    equation: ClassVar[str]  # with <i>, <sub> and <br> as its only markup
    symbols: ClassVar[tuple[str, ...]] = ()  # the meaning of each that is not in symbols.py
    source: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    draws_actions: ClassVar[bool] = False  # a period is one drawn play, not the mixture itself
    memoryless: ClassVar[bool] = False  # a step rule whose steps are all of its state
    remembers: ClassVar[tuple[str, ...]] = ()  # a title for each part of the state, or none

    def __init__(self, settings: Mapping[str, Any] | None = None) -> None:
        given = settings or {}
        self.settings = {p.name: given.get(p.name, p.default) for p in self.parameters}

    def with_settings(self, title: str) -> str:
        """Such as "Mixed (step 0.01, propensity 100)"."""
        values = ", ".join(f"{p.name} {p.show(self.settings[p.name])}" for p in self.parameters)
        return f"{title} ({values})" if values else title

    @classmethod
    def why_not(cls, game: ActionSets) -> str:
        """A sentence, if the rule cannot run on the game. It is then not offered there."""
        return ""

    @classmethod
    def check_runs_on(cls, game: ActionSets) -> None:
        if why := cls.why_not(game):
            raise InputError(why)

    def start(self, probabilities: Floats) -> State:
        """Unless a rule says otherwise, it remembers only its play."""
        return (probabilities,)

    def play(self, state: State) -> Floats:
        return state[0]

    @abstractmethod
    def update(self, state: State, seen: Feedback) -> State: ...

    def start_as(self, players: Ints, probabilities: Floats) -> State:
        """This and the next two are for a rule that is made of rules. `players` is by set."""
        return self.start(probabilities)

    def acted(self, state: State, mixture: Floats, drawn: Bools) -> NDArray[Any]:
        """What subjects do in a period in which actions are drawn."""
        return drawn

    def of_subject(self, state: State) -> "tuple[Rule, State]":
        """For a batch of one, the rule that this subject follows and its state."""
        return self, state

    def moved_to(self, state: State, probabilities: Floats) -> State:
        """The state after an intervention. Unless a rule says otherwise, it starts afresh."""
        return self.start(probabilities)

    def moved_toward(self, state: State, probabilities: Floats, weight: Floats) -> State:
        """Part of the way there, for the anchor of a fit. A weight of 0 changes nothing."""
        moved = self.moved_to(state, blend(self.play(state), probabilities, weight))
        return tuple(np.where(weight > 0, new, old) for new, old in zip(moved, state, strict=True))


def blend(old: Floats, new: Floats, weight: Floats) -> Floats:
    return (1 - weight) * old + weight * new
