"""The command `analyse`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from core.analysis.msd import Initial, Scoring
from core.analysis.observed import Level, period_slice
from core.analysis.published import published_for
from core.commands.options import (
    add_data,
    add_initial,
    add_periods_and_seed,
    add_who,
    game_encoding,
    parse_setting,
)
from core.commands.tables import Rows, check_range
from core.data.experiment import HUMAN, MAX_FACTOR_LEVELS, Experiment
from core.data.labels import find_name
from core.data.loading import load_experiment
from core.errors import InputError, listed, quoted
from core.files import DEFAULT_ENCODING
from core.game.library import load_game
from core.game.numbers import find_counted
from core.jobs import stage
from core.simulate.randomness import MAX_SEED
from core.tables.analysis.catalogue import TABLES, analyse
from core.tables.analysis.findings import Request
from core.tables.analysis.printed import published_table


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_data(parser)
    add("--table", required=True, metavar="NAME", help=", ".join(TABLES))
    add("--treatment", help="default: each of them")
    add("--where", type=parse_setting, metavar="FACTOR=LEVEL", help="count only these rows")
    add("--by", metavar="FACTOR", help="show or test this factor's levels apart")
    add_periods_and_seed(parser)
    add_initial(parser)
    add_who(parser)
    add("--published", action="store_true", help="the paper's own numbers, in place of DATA")


def run(options: argparse.Namespace) -> Rows:
    return analyse_rows(
        data=options.data,
        table=options.table,
        game=options.game,
        game_encoding=game_encoding(options),
        counts=options.counts,
        treatment=options.treatment,
        where=options.where,
        by=options.by,
        periods=options.periods,
        initial=options.initial,
        who=options.who,
        seed=options.seed,
        published=options.published,
        encoding=options.encoding,
    )


def analyse_rows(
    *,
    data: Sequence[Path],
    table: str,
    game: str | Path,
    counts: str | None = None,
    treatment: str | None = None,
    where: Level = None,
    by: str | None = None,
    periods: str = "all",
    initial: Initial | None = None,
    who: str = HUMAN,
    seed: int = 0,
    published: bool = False,
    encoding: str = DEFAULT_ENCODING,
    game_encoding: str = DEFAULT_ENCODING,
) -> Rows:
    if table not in TABLES:
        raise InputError(f"table: {quoted(table)} is not {listed(list(TABLES), 'or', 20)}.")
    check_range("seed", seed, 0, MAX_SEED)
    period_slice(periods)
    tree = load_game(game, game_encoding)
    counted = find_counted(tree, counts)
    readings: tuple[str, ...] = ()
    if published:
        if data or where or by or periods != "all":
            raise InputError("Published numbers come as printed: give no data, factor or periods.")
        if treatment is not None and (paper := published_for(tree)):
            treatment = _named("treatment", treatment, paper.treatments)
        found = published_table(tree, table, treatment).table
    elif not data:
        raise InputError("An analysis needs a data file, or --published for the paper's numbers.")
    else:
        with stage(0.0, 0.5):
            experiment = load_experiment(data, tree, counted, encoding)
        if treatment is not None:
            treatment = _named("treatment", treatment, experiment.treatments)
        experiment = experiment.scoring(who)
        level, by = _factors(experiment, where, by)
        scoring, readings = Scoring(initial), experiment.notes
        request = Request(
            experiment, table, treatment, level, by, periods, counted, seed, (), scoring
        )
        with stage(0.5, 1.0):
            found = analyse(request).table
    notes = [*readings, *found.notes]
    if found.synthetic:
        notes.append("The data is synthetic.")
    return Rows(*found.tidy(), tuple(notes))


def _factors(experiment: Experiment, where: Level, by: str | None) -> tuple[Level, str | None]:
    factors = experiment.factors
    if where and by is not None:
        raise InputError("Give a factor either to filter by (where) or to split by (by).")
    if where:
        factor = _named("where", where[0], list(factors))
        return (factor, _named(factor, where[1], factors[factor].labels)), None
    if by is not None:
        by = _named("by", by, list(factors))
        if len(factors[by].labels) > MAX_FACTOR_LEVELS:
            raise InputError(f"by: {quoted(by)} has over {MAX_FACTOR_LEVELS} levels.")
    return None, by


def _named(what: str, typed: str, names: Sequence[str]) -> str:
    if (at := find_name(typed, names)) is None:
        known = f"is not {listed([quoted(name) for name in names], 'or')}"
        raise InputError(f"{what}: {quoted(typed)} {known if names else 'is not in the data'}.")
    return names[at]
