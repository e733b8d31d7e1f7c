import numpy as np

from core.rules.parameters import Parameter
from core.rules.reinforcement import shares
from core.rules.rule import Feedback, Rule, State

RATE = Parameter(
    name="rate",
    title="Rate",
    meaning="The step: by how much an action grows if it beats the mean by the whole payoff range.",
    default=0.2,
    low=0,
    high=1,
    stops=(0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1),
    searched=(1e-4, 1),
)


class Replicator(Rule):
    name = "replicator"
    title = "Replicator"
    short_title = "Repl."
    sentence = "Each action grows in proportion to how far its value is above the mean."
    equation = "<i>p</i>′ = <i>p</i> · (1 + rate · (ex-ante value − mean) / payoff range)"
    symbols = ("mean: of the values, as played",)
    source = "Taylor and Jonker 1978"
    parameters = (RATE,)

    def update(self, state: State, seen: Feedback) -> State:
        (play,), values = state, seen.ex_ante()
        mean = seen.note("Mean value", np.add.reduce(play * values, keepdims=True))
        span = seen.note("Payoff range", seen.payoff_range)
        growth = np.maximum(1 + self.settings["rate"] * (values - mean) / span, 0.0)
        # The sum is 1 but for rounding, which would otherwise grow.
        return (shares(seen.note("Grown", play * growth)),)
