"""What the user has set in the Fit view."""

from dataclasses import dataclass
from typing import Literal

from core.analysis.msd import Start
from core.fitting.study import Anchor, Method

Page = Literal["play", "estimates", "groups", "subjects"]


@dataclass(frozen=True)
class FitSettings:
    model: str | None = None  # whose details stand beside the ranking
    shown: Page = "play"
    method: Method = "likelihood"  # of the estimates; a ranking is always by likelihood
    initial: Start = None
    anchor: Anchor | None = None  # as in a `Study`
