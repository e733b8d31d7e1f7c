"""The command `levels`."""

import argparse
from dataclasses import replace

import numpy as np

from core.commands.options import add_setting, add_start, at_least, game_and_counted, start_profile
from core.errors import InputError
from core.game.formula.places import place_of
from core.game.numbers import parse_number
from core.game.tree import Game
from core.scenario.view_settings import LevelsSettings
from core.settings import setting_of
from core.solve.levels import cognitive_hierarchy, find_levels
from core.tables.levels import level_numbers
from core.tables.profiles import profile_table
from core.tables.table import Table

HIGHEST = replace(at_least(setting_of(LevelsSettings, "highest"), 0), name="max")
_TAU = replace(
    setting_of(LevelsSettings, "tau"),
    default=None,
    meaning="Print the play of a cognitive hierarchy with this mean level instead.",
)


def add_options(parser: argparse.ArgumentParser) -> None:
    add_setting(parser, HIGHEST)
    text = "the number that level 0 picks in a game of numbers (default: it plays --start)"
    parser.add_argument("--zero", metavar="X", help=text)
    add_start(parser)
    add_setting(parser, _TAU)


def run(options: argparse.Namespace) -> Table:
    highest = HIGHEST.check(options.max)
    game, counted = game_and_counted(options)
    zero = start_profile(options, game, counted)
    if options.zero is not None:
        if isinstance(game, Game):
            raise InputError("zero: this is no game of numbers. Give level 0's play with --start.")
        if options.start is not None:
            raise InputError("Give level 0's play with --zero or with --start, not with both.")
        number = float(parse_number(options.zero, "zero"))
        zero = np.eye(len(zero))[place_of(game, number, "zero")]
    if options.tau is None:
        return level_numbers(find_levels(game, highest, zero=zero))
    tau = _TAU.check(options.tau)
    play = cognitive_hierarchy(game, np.array([float(tau)]), zero)[:, 0]
    return profile_table(game, "tau", [(tau, play)])
