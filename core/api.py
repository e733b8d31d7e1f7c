"""The public Python functions. Each returns its command's table as a pandas DataFrame."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from core.analysis.msd import Initial, OverBlocks, Scoring, Unit
from core.commands import tables
from core.data.experiment import HUMAN
from core.errors import InputError
from core.files import DEFAULT_ENCODING
from core.game.library import DEFAULT_GAME
from core.rules.registry import PAPER_RULES
from core.scenario.scenario import DEFAULT_PERIODS

__all__ = ["InputError", "compare", "describe", "simulate"]


def describe(
    *,
    game: str | Path = DEFAULT_GAME,
    start: Sequence[float] | None = None,
    counts: str | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> pd.DataFrame:
    """Each player's name, number of information sets and expected payoff."""
    return _frame(tables.describe(game=game, start=start, counts=counts, game_encoding=encoding))


def simulate(
    rule: str,
    *,
    game: str | Path = DEFAULT_GAME,
    start: Sequence[float] | None = None,
    counts: str | None = None,
    periods: int = DEFAULT_PERIODS,
    seed: int = 0,
    settings: Mapping[str, float] | None = None,
    subjects: int = 1,
    matching: str = "strangers",
    spread: float = 0.0,
    runs: int = 1,
    encoding: str = DEFAULT_ENCODING,
) -> pd.DataFrame:
    """The probability of each action in each period."""
    rows = tables.simulate(
        rule,
        game=game,
        start=start,
        counts=counts,
        periods=periods,
        seed=seed,
        settings=settings or {},
        subjects=subjects,
        matching=matching,
        spread=spread,
        runs=runs,
        game_encoding=encoding,
    )
    return _frame(rows)


def compare(
    *data: str | Path,
    game: str | Path = DEFAULT_GAME,
    counts: str | None = None,
    rules: Sequence[str] = PAPER_RULES,
    initial: Initial | None = None,
    who: str = HUMAN,
    block: int = Scoring.block,
    per: Unit = Scoring.per,
    over_blocks: OverBlocks = Scoring.over_blocks,
    runs: int = Scoring.runs,
    seed: int = 0,
    settings: Mapping[str, float] | None = None,
    encoding: str = DEFAULT_ENCODING,
    game_encoding: str | None = None,
) -> pd.DataFrame:
    """The MSD of each group and rule. `attrs["notes"]` says how the files were read."""
    rows = tables.compare(
        [Path(file) for file in data],
        game=game,
        counts=counts,
        rules=[rules] if isinstance(rules, str) else rules,
        who=who,
        scoring=Scoring(initial, block, per, over_blocks, runs),
        seed=seed,
        settings=settings or {},
        encoding=encoding,
        game_encoding=game_encoding or encoding,
    )
    return _frame(rows)


def _frame(table: tables.Rows) -> pd.DataFrame:
    frame = pd.DataFrame(list(table.rows), columns=list(table.columns))
    frame.attrs["notes"] = list(table.notes)
    return frame
