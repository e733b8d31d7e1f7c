"""A command's progress, on stderr."""

import sys


class ProgressLine:
    """A percentage that rewrites itself, shown only in a terminal."""

    def __init__(self) -> None:
        self._shown: int | None = None

    def __call__(self, done: float) -> None:
        percent = int(100 * done)
        if percent != self._shown and sys.stderr.isatty():
            self._shown = percent
            # The cursor goes back to the line's start, so that the next row overwrites this.
            print(f"{percent:3d}%", end="\r", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown is not None:
            print("    ", end="\r", file=sys.stderr, flush=True)
