import numpy as np

from core.arrays import Floats
from core.rules.attractions import LAMBDA, AttractionRule, below_best, logit
from core.rules.rule import OTHERS_SO_FAR, Feedback, State


class SelfTuningEwa(AttractionRule):
    name = "self-tuning-ewa"
    title = "Self-tuning EWA"
    short_title = "stEWA"
    sentence = (
        "As EWA, but forget faster after a surprise, and heed only actions that paid as much."
    )
    equation = "<i>φ</i> = 1 − surprise / 2,  <i>δ</i> = 1 if value ≥ payoff, else 0"
    symbols = (
        "<i>φ</i>: how much of an attraction is kept",
        "<i>δ</i>: weight of an action not taken",
        "surprise: how far the others left their mean",
    )
    source = "Ho, Camerer and Chong 2007"
    parameters = (LAMBDA,)
    remembers = (*AttractionRule.remembers, "Periods seen", OTHERS_SO_FAR)

    def start(self, probabilities: Floats) -> State:
        nothing = np.zeros_like(probabilities[:1, ..., :1])
        return *super().start(probabilities), nothing, nothing

    def update(self, state: State, seen: Feedback) -> State:
        values, others, periods = seen.ex_ante(), seen.others(), state[3] + 1.0
        history = seen.note("The others' mean", (state[3] * state[4] + others) / periods, True)
        gaps = seen.note("Less their last play", history - others, True)
        surprise = seen.note(
            "Surprise", np.add.reduce(gaps * gaps, keepdims=True) / seen.other_sets
        )
        phi = seen.note("Phi", 1.0 - surprise / 2.0)
        payoff = seen.note("Payoff", np.add.reduce(seen.own * values, keepdims=True))
        delta = seen.note("Delta", (values >= payoff - seen.tie).astype(float))
        weights = seen.note("Weights", delta + (1.0 - delta) * seen.own)
        kept = phi * state[2]
        experience = seen.note("New experience", kept + 1.0)
        gained = kept * state[1] + weights * seen.reward(values)
        attractions = seen.note("New attractions", gained / experience)
        play = logit(self.settings["lambda"] * below_best(attractions), seen)
        return play, attractions, experience, periods, history
