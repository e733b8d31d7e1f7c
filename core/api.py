"""The public Python functions. Each returns its command's table as a pandas DataFrame.

Keywords are the command's options, with _ for -. A list repeats an option, a dict gives its
NAME=VALUE pairs, and True sets a flag. The command's notes are in `attrs["notes"]`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from core.commands.run import load_command
from core.errors import InputError

__all__ = [
    "InputError",
    "analyse",
    "basins",
    "compare",
    "convert",
    "describe",
    "earnings",
    "equilibria",
    "fit",
    "generate",
    "levels",
    "mixture",
    "qre",
    "rank",
    "simulate",
    "solve",
]
_OPTIONS = {"settings": "set", "rules": "rule", "models": "model", "lam": "lambda"}
_WITH_COMMAS = ("start", "tremble")


def describe(**options: Any) -> pd.DataFrame:
    """Each player's name, number of information sets and expected payoff."""
    return _run("describe", (), options)


def simulate(rule: str, **options: Any) -> pd.DataFrame:
    """The probability of each action in each period."""
    return _run("simulate", (), {"rule": rule, **options})


def equilibria(**options: Any) -> pd.DataFrame:
    """The range of each action in each connected set of Nash equilibria."""
    return _run("equilibria", (), options)


def solve(concept: str | None = None, **options: Any) -> pd.DataFrame:
    """Whole profiles that meet the concept."""
    return _run("solve", (), {"concept": concept, **options})


def qre(lam: float | None = None, **options: Any) -> pd.DataFrame:
    """The principal branch of logit quantal response, or only its point at `lam`."""
    return _run("qre", (), {"lam": lam, **options})


def levels(**options: Any) -> pd.DataFrame:
    """What each level plays, or with `tau` a cognitive hierarchy."""
    return _run("levels", (), options)


def basins(rule: str, **options: Any) -> pd.DataFrame:
    """How many starts on a grid the rule leads to each kind of end."""
    return _run("basins", (), {"rule": rule, **options})


def generate(rule: str, **options: Any) -> pd.DataFrame:
    """A synthetic experiment in the data format."""
    return _run("generate", (), {"rule": rule, **options})


def convert(*data: str | Path, **options: Any) -> pd.DataFrame:
    """A lab's files in the data format. Every cell is text."""
    return _run("convert", data, options)


def compare(*data: str | Path, **options: Any) -> pd.DataFrame:
    """The MSD of each group and rule."""
    return _run("compare", data, options)


def analyse(*data: str | Path, table: str, **options: Any) -> pd.DataFrame:
    """One of the paper's tables or tests."""
    return _run("analyse", data, {"table": table, **options})


def fit(*data: str | Path, **options: Any) -> pd.DataFrame:
    """The estimates of `models`, with intervals."""
    return _run("fit", data, options)


def rank(*data: str | Path, **options: Any) -> pd.DataFrame:
    """Models by how well they predict people that they were not fitted to."""
    return _run("rank", data, options)


def mixture(*data: str | Path, **options: Any) -> pd.DataFrame:
    """Each subject's probability of each kind of learner, or the `table` that is named."""
    return _run("mixture", data, options)


def earnings(record: str | Path, **options: Any) -> pd.DataFrame:
    """What each student of a class earned."""
    return _run("earnings", (record,), options)


def _run(name: str, files: Sequence[str | Path], options: Mapping[str, Any]) -> pd.DataFrame:
    """Through the command's own parser, so that the two have the same defaults and checks."""
    command, parser = load_command(name)
    words = [word for key, value in options.items() for word in _words(key, value)]
    if files:
        words += ["--", *map(str, files)]
    table = command.run(parser.parse_args(words))
    columns, rows = table.tidy()
    frame = pd.DataFrame(list(rows), columns=list(columns))
    frame.attrs["notes"] = list(table.notes)
    return frame


def _words(keyword: str, value: Any) -> Iterator[str]:
    option = f"--{_OPTIONS.get(keyword, keyword).replace('_', '-')}"
    if value is None or isinstance(value, bool):
        yield from [option] if value else []
    elif isinstance(value, Mapping):
        yield from (f"{option}={name}={_text(own)}" for name, own in value.items())
    elif isinstance(value, str) or not isinstance(value, Iterable):
        yield f"{option}={_text(value)}"
    elif keyword == "action_of":  # the one option that takes two words
        yield from (word for role, meaning in value for word in (option, str(role), meaning))
    elif keyword in _WITH_COMMAS:
        yield f"{option}={','.join(map(_text, value))}"
    else:
        yield from (f"{option}={_text(own)}" for own in value)


def _text(value: object) -> str:
    """A count may be written as 1e3."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
