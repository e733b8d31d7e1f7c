"""A class's record: a file of JSON lines that is only ever appended to."""

import errno
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from core.errors import InputError
from core.files import os_errors
from core.game.formula.game import NumberGame
from core.game.formula.values import number_values
from core.game.kinds import AnyGame, game_text
from core.jobs import checkpoint
from core.teaching.classroom.events import FORMAT, Event, Header
from core.teaching.classroom.setup import ClassSetup
from core.teaching.classroom.state import Classroom

SUFFIX = ".class"
MAX_MEGABYTES = 200
_MARK = "selten_lab_class"
_BOM = b"\xef\xbb\xbf"
_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class Reader:
    """Folds a record that comes in pieces. A line counts once its end has come."""

    def __init__(self, name: str) -> None:
        self.name, self.lines = name, 0
        self.unfinished = b""
        self._room: Classroom | None = None

    @property
    def room(self) -> Classroom:
        if self._room is None:
            raise InputError(f"{self.name}: this is not the whole first line of a class's record.")
        return self._room

    def feed(self, piece: bytes) -> None:
        *lines, self.unfinished = (self.unfinished + piece).split(b"\n")
        for line in lines:
            self.lines += 1
            try:
                if self._room is None:
                    self._room = Classroom(_read_header(line.removeprefix(_BOM)))
                elif line.strip():
                    self._room.apply(_EVENTS.decode(line))
            except (InputError, msgspec.MsgspecError, UnicodeError, RecursionError) as error:
                raise InputError(
                    f"{self.name}, line {self.lines}: cannot be read as a class's record: "
                    f"{str(error).rstrip('.')}."
                ) from None
            checkpoint()


def _read_header(line: bytes) -> Header:
    if msgspec.json.decode(line, type=dict).get(_MARK, FORMAT) != FORMAT:
        raise InputError("it was written by a later version of Selten Lab")
    return msgspec.json.decode(line, type=Header)


def read_class(content: bytes, name: str = "The class") -> Classroom:
    reader = Reader(name)
    reader.feed(content + _missing_end(content))
    return reader.room


def _missing_end(content: bytes) -> bytes:
    """An editor may drop the end of the last line, which is whole. A torn line is not JSON."""
    try:
        msgspec.json.decode(content[content.rfind(b"\n") + 1 :].removeprefix(_BOM))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return b""
    return b"\n"


def load_class(path: Path) -> Classroom:
    """Also while a host writes to it."""
    return read_class(_content(path), path.name)


def load_game_of(path: Path) -> AnyGame:
    return read_class(_content(path).partition(b"\n")[0] + b"\n", path.name).game


def is_record(path: Path) -> bool:
    """By its name, or by how it begins, since it may have any name."""
    if path.suffix.lower() == SUFFIX:
        return True
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(40).removeprefix(_BOM).startswith(f'{{"{_MARK}"'.encode())
    return False


def _content(path: Path) -> bytes:
    with os_errors(path, "read"):
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise InputError(f"{path.name}: the file is over the limit of {MAX_MEGABYTES} MB.")
        return path.read_bytes()


def new_header(
    game: AnyGame, setup: ClassSetup, code: str, key: str, rehearsal: bool = False
) -> Header:
    setup.check(game)
    if isinstance(game, NumberGame):
        number_values(game)  # a fault in the formula must show before anybody joins
    return Header(FORMAT, game_text(game), setup, code, key, rehearsal)


def lines_of(entries: Sequence[Header | Event]) -> bytes:
    return msgspec.json.Encoder().encode_lines(entries)


def create_record(path: Path, header: Header) -> None:
    """Only its owner may read it. A file that holds anything is never replaced."""
    with os_errors(path, "written"):
        with open(path, "ab", buffering=0, opener=_private) as file:
            _lock(file.fileno(), path)
            if os.fstat(file.fileno()).st_size:
                raise InputError(f"{path.name}: the file exists already.")
            path.chmod(0o600)
            _append(file.fileno(), 0, lines_of([header]))
        if sys.platform != "win32":  # the file's name must outlast a power cut too
            folder = os.open(path.parent, os.O_RDONLY)
            with suppress(OSError):  # not every file system can
                os.fsync(folder)
            os.close(folder)


class Record:
    """An existing record, held by one host. `room` is the class that it holds."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with os_errors(path, "opened"):
            self._file = path.open("r+b", buffering=0)
        try:
            _lock(self._file.fileno(), path)
            content = _content(path)
            self.room = read_class(content, path.name)
            if end := _missing_end(content):
                _append(self._file.fileno(), len(content), end)
        except BaseException:
            self._file.close()
            raise
        self.size = (content + end).rfind(b"\n") + 1  # a torn last line was never acknowledged

    def append(self, events: Sequence[Event]) -> None:
        """They are on disk when it returns. After an OSError the file is as it was."""
        if lines := lines_of(events):
            if self.size + len(lines) > MAX_MEGABYTES * 1_000_000:
                raise OSError(errno.EFBIG, f"The record has reached {MAX_MEGABYTES} MB")
            _append(self._file.fileno(), self.size, lines)
            self.size += len(lines)

    def commit(self, events: Sequence[Event]) -> None:
        """Appends, and only then applies."""
        self.append(events)
        for event in events:
            self.room.apply(event)

    def read_from(self, start: int, most: int) -> bytes:
        """Only what is safely on disk."""
        size = self.size
        with self.path.open("rb") as file:
            file.seek(min(start, size))
            return file.read(min(max(size - start, 0), most))

    def close(self) -> None:
        self._file.close()


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _append(file: int, size: int, lines: bytes) -> None:
    try:
        if os.fstat(file).st_size > size:
            os.ftruncate(file, size)
        os.lseek(file, size, os.SEEK_SET)
        while lines:
            lines = lines[os.write(file, lines) :]
        os.fsync(file)
    except OSError:
        with suppress(OSError):  # or else the next append does it
            os.ftruncate(file, size)
        raise


def _lock(file: int, path: Path) -> None:
    """The system lifts it when the process ends, so a crash leaves none behind."""
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(file, 2**30, os.SEEK_SET)  # past any content, which must stay readable
            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(f"{path.name}: another host is running this class.") from None
