"""What the user has set in the Space view."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from core.settings import Share

Layer = Literal["equilibria", "pareto", "paths", "qre", "observed"]
Shading = Literal["time", "ends", "replies", "motion"]


@dataclass(frozen=True)
class SpaceSettings:
    turn: Annotated[float, Meta(ge=-360, le=360)] = 32.0  # degrees about the upright axis
    tilt: Annotated[float, Meta(ge=0, le=90)] = 24.0  # degrees above the floor
    hidden: tuple[Layer, ...] = ()
    shading: Shading = "time"  # what the slice shows
    axis: Annotated[int, Meta(ge=0, le=2)] = 2  # of the cube, held at `level` on the slice
    level: Share = 0.5
