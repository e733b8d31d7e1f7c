from core.rules.attractions import EXPERIENCE, LAMBDA, PHI, AttractionRule, below_best, logit
from core.rules.parameters import share
from core.rules.rule import Feedback, State

DELTA = share("delta", "Delta", "The weight of what an action would have paid, if not taken.", 0.5)
RHO = share("rho", "Rho", "The weight that experience keeps from one period to the next.", 0.9)


class Ewa(AttractionRule):
    name = "ewa"
    title = "EWA"
    short_title = "EWA"
    sentence = "Attractions gain what an action paid, and a part of what it would have paid."
    equation = (
        "<i>N</i>′ = <i>ρN</i> + 1,  "
        "<i>A</i>′ = (<i>φNA</i> + (<i>δ</i> + (1 − <i>δ</i>) <i>p</i>) · value) / <i>N</i>′"
    )
    symbols = (
        "<i>A</i>: attraction",
        "<i>N</i>: experience",
        "<i>φ</i>, <i>ρ</i>: how much of each is kept",
        "<i>δ</i>: weight of an action not taken",
    )
    source = "Camerer and Ho 1999"
    parameters = (PHI, DELTA, RHO, LAMBDA, EXPERIENCE)

    def update(self, state: State, seen: Feedback) -> State:
        phi, delta, rho = (self.settings[name] for name in ("phi", "delta", "rho"))
        values = seen.reward(seen.ex_ante())
        weights = seen.note("Weights", delta + (1 - delta) * seen.own)
        experience = seen.note("New experience", rho * state[2] + 1)
        gained = phi * state[2] * state[1] + weights * values
        attractions = seen.note("New attractions", gained / experience)
        play = logit(self.settings["lambda"] * below_best(attractions), seen)
        return play, attractions, experience
