"""The public Python functions. Each returns its command's table as a pandas DataFrame.

Keywords are the command's options, with _ for -. A list repeats an option, a dict gives its
NAME=VALUE pairs, and True sets a flag. The command's notes are in `attrs["notes"]`.
Data is a file or a DataFrame.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from core.commands.run import load_command
from core.errors import InputError, quoted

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
_Data = str | Path | pd.DataFrame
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


def convert(*data: _Data, **options: Any) -> pd.DataFrame:
    """A lab's files in the data format. Every cell is text."""
    return _run("convert", data, options)


def compare(*data: _Data, **options: Any) -> pd.DataFrame:
    """The MSD of each group and rule."""
    return _run("compare", data, options)


def analyse(*data: _Data, table: str, **options: Any) -> pd.DataFrame:
    """One of the paper's tables or tests."""
    return _run("analyse", data, {"table": table, **options})


def fit(*data: _Data, **options: Any) -> pd.DataFrame:
    """The estimates of `models`, with intervals."""
    return _run("fit", data, options)


def rank(*data: _Data, **options: Any) -> pd.DataFrame:
    """Models by how well they predict people that they were not fitted to."""
    return _run("rank", data, options)


def mixture(*data: _Data, **options: Any) -> pd.DataFrame:
    """Each subject's probability of each kind of learner, or the `table` that is named."""
    return _run("mixture", data, options)


def earnings(record: str | Path, **options: Any) -> pd.DataFrame:
    """What each student of a class earned."""
    return _run("earnings", (record,), options)


def _run(name: str, data: Sequence[_Data], options: Mapping[str, Any]) -> pd.DataFrame:
    """Through the command's own parser, so that the two have the same defaults and checks."""
    command, parser = load_command(name)
    words = [word for key, value in options.items() for word in _words(key, value)]
    with ExitStack() as stack:
        files = [_file(own, at, options.get("encoding"), stack) for at, own in enumerate(data, 1)]
        table = command.run(parser.parse_args([*words, "--", *files] if files else words))
        columns, rows = table.tidy()
        frame = pd.DataFrame(list(rows), columns=list(columns))
    frame.attrs["notes"] = list(table.notes)
    return frame


def _file(data: object, number: int, encoding: str | None, stack: ExitStack) -> str:
    """A DataFrame goes through a file, so that it gets the same reading and the same checks."""
    if isinstance(data, str | PathLike):
        return str(data)
    if not isinstance(data, pd.DataFrame):
        raise InputError(
            f"data: expected a file's path or a DataFrame, not {type(data).__name__}. "
            "Give several as separate arguments."
        )
    path = Path(stack.enter_context(TemporaryDirectory())) / f"DataFrame {number}"
    has_fields = any(name is not None and name not in data.columns for name in data.index.names)
    try:
        data.to_csv(path, index=has_fields, encoding=encoding)
    except (LookupError, UnicodeError):
        raise InputError(f"encoding: {path.name} cannot be read as {encoding}.") from None
    return str(path)


def _words(keyword: str, value: Any) -> Iterator[str]:
    option = f"--{_OPTIONS.get(keyword, keyword).replace('_', '-')}"
    if value is None or isinstance(value, bool):
        yield from [option] if value else []
    elif isinstance(value, Mapping):
        for name, own in value.items():
            if not (values := list(own) if _is_list(own) else ["" if own is None else own]):
                raise InputError(f"{keyword}: the list for {quoted(str(name))} is empty.")
            if keyword == "column":  # where a repeat would only replace the one before
                values = ["+".join(map(_text, values))]
            yield from (f"{option}={name}={_text(each)}" for each in values)
    elif not _is_list(value):
        yield f"{option}={_text(value)}"
    elif keyword == "action_of":  # the one option that takes two words
        yield from (word for role, meaning in value for word in (option, str(role), meaning))
    elif keyword in _WITH_COMMAS:
        yield f"{option}={','.join(map(_text, value))}"
    else:
        yield from (f"{option}={_text(own)}" for own in value)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _text(value: object) -> str:
    """A count may be written as 1e3."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
