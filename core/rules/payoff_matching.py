from core.rules.reinforcement import PropensityRule
from core.rules.rule import Feedback, State


class PayoffMatching(PropensityRule):
    name = "payoff-matching"
    title = "Payoff matching"
    short_title = "PM"
    sentence = "Each action gains what it would have earned, used or not; play in proportion."
    equation = "<i>α</i>′ = <i>α</i> + ex-ante value,  <i>p</i>′ = <i>α</i>′ / Σ<i>α</i>′"
    symbols = ("<i>α</i>: propensity, the rewards so far",)
    source = "Neugebauer, Sadrieh and Selten, equation 4 read without the own-probability weight"

    def update(self, state: State, seen: Feedback) -> State:
        return (seen.note("New propensities", state[0] + seen.reward(seen.ex_ante())),)
