"""What the rules share that keep an attraction for each action, and respond to those."""

from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.rules.parameters import Parameter, share
from core.rules.reinforcement import shares
from core.rules.rule import FEW_ACTIONS, Feedback, Rule, State, blend

_LEAST_START = 0.001  # so that a pure start has finite attractions
_PRECISIONS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 20, 50, 100)

LAMBDA = Parameter(
    name="lambda",
    title="Lambda",
    meaning="How sharply play responds to attractions, for each point of payoff.",
    default=1,
    low=1e-9,
    high=1e9,
    stops=_PRECISIONS,
    searched=(1e-4, 1e3),
    payoff_power=-1,
)
TEMPERATURE = Parameter(
    name="temperature",
    title="Temperature",
    meaning="0 gives the best response. Above it, the response is logit with lambda = 1 / this.",
    default=0,
    low=0,
    high=1e9,
    stops=(0, *_PRECISIONS),
    searched=(1e-3, 1e4),
    payoff_power=1,
)
EXPERIENCE = Parameter(
    name="experience",
    title="Experience",
    meaning="How many periods the start counts for.",
    default=1,
    low=0,
    high=1e9,
    stops=(0, 0.5, 1, 2, 5, 10, 20, 50, 100),
    fitted=False,
)
PHI = share("phi", "Phi", "The weight that old attractions keep from one period to the next.", 0.9)


class AttractionRule(Rule):
    """The state begins with the play, so that period 1 is exactly the start."""

    remembers: ClassVar[tuple[str, ...]] = ("", "Attractions", "Experience")

    def start(self, probabilities: Floats) -> State:
        experience = np.zeros_like(probabilities[:1]) + self.settings.get("experience", 1.0)
        return probabilities, self.attractions_for(probabilities), experience

    def moved_to(self, state: State, probabilities: Floats) -> State:
        return probabilities, self.attractions_for(probabilities), *state[2:]

    def moved_toward(self, state: State, probabilities: Floats, weight: Floats) -> State:
        """Nearly pure play does not show how far apart the attractions are. That part fades."""
        play, kept = blend(state[0], probabilities, weight), 1 - weight
        shift = self.attractions_for(play) - kept * self.attractions_for(state[0])
        return play, kept * state[1] + shift, *state[2:]

    def attractions_for(self, probabilities: Floats) -> Floats:
        attractions: Floats = logs_of(probabilities) / self.settings["lambda"]
        return attractions


def logs_of(probabilities: Floats) -> Floats:
    """Counted from the least, since only their differences matter."""
    least = _LEAST_START * min(1, FEW_ACTIONS / len(probabilities))  # at most 1% in all
    logs = np.log(np.maximum(probabilities, least))
    above: Floats = logs - logs.min(axis=0)
    return above


def logit(exponents: Floats, seen: Feedback) -> Floats:
    return shares(seen.note("Logit weights", np.exp(exponents)))


def below_best(attractions: Floats) -> Floats:
    """Counted from the highest, so that an exponential cannot overflow."""
    gaps: Floats = attractions - np.maximum.reduce(attractions)
    return gaps
