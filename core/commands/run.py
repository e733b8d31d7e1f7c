"""Running one command: a module of this folder with `add_options(parser)` and `run(options)`."""

import sys
from importlib import import_module

from core.commands.options import command_parser
from core.jobs import Task
from core.tables.csv import write_csv
from core.tables.table import Table


class ProgressLine:
    """A percentage on stderr that rewrites itself, shown only in a terminal."""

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


def run_command(name: str, arguments: list[str]) -> None:
    command, parser = import_module(f"core.commands.{name}"), command_parser(name)
    command.add_options(parser)
    options = parser.parse_intermixed_args(arguments)
    progress = ProgressLine()
    task: Task[Table] = Task(at_checkpoint=lambda: progress(task.done))

    def work() -> Table:
        table: Table = command.run(options)
        write_csv(table, sys.stdout)  # its rows may be computed only now
        sys.stdout.flush()
        return table

    try:
        task.run(work)
    finally:
        progress.clear()
    assert task.result is not None
    for note in task.result.notes:
        print(note, file=sys.stderr)
