"""The limit and the message for files that a library reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.data.sheet import MAX_MEGABYTES
from core.errors import InputError


@contextmanager
def reading(path: Path, name: str, kind: str) -> Iterator[None]:
    try:
        check_size(path.stat().st_size, name)
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file fails anywhere inside the libraries
        cause = " ".join(str(error).split())[:160].rstrip(".") or type(error).__name__
        raise InputError(f"{name}: cannot be read as {kind}: {cause}.") from None


def check_size(size: int, name: str) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise InputError(f"{name}: the file is over the limit of {MAX_MEGABYTES} MB.")
