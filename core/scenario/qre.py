"""What the user has set in the QRE view."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from core.settings import Index
from core.solve.qre import Form


@dataclass(frozen=True)
class QreSettings:
    form: Form = "strategic"
    lam: Annotated[float, Meta(ge=0)] = 1.0
    crossing: Index = 0  # which of the points with this lambda, where the branch folds
    logarithmic: bool = False  # the lambda axis
