"""The data of a command: its files, the treatments' games, and the part that is asked for."""

import argparse
from collections.abc import Container, Sequence
from dataclasses import fields, replace
from pathlib import Path

from core.analysis.msd import Scoring
from core.analysis.observed import PERIOD_RANGES, Level
from core.commands.options import (
    SEED,
    add_data,
    add_rule_parameters,
    add_setting,
    add_treatment_games,
    game_and_counted,
    parse_setting,
)
from core.data.experiment import Experiment
from core.data.labels import find_name
from core.errors import InputError, listed, quoted
from core.scenario.file import read_work
from core.scenario.given_games import GivenGames
from core.scenario.opening import is_work
from core.settings import setting_of
from core.teaching.classroom.data import load_data

SCORING = [setting_of(Scoring, field.name) for field in fields(Scoring)]


def add_scored_data(parser: argparse.ArgumentParser, parameter: str) -> None:
    """`parameter` is an example for --set."""
    add_data(parser)
    add_treatment_games(parser)
    text = "count only these rows"
    parser.add_argument("--where", type=parse_setting, metavar="FACTOR=LEVEL", help=text)
    add_setting(parser, setting_of(Experiment, "who"))
    add_rule_parameters(parser, 1, parameter)


def add_periods_and_seed(parser: argparse.ArgumentParser) -> None:
    text = f"{', '.join(PERIOD_RANGES)}, or FROM-TO (default: all)"
    parser.add_argument("--periods", default="all", metavar="RANGE", help=text)
    add_setting(parser, replace(SEED, meaning="For resampling the groups."))


def files_and_names(
    data: Sequence[Path], words: Sequence[str], known: Container[str]
) -> tuple[list[Path], list[str]]:
    """In "--rule mixed data.csv", the option has taken the files too. This gives them back."""
    files, names = [], list(words[:1])
    for word in words[1:]:
        if word not in known and Path(word).suffix:
            files.append(Path(word))
        else:
            names.append(word)
    if not data and not files and len(names) > 1 and names[-1] not in known:
        files.append(Path(names.pop()))
    return [*files, *data], names


def find_named(what: str, typed: str, names: Sequence[str]) -> str:
    if (at := find_name(typed, names)) is None:
        known = f"is not {listed([quoted(name) for name in names], 'or')}"
        raise InputError(f"{what}: {quoted(typed)} {known if names else 'is not in the data'}.")
    return names[at]


def level_of(options: argparse.Namespace, experiment: Experiment) -> Level:
    if not options.where:
        return None
    factor = find_named("where", options.where[0], list(experiment.factors))
    return factor, find_named(factor, options.where[1], experiment.levels_of(factor))


def add_treatment_and_scoring(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--treatment", help="default: each of them")
    for setting in SCORING:
        add_setting(parser, setting)


def selection_of(options: argparse.Namespace, experiment: Experiment) -> tuple[str | None, Level]:
    """As the data spells them."""
    treatment = options.treatment
    if treatment is not None:
        treatment = find_named("treatment", treatment, experiment.treatments)
    return treatment, level_of(options, experiment)


def experiment_and_counted(
    options: argparse.Namespace, data: Sequence[Path]
) -> tuple[Experiment, str | None]:
    if is_work(data):
        scenario = read_work(data[0]).scenario
        if scenario.experiment is None:
            raise InputError(f"{data[0].name}: this scenario holds no data.")
        if options.game or options.games or options.parameters or options.counts:
            raise InputError(f"{data[0].name}: a scenario holds its own game and counted action.")
        return scenario.experiment.scoring(options.who), scenario.counts
    game, counts = game_and_counted(options, data)
    given = GivenGames(tuple(options.games), tuple(options.parameters))
    games = given.load(game, options.game_encoding or options.encoding)
    experiment = load_data(data, game, counts, options.encoding, games, options.payoffs)
    if not options.game:
        given.require_all(experiment)
    return experiment.scoring(options.who), counts
