"""The two places where a class is hosted. Their methods wait, and are for the follower's thread."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from time import monotonic

from core.errors import InputError
from core.files import os_errors
from core.game.kinds import AnyGame
from core.host.addresses import EVERY_ADDRESS, LOOPBACK, Address, machine_addresses
from core.host.child import ChildHost
from core.host.client import Lecturer
from core.host.new_class import create_class
from core.teaching.classroom.record import SUFFIX, load_class
from core.teaching.classroom.setup import ClassSetup

Addresses = tuple[tuple[Address | None, str], ...]  # this machine's, each with the students'
THIS_COMPUTER = Address(LOOPBACK, "loopback")
_ADDRESS_SECONDS = 3  # a laptop may change its network in front of the class


def new_record(folder: Path, game: AnyGame, setup: ClassSetup, rehearsal: bool) -> Path:
    with os_errors(folder, "made"):
        folder.mkdir(parents=True, exist_ok=True)
    title = " ".join(re.findall(r"\w+", game.title.replace("'", "")))[:40].strip() or "Class"
    name = f"{datetime.now():%Y-%m-%d %H.%M} {title}{' (rehearsal)' if rehearsal else ''}"
    paths = (folder / f"{name}{f' {n}' if n > 1 else ''}{SUFFIX}" for n in count(1))
    create_class(path := next(path for path in paths if not path.exists()), game, setup, rehearsal)
    return path


class OwnHost:
    """A child of this process. `record` is a file to resume, or a function that makes one."""

    def __init__(self, record: Path | Callable[[], Path], on_network: bool) -> None:
        self._source, self._on_network = record, on_network
        self.record: Path | None = None
        self.child: ChildHost | None = None
        self._found: tuple[float, list[Address]] | None = None

    def lecturer(self) -> Lecturer:
        """A child that has died is started again."""
        if self.record is None:
            record = self._source if isinstance(self._source, Path) else self._source()
            self._on_network &= not load_class(record).header.rehearsal
            self.record = record
        if self.child is None or not self.child.is_running:
            if self.child:
                self.child.stop()
            self.child = ChildHost(self.record, EVERY_ADDRESS if self._on_network else LOOPBACK)
        return self.child.lecturer

    def addresses(self) -> Addresses:
        assert self.child is not None
        if self._found is None or monotonic() - self._found[0] > _ADDRESS_SECONDS:
            self._found = monotonic(), machine_addresses() if self._on_network else [THIS_COMPUTER]
        return tuple((each, self.child.students_address(each.ip)) for each in self._found[1])

    def close(self) -> None:
        """A new class that nobody joined leaves no file."""
        if self.child:
            self.child.stop()
        if self.record and self.record != self._source:
            with suppress(InputError, OSError):
                if not load_class(self.record).students:
                    self.record.unlink()


class Server:
    """A host that runs elsewhere, and goes on when the window leaves it."""

    record = None

    def __init__(self, lecturers_address: str) -> None:
        self._lecturer = Lecturer(lecturers_address)
        self.address = self._lecturer.students_address

    def lecturer(self) -> Lecturer:
        return self._lecturer

    def addresses(self) -> Addresses:
        return ((None, self.address),)

    def close(self) -> None:
        pass
