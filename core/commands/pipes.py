"""Output whose reader, such as `head`, may leave before the end."""

import errno
import os
from typing import TextIO

_CLOSED = errno.EPIPE, errno.EINVAL  # Windows gives the second


def send(text: str, stream: TextIO | None) -> bool:
    """Writes and flushes. False if the reader has left: later output is then dropped quietly."""
    if stream is None:  # the windowed program on Windows
        return True
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if error.errno not in _CLOSED:
            raise
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
        return False
    return True
