"""Running one command."""

import argparse
import sys
from importlib import import_module

from core.analysis.msd import Scoring
from core.commands import tables
from core.commands.options import command_parser, files_and_names, game_encoding
from core.commands.output import ProgressLine, write_csv
from core.jobs import Task
from core.rules.registry import PAPER_RULES, RULES


def run_command(command: str, arguments: list[str]) -> None:
    parser = command_parser(command)
    if module := None if command in _RUN else import_module(f"core.commands.{command}"):
        module.add_options(parser)
    options = parser.parse_intermixed_args(arguments)
    progress = ProgressLine()
    task: Task[tables.Rows] = Task(at_checkpoint=lambda: progress(task.done))

    def work() -> tables.Rows:
        table = (module.run if module else _RUN[command])(options)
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


def _describe(options: argparse.Namespace) -> tables.Rows:
    return tables.describe(
        game=options.game,
        game_encoding=game_encoding(options),
        start=options.start,
        counts=options.counts,
    )


def _simulate(options: argparse.Namespace) -> tables.Rows:
    return tables.simulate(
        options.rule,
        game=options.game,
        game_encoding=game_encoding(options),
        start=options.start,
        counts=options.counts,
        periods=options.periods,
        seed=options.seed,
        settings=dict(options.set),
        subjects=options.subjects,
        matching=options.matching,
        spread=options.spread,
        runs=options.runs,
    )


def _compare(options: argparse.Namespace) -> tables.Rows:
    data, rules = files_and_names(options.data, options.rule, RULES)
    return tables.compare(
        data,
        game=options.game,
        game_encoding=game_encoding(options),
        counts=options.counts,
        rules=rules or PAPER_RULES,
        scoring=Scoring(
            options.initial, options.block, options.per, options.over_blocks, options.runs
        ),
        seed=options.seed,
        settings=dict(options.set),
        encoding=options.encoding,
        who=options.who,
    )


_RUN = {"describe": _describe, "simulate": _simulate, "compare": _compare}
