"""Finding the program's own files, and opening the user's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from core.errors import InputError

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
DEFAULT_ENCODING = "utf-8-sig"


class WrongEncoding(InputError):
    """The file may be fine in another encoding."""

    def __init__(self, cause: str, option: str = "--encoding") -> None:
        super().__init__(
            f"{cause} Name its encoding with {option}, such as cp1252, or choose it under "
            '"Encoding" in the window. Or save the file as UTF-8.'
        )
        self.cause = cause


def bytes_read(file: TextIO) -> int:
    return file.buffer.tell()


@contextmanager
def os_errors(path: Path, verb: str) -> Iterator[None]:
    """Says that the path cannot be "read", "written" or the like, and why."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be {verb}: {error.strerror or error}.") from None


@contextmanager
def open_text(path: Path, most_megabytes: int, encoding: str | None = None) -> Iterator[TextIO]:
    """The open file. What goes wrong while it is read becomes a plain message.

    `encoding` is the user's choice, or None for the program's own files, which are always UTF-8.
    """
    try:
        if path.stat().st_size > most_megabytes * 1_000_000:
            raise InputError(f"{path.name}: the file is over the limit of {most_megabytes} MB.")
        with path.open(encoding=encoding or DEFAULT_ENCODING) as file:
            try:
                yield file
            except UnicodeDecodeError as error:
                bad_byte = bytes_read(file) - len(error.object) + error.start
                line = path.read_bytes().count(b"\n", 0, bad_byte) + 1
                name = (encoding or DEFAULT_ENCODING).removesuffix("-sig").upper()
                cause = f"{path.name}, line {line}: this is not {name} text."
                raise (WrongEncoding if encoding else InputError)(cause) from None
    except UnicodeError as error:
        raise WrongEncoding(f"{path.name}: this is not {encoding} text: {error}.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}.") from None
