"""What the user has set in the Fit view."""

from dataclasses import dataclass
from typing import Annotated, Literal

from core.analysis.msd import Initial
from core.fitting.study import Anchor, Method
from core.settings import one_of

Page = Literal["play", "estimates", "groups", "subjects"]


@dataclass(frozen=True)
class FitSettings:
    model: str | None = None  # whose details stand beside the ranking
    shown: Page = "play"
    method: Method = "likelihood"  # of the estimates; a ranking is always by likelihood
    initial: Annotated[
        Initial | None,
        one_of(
            "Start",
            "Where the rules start. Automatic: at each subject's own first choice, or at "
            "their mean if every first choice is pure.",
            {
                None: "Automatic",
                "observed": "Own first choice",
                "mean": "Mean first choice",
                "uniform": "Uniform play",
            },
        ),
    ] = None
    anchor: Annotated[
        Anchor | None,
        one_of(
            "Anchor",
            "Whether a rule moves toward each subject's own choice before it learns, by a fitted "
            "weight. Automatic: fitted for frequencies, and off for single actions.",
            {None: "Automatic", "fitted": "Fitted", "off": "Off"},
        ),
    ] = None
