"""The command `compare`."""

import argparse

from core.analysis.msd import Scoring
from core.commands.data import (
    SCORING,
    add_scored_data,
    add_treatment_and_scoring,
    experiment_and_counted,
    files_and_names,
    selection_of,
)
from core.commands.options import SEED, add_setting, values_of
from core.errors import InputError
from core.jobs import stage
from core.rules.registry import PAPER_RULES, RULES, make_rules
from core.tables.replays import msd_table
from core.tables.table import Table


def add_options(parser: argparse.ArgumentParser) -> None:
    names = f"{', '.join(RULES)} (default: the first four)"
    parser.add_argument("--rule", action="extend", nargs="+", help=names)
    add_scored_data(parser, "step=0.02")
    add_treatment_and_scoring(parser)
    add_setting(parser, SEED)


def run(options: argparse.Namespace) -> Table:
    data, names = files_and_names(options.data, options.rule or (), RULES)
    scoring = Scoring(**values_of(options, SCORING))
    seed = SEED.check(options.seed)
    if not data:
        raise InputError("A comparison needs at least one data file and one rule.")
    rules = make_rules(names or PAPER_RULES, dict(options.set))
    with stage(0.0, 0.2):
        experiment, _ = experiment_and_counted(options, data)
    with stage(0.2, 1.0):
        return msd_table(experiment, rules, scoring, seed, *selection_of(options, experiment))
