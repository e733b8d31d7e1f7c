"""What the user has set in the Levels view."""

from dataclasses import dataclass
from typing import Annotated, Literal

from core.settings import about
from core.solve.levels import DEFAULT_MAX_LEVEL, MAX_LEVEL


@dataclass(frozen=True)
class LevelsSettings:
    shown: Literal["levels", "mixture"] = "levels"  # the paper's Table 3, or its Table 4
    highest: Annotated[int, about("Highest level", "The last level to show.", 3, MAX_LEVEL)] = (
        DEFAULT_MAX_LEVEL
    )
    periods: str | None = None  # that the mixture is fitted to; None splits them as Table 4 does
