"""What the user has set in the Analysis view. The treatment and factor are the Data view's."""

from dataclasses import dataclass
from typing import Literal

from core.analysis.request import TableName


@dataclass(frozen=True)
class AnalysisSettings:
    table: TableName = "outcomes"
    every_treatment: bool = False
    by: str | None = None  # a factor whose levels are shown apart
    periods: str = "all"  # as core.analysis.observed reads it
    # "alike" is the paper's treatment that is named like the chosen one, or all without data.
    published: Literal["alike", "all", "one", "hidden"] = "alike"
    published_treatment: str = ""  # for "one"
