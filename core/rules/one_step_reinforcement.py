from typing import ClassVar

from core.arrays import Floats
from core.game.values import TIE
from core.rules.parameters import PROPENSITY, STEP, Parameter
from core.rules.reinforcement import reinforced, rescaled, shares
from core.rules.rule import Feedback, State, blend
from core.rules.steps import StepRule


class OneStepReinforcement(StepRule):
    name = "one-step-reinforcement"
    title = "One-step reinforcement"
    short_title = "1-step"
    sentence = "Keep propensities as reinforcement does, but move only one step toward their share."
    equation = (
        "<i>p</i>′ = <i>p</i> + <i>s</i>,  "
        "<i>s</i> = step · sign(<i>α</i>′ / Σ<i>α</i>′ − <i>p</i>)"
    )
    symbols: ClassVar[tuple[str, ...]] = (
        "<i>α</i>: propensity, the rewards so far",
        "<i>s</i>: the move",
    )
    source = "Neugebauer, Sadrieh and Selten, equation 5"
    parameters: ClassVar[tuple[Parameter, ...]] = (STEP, PROPENSITY)
    remembers = ("Steps", "Propensities")

    def start(self, probabilities: Floats) -> State:
        state = super().start(probabilities)
        return (*state, self.play(state) * self.settings["propensity"])

    def moved_to(self, state: State, probabilities: Floats) -> State:
        moved = super().start(probabilities)
        return (*moved, rescaled(state[1], self.play(moved)))

    def moved_toward(self, state: State, probabilities: Floats, weight: Floats) -> State:
        steps, propensities = super().moved_toward(state, probabilities, weight)
        return steps, blend(propensities, rescaled(propensities, probabilities), weight)

    def update(self, state: State, seen: Feedback) -> State:
        steps, propensities = state[0], reinforced(state[1], seen)
        return steps + self.move(steps, propensities, seen), propensities

    def move(self, steps: Floats, propensities: Floats, seen: Feedback) -> Floats:
        gap = seen.note("Share less play", shares(propensities) - steps / self.step_count)
        return seen.step("Step to the share", steps, gap, TIE)
