"""Running one command: a module of this folder with `add_options(parser)` and `run(options)`."""

import sys
from argparse import ArgumentParser, Namespace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from core.commands.options import command_parser
from core.commands.pipes import send
from core.errors import InputError
from core.jobs import Task
from core.saving import save_bytes
from core.tables.csv import csv_text, write_csv
from core.tables.table import Table


@lru_cache(maxsize=1)  # so that only a change is written
def _show_progress(text: str) -> None:
    """Only in a terminal. The cursor goes back, so that the next row overwrites the text."""
    if sys.stderr.isatty():
        print(f"{text:>4}", end="\r", file=sys.stderr, flush=True)


def load_command(name: str) -> tuple[ModuleType, ArgumentParser]:
    command, parser = import_module(f"core.commands.{name}"), command_parser(name)
    command.add_options(parser)
    return command, parser


def _check_output(options: Namespace) -> None:
    """Before the work, which may be long."""
    output = options.output.resolve()
    if not output.parent.is_dir():
        raise InputError(f"{options.output}: cannot be saved: there is no such folder.")
    given = [value for name, value in vars(options).items() if name != "output"]
    if output.is_file() and output in _paths_in(given):
        raise InputError(f"output: this command reads {output.name}. Choose another name.")


def _paths_in(value: object) -> list[Path]:
    if isinstance(value, list | tuple):
        return [path for own in value for path in _paths_in(own)]
    return [Path(value).resolve()] if isinstance(value, str | Path) else []


def run_command(name: str, arguments: list[str]) -> None:
    command, parser = load_command(name)
    if name == "host":  # it has neither a table nor progress
        command.run(parser.parse_intermixed_args(arguments))
        return
    parser.add_argument("--output", type=Path, metavar="FILE", help="save the table, in UTF-8")
    options = parser.parse_intermixed_args(arguments)
    if options.output:
        _check_output(options)
    task: Task[Table] = Task(at_checkpoint=lambda: _show_progress(f"{int(100 * task.done)}%"))

    def work() -> Table:
        table: Table = command.run(options)
        if options.output:
            save_bytes(options.output, csv_text(table).encode(errors="replace"))
        else:
            write_csv(table, sys.stdout)  # its rows may be computed only now
            sys.stdout.flush()
        return table

    try:
        task.run(work)
    finally:
        _show_progress("")
    assert task.result is not None
    for note in task.result.notes:
        send(f"{note}\n", sys.stderr)
