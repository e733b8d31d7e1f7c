"""Knowing a work's file by its digest, so that a save never overwrites another's changes."""

import hashlib
from contextlib import suppress
from itertools import count
from pathlib import Path

from core.scenario.lesson import Work


def stored_work(path: Path) -> tuple[Work, str]:
    """With the digest of what was read, which is empty if the file changed meanwhile."""
    from core.scenario.file import read_work

    modified = _modified(path)
    work = read_work(path)
    digest = _file_digest(path)
    return work, digest if _modified(path) == modified else ""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def place_to_save(path: Path, digest: str) -> Path:
    """`path`, if it is gone or still has this digest. Otherwise a free name beside it."""
    if _file_digest(path) in ("", digest):  # one that cannot be read fails when it is written
        return path
    others = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(other for other in others if not other.exists())


def _file_digest(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            return digest_of(path.read_bytes())
    return ""


def _modified(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None
