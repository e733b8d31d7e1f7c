from core.arrays import Floats
from core.game.values import TIE
from core.rules.impulse_response import impulse
from core.rules.one_step_reinforcement import OneStepReinforcement
from core.rules.parameters import PROPENSITY, STEP, VALUES
from core.rules.rule import Feedback


class Mixed(OneStepReinforcement):
    name = "mixed"
    title = "Mixed"
    short_title = "Mixed"
    sentence = "Add the steps r of impulse response and s of one-step reinforcement; go their way."
    equation = "<i>p</i>′ = <i>p</i> + step · sign(<i>r</i> + <i>s</i>)"
    symbols = ("<i>r</i>, <i>s</i>: those two steps",)
    source = "Neugebauer, Sadrieh and Selten, equation 6"
    parameters = (STEP, PROPENSITY, VALUES)

    def move(self, steps: Floats, propensities: Floats, seen: Feedback) -> Floats:
        response = impulse(steps, seen, self.settings["values"])
        both = seen.note("Sum of steps", response + super().move(steps, propensities, seen))
        return seen.step("Mixed step", steps, both, TIE)
