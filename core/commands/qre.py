"""The command `qre`."""

import argparse
from typing import get_args

from core.commands.options import game_and_counted
from core.scenario.view_settings import QreSettings
from core.solve.qre import parse_lambda, trace_branch
from core.solve.qre_equations import Form
from core.tables.qre import branch_table
from core.tables.table import Table


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    forms = "logit on ex-ante or on conditional values (default: %(default)s)"
    add("--form", choices=get_args(Form), default=QreSettings.form, help=forms)
    point = "only the point at this lambda, or the limit at inf (default: the whole branch)"
    add("--lambda", dest="lam", metavar="X", help=point)


def run(options: argparse.Namespace) -> Table:
    lam = None if options.lam is None else parse_lambda(options.lam)
    game, _ = game_and_counted(options)
    return branch_table(trace_branch(game, options.form), lam)
