from core.arrays import Floats
from core.rules.parameters import STEP, VALUES
from core.rules.rule import Feedback, State
from core.rules.steps import StepRule


class ImpulseResponse(StepRule):
    name = "impulse-response"
    title = "Impulse response"
    short_title = "IR"
    sentence = "Move one step toward what would have been best last period; stay on a tie."
    equation = "<i>p</i>′ = <i>p</i> + step · sign(gain in value)"
    source = "Neugebauer, Sadrieh and Selten, equation 3"
    parameters = (STEP, VALUES)
    memoryless = True

    def update(self, state: State, seen: Feedback) -> State:
        (steps,) = state
        return (steps + impulse(steps, seen, self.settings["values"]),)


def impulse(steps: Floats, seen: Feedback, values: float) -> Floats:
    ex_ante = VALUES.show(values) == "ex-ante"
    return seen.step("Impulse", steps, seen.ex_ante() if ex_ante else seen.conditional(), seen.tie)
