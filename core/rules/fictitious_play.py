from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.rules.attractions import (
    EXPERIENCE,
    TEMPERATURE,
    AttractionRule,
    below_best,
    logit,
    logs_of,
)
from core.rules.parameters import share
from core.rules.reinforcement import shares
from core.rules.rule import Feedback, State

DISCOUNT = share(
    "discount", "Discount", "The weight of a period against the next. 0 is Cournot.", 1
)


class FictitiousPlay(AttractionRule):
    """Values are linear in the others' joint play, so their mean is the value against its mean."""

    name = "fictitious-play"
    title = "Fictitious play"
    short_title = "FP"
    sentence = "Respond to the mean of what the others have played, with old periods discounted."
    equation = "<i>N</i>′ = <i>γN</i> + 1,  <i>A</i>′ = (<i>γNA</i> + ex-ante value) / <i>N</i>′"
    symbols = ("<i>A</i>: mean value so far", "<i>N</i>: experience", "<i>γ</i>: discount")
    source = "Brown 1951; Cheung and Friedman 1997"
    parameters = (DISCOUNT, TEMPERATURE, EXPERIENCE)

    @cached_property
    def _is_smooth(self) -> bool:
        return bool(np.all(self.settings["temperature"] > 0))

    @cached_property
    def _is_partly_smooth(self) -> bool:
        """A fit tries 0 and other temperatures side by side."""
        return bool(np.any(self.settings["temperature"] > 0))

    def attractions_for(self, probabilities: Floats) -> Floats:
        attractions: Floats = logs_of(probabilities) * self.settings["temperature"]
        return attractions

    def update(self, state: State, seen: Feedback) -> State:
        values, kept = seen.ex_ante(), self.settings["discount"] * state[2]
        experience = seen.note("New experience", kept + 1)
        means = seen.note("New attractions", (kept * state[1] + values) / experience)
        if self._is_smooth:
            return logit(below_best(means) / self.settings["temperature"], seen), means, experience
        best = seen.note("Best responses", (below_best(means) >= -seen.tie).astype(float))
        if self._is_partly_smooth:
            temperature = self.settings["temperature"]
            is_warm = temperature > 0
            weights = np.exp(below_best(means) / np.where(is_warm, temperature, 1.0))
            best = np.where(is_warm, weights, best)
        return shares(best), means, experience
