"""The command `analyse`."""

import argparse
from dataclasses import replace

from core.analysis.msd import Scoring
from core.analysis.observed import period_slice
from core.analysis.published import published_for
from core.analysis.request import Request
from core.commands.data import (
    SCORING,
    add_periods_and_seed,
    add_scored_data,
    add_treatment_and_scoring,
    experiment_and_counted,
    find_named,
    selection_of,
)
from core.commands.options import SEED, check_word, game_and_counted, values_of
from core.data.experiment import MAX_FACTOR_LEVELS, Experiment
from core.errors import InputError, quoted
from core.jobs import stage
from core.rules.registry import PAPER_RULES, parse_settings
from core.tables.analysis.catalogue import TABLES, analyse
from core.tables.analysis.printed import published_table
from core.tables.table import Table


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--table", required=True, metavar="NAME", help=", ".join(TABLES))
    add_scored_data(parser, "step=0.02")
    add_treatment_and_scoring(parser)
    add("--by", metavar="FACTOR", help="show or test this factor's levels apart")
    add_periods_and_seed(parser)
    add("--published", action="store_true", help="the paper's own numbers, in place of DATA")


def run(options: argparse.Namespace) -> Table:
    check_word("table", options.table, TABLES)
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
    settings = parse_settings(PAPER_RULES, dict(options.set))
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
    return replace(table, notes=tuple(dict.fromkeys((*experiment.notes, *table.notes))))


def _split_by(experiment: Experiment, by: str | None) -> str | None:
    if by is not None:
        by = find_named("by", by, list(experiment.factors))
        if len(experiment.factors[by].labels) > MAX_FACTOR_LEVELS:
            raise InputError(f"by: {quoted(by)} has over {MAX_FACTOR_LEVELS} levels.")
    return by
