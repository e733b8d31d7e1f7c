"""How a view reports a value that it cannot take."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import SignalInstance

from core.errors import InputError


@contextmanager
def refusing(refused: SignalInstance) -> Iterator[None]:
    """Takes back the last refusal. An `InputError` ends the block, and is sent as the next."""
    refused.emit(None)
    try:
        yield
    except InputError as error:
        refused.emit(error)
