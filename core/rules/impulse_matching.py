import numpy as np

from core.arrays import Floats
from core.rules.parameters import Parameter
from core.rules.reinforcement import PropensityRule
from core.rules.rule import FEW_ACTIONS, Feedback, State
from core.rules.terms import action_of

IMPULSES = Parameter(
    name="impulses",
    title="Impulses",
    meaning="The sum of a subject's first impulses. The larger it is, the slower they learn.",
    default=1,
    low=1e-6,
    high=1e12,
    stops=(0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000),
    searched=(0.01, 1e6),
    payoff_power=1,
)


class ImpulseMatching(PropensityRule):
    name = "impulse-matching"
    title = "Impulse matching"
    short_title = "IM"
    sentence = "Play in proportion to the payoff forgone so far. Losses count twice."
    equation = "<i>R</i>′ = <i>R</i> + payoff forgone,  <i>p</i>′ = <i>R</i>′ / Σ<i>R</i>′"
    symbols = ("<i>R</i>: an action's impulses so far",)
    source = "Chmura, Goerg and Selten 2012"
    parameters = (IMPULSES,)
    remembers = ("Impulse sums",)

    def start(self, probabilities: Floats) -> State:
        return (probabilities * self.settings["impulses"],)

    def update(self, state: State, seen: Feedback) -> State:
        values, secure = seen.ex_ante(), seen.note("Maximin", seen.maximin)
        felt = seen.note("With losses twice", values - np.maximum(secure - values, 0.0))
        impulses = seen.note("Impulses", _forgone(seen.own, felt))
        return (seen.note("New impulse sums", state[0] + impulses),)


def _forgone(own: Floats, felt: Floats) -> Floats:
    """Each action that was taken gives an impulse toward those that would have paid more."""
    if len(felt) <= FEW_ACTIONS:
        first, *rest = (
            action_of(own, taken) * np.maximum(felt - action_of(felt, taken), 0.0)
            for taken in range(len(felt))
        )
        return sum(rest, first)
    # Pairs would be too many. In order of value, each rise is forgone by all the play below it.
    own, felt = np.broadcast_arrays(own, felt)
    order = np.argsort(felt, axis=0)
    rises = np.diff(np.take_along_axis(felt, order, 0), axis=0)
    below = np.take_along_axis(own, order[:-1], 0).cumsum(axis=0)
    forgone = np.zeros(felt.shape)
    np.put_along_axis(forgone, order[1:], (rises * below).cumsum(axis=0), 0)
    return forgone
