"""The command `solve`."""

import argparse

from core.commands.options import check_word, game_and_counted
from core.errors import listed
from core.solve.ladder import CONCEPTS
from core.tables.solutions import solution_table
from core.tables.table import Table


def add_options(parser: argparse.ArgumentParser) -> None:
    text = f"{listed(list(CONCEPTS), 'or')} (default: %(default)s)"
    parser.add_argument("--concept", metavar="C", default="sequential", help=text)


def run(options: argparse.Namespace) -> Table:
    check_word("concept", options.concept, CONCEPTS)
    game, _ = game_and_counted(options)
    return solution_table(game, options.concept)
