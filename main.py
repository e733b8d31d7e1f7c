"""Selten Lab's entry point: hands over to a command or to the window."""

import gc
import io
import multiprocessing
import sys

from core.commands.pipes import send
from core.errors import InputError, WorkerError
from core.jobs import use_one_blas_thread
from core.version import PROGRAM


def main(arguments: list[str] | None = None) -> int:
    """Run the program as `selten-lab ARGUMENTS` would, and return its exit code."""
    arguments = sys.argv[1:] if arguments is None else arguments
    use_one_blas_thread()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would give a pipe its old code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        from core.commands.options import COMMANDS, window_parser  # only now, as it loads NumPy

        if arguments and arguments[0] in COMMANDS:
            from core.commands.run import run_command

            run_command(arguments[0], arguments[1:])
            return 0
        options = window_parser().parse_intermixed_args(arguments)
        gc.disable()  # it would slow the imports, and the window collects for itself
        from gui.app import run_window  # the commands never import Qt

        return run_window(options)
    except (InputError, WorkerError) as error:
        send(f"{PROGRAM}: {error}\n", sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    except OSError:
        if send("\n", sys.stdout):  # only another write tells a closed pipe from other errors
            raise
        return 0
    finally:
        for stream in (sys.stdout, sys.stderr):
            send("", stream)  # or Python would complain of a closed pipe as it exits


if __name__ == "__main__":
    multiprocessing.freeze_support()  # the executable is also its own worker process
    sys.exit(main())
