"""Running one command: a module of this folder with `add_options(parser)` and `run(options)`."""

import sys
from importlib import import_module

from core.commands.options import command_parser
from core.commands.progress import ProgressLine
from core.jobs import Task
from core.tables.csv import write_csv
from core.tables.table import Table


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
