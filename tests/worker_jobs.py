"""Work for worker processes, which must be able to import it."""

import os
import sys
import time

from core.errors import InputError
from core.jobs import checkpoint


def about_the_process(_, __):
    return os.getpid(), os.nice(0), "PySide6" in sys.modules


def endless(_, __):
    os.write(sys.stdout.fileno(), b"working\n")
    checkpoint(0.5)
    time.sleep(1000)


def refuse(_, item):
    if item:
        raise InputError("No such thing.")
    endless(None, None)


def die(_, __):
    os._exit(9)
