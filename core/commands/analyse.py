"""The command `analyse`."""

import argparse
from dataclasses import replace

from core.analysis.msd import Scoring
from core.analysis.observed import period_slice
from core.analysis.published import published_for
from core.analysis.request import Request
from core.commands.data import add_selection, experiment_and_counted, selection_of
from core.commands.options import (
    SCORING,
    SEED,
    WHO,
    add_data,
    add_periods_and_seed,
    add_rule_parameters,
    add_setting,
    add_treatment_games,
    find_named,
    game_and_counted,
    values_of,
)
from core.data.experiment import MAX_FACTOR_LEVELS, Experiment
from core.errors import InputError, listed, quoted
from core.jobs import stage
from core.rules.registry import PAPER_RULES, make_rules
from core.tables.analysis.catalogue import TABLES, analyse
from core.tables.analysis.printed import published_table
from core.tables.table import Table


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_data(parser)
    add_treatment_games(parser)
    add("--table", required=True, metavar="NAME", help=", ".join(TABLES))
    add_selection(parser)
    add("--by", metavar="FACTOR", help="show or test this factor's levels apart")
    add_periods_and_seed(parser)
    add_rule_parameters(parser, 1, "step=0.02")
    for setting in (*SCORING, WHO):
        add_setting(parser, setting)
    add("--published", action="store_true", help="the paper's own numbers, in place of DATA")


def run(options: argparse.Namespace) -> Table:
    if options.table not in TABLES:
        raise InputError(f"table: {quoted(options.table)} is not {listed(list(TABLES), 'or', 20)}.")
    SEED.check(options.seed)
    period_slice(options.periods)
    table = _published(options) if options.published else _of_data(options)
    if table.synthetic:
        return replace(table, notes=(*table.notes, "The data is synthetic."))
    return table


def _published(options: argparse.Namespace) -> Table:
    game, counts = game_and_counted(options)
    if options.data or options.where or options.by or options.periods != "all":
        raise InputError("Published numbers come as printed: give no data, factor or periods.")
    treatment = options.treatment
    if treatment is not None and (paper := published_for(game)):
        treatment = find_named("treatment", treatment, paper.treatments)
    return published_table(game, options.table, treatment, counts=counts).table


def _of_data(options: argparse.Namespace) -> Table:
    if not options.data:
        raise InputError("An analysis needs a data file, or --published for the paper's numbers.")
    scoring = Scoring(**values_of(options, SCORING))
    rules = make_rules(PAPER_RULES, typed := dict(options.set))
    settings = {n: v for rule in rules for n, v in rule.settings.items() if n in typed}
    with stage(0.0, 0.5):
        experiment, counted = experiment_and_counted(options, options.data)
    if options.where and options.by is not None:
        raise InputError("Give a factor either to filter by (where) or to split by (by).")
    request = Request(
        experiment,
        options.table,
        *selection_of(options, experiment),
        _split_by(experiment, options.by),
        options.periods,
        counted,
        options.seed,
        tuple(settings.items()),
        scoring,
    )
    with stage(0.5, 1.0):
        table = analyse(request).table
    return replace(table, notes=(*experiment.notes, *table.notes))


def _split_by(experiment: Experiment, by: str | None) -> str | None:
    if by is not None:
        by = find_named("by", by, list(experiment.factors))
        if len(experiment.factors[by].labels) > MAX_FACTOR_LEVELS:
            raise InputError(f"by: {quoted(by)} has over {MAX_FACTOR_LEVELS} levels.")
    return by
