"""The command `describe`."""

import argparse

from core.commands.options import add_start, game_and_counted, start_profile
from core.tables.profiles import players_table
from core.tables.table import Table


def add_options(parser: argparse.ArgumentParser) -> None:
    add_start(parser)


def run(options: argparse.Namespace) -> Table:
    game, counted = game_and_counted(options)
    return players_table(game, start_profile(options, game, counted))
